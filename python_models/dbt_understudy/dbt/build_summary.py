"""The last lines of a build: what was released and where, or why not and what to do."""

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from dbt.flags import get_flags
from dbt_common.events.base_types import EventLevel
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note
from dbt_common.invocation import get_invocation_id

from dbt_understudy.audit.last_audit import read_last_audit
from dbt_understudy.dbt.thin_models import STEPS, node_name
from dbt_understudy.errors import UnderstudyError, listed
from dbt_understudy.policy.seed import SEED_NAME, read_seed_file
from dbt_understudy.release.database import DATABASE
from dbt_understudy.release.ledger import Entry, Ledger
from dbt_understudy.release.receipt import REPORT, read_receipt
from dbt_understudy.storage.layout import Layout, mart_name

MAX_RELEASED, MAX_REFUSED, MAX_CHECKS = 10, 10, 3
_DONE = ("released", "kept", "gated")
_NOT_CLONED = (
    "understudy: its nodes cannot be cloned. Add `--exclude tag:understudy package:understudy`, and read the marts "
    "with `--defer`."
)
# Each node's status and message, by its name.
Results = Mapping[str, tuple[str, str]]


def print_summary(layout: Layout, seeds: Path, results: Results) -> None:
    marked = dict.fromkeys(row["model"] for row in read_seed_file(seeds / f"{SEED_NAME}.csv"))
    models = [model for model in marked if any(node_name(model, step) in results for step in STEPS)]
    if not models:
        return
    if get_flags().WHICH == "clone":
        fire_event(Note(msg=_NOT_CLONED), level=EventLevel.ERROR)
        return
    entries = {model: _entry(layout, model) for model in models}
    done = {model: entry for model, entry in entries.items() if entry and entry.outcome in _DONE}
    refused = [model for model in models if model not in done]
    lines = list(_done(layout, done))
    # Those that are to blame come first.
    refused.sort(key=lambda model: not ((entry := entries[model]) and entry.outcome in ("blocked", "failed")))
    for model in refused[:MAX_REFUSED]:
        has_release = (layout.release / mart_name(model)).exists()
        lines.append(f"{mart_name(model)} was not released.{' Its last release stands.' if has_release else ''}")
        lines += [f"  {line}" for reason in _reasons(layout, model, entries, results) for line in reason.splitlines()]
    if refused[MAX_REFUSED:]:
        lines.append(f"Nor were {len(refused) - MAX_REFUSED:,} more. Run `understudy status`.")
    has_failed = any(status in ("error", "fail") for status, _ in results.values())
    message = "\n".join(["understudy:", *(f"  {line}" for line in lines)])
    fire_event(Note(msg=message), level=EventLevel.ERROR if refused and has_failed else EventLevel.INFO)


def _entry(layout: Layout, model: str) -> Entry | None:
    # A fault in the ledger has stopped a node, whose message says so.
    with suppress(UnderstudyError, OSError):
        return Ledger(layout).entry(model, get_invocation_id())
    return None


def _done(layout: Layout, entries: Mapping[str, Entry]) -> Iterator[str]:
    for model, entry in list(entries.items())[:MAX_RELEASED]:
        mart, receipt = mart_name(model), read_receipt(layout.release / mart_name(model))
        if entry.outcome == "gated" or receipt is None:
            yield f'{mart} passed, and is in the warehouse. The target "{entry.target}" does not export it.'
        else:
            state = "released" if entry.outcome == "released" else "unchanged"
            yield f"{mart} is {state}: {receipt.rows:,} rows in release/{mart}/. {entry.reason}".strip()
    if len(entries) > MAX_RELEASED:
        yield f"{len(entries) - MAX_RELEASED:,} more passed. Run `understudy status`."
    if any(entry.outcome != "gated" for entry in entries.values()):
        yield f"Query release/{DATABASE}, and read the {REPORT} in a mart's folder before you share it."


def _reasons(layout: Layout, model: str, entries: Mapping[str, Entry | None], results: Results) -> Iterator[str]:
    entry, ran = entries[model], [results[name] for step in STEPS if (name := node_name(model, step)) in results]
    errors = [message for status, message in ran if status == "error"]
    family = [(name, entries.get(name)) for name in (entry.family if entry else ()) if name != model]
    stopped = [name for name, other in family if other and other.outcome in ("blocked", "failed")]
    failed = [name for name, (status, _) in results.items() if status in ("error", "fail")]
    if entry and entry.outcome == "blocked":
        yield from _blocking(layout, model)
    elif errors:
        yield (
            entry.reason
            if entry and entry.outcome == "failed"
            else textwrap.dedent(errors[0].partition("\n")[2] or errors[0])
        )
    elif stopped:
        yield f"It is released together with {mart_name(stopped[0])}, which was stopped."
    elif any(status == "skipped" for status, _ in ran):
        yield f"A model or test that it depends on failed. Correct what failed in this run: {listed(failed, 3)}."
    else:
        yield f"Its export was not selected. Run `dbt build --select +{node_name(model, 'export')}`."


def _blocking(layout: Layout, model: str) -> Iterator[str]:
    """The first finding of each check that blocks it, those on the whole table first."""
    last, by_check = read_last_audit(layout, model), dict[str, list[str]]()
    for finding in sorted(last.findings if last else (), key=lambda finding: finding["column"] is not None):
        if finding["status"] != "pass":
            by_check.setdefault(finding["check"], []).append(finding["message"])
    for check, messages in list(by_check.items())[:MAX_CHECKS]:
        yield f"It fails {check}, {messages[0]}"
    if others := list(by_check)[MAX_CHECKS:]:
        yield f"It also fails {', '.join(others)}."
    yield f"Every finding is in {layout.shown(layout.private('reports', f'{model}.html'))}."
