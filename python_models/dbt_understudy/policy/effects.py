"""What a clause means for data: which data it governs, at which level, and whether it leaves a duty to people."""

import re

from dbt_understudy.config.columns import Level
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.handling import with_instructions
from dbt_understudy.policy.instructions import treatments
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.rules import Clause, Rule
from dbt_understudy.policy.scope import Scope, Term
from dbt_understudy.policy.taxonomy import content_words, groups, is_named_as, snake
from dbt_understudy.policy.wording import ACTION_NOUN, pattern, says, verbs_of

MAX_PLAIN_WORDS = 10
_SPEAKS_OF_DATA = (
    r"(?i)\b(data(?! (subject|originator|user|protection))|information|records?|details?|figures?|numbers?)\b"
)
_ALL_DATA = (
    r"(?i)\W*((the|any|all|no|our) )?(other |remaining )?(data|datasets?|information|fields?"
    r"|(no|any|every)thing( else)?|publications?|releases?)\W*"
)
_RESIDUAL = (
    r"(?i)\b(other|remaining|else|not (\w+ )?(listed|named|classified)"
    r"|otherwise (\w+ ){0,2}(stated|provided|listed|classified))\b"
)
# An exception that opens so is a circumstance, and not a kind of data.
_CIRCUMSTANCE = (
    r"(?i)(unless|without|save|\w+ (where|when|if|as|with|to|in|that|by|under|on|pursuant|upon|otherwise))\b"
)


def to_rule(clause: Clause, document: str) -> Rule:
    rule = Rule(document=document, clause=clause, problem=clause.problem)
    # A law's recitals explain it, and bind nobody.
    if clause.location.startswith("Recital"):
        return rule.model_copy(update={"problem": ""})
    data = re.sub(ACTION_NOUN, "", clause.meaning or clause.data)
    # A definition, or a part that is referred to, can hold an exception too.
    data, *spared = re.split(r"(?i)\b(?:other than|except|excluding|apart from|but not)\b", data)
    if clause.type == "unread" or treatments(clause.action):
        data, spared = ", ".join([data, *spared]), []
    exceptions = "; ".join(filter(None, [clause.exceptions, *(f"except {part}" for part in spared)]))
    clause = clause.model_copy(update={"exceptions": exceptions})
    rule = rule.model_copy(update=_level_and_scope(clause, data) | {"duty": _duty(clause)})
    return rule if clause.type in ("definition", "entitlement") else with_instructions(rule, data)


def _duty(clause: Clause) -> str:
    if clause.type not in ("obligation", "prohibition", "entitlement") and not (clause.conditions or clause.exceptions):
        return ""
    return next((name for name in built_in("triggers.yml")["duties"] if says(clause.sentence, "duties", name)), "")


def _level_and_scope(clause: Clause, data: str) -> dict[str, object]:
    verbs = verbs_of(clause)
    discloses = (
        says(verbs, "disclosing")
        or says(verbs, "publishing")
        or bool(re.match(r"(be )?ma[kd]e .*(public|available|known)", clause.action))
    )
    if clause.type == "definition":
        # Its `trigger` is the term. Only a general term's examples are examples of that very thing.
        term, examples = mentions(clause.trigger), mentions(data)
        if term.categories and (len(term.categories) == 1 or not examples.is_known):
            return {"scope": Scope(categories=term.categories)}
        return {"scope": examples.model_copy(update={"broad": term.broad})}
    if clause.type == "unread":
        found = mentions(data, is_sentence=True)
        if len(data.split()) > 2 * MAX_PLAIN_WORDS:
            found = found.model_copy(update={"terms": tuple(term for term in found.terms if term.categories)})
        # In another language, a known word is all that there is to go by.
        return _restriction("high", clause, Scope(categories=found.related) if clause.is_opaque else found)
    if clause.level:
        return (
            _permission(clause.level, clause, data)
            if clause.level != "high"
            else _restriction("high", clause, mentions(data))
        )
    keeps_secret = clause.type == "obligation" and says(
        " ".join([clause.trigger, *clause.action.split()[:9]]), "secrecy"
    )
    # "Is only required to give an email address" lightens a duty.
    if (clause.type == "prohibition" and "required" not in clause.trigger) or keeps_secret:
        return _prohibition(
            clause, data, hides=keeps_secret or discloses, uses=says(verbs, "using") or not clause.action
        )
    if says(clause.sentence, "approval") and says(clause.sentence, "sharing") and clause.type == "obligation":
        # "Consent must be obtained before salaries are published" is a condition on publishing them.
        named = mentions(f"{data}, {clause.sentence}", is_sentence=True)
        return _restriction("medium", clause, named if named.is_known or named.broad else Scope(is_everything=True))
    discloses &= not clause.action.startswith("be provided for")
    must_publish = clause.type == "obligation" and (says(verbs, "publishing") or says(clause.action, "openly"))
    discloses |= clause.type == "permission" and bool(re.match(r"(?i)receive|see|view|put|place", clause.action))
    # A farmer's right to publish their own yields, or an exemption from a duty, lets nobody else publish them.
    is_their_own = re.search(r"(?i)\b(own|their|his|her)\b", data) or (clause.who.lower() == "you" and "your" in data)
    is_exemption = re.search(r"required|obliged|need|have to", clause.trigger) and not must_publish
    # Every contract lets a party obey a court.
    discloses &= not says(f"{clause.action} {clause.conditions}", "compelled")
    if (clause.type == "permission" or must_publish) and discloses and not is_their_own and not is_exemption:
        return _permission("low" if _is_outright(clause, verbs) else "medium", clause, data)
    return {}


def _is_outright(clause: Clause, verbs: str) -> bool:
    """Whether the data may go to anyone. Any word that is not known to be harmless is taken for a limit."""
    rest = pattern("venues").sub(
        lambda venue: venue[0] if says(venue[0], "in_house") else " ", clause.action.split(":")[0].lower()
    )
    is_public = (
        says(verbs, "publishing")
        or says(clause.action, "openly")
        or re.search(r"(?i)web ?site|open data|online", clause.action)
    )
    if not is_public or says(rest, "inwardly"):
        return False
    unexplained = {*re.findall(r"[a-z]+", rest)} - {
        *re.findall(r"[a-z]+", f"{clause.data} {clause.who} {verbs}".lower())
    }
    return unexplained <= set(built_in("triggers.yml")["harmless"])


def _permission(level: Level, clause: Clause, data: str) -> dict[str, object]:
    data = _as_it_is(data)
    found, excepted = mentions(data), _excepted(clause)
    is_qualified = _has_circumstances(clause) or (
        excepted and not all(_is_data(term, found) for term in excepted.terms)
    )
    scope = Scope(
        terms=found.terms,
        categories=found.categories,
        # A broad term must not bring health data, a home's position or an identifier down from `high`.
        broad=unqualified_broad(data) - {*groups()["special"], *groups()["identifier"], "free_text", "coordinates"},
        excepted=excepted,
    )
    return {"scope": scope, "sensitivity": "medium" if is_qualified else level, "lowers": True} if scope else {}


def _is_data(excepted: Term, permitted: Scope) -> bool:
    """ "Except for minors" limits a permission. "Except yields" only takes something out of it."""
    return bool(excepted.categories) or excepted in permitted.terms


def _as_it_is(data: str) -> str:
    """Leave to publish averages of data, or some people's, is no leave to publish the column."""
    whose = re.search(r"(?i)\b(?:of|for) ((?:[\w-]+ ){0,3}(\w+))\W*$", data)
    if whose and content_words(snake(whose[1])) and is_named_as("person", whose[2].lower()):
        return ""
    return "; ".join(pattern("summaries").split(part)[0] for part in data.split(";"))


def _prohibition(clause: Clause, data: str, *, hides: bool, uses: bool) -> dict[str, object]:
    found = mentions(data)
    if not (found.broad or found.categories) and len(data.split()) <= MAX_PLAIN_WORDS:
        # "Yields that identify a member" and "yields to third parties" are yields.
        found = found.model_copy(update={"terms": (*found.terms, *mentions(data, is_sentence=True).terms[:1])})
    if hides and re.fullmatch(_ALL_DATA, data):
        found = Scope(is_everything=True)
    elif hides and not (found.is_known or found.broad) and len(clause.sentence.split()) <= 3 * MAX_PLAIN_WORDS:
        # The parse may have missed the data.
        found = mentions(
            f"{data}, {clause.who}, {re.split(r' (?:to|with|outside) (?!anyone|any )', clause.action)[0]}",
            is_sentence=True,
        )
    if not (hides or uses or re.search(_SPEAKS_OF_DATA, data)):
        # "Yields must not wander": the verb is unknown, and the subject is not.
        subject = mentions(f"{clause.who}, {data}" if len(data.split()) <= MAX_PLAIN_WORDS else clause.who)
        return _restriction("high", clause, subject) if any(term.categories for term in subject.terms) else {}
    is_qualified = _has_circumstances(clause)
    if hides and not is_qualified and (len(data.split()) <= MAX_PLAIN_WORDS or unqualified_broad(data)):
        return _restriction("high", clause, found)
    if found.is_known or not (found.broad or found.is_everything):
        return _restriction("high", clause, found.model_copy(update={"broad": frozenset()}))
    return _restriction("medium", clause, found) if hides else {}


def _restriction(level: Level, clause: Clause, scope: Scope) -> dict[str, object]:
    if not scope:
        return {}
    is_residual = bool(re.search(_RESIDUAL, f"{clause.data} {clause.exceptions}".replace("other than", "")))
    return {
        "scope": scope.model_copy(update={"excepted": _excepted(clause)}),
        "sensitivity": level,
        "is_residual": is_residual,
    }


def _excepted(clause: Clause) -> Scope | None:
    """ "Except yields" narrows which data is meant. "Except with consent" softens the rule."""
    return (
        mentions(", ".join(part for part in clause.exceptions.split("; ") if not re.match(_CIRCUMSTANCE, part))) or None
    )


def _has_circumstances(clause: Clause) -> bool:
    return bool(clause.conditions) or any(re.match(_CIRCUMSTANCE, part) for part in clause.exceptions.split("; "))
