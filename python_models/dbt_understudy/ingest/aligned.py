"""Reads a training, a holdout and a synthetic file, and gives their columns the same names and types."""

from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

from dbt_understudy.datasets.limits import size_problems
from dbt_understudy.errors import UnderstudyError, did_you_mean, refuse
from dbt_understudy.ingest.tables import read_tables
from dbt_understudy.tabular.sql import as_text, as_typed, column_types, connect, kind_of, quote


@dataclass(frozen=True)
class Aligned:
    """Rows as text, in an order that does not depend on the files'. The training rows lead the real ones."""

    types: dict[str, str]
    real: pa.Table
    training_rows: int
    synthetic: pa.Table


@dataclass(frozen=True)
class Read:
    file: Path
    rows: pa.Table
    types: dict[str, str]


def align(train: Path, holdout: Path, synthetic: Path) -> Aligned:
    first = _read(train, {})
    spellings = {name.lower(): name for name in first.types}
    second, graded = _read(holdout, spellings), _read(synthetic, spellings)
    refuse(
        [
            f'{holdout}: it lacks the column "{name}" of {train}. Give both the same columns.'
            for name in first.types
            if name not in second.types
        ]
    )
    types = {name: _common_type(name, [first, second], graded) for name in first.types}
    training, held, rows = (_retyped(read, types) for read in (first, second, graded))
    return Aligned(types, pa.concat_tables([training, held]), len(training), rows)


def _read(file: Path, spellings: dict[str, str]) -> Read:
    tables = []
    for _, rows in read_tables(file):
        types = column_types(rows)
        refuse(
            size_problems(str(file), len(rows), len(types), "for an audit of files. Give a sample of the individuals.")
        )
        tables.append((as_text(rows, types), types))
    if len(tables) > 1:
        raise UnderstudyError(f"{file}: it holds {len(tables)} tables. Export the one to audit to a file of its own.")
    [(text, types)] = tables
    # A column that the real rows lack could hold anything, and no check would see it.
    refuse(
        [
            f'{file}: column "{name}" is not in the training file. Rename or remove it. '
            + did_you_mean(name, spellings.values())
            for name in types
            if spellings and name.lower() not in spellings
        ]
    )
    names = [spellings.get(name.lower(), name) for name in types]
    return Read(file, text.rename_columns(names), dict(zip(names, types.values(), strict=True)))


def _common_type(name: str, real: list[Read], graded: Read) -> str:
    """A type that holds the column of every file. An empty column has no say."""
    real_types, synthetic_types = (
        [read.types[name] for read in reads if name in read.types and read.rows[name].null_count < len(read.rows)]
        for reads in (real, [graded])
    )
    if len({*real_types, *synthetic_types}) <= 1:
        return [*real_types, *synthetic_types, "VARCHAR"][0]
    return _widest(real_types + synthetic_types) or _widest(real_types) or "VARCHAR"


def _widest(types: list[str]) -> str | None:
    kinds = {kind_of(data_type) for data_type in types}
    if len(set(types)) <= 1:
        return next(iter(types), None)
    if kinds <= {"integer", "fraction"}:
        # A FLOAT has already lost the digits that would tell it from the others.
        return "HUGEINT" if kinds == {"integer"} else "FLOAT" if "FLOAT" in types else "DOUBLE"
    return "TIMESTAMP" if all(data_type.startswith(("DATE", "TIMESTAMP")) for data_type in types) else None


def _retyped(read: Read, types: dict[str, str]) -> pa.Table:
    present = {name: data_type for name, data_type in types.items() if name in read.types}
    with connect() as connection:
        try:
            rows = as_text(as_typed(connection, read.rows, present), present)
        except duckdb.Error:
            # DuckDB's message quotes the value.
            refuse(
                [
                    _mismatch(read, name, data_type)
                    for name, data_type in present.items()
                    if not _casts(connection, read, name, data_type)
                ]
            )
            raise
        return connection.from_arrow(rows).order(f"hash({', '.join(map(quote, present))})").to_arrow_table()


def _casts(connection: duckdb.DuckDBPyConnection, read: Read, name: str, data_type: str) -> bool:
    try:
        as_typed(connection, read.rows, {name: data_type}).to_arrow_table()
    except duckdb.Error:
        return False
    return True


def _mismatch(read: Read, name: str, data_type: str) -> str:
    return (
        f'{read.file}: column "{name}" is {read.types[name]}, and has values that are not {data_type} like the real '
        "ones. Write them as the real rows do, and leave missing ones empty."
    )
