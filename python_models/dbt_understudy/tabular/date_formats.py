"""The ways in which people write dates down, as DuckDB's format strings."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cache

_NUMERIC = [
    mark.join(parts)
    for day, month in (("%d", "%m"), ("%-d", "%-m"))
    for year in ("%Y", "%y")
    for mark in "-/."
    for parts in ((day, month, year), (month, day, year), (year, month, day))
]
_NAMED = [
    shape.format(d=day, m=month, y=year)
    for day in ("%d", "%-d")
    for month in ("%b", "%B")
    for year in ("%Y", "%y")
    for shape in ("{d}{m}{y}", "{d}-{m}-{y}", "{d} {m} {y}", "{m} {d}, {y}", "{m} {d} {y}")
]
_OTHERS = ["%Y%m%d", "%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y"]
_OTHERS += ["%H:%M", "%-H:%M", "%H:%M:%S", "%-H:%M:%S", "%I:%M %p", "%-I:%M %p", "%I:%M:%S %p", "%-I:%M:%S %p"]
_CLOCKS = [
    *(f"{mark}%H:%M{seconds}" for mark in " T" for seconds in (":%S", "", ":%S.%g", ":%S.%f")),
    *(f"T%H:%M:%S{fraction}{zone}" for fraction in ("", ".%g") for zone in ("Z", "+00:00")),
    *(f" {hour}:%M{seconds} %p" for hour in ("%I", "%-I") for seconds in ("", ":%S")),
    " %-H:%M",
    " %-H:%M:%S",
]


def formats_like(texts: Sequence[str]) -> list[str]:
    """Those that have the same marks and letters, in the same order, as most of these texts."""
    return _by_shape().get(Counter(map(_shape, texts)).most_common(1)[0][0], []) if texts else []


def _shape(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[A-Za-z]+", "a", text))


@cache
def _by_shape() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for spelling in (*(day + clock for clock in ("", *_CLOCKS) for day in (*_NUMERIC, *_NAMED)), *_OTHERS):
        example = datetime(2001, 11, 22).strftime(spelling.replace("%-", "%").replace("%g", "%f"))
        found.setdefault(_shape(example), []).append(spelling)
    return found
