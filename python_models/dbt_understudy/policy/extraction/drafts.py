"""A document's clauses while they are being read beside one another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.references import Index
from dbt_understudy.policy.extraction.terms import is_a_list, listed_data
from dbt_understudy.policy.rules import Clause

# A reference to more sentences than this is to a whole part, and not to a list.
MAX_REFERRED = 60
MAX_BORROWED_CHARACTERS = 500


@dataclass
class Draft:
    clause: Clause
    sentence: Sentence
    context: list[str] = field(default_factory=list)

    def update(self, **changes: object) -> None:
        self.clause = self.clause.model_copy(update=changes)

    def add_condition(self, text: str) -> None:
        self.update(conditions="; ".join(filter(None, [self.clause.conditions, text.rstrip(".:")])))

    def add_exception(self, data: str) -> None:
        self.update(exceptions="; ".join(filter(None, [self.clause.exceptions, f"except {data.rstrip('.')}"])))

    def add_data(self, data: str) -> None:
        self.update(meaning=f"{self.clause.meaning or self.clause.data}, {data.rstrip('.')}")

    @property
    def permits(self) -> bool:
        return self.clause.type == "permission" or self.clause.level in ("low", "medium")

    def finished(self) -> Clause:
        return self.clause.model_copy(update={"context": tuple(dict.fromkeys(self.context))})


class Document:
    def __init__(self, sentences: Sequence[Sentence], clauses: Mapping[Sentence, Sequence[Clause]]) -> None:
        self.sentences, self.index = sentences, Index(sentences)
        self._places = {sentence: place for place, sentence in enumerate(sentences)}
        self._drafts = {sentence: [Draft(clause, sentence) for clause in found] for sentence, found in clauses.items()}

    def drafts_of(self, sentences: Sequence[Sentence]) -> list[Draft]:
        return [draft for sentence in sentences for draft in self._drafts.get(sentence, ())]

    def before(self, sentence: Sentence, count: int = MAX_REFERRED) -> list[Sentence]:
        """The nearest first."""
        place = self._places[sentence]
        return list(reversed(self.sentences[max(place - count, 0) : place]))

    def after(self, sentence: Sentence, count: int) -> Sequence[Sentence]:
        place = self._places[sentence] + 1
        return self.sentences[place : place + count]

    def data_of(self, sentence: Sentence) -> str:
        """What another clause means by pointing here."""
        if sentence.is_title and not sentence.is_item and sentence.text in sentence.headings:
            return ""
        data = ", ".join(self._borrowed(sentence)) or listed_data(sentence.text.replace(" | ", ", "))
        return data if is_a_list(data) else ""

    def _borrowed(self, sentence: Sentence) -> Iterator[str]:
        # A chain of references must not grow without end.
        for clause in (draft.clause for draft in self.drafts_of([sentence])):
            data = clause.meaning if 0 < len(clause.meaning) <= MAX_BORROWED_CHARACTERS else clause.data
            if data and clause.type != "unread":
                yield data
