"""What a clause that forbids, or that could not be read, protects."""

import re
from typing import TypedDict

from dbt_understudy.config.columns import Level
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.scope import Scope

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


class Effect(TypedDict, total=False):
    scope: Scope
    sensitivity: Level
    lowers: bool
    is_residual: bool


def prohibiting(clause: Clause, data: str, *, hides: bool, uses: bool) -> Effect:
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
        return restricting("high", clause, subject) if any(term.categories for term in subject.terms) else {}
    is_qualified = has_circumstances(clause)
    if hides and not is_qualified and (len(data.split()) <= MAX_PLAIN_WORDS or unqualified_broad(data)):
        return restricting("high", clause, found)
    if found.is_known or not (found.broad or found.is_everything):
        return restricting("high", clause, found.model_copy(update={"broad": frozenset()}))
    return restricting("medium", clause, found) if hides else {}


def restricting(level: Level, clause: Clause, scope: Scope) -> Effect:
    if not scope:
        return {}
    is_residual = bool(re.search(_RESIDUAL, f"{clause.data} {clause.exceptions}".replace("other than", "")))
    return {
        "scope": scope.model_copy(update={"excepted": excepted_data(clause)}),
        "sensitivity": level,
        "is_residual": is_residual,
    }


def excepted_data(clause: Clause) -> Scope | None:
    """ "Except yields" narrows which data is meant. "Except with consent" softens the rule."""
    return (
        mentions(", ".join(part for part in clause.exceptions.split("; ") if not re.match(_CIRCUMSTANCE, part))) or None
    )


def has_circumstances(clause: Clause) -> bool:
    return bool(clause.conditions) or any(re.match(_CIRCUMSTANCE, part) for part in clause.exceptions.split("; "))


def unread_effect(clause: Clause, data: str) -> Effect:
    found = mentions(data, is_sentence=True)
    if len(data.split()) > 2 * MAX_PLAIN_WORDS:
        found = found.model_copy(update={"terms": tuple(term for term in found.terms if term.categories)})
    # In another language, a known word is all that there is to go by.
    return restricting("high", clause, Scope(categories=found.related) if clause.is_opaque else found)
