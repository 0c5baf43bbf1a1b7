"""DuckDB's types, and how each travels as text.

Between DuckDB and Python every value is DuckDB's own text for it. That is exact for every scalar type,
where pandas and Arrow each lose a few.
"""

import glob
import hashlib
import re
import threading
import uuid
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, cast

import duckdb
import pyarrow as pa

from dbt_understudy.tabular.macros import call_macro

Relation = duckdb.DuckDBPyRelation
Kind = Literal["integer", "fraction", "date", "time", "category", "opaque"]

_ENUM = re.compile(r"ENUM\('(?:[^']|'')*'(?:, '(?:[^']|'')*')*\)")
_KINDS: dict[Kind, str] = {
    "integer": r"U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)",
    "fraction": r"FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)",
    "date": r"DATE",
    "time": r"TIME|INTERVAL|TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE)?",
    "category": r"VARCHAR|BOOLEAN|UUID|TIME WITH TIME ZONE",
}
_ZONED = "TIMESTAMP WITH TIME ZONE"
_thread = threading.local()


def connect(path: str = ":memory:") -> duckdb.DuckDBPyConnection:
    """A connection of our own, which never downloads an extension."""
    # What spills can be real data, so it does not go in the working folder.
    spill = str(Path(_spill_folder().name) / uuid.uuid4().hex)
    connection = duckdb.connect(path, config={"autoinstall_known_extensions": False})
    if path == ":memory:":
        connection.execute(f"set temp_directory = {literal(spill)}")
    connection.execute("set enable_progress_bar = false; set TimeZone = 'UTC'")
    return connection


@cache
def _spill_folder() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="understudy-")


def scratch() -> duckdb.DuckDBPyConnection:
    """This thread's empty connection. Opening one costs more than most casts, and a wide table needs thousands."""
    if not hasattr(_thread, "connection"):
        _thread.connection = connect()
    return cast(duckdb.DuckDBPyConnection, _thread.connection)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def glob_literal(path: Path) -> str:
    """A path for DuckDB's readers, which would take any *, ? or [ in it for a pattern."""
    return literal(glob.escape(str(path)))


def published_type(data_type: str) -> str:
    """An ENUM type lists its rare labels too, so it is published as VARCHAR."""
    return _ENUM.sub("VARCHAR", data_type)


def column_types(rows: duckdb.DuckDBPyRelation) -> dict[str, str]:
    return {name: published_type(str(kind)) for name, kind in zip(rows.columns, rows.types, strict=True)}


def kind_of(data_type: str) -> Kind:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, data_type)), "opaque")


def is_instant(data_type: str) -> bool:
    return data_type == "DATE" or data_type.startswith("TIMESTAMP")


def is_ordered(data_type: str) -> bool:
    return kind_of(data_type) not in ("category", "opaque")


def as_text(rows: duckdb.DuckDBPyRelation, types: Mapping[str, str]) -> pa.Table:
    return text_columns(rows, types).to_arrow_table()


def text_columns(rows: duckdb.DuckDBPyRelation, types: Mapping[str, str]) -> duckdb.DuckDBPyRelation:
    """The named columns as strings. Zoned timestamps are written in UTC, whatever the session's zone."""
    return rows.project(", ".join(f"{text_of(quote(name), kind)} as {quote(name)}" for name, kind in types.items()))


def no_rows(names: Iterable[str]) -> pa.Table:
    return pa.table({name: pa.array([], pa.string()) for name in names})


def text_of(value: str, data_type: str) -> str:
    return f"timezone('UTC', {value})::varchar" if data_type == _ZONED else f"{value}::varchar"


def macro_columns(types: Mapping[str, str]) -> list[dict[str, str]]:
    """The columns as the macros take them."""
    return [{"name": name, "quoted": quote(name), "data_type": data_type} for name, data_type in types.items()]


def row_text(types: Mapping[str, str]) -> str:
    """SQL for one string of a row's values."""
    return str(call_macro("row_text", macro_columns(types)))


def rows_fingerprint(rows: duckdb.DuckDBPyRelation) -> str:
    """Identifies a table's rows, in any order. It is the SHA-256 of the rows' own, sorted."""
    row = row_text(dict(zip(rows.columns, map(str, rows.types), strict=True)))
    whole = hashlib.sha256()
    for batch in rows.project(f"sha256({row}) as digest").order("digest").to_arrow_reader(100_000):
        whole.update("".join(batch.column(0).to_pylist()).encode())
    return whole.hexdigest()


def rows_checksum(rows: duckdb.DuckDBPyRelation) -> str:
    """Tells whether rows changed, many times faster. It holds within one DuckDB version."""
    [(found,)] = rows.aggregate(call_macro("rows_checksum", ", ".join(map(quote, rows.columns)))).fetchall()
    return str(found)


def row_hash(columns: Iterable[str]) -> str:
    return f"hash({', '.join(map(quote, columns))})"


def scalar(rows: duckdb.DuckDBPyRelation, aggregate: str) -> Any:
    return rows.aggregate(aggregate).fetchall()[0][0]


def as_typed(
    connection: duckdb.DuckDBPyConnection, text: pa.Table, types: Mapping[str, str]
) -> duckdb.DuckDBPyRelation:
    """The reverse of `as_text`."""
    return connection.from_arrow(text).project(", ".join(typed_cell(quote(name), name, types[name]) for name in types))


def typed_cell(text: str, name: str, data_type: str) -> str:
    value = f"timezone('UTC', cast({text} as timestamp))" if data_type == _ZONED else f"cast({text} as {data_type})"
    return f"{value} as {quote(name)}"
