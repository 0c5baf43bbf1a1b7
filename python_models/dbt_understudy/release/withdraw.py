"""Takes a release out of `release/` and out of every warehouse that a build put it in."""

import uuid
from collections.abc import Collection
from typing import Literal

import duckdb

from dbt_understudy.errors import UnderstudyError, did_you_mean
from dbt_understudy.release.homes import drop_tables
from dbt_understudy.release.ledger import Entry, Ledger
from dbt_understudy.release.publish import publishing
from dbt_understudy.storage.layout import Layout, mart_name

Session = duckdb.DuckDBPyConnection | None
_FACTS = {"release", "released_at", "rows_fingerprint", "policy", "keys", "target"}


def revoke(layout: Layout, name: str, release: str | None, reason: str) -> Entry:
    """Revokes a model's last release, or an earlier one. Running it again finishes what a first run could not."""
    ledger = Ledger(layout)
    released = [entry for entry in ledger.entries() if entry.release]
    releases = [entry for entry in released if name in (entry.model, mart_name(entry.model))]
    if not releases:
        marts = sorted({mart_name(entry.model) for entry in released})
        hint = did_you_mean(name, marts) if marts else "Revoke it where it was built, or restore that state's folder."
        raise UnderstudyError(f'Neither the ledger nor release/ has a release of "{name}". {hint}')
    published = [entry for entry in releases if entry.outcome not in ("revoked", "withdrawn")]
    latest = ledger.live(releases[-1].model) or published[-1]
    chosen = latest if release is None else next((entry for entry in published if entry.release == release), None)
    if chosen is None:
        ids = dict.fromkeys(entry.release or "" for entry in reversed(published))
        raise UnderstudyError(f'{name} has no release "{release}". {did_you_mean(release or "", ids)}')
    _withdraw(layout, chosen, "revoked", reason, chosen.rows_fingerprint == latest.rows_fingerprint, None)
    return chosen


def withdraw_unmarked(
    layout: Layout, marked: Collection[str], target: str | None = None, session: Session = None
) -> list[str]:
    """Returns the marts withdrawn. With `target`, only those that it released are looked at."""
    ledger, withdrawn = Ledger(layout), []
    for model in sorted({entry.model for entry in ledger.entries()} - set(marked)):
        if (live := ledger.live(model)) and target in (None, live.target):
            _withdraw(layout, live, "withdrawn", "the model is no longer marked", True, session)
            withdrawn.append(mart_name(model))
    return withdrawn


def _withdraw(
    layout: Layout,
    entry: Entry,
    outcome: Literal["revoked", "withdrawn"],
    reason: str,
    is_latest: bool,
    session: Session,
) -> None:
    ledger = Ledger(layout)
    with publishing(layout) as publish:
        ledger.record(
            entry.model, str(uuid.uuid4()), outcome=outcome, reason=reason, **entry.model_dump(include=_FACTS)
        )
        if outcome == "revoked":
            ledger.with_revocations().write(layout)
        # Related marts are released together or not at all.
        relatives = [name for name in entry.family if name != entry.model and is_latest and outcome == "revoked"]
        for live in filter(None, map(ledger.live, relatives)):
            why = f"the related mart {mart_name(entry.model)} was revoked"
            ledger.record(
                live.model, str(uuid.uuid4()), outcome="withdrawn", reason=why, **live.model_dump(include=_FACTS)
            )
        leaving = [entry.model, *relatives] if is_latest else []
        publish(dict.fromkeys(leaving))
    entries = [earlier for name in leaving for earlier in ledger.entries(name)]
    homes = [home for candidate in entries for home in (*filter(None, [candidate.home]), *(candidate.homes or ()))]
    drop_tables(layout, mart_name(entry.model), homes, session)
