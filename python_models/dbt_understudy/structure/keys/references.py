"""Reads foreign keys between marked models from their `relationships` tests and `foreign_key` constraints."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import duckdb

from dbt_understudy.config.constraints import unique_sets
from dbt_understudy.config.declarations import Declaration
from dbt_understudy.config.expressions import columns_of
from dbt_understudy.config.family import Reference
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.tabular.sql import quote


@dataclass(frozen=True)
class Table:
    """A marked model, as the warehouse has it. One whose rows may not be read has no relation."""

    config: ModelConfig
    relation: str | None
    names: list[str]


def read_references(
    tables: Mapping[str, Table], warehouse: duckdb.DuckDBPyConnection, echo: Callable[[str], None]
) -> list[Reference]:
    found = []
    for name, table in tables.items():
        for written, parent, target in _written(table.config.declarations):
            columns = columns_of(written, table.names)
            if not columns or any(_is_suppressed(table.config, column) for column in columns):
                continue
            what = f"{name}.{', '.join(columns)}"
            if parent not in tables:
                echo(f"{what} refers to {parent}, which is not marked, so that join is not kept.")
                continue
            keys = unique_sets(tables[parent].config.declarations, tables[parent].names)
            # A constraint that names no columns means the primary key.
            parent_key = columns_of(target, tables[parent].names) if target else next(iter(keys), ())
            if len(parent_key) != len(columns):
                raise UnderstudyError(
                    f"{table.config.place}: the reference from {what} does not name as many columns of {parent}. "
                    "Correct its `field` or `to_columns`."
                )
            if set(parent_key) in map(set, keys) or _is_unique(warehouse, tables[parent].relation, parent_key):
                found.append(Reference(child=name, columns=columns, parent=parent, parent_columns=parent_key))
            else:
                echo(
                    f"{what} refers to {parent}.{', '.join(parent_key)}, which is not a key, so that join is not kept."
                )
    distinct = list(dict.fromkeys(found))
    # A test on one part of a composite key says nothing more.
    return [reference for reference in distinct if not any(_is_part_of(reference, other) for other in distinct)]


def _written(declarations: tuple[Declaration, ...]) -> Iterator[tuple[object, str, object]]:
    """Each reference's columns, its parent's name and the parent's columns, as they were written."""
    for declaration in declarations:
        given = declaration.arguments
        if declaration.name == "relationships":
            yield given.get("column_name"), _model_in(str(given.get("to"))), given.get("field")
        elif declaration.name == "foreign_key" and given["to"]:
            yield given["columns"], _model_in(given["to"]), given["to_columns"]
        elif declaration.name == "foreign_key":
            table, _, columns = str(given["expression"]).rpartition("(")
            names = [name.strip(' ")') for name in columns.split(",")]
            yield given["columns"], _model_in(table or columns), names if table else None


def _model_in(text: str) -> str:
    if called := re.search(r"""\bref\(\s*(?:['"]\w+['"]\s*,\s*)?['"](\w+)['"]""", text):
        return called[1]
    return text.strip() if "source(" in text else re.split(r"[.\s]", text.strip())[-1].strip('"')


def _is_suppressed(config: ModelConfig, column: str) -> bool:
    treat = config.columns[column].treat if column in config.columns else None
    return bool(treat and treat.suppress)


def _is_unique(warehouse: duckdb.DuckDBPyConnection, relation: str | None, columns: tuple[str, ...]) -> bool:
    if relation is None:
        return True
    listed, present = ", ".join(map(quote, columns)), " and ".join(f"{quote(name)} is not null" for name in columns)
    repeated = f"select 1 from {relation} where {present} group by {listed} having count(*) > 1 limit 1"
    return not warehouse.sql(repeated).fetchall()


def _is_part_of(reference: Reference, other: Reference) -> bool:
    pairs, others = (set(zip(r.columns, r.parent_columns, strict=True)) for r in (reference, other))
    return (reference.child, reference.parent) == (other.child, other.parent) and pairs < others
