"""Turns a document's sentences into clauses, each with an id that depends on its own words alone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from dbt_understudy.policy.documents.outline import MAX_SENTENCE_CHARACTERS, Sentence
from dbt_understudy.policy.extraction.deontic import find_triggers
from dbt_understudy.policy.extraction.drafts import Document
from dbt_understudy.policy.extraction.following import follow_data
from dbt_understudy.policy.extraction.labelled_lists import labelled_lists
from dbt_understudy.policy.extraction.lexicon import could_bind
from dbt_understudy.policy.extraction.parser import english
from dbt_understudy.policy.extraction.parts import split_clause
from dbt_understudy.policy.extraction.precedence import read_precedence, read_remark
from dbt_understudy.policy.extraction.readings import LISTS_EXCEPTIONS, Reading, readings
from dbt_understudy.policy.extraction.statements import opens_with_an_order, restated, unread
from dbt_understudy.policy.extraction.surroundings import read_frames, read_neighbours
from dbt_understudy.policy.extraction.terms import Terms
from dbt_understudy.policy.rules import Clause
from dbt_understudy.storage.digests import digest

# What a lead-in calls the data that it is about to list.
_LISTED = (
    r"(?i)[^:]*?\b(?:the following|these|below)\b(?! (?:conditions?|cases|circumstances|purposes|rules|parties"
    r"|recipients))[^:]*:(.*)"
)


def extract(sentences: Sequence[Sentence]) -> list[Clause]:
    by_sentence = {reading.sentence: clauses for reading, clauses in clauses_by_reading(sentences)}
    lists = labelled_lists(sentences, by_sentence)
    seen, found, secret = Counter[str](), dict[Sentence, list[Clause]](), ""
    for sentence in sentences:
        clauses = [*by_sentence.get(sentence, ()), *lists.clauses.get(sentence, ())]
        # A lead-in, or an item that is one of a rule's conditions, is read as part of another sentence.
        is_left_over = sentence.language or (sentence in by_sentence and sentence not in lists.members)
        clauses = clauses or (unread(sentence) if is_left_over else [])
        # "Never disclosed" in a cell says no more than its row did.
        if sentence.cells:
            secret = " ".join(clause.action for clause in clauses if clause.level == "high")
        elif sentence.is_in_row and sentence.text in secret:
            continue
        for number, clause in enumerate(clauses):
            words = re.findall(r"\w+", clause.sentence.lower())
            rule_id = f"r-{digest([words, number])[:10]}"
            seen[rule_id] += 1
            rule_id += f"-{seen[rule_id]}" if seen[rule_id] > 1 else ""
            found.setdefault(sentence, []).append(clause.model_copy(update={"rule_id": rule_id}))
    return _in_context(Document(sentences, found), Terms(lists.definitions))


def _in_context(document: Document, terms: Terms) -> list[Clause]:
    drafts = document.drafts_of(document.sentences)
    for draft in drafts:
        follow_data(draft, document, terms)
        read_frames(draft)
        read_neighbours(draft, document)
        read_precedence(draft, document)
    for sentence in document.sentences:
        read_remark(sentence, document)
    return [draft.finished() for draft in drafts]


def clauses_by_reading(sentences: Sequence[Sentence]) -> list[tuple[Reading, list[Clause]]]:
    everything = list(readings(sentences))
    parsed = _parsed(reading.text for reading in everything if not reading.text.endswith("?"))
    answers = [*(reading.text for reading in everything[1:]), ""]
    restatements = {
        reading: statement
        for reading, answer in zip(everything, answers, strict=False)
        if (not parsed.get(reading.text) or opens_with_an_order(reading.text))
        and (statement := restated(reading, answer))
    }
    reparsed, found = _parsed(statement.plain for statement in restatements.values()), []
    for reading in everything:
        clauses, changes = parsed.get(reading.text, []), dict[str, object](location=reading.location)
        if statement := restatements.get(reading):
            clauses = reparsed.get(statement.plain, [])
            changes |= {"sentence": statement.written, "position": None}
        found.append((reading, [clause.model_copy(update=changes) for clause in clauses]))
    return found


def _parsed(candidates: Iterable[str]) -> dict[str, list[Clause]]:
    texts = list(dict.fromkeys(filter(could_bind().search, candidates)))
    docs = english().pipe(map(_for_the_parser, texts), batch_size=64) if texts else ()
    return {text: _clauses(text, doc) for text, doc in zip(texts, docs, strict=True)}


def _clauses(text: str, doc: Doc) -> list[Clause]:
    triggers, found = find_triggers(doc), list[Clause]()
    ends = [*(trigger.start for trigger in triggers[1:]), len(doc)]
    for trigger, end in zip(triggers, ends, strict=False):
        parts = split_clause(trigger, max(end, trigger.span.end))
        # In "may keep it, but must not sell it", the second clause borrows the first's subject.
        if found and not parts["who"] and not doc[trigger.start : trigger.span.start].text.strip(" ,"):
            parts["who"], parts["data"] = found[-1].who, parts["data"] or found[-1].data
        if found and re.fullmatch(r"(?i)it|them|they|these|those|this", parts["data"]):
            parts["data"] = found[-1].data
        listed = re.match(_LISTED, text)
        if listed and re.search(LISTS_EXCEPTIONS, text[trigger.span.end_char :]):
            parts["data"] = parts["data"].replace(items := listed[1].strip(" ."), "")
            parts["exceptions"] = f"except {items}"
        elif listed and (items := listed[1].strip(" .")) not in parts["data"]:
            parts["conditions"] = parts["conditions"].partition(":")[0]
            parts["exceptions"] = parts["exceptions"].partition(":")[0]
            parts["data"] = f"{parts['data']}, {items}"
        phrase = text[trigger.phrase.start_char : trigger.phrase.end_char].lower().strip()
        found.append(
            Clause(
                location="",
                type=trigger.type,
                trigger=phrase,
                sentence=text,
                position=trigger.phrase.start_char,
                **parts,
            )
        )
    return found


def _for_the_parser(text: str) -> str:
    """Capitals throughout, or a colon after a modal, throw the parser. Every offset stays as it was."""
    plain = text.capitalize() if text.isupper() and text.isascii() else text
    return re.sub(r"\b(not|shall|must|may|will|should|to|be|only):", r"\1 ", plain[:MAX_SENTENCE_CHARACTERS])
