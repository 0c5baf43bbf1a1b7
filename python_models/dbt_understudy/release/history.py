"""Private copies of recent releases. Anyone may have kept these, so a candidate is attacked together with them."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

import pyarrow as pa

from dbt_understudy.datasets.subset import some_rows
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.parquet import read_parquet
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout
from dbt_understudy.tabular.sql import column_types, connect

RELEASES, AGE = 4, timedelta(days=90)


def recent(layout: Layout, model: str, now: datetime, other_than: str) -> list[str]:
    """The fingerprints of the last release, and of a few before it that were made or kept in the past 90 days."""
    seen = {fingerprint: at for fingerprint, at in _last_seen(layout, model).items() if fingerprint != other_than}
    return [fingerprint for place, (fingerprint, at) in enumerate(seen.items()) if place == 0 or now - at <= AGE][
        :RELEASES
    ]


def remember(layout: Layout, model: str, fingerprint: str, data: Path) -> None:
    write_whole(_path(layout, model, fingerprint), data)


def forget_older(layout: Layout, model: str) -> None:
    """Keeps one more than is pooled, since the newest is left out while it is itself the candidate."""
    kept = list(_last_seen(layout, model))[: RELEASES + 1]
    for path in _path(layout, model, "any").parent.glob("*.parquet"):
        if path.stem not in kept:
            path.unlink()


def recall(layout: Layout, model: str, fingerprint: str, types: Mapping[str, str]) -> pa.Table:
    """Up to a chunk of an earlier release, as text, in the columns that have kept their name and type."""
    path = _path(layout, model, fingerprint)
    if not path.exists():
        raise UnderstudyError(
            f"{layout.shown(path)}: this copy of a recent release is missing, and the audit needs it. "
            "Restore it from a backup, or from the data.parquet of that release."
        )
    with connect() as connection:
        rows = read_parquet(connection, path)
        same = {name: data_type for name, data_type in column_types(rows).items() if types.get(name) == data_type}
        return some_rows(rows, same) if same else pa.table({})


def _last_seen(layout: Layout, model: str) -> dict[str, datetime]:
    """When each set of rows was last released or kept, newest first."""
    seen: dict[str, datetime] = {}
    for entry in reversed(Ledger(layout).entries(model)):
        if entry.receipt_digest and entry.rows_fingerprint:
            seen.setdefault(entry.rows_fingerprint, entry.at)
    return seen


def _path(layout: Layout, model: str, fingerprint: str) -> Path:
    return layout.private("history", model, f"{fingerprint}.parquet")
