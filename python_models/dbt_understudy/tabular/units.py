"""The units of numbers and times."""

import math
import re

import numpy as np

from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.values import Floats

# In microseconds, the unit of every time but a date.
DAY, HOUR, MINUTE, SECOND = 86_400e6, 3_600e6, 60e6, 1e6
# What may stand before and after an amount in text.
CURRENCY, SUFFIX = r"[$€£¥] ?", r" ?[%€£$]| [A-Za-z]{1,4}"


def grid_step(axis: Floats, data_type: str) -> float:
    """The coarsest unit that nearly all values are whole multiples of: cents, hundreds, days. 0 if there is none."""
    kind = kind_of(data_type)
    digits = int(math.log10(np.abs(axis).max(initial=1)))
    steps = {"date": [], "time": [DAY, HOUR, MINUTE, SECOND, 1e3]}.get(kind, [10.0**e for e in range(digits, -10, -1)])
    # Values are sorted, so this is an even sample of them.
    numbers = axis[axis != 0][:: len(axis) // 10_000 + 1]
    for step in steps:
        units = numbers / step
        whole = np.isclose(units, np.round(units), rtol=1e-13, atol=0)
        if len(units) and whole.mean() >= 0.95:
            return step
    return 0.0 if kind == "fraction" else 1.0


def on_grid(numbers: Floats, step: float) -> Floats:
    if step >= 1:
        return np.asarray(np.round(numbers / step) * step + 0.0)
    return np.round(numbers, round(-math.log10(step))) + 0.0 if step else numbers


def day_length(data_type: str) -> float:
    """A day, in the units of a date's or a timestamp's number line."""
    return 1.0 if data_type == "DATE" else DAY


def decimal_digits(data_type: str) -> tuple[int, int] | None:
    """A DECIMAL type's precision and scale."""
    found = re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", data_type)
    return (int(found[1]), int(found[2])) if found else None
