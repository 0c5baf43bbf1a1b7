"""Finds the modals and predicates in a parsed sentence, and the verb and clause that each belongs to."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from dbt_understudy.policy.extraction.lexicon import NOT, ONLY, RELATIVES, SUBORDINATORS, predicates
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.rules import Deontic


@dataclass(frozen=True)
class Candidate:
    span: Span
    type: Deontic
    modal: Token | None
    is_predicate: bool


def candidates(doc: Doc) -> list[Candidate]:
    """Modals and predicates in order. A modal and the predicate that it leads to are one candidate."""
    kinds = {word: kind for kind, words in built_in("triggers.yml")["modals"].items() for word in words}
    kinds |= {"wo": "obligation", "ca": "permission"}
    found: dict[int, Candidate] = {}
    for token in doc:
        if token.lower_ in kinds and _is_modal(token):
            found[token.i] = Candidate(doc[token.i : token.i + 1], kinds[token.lower_], token, False)
        elif token.lower_ == "need" and doc[token.i + 1 : token.i + 2].text == "not":
            found[token.i] = Candidate(doc[token.i : token.i + 2], "obligation", None, True)
    first_verbs = {
        verb.i: c for c in found.values() if c.modal is not None and (verb := _first_verb(c.modal)) is not None
    }
    for kind, pattern in predicates().items():
        for match in pattern.finditer(doc.text):
            span = doc.char_span(*match.span(), alignment_mode="expand")
            if span is None:
                continue
            if lead := first_verbs.pop(span.start, None):
                found[lead.span.start] = Candidate(doc[lead.span.start : span.end], kind, lead.modal, True)
            elif span[0].lower_ != "be" and doc[span.start - 1].lower_ != "to" and not _inside(span, found):
                found[span.start] = Candidate(span, kind, None, True)
    return [found[start] for start in sorted(found)]


def verb_after(candidate: Candidate) -> Token | None:
    if candidate.modal is not None and not candidate.is_predicate:
        return _first_verb(candidate.modal)
    rest = candidate.span.doc[candidate.span.end :]
    return next((token for token in rest[:8] if token.pos_ in ("VERB", "AUX") or token.nbor(-1).lower_ == "to"), None)


def is_subordinate(candidate: Candidate, after_promise: bool) -> bool:
    """Whether the trigger only describes something, as in "data that may identify" or "if a party is required to"."""
    first = candidate.span[0]
    head = first.head if first.dep_ in ("aux", "auxpass") else first
    while head.dep_ == "conj" and not any(child.dep_.startswith("nsubj") for child in head.children):
        head = head.head
    before = first.doc[max(first.i - 1, 0) : first.i].text.lower()
    is_firm = first.lower_ in ("shall", "must")
    if before in ("that", "which", "who", "as") and first.i > 1:
        return not (is_firm and before == "which")
    if is_firm or head.dep_ == "ROOT":
        return False
    openers = {token.lower_ for child in head.lefts if child.dep_ != "advcl" for token in (child.left_edge, child)}
    if after_promise and "that" in openers:
        return False
    if head.dep_ in ("relcl", "acl") or openers & (RELATIVES | SUBORDINATORS):
        return True
    return head.dep_ == "conj" and head.head.dep_ in ("advcl", "relcl", "ccomp") and candidate.modal is None


def clause_start(doc: Doc, earliest: int, trigger: int) -> int:
    """After the last semicolon or, where an earlier trigger has its own clause, after the conjunction that ends it."""
    between = list(doc[earliest:trigger])
    joints = [token for token in between if token.text == ";"]
    if earliest and not joints:
        joints = [
            t
            for t in between
            if t.lower_ in ("but", "while", "whereas", "however") or (t.lower_ == "that" and t.i == earliest)
        ]
        joints = joints or [t for t in between if t.lower_ in ("and", "or", "nor") and t.nbor(-1).text == ","]
        joints = joints or [t for t in between if t.lower_ in ("and", "or", "nor")][-1:]
    return joints[-1].i + (joints[-1].lower_ != "nor") if joints else earliest


def _inside(span: Span, found: dict[int, Candidate]) -> bool:
    return any(other.span.start <= span.start < other.span.end for other in found.values())


def _is_modal(token: Token) -> bool:
    """Not the month of May, free will or a watering can."""
    before, after = (token.doc[max(token.i - 1, 0) : token.i], token.doc[token.i + 1 : token.i + 2])
    if token.text == "May" and (token.i > 0 or after.text[:1].isdigit()):
        return False
    return (
        token.tag_ == "MD"
        or token.lower_ in ("shall", "must")
        or before.text.lower() not in ("the", "a", "at", "free", "of")
    )


def _first_verb(modal: Token) -> Token | None:
    """The verb after a modal, past any aside between commas or brackets, and any inverted subject."""
    tokens = list(modal.doc[modal.i + 1 :])
    in_aside = False
    for token in tokens:
        if token.text in (",", "(", ")"):
            in_aside = token.text == "(" or (token.text == "," and not in_aside)
        elif not in_aside and (token.tag_ in ("VB", "VBP") or token.lower_ in ("be", "have")):
            return token
        elif (
            not in_aside and token.tag_ in ("NN", "VBD", "VBN") and token.nbor(-1).lower_ in (modal.lower_, *NOT, *ONLY)
        ):
            # The tagger can take "process" or "share" for a noun.
            return token
    return modal.head if modal.head.i > modal.i else None
