"""A rule, whether a pack states it or a document's sentence yields it."""

from typing import Literal

from dbt_understudy.config.columns import Level
from dbt_understudy.config.settings import Ceilings
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step
from dbt_understudy.records import Record

Deontic = Literal["permission", "obligation", "prohibition", "entitlement"]


class Clause(Record):
    """What one sentence says, before anything is made of it. `position` is the trigger's offset in the sentence."""

    rule_id: str
    location: str
    type: Deontic
    trigger: str = ""
    sentence: str
    position: int | None = None
    who: str = ""
    action: str = ""
    data: str = ""
    conditions: str = ""
    exceptions: str = ""


class Term(Record):
    """Data that a sentence names in its own words. It fits a column that has all of them."""

    words: frozenset[str]
    # Where the words are known, the column must be of one of their categories: "crop" does not free crop_income.
    categories: frozenset[str] = frozenset()


class Rule(Ceilings):
    document: str
    clause: Clause
    sensitivity: Level | None = None
    categories: frozenset[str] = frozenset()
    terms: tuple[Term, ...] = ()
    duty: str = ""
    steps: tuple[Step, ...] = ()
    # If any are given, only a column whose name has one of these words is treated.
    named: frozenset[str] = frozenset()
    engine_terms: EngineTerms | None = None

    def row(self) -> dict[str, object]:
        """As `understudy rules` and the seeds show it."""
        said = self.clause.model_dump()
        named = [*sorted(self.categories), *(f'"{" ".join(sorted(term.words))}"' for term in self.terms)]
        effects = {"governs": " ".join(named), "sensitivity": self.sensitivity, "duty": self.duty}
        return {"rule_id": said.pop("rule_id"), "document": self.document, **said, **effects}


RULE_FIELDS = ("rule_id", "document", *tuple(Clause.model_fields)[1:], "governs", "sensitivity", "duty")
