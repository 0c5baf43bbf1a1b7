"""Decides which of a sentence's modals and predicates bind someone, and gives each its deontic type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from dbt_understudy.policy.extraction.candidates import Candidate, candidates, clause_start, is_subordinate, verb_after
from dbt_understudy.policy.extraction.lexicon import (
    NOT,
    ONLY,
    RELATIVES,
    SUBORDINATORS,
    is_an_actor,
    word_list,
)
from dbt_understudy.policy.rules import Deontic

_NOBODY = {"no", "neither", "none", "nobody", "nothing", "nor"}
_PROMISE = re.compile(
    r"(agree|acknowledge|undertake|promise|warrant|represent|guarantee)s?\b.*(that|warrants?|guarantees)$"
)
_NEGATED: dict[Deontic, Deontic] = {
    "obligation": "prohibition",
    "permission": "prohibition",
    "prohibition": "permission",
    "entitlement": "prohibition",
}


@dataclass(frozen=True)
class Trigger:
    span: Span
    type: Deontic
    # The verb that says what is done, and the token at which the trigger's clause begins.
    verb: Token | None
    start: int
    # The trigger with any negation that stands apart from it, as in "no party may".
    phrase: Span


def find_triggers(doc: Doc) -> list[Trigger]:
    triggers: list[Trigger] = []
    previous_end = 0
    for candidate in candidates(doc):
        after_promise = bool(triggers and _PROMISE.search(triggers[-1].span.text.lower()))
        if is_subordinate(candidate, after_promise):
            continue
        start = clause_start(doc, previous_end, candidate.span.start)
        previous_end = candidate.span.end
        verb = verb_after(candidate)
        if _binds(candidate, verb, start):
            # In "agrees that it will not sell", the promise is only a frame.
            if after_promise:
                triggers.pop()
            triggers.append(_typed(candidate, verb, start))
    return triggers or list(_imperative(doc))


def _binds(candidate: Candidate, verb: Token | None, start: int) -> bool:
    doc, modal = candidate.span.doc, candidate.modal
    subject = doc[start : candidate.span.start].text.lower()
    if re.search(r"\bnothing in\b", subject):
        return False
    if modal is None or candidate.is_predicate or verb is None:
        return True
    words = [token for token in doc[verb.i : verb.i + 7] if token.pos_ != "ADV" and token.lower_ not in NOT]
    phrase = " ".join(token.lower_ for token in words)
    has_actor = is_an_actor(doc[start : candidate.span.start].text)
    if candidate.type == "permission" and any(token.lower_ in ONLY for token in doc[modal.i : verb.i]):
        return True
    if candidate.type == "obligation":
        # A person can apply a measure; a paragraph only applies.
        declares = word_list("declarative").match(phrase) and not (has_actor and not phrase.startswith("be "))
        predicts = modal.lower_ in ("will", "wo") and not has_actor and word_list("possible").match(phrase)
        return not (declares or predicts or (modal.lower_ == "should" and modal.i == start))
    if phrase.startswith("be ") and len(words) > 1:
        is_passive = (
            words[1].tag_ in ("VBN", "VBD")
            or words[1].lower_.endswith("ed")
            or words[1].lower_ in ("subject", "public")
        )
        return (
            is_passive
            and (modal.lower_ != "could" or has_actor)
            and not re.match(r"be (affected|caused|expected|needed|found|associated)", phrase)
        )
    if word_list("possible").match(phrase):
        is_denied = any(token.lower_ in NOT for token in doc[modal.i : verb.i]) or subject.startswith(
            tuple(f"{w} " for w in _NOBODY)
        )
        return verb.lower_ in ("include", "contain", "have", "reveal", "leave") and (has_actor or is_denied)
    return has_actor or modal.lower_ == "may" or any(token.lower_ in NOT for token in doc[modal.i : verb.i])


def _typed(candidate: Candidate, verb: Token | None, start: int) -> Trigger:
    doc, span = candidate.span.doc, candidate.span
    inner_end = span.end if candidate.is_predicate or verb is None else verb.i
    inner = doc[span.start : max(inner_end, span.end)]
    if verb is None and not candidate.is_predicate:
        inner = doc[span.start : span.end + 1]
    nots = [t for t in inner if (t.lower_ in NOT or t.lower_ == "no") and _negates(t)]
    subject = [t for t in doc[start : span.start] if not t.is_punct]
    opener = _subject_opener(subject)
    after = doc[verb.i + 1 : verb.i + 2].text.lower() if verb is not None else ""
    far = (
        opener in _NOBODY
        or word_list("negations").search(doc[start : inner.end + 12].text.lower())
        or (after == "no" and _negates(doc[verb.i + 1] if verb is not None else span[0]))
    )
    kind = candidate.type
    # "Agrees not to" and "the right not to" keep their force; "is not required to" lifts a duty.
    is_refusal = bool(re.search(r"(not|never) to( be)?$", span.text.lower()))
    if is_refusal:
        kind = "prohibition" if kind == "obligation" else kind
    elif nots or far:
        kind = "permission" if candidate.is_predicate and kind == "obligation" else _NEGATED[kind]
    elif kind in ("permission", "obligation") and (opener == "only" or _is_restricted(inner, verb)):
        kind = "prohibition"
    shown = [t for t in inner if t.lower_ in NOT | ONLY and t.i <= span.start + 2]
    end = span.end if candidate.is_predicate or not shown else shown[-1].i + 1
    phrase = doc[span.start : end]
    if opener in _NOBODY and subject[0].lower_ == opener and span.start - subject[0].i <= 6:
        phrase = doc[subject[0].i : end]
    elif apart := word_list("negations").search(doc[: inner.end].text.lower(), doc[start].idx):
        widest = min(apart.start(), phrase.start_char), max(apart.end(), phrase.end_char)
        phrase = doc.char_span(*widest, alignment_mode="expand") or phrase
    return Trigger(doc[span.start : end], kind, verb, start, phrase)


def _negates(token: Token) -> bool:
    """Not the "not" of "not later than" or "whether or not"."""
    following = token.doc[token.i + 1 : token.i + 2].text.lower()
    is_comparison = following in ("later", "less", "more", "fewer", "earlier", "only") or (
        following == "longer" and token.doc[token.i + 2 : token.i + 3].text == "than"
    )
    in_aside = (
        sum(t.text == "," for t in token.doc[token.head.left_edge.i : token.i])
        and token.dep_ == "neg"
        and token.head.dep_ in ("advcl", "relcl", "acl")
    )
    return not is_comparison and not in_aside and token.nbor(-1).lower_ != "or"


def _subject_opener(subject: list[Token]) -> str:
    """The subject's first word, past any opening clause such as "Unless agreed,"."""
    if not subject:
        return ""
    first = subject[0]
    if first.lower_ not in _NOBODY | {"only"} or first.doc[first.i + 1 : first.i + 2].text.lower() in (
        "later",
        "more",
        "less",
    ):
        commas = [t for t in subject if t.i and t.nbor(-1).text == ","]
        first = commas[-1] if commas else first
        return "" if first.doc[first.i + 1 : first.i + 2].text.lower() in ("later", "more", "less") else first.lower_
    return first.lower_


def _is_restricted(inner: Span, verb: Token | None) -> bool:
    """Whether "only" limits the act: "may only share", "shall be used only for"."""
    if any(token.lower_ in ONLY and token.nbor(-1).lower_ != "not" for token in inner):
        return True
    for token in inner.doc[inner.end :]:
        if token.text in (";", ":") or token.lower_ in (RELATIVES | SUBORDINATORS) - {"as"} or token.tag_ == "MD":
            return False
        if token.lower_ in ONLY and token.nbor(-1).lower_ != "not" and token.nbor(-1).text != "-":
            return token.lower_ == "only" or (verb is not None and token.head.i <= verb.i + 1)
    return False


def _imperative(doc: Doc) -> Iterator[Trigger]:
    if opening := re.match(r"(?i)(do not|don.t|never) (?=\w)", doc.text):
        span = doc.char_span(*opening.span(1), alignment_mode="expand")
        if span is not None:
            yield Trigger(span, "prohibition", doc[span.end], 0, span)
