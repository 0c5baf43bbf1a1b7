"""The ways in which a column spells a person's name, and how to read the name back."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from dbt_understudy.records import Record

# A first and a last name without their letter case. One that is not known is empty.
Parts = tuple[str, str]
FIRST, LAST = "{first}", "{last}"
FULL_FORMS = ("{first} {last}", "{last}, {first}", "{last} {first}", "{last}{first}")
# The initial keeps a made-up name from being a real one. It is used where no other column shows that there is none.
WITH_INITIAL = "{first} {initial}. {last}"
# Of user names and emails. The longer come first, since a name that fits one also fits its beginning.
HANDLE_FORMS = (
    *(mark.join(pair) for pair in ((FIRST, LAST), (LAST, FIRST)) for mark in (".", "_", "-", "")),
    *("{f}.{last}", "{f}{last}", "{last}{f}", "{first}.{l}", "{first}{l}", LAST, FIRST),
)
_TITLES = re.compile(r"\b(mr|mrs|ms|miss|mx|dr|prof|rev|herr|frau|mme|mlle|sra?|jr|ii|iii|phd|md|dds)\b\.?|\(.*\)")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_CASES: dict[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower, "listed": str}
Case = Literal["upper", "lower", "listed"]


class NameForm(Record):
    column: str
    template: str
    case: Case = "listed"
    # Whether it is an email or a user name, which ends in a serial number and its column's marker.
    is_handle: bool = False
    # The column whose title goes before the name.
    title: str = ""

    def written(self, first: str, last: str) -> str:
        if self.is_handle:
            first, last = plain_letters(first), plain_letters(last)
        initial = (last + first)[len(first) % 3 + 1 :][:1].upper()[:1]
        return _CASES[self.case](self.template.format(first=first, last=last, f=first[:1], l=last[:1], initial=initial))

    def read(self, text: str | None) -> Parts:
        text = (text or "").casefold().strip()
        if self.template in (FIRST, LAST) and not self.is_handle:
            return (text.partition(" ")[0], "") if self.template == FIRST else ("", text)
        text = text.partition("@")[0] if self.is_handle else _TITLES.sub("", text)
        if self.template == "{last}{first}":
            return ("", "") if self.is_handle else (text[1:], text[:1])
        words = _WORD.findall(text)
        if len(words) < 2 or not (FIRST in self.template and LAST in self.template):
            return "", ""
        if self.template.startswith(FIRST):
            return words[0], words[-1]
        before = len(_WORD.findall(text.partition(",")[0])) if "," in text else 1
        return words[min(before, len(words) - 1)], words[before - 1]


@lru_cache(maxsize=10_000)
def plain_letters(name: str) -> str:
    """As a handle has them: Jürgen is jurgen."""
    return re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", name.casefold()))
