"""Joins each list item to its lead-in, so that it can be read as a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.lexicon import ORDERS
from dbt_understudy.policy.extraction.parts import QUALIFIER

LISTS_EXCEPTIONS = (
    r"\b(?:except(?: for)?|exception of|other than|apart from|excluding|but not) (?:the following|these)\b"
    r"(?! (?:cases|circumstances|purposes|parties|recipients))"
)
# After one of these, a list holds the conditions or exceptions of one rule, not a rule for each item.
_QUALIFYING_LEAD_IN = (
    r"(?i)\b(if|where|when|unless|except|provided that|conditions?|cases|circumstances)\b[^,]{0,80}$"
    rf"|{LISTS_EXCEPTIONS}"
)
_BINDING = r"(?<!that )(?<!which )(?<!who )\b(shall|must|may|will|should|can(not)?)\b(?! apply)"
_FRAME = r"(?i)\bappl(y|ies)\b|^(if|where|when|unless|with|without|subject to)\b"


@dataclass(frozen=True)
class Reading:
    """A sentence as it is to be understood: with its lead-in before it, or with its list of conditions after it."""

    text: str
    sentence: Sentence

    @property
    def location(self) -> str:
        return self.sentence.location


def readings(sentences: Sequence[Sentence]) -> Iterator[Reading]:
    items: dict[Sentence, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        if sentence.lead_in:
            items[sentence.lead_in[-1]].append(sentence)

    def with_items(sentence: Sentence) -> str:
        parts = (item for item in items.get(sentence, ()) if not _is_a_whole_rule(item))
        return " ".join([sentence.text, *map(with_items, parts)])

    for sentence in sentences:
        if sentence.is_title or sentence.cells or sentence.language:
            continue
        leads = [lead.text for lead in sentence.lead_in]
        if _is_a_whole_rule(sentence):
            # "With the farmer's consent:" still limits each rule listed under it.
            leads = [f"{lead[found.start() :].rstrip(': ')}," for lead in leads if (found := QUALIFIER.search(lead))]
        elif any(re.search(_QUALIFYING_LEAD_IN, lead) for lead in leads):
            continue
        if sentence not in items or re.search(_QUALIFYING_LEAD_IN, sentence.text):
            text = " ".join([*leads, with_items(sentence)])
            yield Reading(re.sub(r"[;,]( and| or| and/or)?$", ".", text), sentence)


def _is_a_whole_rule(item: Sentence) -> bool:
    """Whether a list item has its own modal and subject, and is not a part or a condition of its lead-in's rule."""
    if not re.search(_BINDING, item.text):
        return _is_an_order(item)
    binding = [lead.text for lead in item.lead_in if re.search(_BINDING, lead.text)]
    if any(re.search(_QUALIFYING_LEAD_IN, lead) for lead in binding):
        return False
    # After "the following rules apply:", or an opening condition, even an item in lower case is a sentence.
    is_framed = bool(item.lead_in) and not binding and re.search(_FRAME, item.lead_in[-1].text)
    return item.text[0].isupper() or bool(is_framed)


def _is_an_order(item: Sentence) -> bool:
    """After "You must do three things:", an item has no verb to finish."""
    is_open = item.lead_in and re.search(rf"(?i)({_BINDING}|\b(not|never|to))(, [^,]*,)?:$", item.lead_in[-1].text)
    is_negated = any(re.search(r"(?i)\b(not|never|no)\b", lead.text) for lead in item.lead_in)
    return bool(item.text[:1].isupper() and re.match(rf"(?i)(?:{ORDERS}) ", item.text) and not (is_open or is_negated))
