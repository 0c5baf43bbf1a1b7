"""Reads what a clause says to do with data: withhold it, coarsen it, hide small cells or use differential privacy."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError

from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step, Treat
from dbt_understudy.policy.rules import Clause

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBERS = {word: n for n, word in enumerate(_UNITS.split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_NUMBERS |= {"thousand": 1_000}
_SPELT = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_N = (
    rf"(?:[$£€] ?|(?:usd|gbp|eur) )?((?<![\d.,])\d+(?:[, ]\d{{3}})*(?:\.\d+)?k?(?!\d)"
    rf"|\b(?:{_SPELT})(?:[- ](?:{_SPELT}))?\b)"
    r"(?: \(\d+\))?"
)
_CELL = (
    r"(?:cells?|counts?|groups?|subgroups?|categor(?:y|ies)|class(?:es)?|values?|figures?|statistics?|results?|totals?"
    r"|breakdowns?|cohorts?|numbers?|frequenc(?:y|ies)|combinations?|aggregates?|outputs?|tables?|estimates?)"
)
_PEOPLE = r"(?:\w+ )?(?:people|persons|staff|children|(?!years|months|weeks|days|hours)[a-z]{3,}s)\b"
_FEWER = r"(?:(?:fewer|less|smaller|lower) than|under|below|<)"
_PERIOD = r"(year|quarter|month|week|day|hour)"
_BANDS = r"(?:bands?|ranges?|brackets?|intervals?|increments?|steps?|bins?|buckets?|multiples?)"
_SUPPRESSES = (
    r"based on|cover|repres|compris|contain|suppress|withh[eo]ld|mask|redact|remov|omit|hid|blank|merg|combin"
    r"|publish|report|releas|show|disclos|display"
    r"|shar|output|appear|cell"
)
# Past this, a number is about something other than a cell.
MAX_CELL = 1_000
RELEASE = (
    r"(?:releases?|extracts?|exports?|data ?sets?|files?|cop(?:y|ies)|outputs?|publications?|feeds?"
    r"|(?:shared|published|released|synthetic|test) data)"
)
_REMOVES = (
    r"(?:remov|exclud|omit|strip|drop|redact|suppress|withh[eo]ld|mask|blank|(?:left|taken|kept|struck) out\b"
    r"|(?:leave|keep) (?:\w+ ){0,6}?out\b)"
)
# These ask for a change of values, whichever it is.
_TRANSFORMS = (
    r"(?:generali[sz]|truncat|shorten|round|band|bucket|coarsen|blur|perturb|jitter|shift|top-?cod|bottom-?cod"
    r"|cap(?:ped)?\b|recod|(?:reduced?|cut|trim(?:med)?) (?:\w+ ){0,8}?to|displac|obfuscat|scrambl|grouped into|snap)"
)
_TOO_FINE = (
    r"\b(?:finer|more (?:precise\w*|detail\w*|granular|exact\w*|specific)) than|\bbelow (?:the )?\w+ level"
    r"|\bat \w+ level"
)
ASKS_FOR_HANDLING = re.compile(rf"(?i)\b(?:{_REMOVES}|{_TRANSFORMS})")


@dataclass(frozen=True)
class Found:
    """A treatment, and the place of the words that ask for it."""

    step: Step
    start: int
    end: int


def number(text: str) -> float:
    if not text[0].isdigit():
        first, *rest = (_NUMBERS[word] for word in re.split("[- ]", text))
        return float(first * rest[0] if rest and rest[0] >= 100 else first + sum(rest))
    return float(re.sub("[, k]", "", text)) * (1_000 if text.endswith("k") else 1)


def _plain(amount: float) -> float:
    return int(amount) if amount.is_integer() else amount


def _top(match: re.Match[str]) -> dict[str, object]:
    """Whole years over 89 begin at 90."""
    target = re.search(
        rf"{_N}(?:\+| (?:years )?(?:or|and) (?:older|over|above|more))|\b(?:as|to|at) (?=\W?\d){_N}",
        match.string[match.end(1) :],
    )
    is_age = re.search(r"\bage[sd]?\b|\bolder\b", match.string) and not re.match(
        r" (or|and) ", match.string[match.end(1) :]
    )
    return {"top_code": _plain(number(target[1] or target[2]) if target else number(match[1]) + bool(is_age))}


def _prefix(match: re.Match[str]) -> dict[str, object]:
    # A ZIP code that is held as a number has lost its leading zeros.
    return {"prefix": {"length": int(number(match[1])), "width": (5, 9) if "zip" in match.string else 0}}


_GROUPED = r"(?:group|aggregat|combin|collaps|cap|top-?cod|recod|report|record|shown?|set|replac|pool|put|plac)"
_TREATMENTS: list[tuple[str, Callable[[re.Match[str]], dict[str, object]]]] = [
    (r"(?:the )?day and (?:the )?month|(?:the )?month and (?:the )?day", lambda _: {"date_part": "year"}),
    (
        r"(?:(?:to|as|by|only|at) )?(?:the )?(?:(month|quarter|week) and (?:the )?year"
        r"|year and (?:the )?(month|quarter|week))",
        lambda m: {"date_part": m[1] or m[2]},
    ),
    (
        r"\b(?:to|as|by|with|at|only|except(?: for)?|(?:finer|precise\w*|detail\w*|specific|granular) than) (?:(?:the"
        rf"|an?|its|their) )?(?:(?:calendar|nearest|whole) )?{_PERIOD}\b(?![- ]end|\'s"
        r"| (?:after|before|from|later|in which))",
        lambda m: {"date_part": m[1]},
    ),
    (rf"\b{_PERIOD}(?= (?:of \w+ )?(?:only|alone)\b)", lambda m: {"date_part": m[1]}),
    (rf"(?:the |its |their )?(?:first|initial|leading) {_N} (?:characters?|digits?|letters?)", _prefix),
    (rf"\b(?:to|only) (?:the )?{_N}[- ](?:characters?|digits?|letters?)", _prefix),
    (rf"{_N}-(?:digit|character) (?=zip|post|prefix|level|code)", _prefix),
    (
        rf"{_N} decimal (?:places?|points?|digits?)|{_N} (?:decimals?|d\.?p\b)",
        lambda m: {"grid": 10 ** -number(m[1] or m[2])},
    ),
    (
        rf"(?:nearest|grid of) {_N}(?= degree)|(?:nearest|grid of) (0\.\d+)|{_N}[- ]degree grid",
        lambda m: {"grid": number(m[1] or m[2] or m[3])},
    ),
    (
        rf"{_BANDS} (?:of|no (?:narrower|smaller) than) (?:(?:at least|not? less than|width) )?{_N}"
        rf"|(?:age )?groups of {_N}(?= years)|{_BANDS} (?:that are |each )?{_N}(?: \w+)? (?:wide|apart|in width)",
        lambda m: {"band": number(m[1] or m[2] or m[3])},
    ),
    (
        rf"{_N}(?:[- ]\w+)?[- ](?:age )?(?:{_BANDS}|(?<=year )groups?|(?<=age )groups?)",
        lambda m: {"band": number(m[1])},
    ),
    (rf"nearest {_N}(?! ?(?:k?m\b|kilomet|met(?:re|er)|mile|minute|%|per ?cent))", lambda m: {"band": number(m[1])}),
    (r"(?:than|to|of) (0\.\d+) ?(?:degrees?|°)", lambda m: {"grid": float(m[1])}),
    (r"(?:by|to|into|in) (?:the )?(?:nearest )?decades?", lambda _: {"band": 10.0}),
    (
        rf"(?:cap(?:ped)?|top[- ]?coded?)\b[^.;]{{0,40}}?\b(?:at|to|above|over) {_N}",
        lambda m: {"top_code": _plain(number(m[1]))},
    ),
    (
        r"(?:over|above|exceeding|(?:greater|older|more|higher) than) (?!one"
        rf"|two){_N}(?=[^.;]{{0,160}}\b{_GROUPED}\w* (?:\w+ ){{0,3}}?(?:as|into|in|to|at|together)\b)",
        _top,
    ),
    (rf"(?:of |aged )?{_N}(?= (?:years )?(?:or|and) (?:older|over|above)[^.;]*\b{_GROUPED})", _top),
    (rf"bottom[- ]?coded?\b[^.;]{{0,40}}?\b(?:at|to|below) {_N}", lambda m: {"bottom_code": _plain(number(m[1]))}),
]


def treatments(sentence: str) -> list[Found]:
    """In the order in which the sentence asks for them. Its first reading of any words stands."""
    found: list[Found] = []
    for pattern, read in _TREATMENTS:
        for match in re.finditer(pattern, sentence.lower()):
            if not any(other.start < match.end() and match.start() < other.end for other in found):
                with suppress(ValidationError):
                    found += [Found(step, *match.span()) for step in Treat.model_validate(read(match)).steps]
    return sorted(found, key=lambda treatment: treatment.start)


def smallest_cell(sentence: str) -> int | None:
    """How many individuals a value needs, where the sentence is about small cells."""
    text = sentence.lower()
    counted = (
        rf"(?:(?:cell|count|frequenc|number)\w*(?: \w+){{0,3}}? |{_CELL}\b[^.;]{{0,50}}?(?=[^.;]{{0,32}}{_PEOPLE})"
        r"|groups? (?:of |sizes? )?)"
    )
    patterns = {
        rf"{counted}(?:{_FEWER}|at least|(?:a )?minimum of) ?{_N}(?![- ](?:years?|months?|weeks?|days?|hours?|%))": 0,
        rf"{counted}{_N} (?:\w+ )?or (?:fewer|less|under|below)": 1,
        rf"{counted}(?:between|from|of) (?:1|one)(?: and | to | ?[\u2013-] ?){_N}": 1,
        rf"{_FEWER} {_N} {_PEOPLE}[^.;]{{0,30}}\b{_CELL}": 0,
        rf"(?:combin|cover|repres|compris|pool|based on)\w* (?:at least|not? (?:fewer|less) than) {_N} {_PEOPLE}": 0,
    }
    stated = (
        rf"(?:minimum|smallest) (?:\w+ )?(?:cell|group|class|cohort) (?:size|count)\b[^.;\d]{{0,40}}?{_N}"
        rf"|k-anonym[^.;\d]{{0,40}}?{_N}"
    )
    sizes = [number(match[1] or match[2]) for match in re.finditer(stated, text)]
    if re.search(rf"\b(?:{_SUPPRESSES})", text):
        sizes += [number(match[1]) + more for pattern, more in patterns.items() for match in re.finditer(pattern, text)]
    return max((int(size) for size in sizes if 1 < size <= MAX_CELL), default=None)


def demanded_engine(sentence: str) -> EngineTerms | None:
    """Raises `ValidationError` for an epsilon that no engine takes."""
    text = sentence.lower()
    if cap := re.search(rf"(?:\bepsilon|[\u03b5\u03f5])[^.;\d]{{0,80}}?{_N}", text):
        is_total = re.search(r"\b(total|cumulative|overall|across)\b", text)
        return EngineTerms(max_epsilon=number(cap[1]), epsilon_budget=number(cap[1]) if is_total else None)
    return EngineTerms() if re.search(r"differential(ly)?[ -]priva", text) else None


def withholds(clause: Clause) -> bool:
    """Whether the data is to be left out of a release altogether, which is more than keeping the real values secret."""
    if clause.type == "prohibition":
        is_left_out = re.match(
            r"(be:? |\w+ly |ever )*(includ|contain|appear|feature|present|part of|form part)", clause.action
        )
        is_of_a_release = re.search(rf"(?i)\b{RELEASE}", clause.sentence) or clause.action in (
            "be included",
            "included",
        )
        return bool(is_left_out and is_of_a_release) or covers_synthetic(clause)
    asks = rf"(?i)(be:? |\w+ly |always )*(\w+ (and|or) )?(?:{_REMOVES})"
    is_asked = re.match(asks, clause.action) or _deletes_from_a_release(clause)
    return clause.type != "permission" and bool(is_asked) and not re.search(r"(?i)\bno ", clause.data)


def _deletes_from_a_release(clause: Clause) -> bool:
    """Data that is deleted after some time, or on request, is a duty of retention."""
    is_deleted = re.match(r"(?i)(be:? |\w+ly |always )*(delet|eras|discard|purg|wip)", clause.action)
    outward = (
        rf"(?i)\b(from|before|prior to) .*({RELEASE}|shar|publi|disclos|sen[dt]|leaves|goes|gets|receives|sees|hand)"
    )
    return bool(is_deleted and re.search(outward, f"{clause.action} {clause.conditions}"))


def covers_synthetic(clause: Clause) -> bool:
    in_no_form = (
        r"(?i)synthe[st]i|in any form|even (if|when|after|in) (\w+ ){0,2}(anonym|aggregat|de-?identif)|to train"
    )
    return bool(re.search(in_no_form, f"{clause.who} {clause.data} {clause.action} {clause.conditions[:100]}"))


def transforms(clause: Clause) -> bool:
    """Whether it asks for some change of values, known or not."""
    if clause.type == "prohibition":
        return bool(
            re.search(
                rf"(?i){_TOO_FINE}|\b(last|final) \w+ (digits|characters)",
                f"{clause.data} {clause.action} {clause.conditions}",
            )
        )
    return bool(
        re.match(rf"(?i)(be:? |\w+ly |always )*{_TRANSFORMS}", clause.action)
        or re.search(r"(?i)\b(last|final) \w+ (digits|characters)", clause.sentence)
    )
