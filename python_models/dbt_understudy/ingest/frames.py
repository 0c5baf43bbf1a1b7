"""Reads a Python caller's table as a DuckDB relation."""

from collections import Counter
from typing import Any

import duckdb
import pyarrow as pa

from dbt_understudy.datasets.limits import size_problems
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.tabular.sql import connect, scratch


def as_relation(table: Any, place: str) -> duckdb.DuckDBPyRelation:
    if isinstance(table, duckdb.DuckDBPyRelation):
        return table
    if not isinstance(table, pa.Table) and not hasattr(table, "iloc"):
        raise UnderstudyError(f"{place}: `fit` takes a pandas DataFrame, a pyarrow Table or a DuckDB relation.")
    names = [str(name) for name in (table.column_names if isinstance(table, pa.Table) else table.columns)]
    refuse(size_problems(place, len(table) if names else 0, len(names)))
    repeated = [name for name, count in Counter(map(str.lower, names)).items() if count > 1 or not name]
    refuse([f'{place}: the column name "{name}" is empty or repeated, ignoring case. Rename it.' for name in repeated])
    if not isinstance(table, pa.Table):
        table = pa.table([_from_pandas(table.iloc[:, j], name, place) for j, name in enumerate(names)], names=names)
    try:
        return connect().from_arrow(table)
    except duckdb.NotImplementedException:
        refuse([_unreadable(field.name, place) for field in table.schema if not _has_sql_type(field)])
        raise


def _has_sql_type(field: pa.Field) -> bool:
    try:
        scratch().from_arrow(pa.schema([field]).empty_table())
    except duckdb.NotImplementedException:
        return False
    return True


def _from_pandas(series: Any, name: str, place: str) -> pa.Array:
    dtype = getattr(getattr(series.dtype, "categories", series), "dtype", None)
    if str(dtype).startswith(("interval", "period")):
        # SQL has neither type, so they are read as pandas prints them.
        series = series.astype(object).map(str, na_action="ignore")
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        # Arrow's own message quotes the value.
        raise UnderstudyError(_unreadable(name, place)) from None


def _unreadable(name: str, place: str) -> str:
    return f'{place}: column "{name}" mixes types, or has one that SQL lacks. Convert it to text or a number.'
