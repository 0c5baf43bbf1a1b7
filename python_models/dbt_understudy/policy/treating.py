"""The treatments that rules demand of a column. One that cannot be applied to it withholds it."""

from collections.abc import Iterable, Sequence

from dbt_understudy.config.treatments import Step
from dbt_understudy.policy.classify import UNCLASSIFIED, Classification
from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.taxonomy import is_named_as, snake
from dbt_understudy.tabular.sql import is_instant

WITHHOLD = Step(name="suppress", argument=True)
_FOR_DATES = ("date_part", "max_age")


def demanded_steps(rules: Sequence[Rule], found: Classification, column: ColumnProfile) -> list[Step]:
    """Any column that holds dates is treated as dates, whatever they are the dates of. So it is with ZIP codes."""
    is_dated = column.holds_dates or is_named_as("date", snake(column.name, unglue=True))
    is_zip = column.shares.get("zip", 0) > 0.9 and found.category in (UNCLASSIFIED, "record_id", "locality")
    is_dated |= column.spells == "years" and found.category == UNCLASSIFIED
    touched, words = {found.category, *found.also}, set(found.name_words)
    if is_dated:
        touched.add("event_date")
    if is_zip:
        touched.add("locality")
        words.add("postcode")
    return [
        step
        for rule in rules
        if touched & rule.categories and (not rule.named or rule.named & words)
        for step in rule.steps
    ]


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
