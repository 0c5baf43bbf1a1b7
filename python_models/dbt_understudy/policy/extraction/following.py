"""Follows a clause's references, pronouns and defined terms to the data that they stand for."""

import re
from collections.abc import Sequence
from itertools import takewhile

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_tables import read_row
from dbt_understudy.policy.extraction.drafts import MAX_REFERRED, Document, Draft
from dbt_understudy.policy.extraction.references import REFERENCE
from dbt_understudy.policy.extraction.terms import Terms
from dbt_understudy.policy.mentions import mentions
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.taxonomy import content_words, snake
from dbt_understudy.policy.wording import says

_PRONOUN = (
    r"(?i)^\W*((none|all|any|either|neither|both|each) of )?(it|they|them|these|those|this|that|both|either"
    r"|neither|none|all|the (above|foregoing|former|latter|same)"
    r"|(no )?(this|these|that|those|such|said|the above|the same) (\w+ )?\w+|the \w+ (\w+ )?above)\W*$"
)
_DATA = (
    r"\b(?:data|information|fields?|items?|records?|details|particulars|entries|columns?|categories|elements|variables"
    r"|attributes|those|\w+thing|matters)\b"
)
_REFERS_TO_DATA = (
    rf"(?i){_DATA}(?: (?:that|which) (?:is|are))?(?: \w+ed| set out| kept| held| shown| given)?(?: to)? (?:in|at|under"
    rf"|by|of)\b|(?:\d|\b(?-i:[A-Z]|[IVX]+)) {_DATA}"
)
_POINTING = r"(?i)\b(?:referred|listed|set out|described|specified|named|in)\b"
MAX_SENTENCES_BACK, MAX_ANTECEDENT_WORDS = 3, 20


def follow_data(draft: Draft, document: Document, terms: Terms) -> None:
    clause = draft.clause
    if clause.type in ("definition", "unread"):
        return
    if rest := re.fullmatch(
        r"(?i)(?:\w+thing|(?:any|all) \w+) (?:that|which) (?:is|are) not (?!\w+ed\b)(.+)", clause.data
    ):
        draft.add_exception(rest[1])
        draft.update(data="everything else")
        clause = draft.clause
    data, sources = terms.expanded(_pointed_at(draft, document), keeps_terms=not draft.permits)
    exceptions, more = terms.expanded(clause.exceptions, keeps_terms=True)
    draft.context += [*sources, *more]
    draft.update(meaning=data if data != clause.data else "", exceptions=exceptions)


def _pointed_at(draft: Draft, document: Document) -> str:
    clause, data = draft.clause, draft.clause.data
    if REFERENCE.search(clause.action) and re.search(f"{_POINTING}$", data):
        # The parse ended the object too soon.
        data = f"{data} {clause.action.partition(data)[2]}"
    if REFERENCE.search(data) and re.search(_REFERS_TO_DATA, data):
        return _referred_data(draft, document, data)
    is_bare = not data.strip(" ,") and (draft.sentence.is_in_row or not clause.who)
    is_in_subject = re.search(_PRONOUN, clause.who) and not content_words(snake(data))
    if is_bare or is_in_subject or re.search(_PRONOUN, data):
        return ", ".join(filter(None, [_antecedent(draft, document), "" if draft.permits else data]))
    return data


def _referred_data(draft: Draft, document: Document, data: str) -> str:
    referred = document.index.referred_to(data, draft.sentence)
    if not referred and _forbids_sharing(draft.clause) and not (mentions(data).is_known or mentions(data).broad):
        draft.update(problem="it refers to a part that this document does not have", is_opaque=True)
    if not 0 < len(referred) <= MAX_REFERRED:
        return data
    draft.context += [sentence.text for sentence in referred]
    named = (item for item in data.split(",") if not re.search(_POINTING, item))
    return ", ".join([*named, *map(document.data_of, referred)])


def _antecedent(draft: Draft, document: Document) -> str:
    """The row's data, the list or the sentence before, or else the heading."""
    sentence, earlier = draft.sentence, document.before(draft.sentence)
    rows = [other for other in earlier if other.cells and other.paragraph == sentence.paragraph]
    if sentence.is_in_row and rows:
        draft.context.append(rows[0].text)
        return ", ".join(member.data or member.name for member in read_row(rows[0].cells))
    nearby = list(
        takewhile(lambda other: other.headings == sentence.headings and other.text not in other.headings, earlier)
    )
    for step, before in enumerate(nearby[:MAX_SENTENCES_BACK]):
        sources = _its_list(nearby[step:]) if before.is_item and not sentence.is_item else [before]
        data = ", ".join(map(document.data_of, reversed(sources)))
        is_about_the_same = re.match(r"(?i)((it|this|they|these) (is|are|comes?)|the (former|latter))\b", before.text)
        is_data = content_words(snake(data)) and not (before.text.endswith(":") or re.search(_PRONOUN, data))
        is_data = is_data and not is_about_the_same
        if is_data and len(data.split()) <= MAX_ANTECEDENT_WORDS * len(sources):
            draft.context += [source.text for source in sources]
            pair = re.split(r" (?:and|or) ", re.sub(r"\btheir ", "", data))
            which = re.search(r"(?i)\bthe (former|latter)\b", draft.clause.data)
            return pair[which[1].lower() == "latter"] if which and len(pair) == 2 else data
    return sentence.headings[-1] if sentence.headings else ""


def _its_list(latest_first: Sequence[Sentence]) -> list[Sentence]:
    last = latest_first[0]

    def is_alike(other: Sentence) -> bool:
        return other.is_item and other.lead_in == last.lead_in and bool(last.lead_in or other.location == last.location)

    return list(takewhile(is_alike, latest_first))


def _forbids_sharing(clause: Clause) -> bool:
    return (
        clause.type == "prohibition" and says(clause.action, "sharing") and not (clause.conditions or clause.exceptions)
    )
