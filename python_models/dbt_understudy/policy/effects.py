"""What a clause means for data: which data it governs, at which level, and whether it leaves a duty to people.

Protection is read broadly and permission narrowly, since a wrong `low` is a leak and a wrong `high` only costs detail.
"""

import re
from dataclasses import dataclass
from functools import cache

from dbt_understudy.domain.columns import Level
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.rules import Clause, Rule, Term
from dbt_understudy.policy.taxonomy import categories, content_words, groups, matching, matching_groups, snake

MAX_TERM_WORDS = 4
_SEPARATORS = r"[,;:()]|\b(?:and|n?or|including|such as|as well as|namely)\b"
_SPEAKS_OF_DATA = r"(?i)\b(data|information|records?|details?|figures?|numbers?)\b"
_VERBS = r"^(?:be |\w+ly )*[\w-]+(?:(?:,|,? (?:and|n?or|and/or)) (?:be |otherwise )?[\w-]+)*"
_ACTION_NOUN = (
    r"(?i)^(?:the |any )?(?:(?:disclosure|publication|release|sale|resale|transfer|use|collection|storage"
    r"|\w+ing)(?: (?:and|or) \w+)? of |(?:disclos|shar|publish|sell|releas|process|us|transferr)ing )"
)
_OWN = r"(?i)\b(own|their|his|her|your)\b"


@dataclass(frozen=True)
class Mentions:
    # Categories that the text names, or names a part of.
    specific: frozenset[str]
    # Categories that it names whole, and in so many words.
    whole: frozenset[str]
    # Members of a broad term such as "personal data", and whether more words narrow that term.
    broad: frozenset[str]
    is_narrowed: bool
    terms: tuple[Term, ...]


def to_rule(clause: Clause, document: str) -> Rule:
    found = _mentions(re.sub(_ACTION_NOUN, "", clause.data))
    # A law's recitals explain it, and bind nobody.
    if clause.location.startswith("Recital"):
        return Rule(document=document, clause=clause)
    level = _level(clause, found)
    governed: frozenset[str] = frozenset()
    if level == "low":
        governed = found.whole | (frozenset() if found.is_narrowed else _ordinary(found.broad))
    elif level == "high":
        governed = found.specific | (frozenset() if found.specific and found.is_narrowed else found.broad)
    elif level:
        governed = found.specific | _ordinary(found.broad)
    terms = found.terms if level in ("low", "high") else ()
    if level == "high":
        # Any column with these words is protected, whatever else its name says.
        terms = tuple(Term(words=term.words) for term in terms)
        governed -= _mentions(clause.exceptions).whole
    duty = next((name for name in built_in("triggers.yml")["duties"] if _says(clause.sentence, "duties", name)), "")
    return Rule(
        document=document,
        clause=clause,
        sensitivity=level if governed or terms else None,
        categories=governed,
        terms=terms,
        duty=duty if clause.type != "permission" or clause.conditions or clause.exceptions else "",
    )


def _level(clause: Clause, found: Mentions) -> Level | None:
    # In "processing of health data is prohibited", the subject names the action.
    noun = re.match(_ACTION_NOUN, clause.data)
    verbs = " ".join([clause.trigger, *re.findall(_VERBS, clause.action)[:1], noun[0] if noun else ""])
    discloses = (
        _says(verbs, "disclosing") or _says(verbs, "publishing") or clause.action.startswith(("make", "be made"))
    )
    handles = discloses or _says(verbs, "using")
    # "Except yields" narrows which data is meant. "Except with consent" softens the rule.
    spares_data = clause.type == "prohibition" and bool(_mentions(clause.exceptions).whole)
    is_qualified = bool(clause.conditions or (clause.exceptions and not spares_data))
    speaks_of_data = bool(re.search(_SPEAKS_OF_DATA, clause.data))
    if clause.type == "permission":
        # A farmer's right to publish their own yields, or an exemption from a duty, lets nobody else publish them.
        if not discloses or re.search(_OWN, clause.data) or re.search(r"required|obliged|need|have to", clause.trigger):
            return None
        is_public = (_says(verbs, "publishing") or _says(clause.action, "openly")) and not _says(
            clause.action, "inwardly"
        )
        return "low" if is_public and not is_qualified else "medium"

    keeps_secret = (
        _says(f"{clause.trigger} {' '.join(clause.action.split()[:9])}", "secrecy") and clause.type == "obligation"
    )
    if keeps_secret or (clause.type == "prohibition" and (handles or speaks_of_data or not clause.action)):
        is_absolute = (discloses or keeps_secret) and not is_qualified and not found.is_narrowed
        return "high" if found.specific or not found.broad or is_absolute else "medium"
    if clause.type == "prohibition":
        # "Yields must not appear in reports": the verb is unknown, and the data is not.
        return "high" if found.specific and clause.who in clause.data else None
    return "medium" if handles or speaks_of_data else None


def _mentions(text: str) -> Mentions:
    specific: set[str] = set()
    whole: set[str] = set()
    broad: set[str] = set()
    terms, is_narrowed = [], False
    text = re.sub(r"(?i)^(except|other than|apart from|excluding|but not)( for)?\b", "", text)
    for segment in (snake(part) for part in re.split(_SEPARATORS, text)):
        words, named = content_words(segment), {*matching("words", segment), *matching("phrases", segment)}
        for group, match in matching_groups(segment).items():
            rest = content_words(segment[: match.start()] + segment[match.end() :])
            if group in ("personal", "farm"):
                broad |= set(groups()[group])
                is_narrowed |= bool(rest)
                words = rest and words
            else:
                named |= set(groups()[group])
                whole |= set() if rest else set(groups()[group])
        specific |= named
        if len(words) == 1:
            whole |= set(matching("phrases", segment)) | ({*words} & categories().keys())
        if 0 < len(words) <= MAX_TERM_WORDS:
            terms.append(Term(words=words, categories=frozenset(named)))
    return Mentions(frozenset(specific), frozenset(whole), frozenset(broad), is_narrowed, tuple(dict.fromkeys(terms)))


def _ordinary(names: frozenset[str]) -> frozenset[str]:
    """A passing mention of "personal data" must not bring health data or an identifier down from `high`."""
    return frozenset(
        n for n in names if not {"special", "identifier"} & set(categories()[n].groups) and n != "free_text"
    )


def _says(text: str, *path: str) -> bool:
    return bool(_pattern(*path).search(text))


@cache
def _pattern(*path: str) -> re.Pattern[str]:
    stems = built_in("triggers.yml")
    for key in path:
        stems = stems[key]
    return re.compile(rf"\b(?:{'|'.join(stems)})", re.IGNORECASE)
