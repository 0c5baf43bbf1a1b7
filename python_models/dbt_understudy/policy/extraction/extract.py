"""Turns a document's sentences into clauses, each with an id that depends on its own words alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dbt_understudy.policy.documents.outline import MAX_SENTENCE_CHARACTERS, Sentence
from dbt_understudy.policy.extraction.deontic import find_triggers
from dbt_understudy.policy.extraction.lexicon import could_bind
from dbt_understudy.policy.extraction.parser import english
from dbt_understudy.policy.extraction.parts import QUALIFIER, split_clause
from dbt_understudy.policy.rules import Clause
from dbt_understudy.storage.digests import digest

# After one of these, a list holds the conditions or exceptions of one rule, not a rule for each item.
_QUALIFYING_LEAD_IN = r"(?i)\b(if|where|when|unless|except|provided that|conditions?|cases|circumstances)\b[^,]{0,80}$"
_BINDING = r"(?<!that )(?<!which )(?<!who )\b(shall|must|may|will)\b(?! apply)"
_FRAME = r"(?i)\bappl(y|ies)\b|^(if|where|when|unless|with|without|subject to)\b"


@dataclass(frozen=True)
class Reading:
    """A sentence as it is to be understood: with its lead-in before it, or with its list of conditions after it."""

    text: str
    location: str


def extract(sentences: Sequence[Sentence]) -> list[Clause]:
    seen: Counter[str] = Counter()
    clauses = []
    for reading, found in clauses_by_reading(sentences):
        for clause in found:
            seen[clause.rule_id] += 1
            repeat = f"-{seen[clause.rule_id]}" if seen[clause.rule_id] > 1 else ""
            clauses.append(clause.model_copy(update={"rule_id": clause.rule_id + repeat, "location": reading.location}))
    return clauses


def clauses_by_reading(sentences: Sequence[Sentence]) -> list[tuple[Reading, list[Clause]]]:
    everything = list(readings(sentences))
    texts = list(dict.fromkeys(reading.text for reading in everything if could_bind().search(reading.text)))
    found: dict[str, list[Clause]] = defaultdict(list)
    for text, doc in zip(
        texts, english().pipe(map(_for_the_parser, texts), batch_size=64) if texts else (), strict=True
    ):
        triggers = find_triggers(doc)
        ends = [*(trigger.start for trigger in triggers[1:]), len(doc)]
        words = re.findall(r"\w+", text.lower())
        for number, (trigger, end) in enumerate(zip(triggers, ends, strict=False)):
            parts = split_clause(trigger, max(end, trigger.span.end))
            # In "may keep it, but must not sell it", the second clause borrows the first's subject.
            if number and not parts["who"] and not doc[trigger.start : trigger.span.start].text.strip(" ,"):
                parts["who"], parts["data"] = found[text][-1].who, parts["data"] or found[text][-1].data
            if number and re.fullmatch(r"(?i)it|them|they|these|those|this", parts["data"]):
                parts["data"] = found[text][-1].data
            found[text].append(
                Clause(
                    rule_id=f"r-{digest([words, number])[:10]}",
                    location="",
                    type=trigger.type,
                    trigger=text[trigger.phrase.start_char : trigger.phrase.end_char].lower().strip(),
                    sentence=text,
                    position=trigger.phrase.start_char,
                    **parts,
                )
            )
    return [(reading, found[reading.text]) for reading in everything]


def _for_the_parser(text: str) -> str:
    """Capitals throughout, or a colon after a modal, throw the parser. Every offset stays as it was."""
    plain = text.capitalize() if text.isupper() and text.isascii() else text
    return re.sub(r"\b(not|shall|must|may|will|should|to|be|only):", r"\1 ", plain[:MAX_SENTENCE_CHARACTERS])


def readings(sentences: Sequence[Sentence]) -> Iterator[Reading]:
    items: dict[Sentence, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        if sentence.lead_in:
            items[sentence.lead_in[-1]].append(sentence)

    def with_items(sentence: Sentence) -> str:
        parts = (item for item in items.get(sentence, ()) if not _is_a_whole_rule(item))
        return " ".join([sentence.text, *map(with_items, parts)])

    for sentence in sentences:
        leads = [lead.text for lead in sentence.lead_in]
        if _is_a_whole_rule(sentence):
            # "With the farmer's consent:" still limits each rule listed under it.
            leads = [f"{lead[found.start() :].rstrip(': ')}," for lead in leads if (found := QUALIFIER.search(lead))]
        elif any(re.search(_QUALIFYING_LEAD_IN, lead) for lead in leads):
            continue
        if sentence not in items or re.search(_QUALIFYING_LEAD_IN, sentence.text):
            text = " ".join([*leads, with_items(sentence)])
            yield Reading(re.sub(r"[;,]( and| or| and/or)?$", ".", text), sentence.location)


def _is_a_whole_rule(item: Sentence) -> bool:
    """Whether a list item has its own modal and subject, and is not a part or a condition of its lead-in's rule."""
    if not re.search(_BINDING, item.text):
        return False
    binding = [lead.text for lead in item.lead_in if re.search(_BINDING, lead.text)]
    if any(re.search(_QUALIFYING_LEAD_IN, lead) for lead in binding):
        return False
    # After "the following rules apply:", or an opening condition, even an item in lower case is a sentence.
    is_framed = bool(item.lead_in) and not binding and re.search(_FRAME, item.lead_in[-1].text)
    return item.text[0].isupper() or bool(is_framed)
