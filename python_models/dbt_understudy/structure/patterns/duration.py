"""A column that is the time between two dates, or from one date to a fixed day: an age, or a length of stay."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, Self

import numpy as np

from dbt_understudy.config.columns import types_of
from dbt_understudy.config.expressions import work_out
from dbt_understudy.structure.patterns.date_part import MAX_DATES, SCREENED_ROWS
from dbt_understudy.structure.patterns.formula import rounded_like
from dbt_understudy.structure.patterns.found_formula import CHECKED_ROWS, MIN_SHARE, FoundFormula
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import quote
from dbt_understudy.tabular.units import DAY, HOUR, MINUTE, SECOND
from dbt_understudy.tabular.values import Floats

YEAR = 365.25 * DAY
LONGEST = 200 * YEAR
_ELAPSED = "(epoch_us({end}::timestamp) - epoch_us({start}::timestamp))"
# The ways of counting each unit, by its length.
COUNTS = {
    length: [
        *(f"{count}('{unit}', {{start}}, {{end}})" for count in ("date_sub", "date_diff")),
        *(f"{rounding}({_ELAPSED} / {exact})" for exact in (length, *others) for rounding in ("", "floor", "ceil")),
        f"date_diff('{unit}', {{start}}, {{end}}) + 1",
    ]
    for unit, (length, *others) in {
        "year": (YEAR, 365 * DAY),
        "month": (YEAR / 12, 30 * DAY),
        "week": (7 * DAY,),
        "day": (DAY,),
        "hour": (HOUR,),
        "minute": (MINUTE,),
        "second": (SECOND,),
    }.items()
}


class Duration(FoundFormula):
    kind: Literal["duration"] = "duration"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        dates = sorted(list(table.instants)[:MAX_DATES], key=lambda name: np.nanmedian(table.instants[name]))
        spans = [*combinations(dates, 2), *((date,) for date in dates)]
        rows = rng.permutation(len(table.rows))[:SCREENED_ROWS]
        for name, amounts in table.amounts.items():
            for span in spans:
                start = table.instants[span[0]][rows]
                elapsed = (table.instants[span[1]][rows] if span[1:] else 0) - start
                if not (unit := _unit_of(amounts[rows], elapsed, is_open=not span[1:])):
                    continue
                ends = [quote(span[1])] if span[1:] else _fixed_days(table.instants[span[0]], amounts * unit, unit)
                guesses = [count.format(start=quote(span[0]), end=end) for count in COUNTS[unit] for end in ends]
                if formula := cls.tried(table, earlier, name, _best(table, name, span, guesses), span):
                    yield formula


def _unit_of(amounts: Floats, elapsed: Floats, *, is_open: bool) -> float | None:
    """The unit in which the amounts are within about one of the time elapsed, if there is any."""
    known = np.isfinite(amounts + elapsed)
    if len(np.unique(amounts[known])) < 3:
        return None
    for unit in (unit for unit in COUNTS if np.median(np.abs(amounts[known])) * unit < LONGEST):
        misses = amounts[known] - elapsed[known] / unit
        misses -= np.median(misses) if is_open else 0
        if np.mean(np.abs(misses) <= 1.1 + 0.015 * np.abs(amounts[known]) * (unit > DAY)) >= MIN_SHARE:
            return unit
    return None


def _fixed_days(start: Floats, elapsed: Floats, unit: float) -> list[str]:
    """A count that is rounded down leaves each row's end up to a unit early. The day that suits most rows is near."""
    ends = np.sort((start + elapsed)[np.isfinite(start + elapsed)])
    likeliest = ends[(np.arange(len(ends)) - np.searchsorted(ends, ends - unit, side="right")).argmax()]
    days = {int(end // DAY) + shift for end in (likeliest, np.median(ends)) for shift in range(-2, 3)}
    return [f"(date '1970-01-01' + {day})" for day in sorted(days)]


def _best(table: TrainingTable, name: str, span: Sequence[str], guesses: Sequence[str]) -> str:
    sqls, types = (
        [rounded_like(sql, name, table) for sql in guesses],
        types_of([table.columns[n] for n in (name, *span)]),
    )
    tests = [f"abs(({sql})::{types[name]} - {quote(name)}) < 1e-6" for sql in sqls]
    results = work_out(table.rows[:CHECKED_ROWS], types, tests)
    return sqls[int(np.argmax([column.fill_null(False).to_numpy().sum() for column in results.columns]))]
