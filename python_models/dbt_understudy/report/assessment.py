"""What an impact assessment needs of one mart, or of a set of related ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from dbt_understudy.audit.result import AuditResult, Row
from dbt_understudy.storage.layout import mart_name

# Each setting, and what the page calls it.
_FACTS = {
    "purpose": "Purpose",
    "controller": "Controller",
    "recipients": "Recipients",
    "lawful_basis": "Lawful basis",
    "expires": "Expiry",
    "reviewed_by": "Reviewed by",
    "remaining_risk": "Remaining risk",
}
_OUTCOMES = {
    "not understood": "Not understood",
    "proposed": "Proposed, and not accepted",
    "applied": "Applied",
    "duty": "Duties for people",
    "other data": "About other data",
    "repealed": "Repealed",
}


@dataclass(frozen=True)
class Fact:
    setting: str
    title: str
    # Each statement, with the marts that make it.
    stated: dict[str, list[str]]


@dataclass(frozen=True)
class AccountLine:
    row: Row
    # By model.
    columns: dict[str, str]


def facts(results: Sequence[AuditResult]) -> list[Fact]:
    found = [Fact(setting, title, {}) for setting, title in _FACTS.items()]
    for fact, result in product(found, results):
        if value := getattr(result.settings, fact.setting):
            text = ", ".join(value) if isinstance(value, tuple) else str(value)
            fact.stated.setdefault(text, []).append(mart_name(result.model))
    return found


def account_by_outcome(results: Sequence[AuditResult]) -> dict[str, list[AccountLine]]:
    """A clause that reaches any of the marts is listed once, with its columns in each."""
    lines: dict[str, AccountLine] = {}
    for row in (row for result in results for row in result.account):
        line = lines.get(row["rule_id"])
        if line is None or (row["model"] and not line.columns):
            line = lines[row["rule_id"]] = AccountLine(row, {})
        if row["model"]:
            line.columns[row["model"]] = row["columns"]
    grouped = {
        title: [line for line in lines.values() if line.row["outcome"] == name] for name, title in _OUTCOMES.items()
    }
    return {title: alike for title, alike in grouped.items() if alike}
