"""Says what became of each clause, for the models that are marked."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from dbt_understudy.errors import listed
from dbt_understudy.policy.decide import Decision, engine_terms
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.scope import Reach
from dbt_understudy.policy.taxonomy import groups
from dbt_understudy.policy.wording import says

Outcome = Literal["applied", "proposed", "duty", "other data", "not understood", "repealed"]
MAX_NAMES = 12
# By model.
Columns = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class AccountEntry:
    rule: Rule
    outcome: Outcome
    columns: Columns
    problem: str = ""

    @property
    def awaits_review(self) -> bool:
        return self.outcome == "proposed" or self.stops_sync

    @property
    def stops_sync(self) -> bool:
        return self.outcome == "not understood" and bool(self.columns) and not self.rule.accepted_by

    @property
    def effect(self) -> str:
        rule = self.rule
        if self.problem:
            return self.problem
        if rule.clause.is_repealed:
            return "holds until its repeal is accepted" if self.outcome == "proposed" else ""
        if not self.columns:
            return rule.duty
        level = (
            f"{'' if rule.lowers or rule.sensitivity == 'high' else 'at least '}{rule.sensitivity}"
            if rule.sensitivity
            else ""
        )
        return ", ".join(filter(None, [level, *rule.instructions])) or "defines this data"

    def rows(self) -> Iterator[dict[str, object]]:
        said = self.rule.row() | {"outcome": self.outcome, "effect": self.effect, "accepted_by": self.rule.accepted_by}
        for model, names in self.columns.items() or [("", ())]:
            yield said | {"model": model, "columns": listed(list(names), MAX_NAMES)}


def account(rules: Sequence[Rule], decisions: Mapping[str, Decision]) -> list[AccountEntry]:
    """Every clause that restricts, and each permission that has or would have an effect."""
    distinct = {rule.id: rule for rule in reversed(rules)}
    entries = (_entry(rule, decisions) for rule in rules if distinct[rule.id] is rule)
    return [entry for entry in entries if entry]


def _entry(rule: Rule, decisions: Mapping[str, Decision]) -> AccountEntry | None:
    every = {model: [column.column for column in decision.columns] for model, decision in decisions.items()}
    governed = {model: names for model, decision in decisions.items() if (names := decision.governed.get(rule.id))}
    governed |= {
        model: every[model]
        for model, decision in decisions.items()
        if rule.id in engine_terms(decision.columns, [rule])
    }
    proposed = {model: names for model, decision in decisions.items() if (names := decision.proposed.get(rule.id))}
    if rule.clause.is_repealed and not rule.lowers and not rule.accepted_by:
        proposed = governed | proposed
    if proposed:
        return AccountEntry(rule, "proposed", proposed)
    if rule.clause.location.startswith("Recital"):
        return None
    if rule.clause.is_repealed:
        return AccountEntry(rule, "repealed", {})
    if rule.problem:
        # What cannot be read at all could be about any column.
        return AccountEntry(
            rule, "not understood", every if rule.clause.is_opaque else _named(rule, decisions), rule.problem
        )
    is_unmet = (
        rule.handling
        and not rule.is_from_pack
        and not any(rule.id in decision.treating for decision in decisions.values())
    )
    if is_unmet and (akin := _special(governed, decisions)):
        return AccountEntry(
            rule, "not understood", akin, "no column is named for the data that it is about, and these may hold it"
        )
    if governed:
        return AccountEntry(rule, "applied", governed)
    if rule.clause.type in ("permission", "definition") or (rule.lowers and not rule.is_from_pack):
        return AccountEntry(rule, "duty", {}) if rule.duty else None
    is_about_data = (
        rule.is_from_pack
        or rule.clause.level
        or rule.scope.is_known
        or says(rule.clause.action, "confiding")
        or rule.handling
    )
    return AccountEntry(rule, "other data" if rule.scope and is_about_data and not rule.duty else "duty", {})


def _named(rule: Rule, decisions: Mapping[str, Decision]) -> Columns:
    found = {
        model: [name for name, kind in decision.found.items() if rule.scope.protects(kind) > Reach.RELATED]
        for model, decision in decisions.items()
    }
    return {model: names for model, names in found.items() if names}


def _special(governed: Columns, decisions: Mapping[str, Decision]) -> Columns:
    found = {
        model: [name for name in names if decisions[model].found[name].category in groups()["special"]]
        for model, names in governed.items()
    }
    return {model: names for model, names in found.items() if names}


def stopping(entries: Sequence[AccountEntry]) -> list[str]:
    problems = [
        f"policy_rules/{entry.rule.document}, {entry.rule.clause.location}: {entry.rule.id} cannot be applied, "
        f"since {entry.problem}: "
        f'"{textwrap.shorten(entry.rule.clause.sentence, 200)}"'
        for entry in entries
        if entry.stops_sync
    ]
    return [*problems, "Run `understudy review`, which says what to do about each."] if problems else []
