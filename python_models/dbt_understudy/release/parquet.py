"""Writes and reads Parquet without losing the few DuckDB types that Parquet cannot hold."""

import json
from collections.abc import Mapping
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.sql import column_types, kind_of, literal, quote

FORMAT = 1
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


def write_parquet(rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """The file's metadata records each column's DuckDB type."""
    types = column_types(rows)
    cells = []
    for name, data_type in types.items():
        stored, exact = _AWKWARD.get(data_type, (data_type, None))
        if (
            exact
            and rows.filter(f"{quote(name)} is not null and not ({exact.format(quote(name))})").limit(1).fetchall()
        ):
            stored = "VARCHAR"
        cells.append(f"cast({quote(name)} as {stored}) as {quote(name)}")
    metadata = literal(json.dumps({"format": FORMAT, "types": types}))
    rows.query(
        "written",
        f"copy (select {', '.join(cells)} from written) to {literal(str(path))} "
        f"(format parquet, compression zstd, kv_metadata {{{_KEY}: {metadata}}})",
    )


def stored_types(path: Path) -> dict[str, str]:
    try:
        recorded = json.loads(pq.read_metadata(path).metadata[_KEY.encode()])
        if recorded["format"] == FORMAT:
            return dict(recorded["types"])
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise UnderstudyError(
        f"{path.parent.name}/{path.name}: the file is damaged, or was not written by this version of understudy. "
        "Delete its folder and run `dbt build`."
    )


def restoring_casts(types: Mapping[str, str]) -> dict[str, str]:
    """For each column that Parquet hands back as another type, the select item that restores it."""
    return {
        name: f"cast({quote(name)} as {data_type}) as {quote(name)}"
        for name, data_type in types.items()
        if data_type in (*_AWKWARD, "TIMESTAMP_S", "TIMESTAMP_MS") or kind_of(data_type) == "opaque"
    }
