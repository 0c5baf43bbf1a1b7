"""Whether text or whole numbers spell dates."""

import re
import time
from collections.abc import Sequence

_YEAR, _MONTH, _DAY = r"(18|19|20)\d\d", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_NAMED = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_SPELT = re.compile(
    rf"{_YEAR}([-/.]\d\d?[-/.]\d\d?|[-/]{_MONTH}$|[- ]?[qw:]\d\d?$|[- ]?{_NAMED})"
    rf"|\d\d?[/.-]\d\d?[/.-]({_YEAR}|\d\d($| \d))"
    rf"|({_MONTH}|q[1-4])[-/ ]{_YEAR}$|([a-z]+,? )?(\d\d?(st|nd|rd|th)?[- /]?)?{_NAMED}[- /]?(\d\d?\w*,? )?\d\d",
    re.IGNORECASE,
)
_COMPACT = re.compile(rf"{_YEAR}{_MONTH}({_DAY}(\d{{6}})?)?")
# Epoch times from 1990 on, in seconds or finer units.
_FIRST_EPOCH, _YEAR_SECONDS = 631e6, 32e6
# Digits are dates by chance far more often than text is.
MIN_SPELT, MIN_DIGITS = 0.5, 0.9


def are_dates(sample: Sequence[str]) -> bool:
    spelt = sum(bool(_SPELT.match(value)) for value in sample)
    digits = sum(bool(_COMPACT.fullmatch(value)) or _is_epoch(value) for value in _whole(sample))
    return spelt > MIN_SPELT * len(sample) or digits > MIN_DIGITS * (len(sample) - 1) > 0


def are_years(sample: Sequence[str]) -> bool:
    return sum(bool(re.fullmatch(_YEAR, value)) for value in _whole(sample)) > MIN_SPELT * len(sample)


def have_years(sample: Sequence[str]) -> bool:
    """Whether these dates give their century."""
    found = (re.search(rf"(^|\D){_YEAR}", value) or _is_epoch(value) for value in _whole(sample))
    return sum(map(bool, found)) > MIN_SPELT * len(sample)


def _whole(sample: Sequence[str]) -> list[str]:
    return [value.removesuffix(".0") for value in sample]


def _is_epoch(value: str) -> bool:
    if not (9 <= len(value) <= 19 and value.isascii() and value.isdecimal()):
        return False
    return any(_FIRST_EPOCH < int(value) / unit < time.time() + _YEAR_SECONDS for unit in (1, 1e3, 1e6, 1e9))
