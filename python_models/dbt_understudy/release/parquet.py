"""Writes and reads Parquet without losing the few DuckDB types that Parquet cannot hold."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import duckdb
import pyarrow.parquet as pq
from pydantic import Field

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import column_types, glob_literal, kind_of, literal, quote

DATA = "data.parquet"
NOTICE = "Synthetic data: no row describes a real person."
PUBLIC_NOTICE = "Real data, which its owner has declared public."
_KEY = "understudy"
# The Parquet type to use for each, and the condition under which that is exact. Otherwise the column is text.
_AWKWARD = {
    "HUGEINT": ("DECIMAL(38,0)", "try_cast({0} as decimal(38,0)) is not null"),
    "UHUGEINT": ("DECIMAL(38,0)", "try_cast({0} as decimal(38,0)) is not null"),
    "INTERVAL": (
        "INTERVAL",
        "not contains({0}::varchar, '-') and datepart('microsecond', {0}) % 1000 = 0 and datepart('hour', {0}) < 1000",
    ),
    "TIME WITH TIME ZONE": ("VARCHAR", "true"),
}


class Marks(Record):
    """What the file's metadata says of it. `types` are DuckDB's."""

    format: Literal[1] = 1
    synthetic: bool = True
    types: dict[str, str]
    release: str
    description: str = ""
    descriptions: dict[str, str] = Field(default_factory=dict)

    @property
    def notice(self) -> str:
        return NOTICE if self.synthetic else PUBLIC_NOTICE


def write_parquet(rows: duckdb.DuckDBPyRelation, path: Path, marks: Marks | None = None) -> None:
    """Only released rows are given `marks`."""
    cells = []
    for name, data_type in column_types(rows).items():
        stored, exact = _AWKWARD.get(data_type, (data_type, None))
        if (
            exact
            and rows.filter(f"{quote(name)} is not null and not ({exact.format(quote(name))})").limit(1).fetchall()
        ):
            stored = "VARCHAR"
        # Without `try`, a column that happens to have no NULL would be written as one that cannot.
        cells.append(f"cast(try({quote(name)}) as {stored}) as {quote(name)}")
    options = "format parquet, compression zstd"
    if marks:
        options += (
            f", kv_metadata {{{_KEY}: {literal(json.dumps(marks.model_dump()))}, comment: {literal(marks.notice)}}}"
        )
    rows.query("written", f"copy (select {', '.join(cells)} from written) to {literal(str(path))} ({options})")


def read_marks(path: Path) -> Marks | None:
    """None where the file is missing or is not ours."""
    try:
        return Marks.model_validate_json(pq.read_metadata(path).metadata[_KEY.encode()])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def require_marks(path: Path) -> Marks:
    if marks := read_marks(path):
        return marks
    raise UnderstudyError(
        f"{path.parent.name}/{path.name}: the file is damaged, or was not written by this version of understudy. "
        "Delete its folder and run `dbt build`."
    )


def read_parquet(connection: duckdb.DuckDBPyConnection, path: Path) -> duckdb.DuckDBPyRelation:
    """The rows of a release, with the types that they were written with."""
    # The types are text from a file, so each is parsed before it goes into SQL.
    casts = restoring_casts(
        {name: str(connection.sqltype(data_type)) for name, data_type in require_marks(path).types.items()}
    )
    rows = connection.sql(f"from read_parquet({glob_literal(path)}, hive_partitioning = false)")
    return rows.project(", ".join(casts.get(name, quote(name)) for name in rows.columns))


def restoring_casts(types: Mapping[str, str]) -> dict[str, str]:
    """For each column that Parquet hands back as another type, the select item that restores it."""
    return {
        name: f"cast({quote(name)} as {data_type}) as {quote(name)}"
        for name, data_type in types.items()
        if data_type in (*_AWKWARD, "TIMESTAMP_S", "TIMESTAMP_MS") or kind_of(data_type) == "opaque"
    }
