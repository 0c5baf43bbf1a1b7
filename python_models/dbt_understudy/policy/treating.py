"""The treatments that rules demand of a column. One that cannot be applied to it withholds it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dbt_understudy.config.treatments import Step
from dbt_understudy.policy.classify import UNCLASSIFIED, Classification
from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.rules import Handling, Rule
from dbt_understudy.policy.scope import Reach
from dbt_understudy.policy.taxonomy import core, groups, is_named_as, snake
from dbt_understudy.tabular.sql import is_instant

WITHHOLD = Step(name="suppress", argument=True)
# A stand-in holds nothing real, and joins need it.
CODES = frozenset({"person_id", "other_person_id", "record_id"})
_FOR_DATES = ("date_part", "max_age")


def demands(rules: Sequence[Rule], found: Classification, column: ColumnProfile) -> list[tuple[Rule, Step]]:
    """Any column that holds dates is treated as dates, whatever they are the dates of. So it is with ZIP codes."""
    is_dated = column.holds_dates or is_named_as("date", snake(column.name, unglue=True))
    is_zip = column.shares.get("zip", 0) > 0.9 and found.category in (UNCLASSIFIED, "record_id", "locality")
    is_dated |= column.spells == "years" and found.category == UNCLASSIFIED
    if is_dated:
        found = replace(found, also=found.also | {"event_date"})
    if is_zip:
        found = replace(found, also=found.also | {"locality"}, name_words=found.name_words | {"postcode"})
    return [
        (rule, step)
        for rule in rules
        for handling in rule.handling
        if _is_meant(handling, found)
        for step in handling.steps
        if rule.is_from_pack or _fitted(step, found, column)
    ]


def _is_meant(handling: Handling, found: Classification) -> bool:
    """A treatment of salaries is not one of every income. "HIV status" does take in hiv_test_result."""
    if handling.named and not handling.named & found.name_words:
        return False
    is_special = found.category in groups()["special"]
    is_akin = is_special and any(
        term.categories and core(term.words) <= found.name_words for term in handling.scope.terms
    )
    is_akin |= found.category in set(groups()["identifier"]) - CODES and any(
        found.category in term.categories for term in handling.scope.terms
    )
    # Coarsening one kind of postcode or coordinate, and not another, would be a strange thing to mean.
    terms = [term for term in handling.scope.terms if found.category in term.categories]
    heads = {term.head for term in terms} - {"date", "year"}
    is_named_within = any(found.name_words and found.name_words <= term.words for term in terms)
    is_akin |= WITHHOLD not in handling.steps and (found.name_head in heads or is_named_within)
    return handling.scope.protects(found) >= Reach.CATEGORY or is_akin


def fitted_steps(steps: Iterable[Step], found: Classification, column: ColumnProfile) -> tuple[Step, ...]:
    fitted = [usable for step in steps if (usable := _fitted(step, found, column))]
    return (WITHHOLD,) if WITHHOLD in fitted else tuple(kept for n, kept in enumerate(fitted) if kept not in fitted[:n])


def _fitted(step: Step, found: Classification, column: ColumnProfile) -> Step | None:
    """None where the column does not hold what the treatment is about: `birth_weight` is no date, nor a flag an age."""
    if step.name not in _FOR_DATES:
        is_for_amounts = step.name in ("top_code", "bottom_code") and not isinstance(step.argument, str)
        if step != WITHHOLD and (column.data_type == "BOOLEAN" or (column.holds_dates and is_for_amounts)):
            return None
        return step if step.fits(column.data_type) else WITHHOLD
    if is_instant(column.data_type):
        return step
    if column.spells == "years":
        return step if step.name == "max_age" else None
    name = snake(column.name, unglue=True)
    is_year = name.endswith("year")
    if column.holds_dates or (not column.is_seen and is_named_as("date", name)):
        return step if step.fits(column.data_type) and column.spells != "dates_without_century" else WITHHOLD
    # A month's number, or a date counted in days from some other, cannot be cut to the year.
    is_too_fine = is_named_as("date", name) and (found.category == "birth_date" or not is_year)
    return WITHHOLD if is_too_fine and column.data_type != "BOOLEAN" else None
