"""What a class's name, a heading or a table's cell says about the data under it."""

import re
from collections.abc import Iterable

from dbt_understudy.config.columns import LEVELS, Level
from dbt_understudy.policy.wording import pattern

# A class that only the document itself can give a level.
NUMBERED_CLASS = (
    r"(?i:(?:tier|level|class|category|group|type|band|list|set) (?:\d|[A-E]|I{1,3}|IV|one|two|three|four)\b)"
    r"|\b[CLPDT]\d\b"
)
_PADDING = (
    r"(?i)\b(data|information|fields?|columns?|items?|records?|class(ification)?|level|tier|category|sensitivity|risk"
    r"|impact|label|the following|is|are|for|examples?( of)?|types?|includes?|\d+)\b"
)
_DISCLOSE = r"(?:shar|publi[cs]|disclos|releas|reveal|giv|pass|leave|export|sen[dt]|sell|includ|external|outside)"
_PHRASES: list[tuple[Level, str]] = [
    (
        "low",
        r"^(no|without) (special )?(restrictions?|limits?|controls?|protection)\b[\w ]*$"
        r"|^(anyone|everyone|the public|general public)$",
    ),
    (
        "high",
        rf"\b(never|not|no|none|nothing|don.t|cannot|can.t|prohibited|forbidden|banned)\b.*\b({_DISCLOSE}|do$)"
        r"|^(never|nobody|no one|none|don.ts?|do not|off[- ]limits|not (allowed|permitted))$"
        rf"|{_DISCLOSE}\w* (is )?(prohibited|forbidden)|misconduct|disciplinary"
        r"|\bke(ep|pt)\b.*\b(private|secret|confidential|ourselves)",
    ),
    (
        "medium",
        r"\b(internal(ly)?|need[- ]to[- ]know|approval|consent|nda|on request|on application|authori[sz]ed"
        r"|approved \w+s|under (an? )?(\w+ )?(contract|agreement|licen[cs]e))\b|\bonly\b"
        r"|\b(shared?|sharing|available|released?|disclosed?) (with|to) (?!the (general )?public|anyone|everyone)",
    ),
    (
        "low",
        r"\b(may|can|ok|okay|safe|fine|free|approved|cleared|suitable|we)\b.*\b(publish\w*|publication|public"
        r"|publicly|openly|anyone|everyone)\b|^publish(ed)?( (freely|openly|as is))?$"
        r"|^(share|release)d? (freely|openly|publicly)$"
        r"|^for public",
    ),
]
MAX_PHRASE_WORDS = 16


def label_level(text: str) -> Level | None:
    """Where the whole text is a class's name, such as "Level 3: Restricted (red)"."""
    parts = [
        " ".join(re.sub(_PADDING, " ", part).split())
        for part in re.split(r"[():/,.]| [\u2013\u2014-] ", re.sub(NUMBERED_CLASS, "", text))
    ]
    levels = [
        next(
            (
                level
                for level in reversed(LEVELS)
                if pattern("classes", level).fullmatch(part.strip("\"'\u201c\u201d*"))
            ),
            None,
        )
        for part in parts
        if part
    ]
    return strictest_of(levels) if levels and levels[0] else None


def phrase_level(text: str) -> Level | None:
    """Also for a few words on what may be done, such as "Never share" or "For internal use only"."""
    plain = text.lower().strip(" .:?!")
    if len(plain.split()) > MAX_PHRASE_WORDS:
        return None
    if re.match(r"yes\W+(openly|freely|publicly)", plain):
        return "low"
    return label_level(text) or next((level for level, phrase in _PHRASES if re.search(phrase, plain)), None)


def strictest_of(levels: Iterable[Level | None]) -> Level | None:
    return max(filter(None, levels), key=LEVELS.index, default=None)


def class_key(name: str) -> str:
    """The same for "Tier 1", "tier 1 data" and "Tier 1 (Restricted)"."""
    numbered = re.search(NUMBERED_CLASS, name)
    return (numbered[0] if numbered else re.sub(r"\(.*", "", name)).lower().strip(" :\"'\u201c\u201d\u2018\u2019")
