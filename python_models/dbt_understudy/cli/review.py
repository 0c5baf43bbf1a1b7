"""`understudy review`: shows what awaits a person's decision, and records it."""

import textwrap
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from dbt_understudy.cli.wrapping import labelled
from dbt_understudy.dbt.examining import examine, missing_seeds
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.generated import seed_files
from dbt_understudy.dbt.runner import DbtOptions
from dbt_understudy.errors import listed, refuse
from dbt_understudy.policy.account import AccountEntry
from dbt_understudy.policy.review import Review
from dbt_understudy.progress import Log
from dbt_understudy.storage.files import apply_changes

MAX_CONTEXT, MAX_MODELS, MAX_NAMES = 6, 10, 12
_UNAPPLIED = (
    "Read it. If it asks for more than the seed gives, say so in a pack, in the columns' `meta` or in the model's SQL. "
    "Accepting it records that you have, and lets `sync` go on."
)


def review(
    directory: Path, options: DbtOptions, echo: Log, *, chosen: Sequence[str], accepts_all: bool, by: str
) -> None:
    folders = Folders.of(directory)
    apply_changes(seed_files(folders, []), missing_seeds(folders))
    examined, record = examine(folders, options, lambda _: None, is_for_review=True), Review.read(folders)
    waiting = {entry.rule.id: entry for entry in examined.account if entry.awaits_review}
    settled = {rule.id for rule in examined.rules if rule.accepted_by}
    refuse(
        [
            f'--accept: no clause that awaits review has the id "{rule_id}". Run `understudy review` for the ids.'
            for rule_id in chosen
            if rule_id not in waiting and rule_id not in settled
        ]
    )
    shown = [entry for rule_id, entry in waiting.items() if not chosen or rule_id in chosen]
    for entry in shown:
        echo("\n".join([*_described(entry, has_lapsed=record.has_lapsed(entry.rule)), ""]))
    if not shown:
        echo("Nothing awaits review." if not waiting else "That was accepted already.")
    elif chosen or accepts_all:
        rules = [entry.rule for entry in shown]
        record.with_accepted(rules, examined.rules, by, datetime.now(UTC).date()).write(folders)
        echo(
            f"Accepted {len(rules)} of {len(waiting)}. Run `understudy sync`, and commit {folders.review.name} "
            "with the seeds."
        )
    else:
        echo("To accept, run `understudy review --by NAME --accept RULE_ID...`, or use --accept-all.")


def _described(entry: AccountEntry, *, has_lapsed: bool) -> Iterator[str]:
    rule, clause = entry.rule, entry.rule.clause
    yield f"{rule.id}  {rule.document}, {clause.location}"
    yield labelled("Clause", f'"{textwrap.shorten(clause.sentence, 1_500)}"')
    for number, passage in enumerate(clause.context[:MAX_CONTEXT]):
        yield labelled("" if number else "Context", f'"{textwrap.shorten(passage, 400)}"')
    if clause.context[MAX_CONTEXT:]:
        yield labelled("", f"and {len(clause.context) - MAX_CONTEXT} more passages")
    if has_lapsed:
        yield labelled("Lapsed", "It was accepted before, and it or its context has changed since.")
    if entry.stops_sync:
        yield labelled("Stops sync", f"It cannot be applied, since {entry.problem}. {_UNAPPLIED}")
    elif clause.is_repealed:
        yield labelled("Proposes", "The clause is repealed, so it no longer protects:")
    else:
        yield labelled("Proposes", f"The level {entry.effect}, for:")
    for model, names in list(entry.columns.items())[:MAX_MODELS]:
        yield labelled("", f"{model}: {listed(list(names), MAX_NAMES)}")
    if len(entry.columns) > MAX_MODELS:
        yield labelled("", f"and columns of {len(entry.columns) - MAX_MODELS} more models")
