"""What a clause means for data: which data it governs, at which level, and whether it leaves a duty to people.

Protection is read broadly and permission narrowly, since a wrong `low` is a leak and a wrong `high` only costs detail.
"""

import re
from functools import cache

from dbt_understudy.config.columns import Level
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.mentions import Mentions, mentions
from dbt_understudy.policy.rules import Clause, Rule, Term
from dbt_understudy.policy.taxonomy import groups

MAX_MENTION_WORDS = 15
_SPEAKS_OF_DATA = (
    r"(?i)\b(data(?! (subject|originator|user|protection))|information|records?|details?|figures?|numbers?)\b"
)
_ALL_DATA = r"(?i)((the|any|all|no) )?(data|datasets?)"
_VERBS = r"^(?:be:? |\w+ly )*[\w-]+(?:(?:,|,? (?:and|n?or|and/or)) (?:be |otherwise )?[\w-]+)*"
# In "disclosure of health data is prohibited", the subject names the action.
_ACTION_NOUN = (
    r"(?i)^(?:the |any )?(?:(?:disclosure|publication|release|sale|resale|transfer|use|collection|storage|\w+ing)"
    r"(?: (?:and|or) \w+)? of |(?:disclos|shar|publish|sell|releas|process|us|transferr)ing )"
)
_OWN = r"(?i)\b(own|their|his|her|your)\b"


def to_rule(clause: Clause, document: str) -> Rule:
    # A law's recitals explain it, and bind nobody.
    if clause.location.startswith("Recital"):
        return Rule(document=document, clause=clause)
    level, found = _level(clause)
    governed, terms = _governed(level, found, clause) if level else (frozenset(), ())
    duty = next((name for name in built_in("triggers.yml")["duties"] if _says(clause.sentence, "duties", name)), "")
    return Rule(
        document=document,
        clause=clause,
        sensitivity=level if governed or terms else None,
        categories=governed,
        terms=terms,
        duty=duty if clause.type != "permission" or clause.conditions or clause.exceptions else "",
    )


def _level(clause: Clause) -> tuple[Level | None, Mentions]:
    verbs = " ".join([clause.trigger, *re.findall(_VERBS, clause.action), *re.findall(_ACTION_NOUN, clause.data)])
    discloses = (
        _says(verbs, "disclosing") or _says(verbs, "publishing") or clause.action.startswith(("make", "be made"))
    )
    is_about_data = discloses or _says(verbs, "using") or bool(re.search(_SPEAKS_OF_DATA, clause.data))
    keeps_secret = clause.type == "obligation" and _says(
        " ".join([clause.trigger, *clause.action.split()[:9]]), "secrecy"
    )
    hides = keeps_secret or (clause.type == "prohibition" and discloses)
    data = re.sub(_ACTION_NOUN, "", clause.data)
    found = mentions("personal data, farm data" if hides and re.fullmatch(_ALL_DATA, data) else data)
    # "Except yields" narrows which data is meant. "Except with consent" softens the rule.
    spares_data = clause.type == "prohibition" and bool(mentions(clause.exceptions).whole)
    is_qualified = bool(clause.conditions or (clause.exceptions and not spares_data))

    if clause.type == "permission":
        # A farmer's right to publish their own yields, or an exemption from a duty, lets nobody else publish them.
        if not discloses or re.search(_OWN, data) or re.search(r"required|obliged|need|have to", clause.trigger):
            return None, found
        is_public = _says(verbs, "publishing") or _says(clause.action, "openly")
        return "low" if is_public and not _says(clause.action, "inwardly") and not is_qualified else "medium", found
    if keeps_secret or (clause.type == "prohibition" and (is_about_data or not clause.action)):
        is_absolute = hides and not is_qualified and not found.is_narrowed
        return "high" if found.specific or not found.broad or is_absolute else "medium", found
    if clause.type == "prohibition":
        # "Yields must not wander": the verb is unknown, and the subject is not.
        subject = mentions(clause.who or data)
        return "high" if any(term.categories for term in subject.terms) else None, subject
    return "medium" if is_about_data else None, found


def _governed(level: Level, found: Mentions, clause: Clause) -> tuple[frozenset[str], tuple[Term, ...]]:
    if level == "high":
        governed = found.specific | (frozenset() if found.specific and found.is_narrowed else found.broad)
        # Any column with a term's words is protected, whatever else its name says.
        return governed - mentions(clause.exceptions).whole, tuple(Term(words=term.words) for term in found.terms)
    if level == "low":
        return found.whole | (frozenset() if found.is_narrowed else _ordinary(found.broad)), found.terms
    # A stray "language" or "amount" in a long law must not bring a column down from the default.
    is_meant = clause.type == "permission" or re.search(_SPEAKS_OF_DATA, clause.data)
    is_brief = len(clause.data.split()) <= MAX_MENTION_WORDS
    named = {name for term in found.terms for name in term.categories if is_meant and is_brief}
    return _ordinary(found.broad | named), ()


def _ordinary(names: frozenset[str]) -> frozenset[str]:
    """A passing mention must not bring health data, a home's position or an identifier down from `high`."""
    return names - {*groups()["special"], *groups()["identifier"], "free_text", "coordinates"}


def _says(text: str, *path: str) -> bool:
    return bool(_pattern(*path).search(text))


@cache
def _pattern(*path: str) -> re.Pattern[str]:
    stems = built_in("triggers.yml")
    for key in path:
        stems = stems[key]
    return re.compile(rf"\b(?:{'|'.join(stems)})", re.IGNORECASE)
