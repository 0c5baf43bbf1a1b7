"""`understudy status`: whether each mart's release is current, from the ledger and with no warehouse."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.policy.files import policy_digest
from dbt_understudy.policy.seed import SEED_NAME, parse_row, read_seed_file
from dbt_understudy.release.bundle import intact_receipt
from dbt_understudy.release.ledger import Entry, Ledger
from dbt_understudy.storage.layout import mart_name


@dataclass(frozen=True)
class Status:
    mart: str
    state: Literal["current", "stale", "blocked", "revoked", "withdrawn", "unreleased"]
    release: str | None
    released_at: str | None
    detail: str


def status(directory: Path, *, as_json: bool) -> str:
    folders = Folders.of(directory)
    seed, ledger, policy = folders.seeds / f"{SEED_NAME}.csv", Ledger(folders), policy_digest(folders)
    columns = [parse_row(row) for row in read_seed_file(seed)]
    models = {column.model for column in columns} | {entry.model for entry in ledger.entries() if entry.release}
    found = [_status(folders, model, [c for c in columns if c.model == model], policy) for model in sorted(models)]
    costs = ledger.costs()
    spent = {
        people: {name: sum(getattr(c, name) for c in costs if c.population == people) for name in ("epsilon", "delta")}
        for people in sorted({cost.population for cost in costs})
    }
    if as_json:
        return json.dumps({"policy_hash": policy, "marts": list(map(asdict, found)), "spent": spent}, indent=1)
    width = max((len(mart.mart) for mart in found), default=0)
    lines = [f"{mart.mart:<{width}}  {mart.state:<10}  {mart.detail}" for mart in found]
    lines += [
        f"Spent on {people or 'the default population'}: epsilon {total['epsilon']:g}, delta {total['delta']:g}"
        for people, total in spent.items()
    ]
    return "\n".join([*(lines or ["No model is marked and synced."]), f"Policy hash: {policy}"])


def _status(folders: Folders, model: str, columns: Sequence[ColumnPolicy], policy: str) -> Status:
    ledger, mart = Ledger(folders), mart_name(model)
    live = ledger.live(model)
    # Revoking an earlier release, or building a target that does not export, says nothing about the live one.
    relevant = [
        e
        for e in ledger.entries(model)
        if e.exports and not (live and e.outcome == "revoked" and e.rows_fingerprint != live.rows_fingerprint)
    ]
    last = relevant[-1] if relevant else None
    report = f" See {folders.shown(folders.state)}/reports/{model}.html."
    if last and last.outcome in ("started", "passed"):
        stopped = (e for name in last.family for e in ledger.entries(name) if e.id == last.id)
        if other := next((e.model for e in stopped if e.outcome in ("blocked", "failed")), None):
            last = last.model_copy(update={"outcome": "failed", "reason": f"the related model {other} was stopped."})
    if live is None or last is None or live.released_at is None:
        if last and (last.outcome == "revoked" or last.outcome == "withdrawn"):
            return Status(
                mart, last.outcome, None, None, f"Release {last.release}, on {_day(last)}. {last.reason}".strip()
            )
        if last and last.outcome in ("blocked", "failed"):
            return Status(
                mart,
                "blocked",
                None,
                None,
                f"Nothing is released. {_failure(last)}{report if last.outcome == 'blocked' else ''}",
            )
        return Status(mart, "unreleased", None, None, "Run `dbt build` in a target that exports.")

    released = f"Release {live.release} of {live.released_at:%Y-%m-%d %H:%M} UTC"
    facts = live.release, live.released_at.isoformat()
    if last.outcome == "blocked":
        return Status(mart, "blocked", *facts, f"{released} is kept, and is stale. {_failure(last)}{report}")
    if reason := _why_stale(folders, live, last, columns, policy):
        return Status(mart, "stale", *facts, f"{released}. {reason}")
    return Status(mart, "current", *facts, f"{released}. {last.reason}".strip())


def _why_stale(folders: Folders, live: Entry, last: Entry, columns: Sequence[ColumnPolicy], policy: str) -> str:
    receipt = intact_receipt(folders.release / mart_name(live.model))
    if receipt is None:
        return "Its files were altered. Run `dbt build`."
    if Ledger(folders).revocation(live.model, live.rows_fingerprint or ""):
        return "It is revoked, and is still here. Run `understudy revoke`."
    if last.outcome == "failed":
        return _failure(last)
    if last.outcome in ("revoked", "withdrawn"):
        return "Its withdrawal did not finish. Run `understudy revoke` again."
    if last.rows_fingerprint != live.rows_fingerprint:
        return f"The build of {_day(last)} did not finish."
    if (receipt.policy_hash, receipt.columns) != (policy, list(columns)):
        return "The policy or the settings changed since. Run `understudy sync`, then `dbt build`."
    return ""


def _failure(entry: Entry) -> str:
    ending = "was blocked by" if entry.outcome == "blocked" else "failed:"
    return f"The build of {_day(entry)} {ending} {entry.reason.splitlines()[0]}"


def _day(entry: Entry) -> str:
    return f"{entry.at:%Y-%m-%d}"
