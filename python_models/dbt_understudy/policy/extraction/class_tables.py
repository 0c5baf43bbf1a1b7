"""Reads a row of a table of data classes, whichever way round the table is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dbt_understudy.config.columns import Level
from dbt_understudy.policy.documents.blocks import Cells
from dbt_understudy.policy.extraction.class_names import NUMBERED_CLASS, label_level, phrase_level, strictest_of
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING, treatments
from dbt_understudy.policy.wording import says

_DATA = r"(?i)example|includ|cover|field|column|element|item|attribute|variable|content|\bdata\b|information"
_CLASS = r"(?i)^$|sensitiv|class|level|tier|confiden|protect|risk|label|rating|categor|marking|status|access|colou?r"
_HANDLING = (
    r"(?i)handl|treat|action|rule|shar|publi[cs]|disclos|releas|access|who|audience|restrict|permit|allow|require"
    r"|control|use\b"
)
_AUDIENCE = r"(?i)\b(public|partners?|suppliers?|researchers?|contractors?|vendors?)\b"
_PROSE = r"(?i)descri|defin|meaning|reason|rationale|note|comment|owner|purpose|impact|retention|source"
_YES, _NO = (
    r"y|yes|x|\u2713|\u2714|\u2705|allowed|permitted|true",
    r"n|no|never|\u2717|\u2718|\u274c|prohibited|not (allowed|permitted)|false",
)


class Membership(NamedTuple):
    """Some data, the class that it is put in, and what is said of that."""

    data: str
    name: str = ""
    level: Level | None = None
    handling: str = ""


def read_row(cells: Cells) -> Iterator[Membership]:
    by_header = [(header, text, label_level(header)) for header, text in cells if text]
    classes = [(header, text, level) for header, text, level in by_header if level]
    if len({level for _, level in ((header, label_level(header)) for header, _ in cells) if level}) > 1 and not any(
        re.fullmatch(_NO, text.lower()) for _, text, _ in classes
    ):
        # Each class has a column, which holds its data or ticks for the row's.
        subject = "" if label_level(cells[0][0]) else cells[0][1]
        for header, text, level in classes:
            if re.fullmatch(_YES, text.lower()):
                yield Membership(subject, header, level)
            elif not subject or re.search(_DATA, subject):
                yield Membership(text, header, level)
        return

    if len(cells) > 2 and re.search(_CLASS, cells[0][1]) and all(label_level(text) for _, text in cells[1:]):
        # Each field has a column, and this row holds their classes.
        yield from (Membership(header, text, label_level(text)) for header, text in cells[1:])
        return

    # Under "Tier", a cell says only "2".
    cells = tuple(
        (header, f"{header} {text}" if re.fullmatch(NUMBERED_CLASS, f"{header} {text}") else text)
        for header, text in cells
    )
    names = [text for header, text in cells if _is_class(header, text)]
    rest = [(header, text) for header, text in cells if text and text not in names]
    answers = [(header, text) for header, text in rest if re.match(rf"(?:{_YES}|{_NO})(?!\w| \w)", text, re.IGNORECASE)]
    if not any(
        says(header, "sharing") or phrase_level(header) or re.search(_AUDIENCE, header) for header, _ in answers
    ):
        answers = []
    handling = [
        text for header, text in rest[not names :] if _is_handling(header, text) and (header, text) not in answers
    ]
    rest = [(header, text) for header, text in rest if text not in handling and (header, text) not in answers]
    data = [text for header, text in rest if re.search(_DATA, header)] or [
        text for header, text in rest if not re.search(_PROSE, header)
    ]
    # Some firms share their "Confidential" data under contract, and keep a stricter class for the rest.
    is_shared = any(re.match(r"(?i)((may|can) be )?shared? (with|under) ", text) for text in handling)
    labels = [name for name in names if not (is_shared and re.fullmatch(r"(?i)confidential( \w+)?", name))]
    strictest = strictest_of([*map(label_level, labels), *map(phrase_level, handling), _answer_level(answers)])
    if names or strictest or handling:
        listed = [text for _, text in rest] if strictest == "high" or not data else data
        yield Membership(", ".join(listed), names[0] if names else "", strictest, "; ".join(handling))
    elif len(rest) > 1:
        yield Membership(", ".join(text for _, text in rest[1:]), rest[0][1])


def _is_class(header: str, text: str) -> bool:
    is_numbered = re.match(NUMBERED_CLASS, text) and len(text.split()) <= 5
    return bool(
        is_numbered
        or (
            label_level(text) and (re.search(_CLASS, header) or not re.search(r"(?i)high|medium|low|open|closed", text))
        )
    )


def _is_handling(header: str, text: str) -> bool:
    if label_level(text) and not re.search(_HANDLING, header):
        return False
    # With no header, "Awaiting approval" could be about anything.
    is_said = (
        phrase_level(text) in (("low", "medium", "high") if header else ("low", "high"))
        or ASKS_FOR_HANDLING.match(text)
        or treatments(text)
        or re.match(r"(?i)(must|may|can|shall|do not|never)\b", text)
    )
    return bool(re.search(_HANDLING, header) and not re.search(r"(?i)example|field|column|element", header)) or bool(
        is_said and not re.search(_DATA, header)
    )


def _answer_level(answers: list[tuple[str, str]]) -> Level | None:
    """Under headers such as "May be published?" and "Share with partners"."""
    allowed = [(header, text) for header, text in answers if not re.match(f"(?:{_NO})(?!\\w)", text, re.I)]
    if any(label_level(header) == "high" for header, _ in answers):
        return "high" if allowed else None
    is_public = any(
        re.search(r"(?i)publi[cs]|open", header) and re.fullmatch(_YES, text.lower()) for header, text in allowed
    )
    is_public |= any(phrase_level(text) == "low" for _, text in allowed)
    return "low" if is_public else "medium" if allowed else "high" if answers else None
