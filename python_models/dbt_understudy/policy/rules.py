"""A rule, whether a pack states it or a document's passage yields it."""

from typing import Literal

from dbt_understudy.config.columns import Level
from dbt_understudy.config.settings import Thresholds
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step
from dbt_understudy.policy.scope import Scope
from dbt_understudy.records import Record

Deontic = Literal["permission", "obligation", "prohibition", "entitlement"]
# Besides those: data put in a class, the definition of protected data, and a passage that could not be read.
ClauseType = Deontic | Literal["classification", "definition", "unread"]


class Clause(Record):
    """What one passage says, before anything is made of it. `position` is the trigger's offset in the sentence."""

    rule_id: str = ""
    location: str
    type: ClauseType
    trigger: str = ""
    sentence: str
    position: int | None = None
    who: str = ""
    action: str = ""
    data: str = ""
    conditions: str = ""
    exceptions: str = ""
    # The data, once defined terms, references and pronouns have been followed.
    meaning: str = ""
    # The other passages on which the reading rests.
    context: tuple[str, ...] = ()
    # Of a classification.
    level: Level | None = None
    # The ids of the clauses that it takes precedence over, or `ANY_CLAUSE`.
    overrides: tuple[str, ...] = ()
    is_repealed: bool = False
    # Why it could not be read in full.
    problem: str = ""
    # Whether even its data is unknown, so that it could be about any column.
    is_opaque: bool = False


ANY_CLAUSE = "*"
_SHOWN = ("location", "type", "trigger", "sentence", "position", "who", "action", "data", "conditions", "exceptions")
RULE_FIELDS = ("rule_id", "document", *_SHOWN, "governs", "sensitivity", "duty", "instructions", "problem")


class Handling(Record):
    """Treatments that a rule demands of some data."""

    scope: Scope
    steps: tuple[Step, ...]
    # If any are given, only a column whose name has one of these words is treated.
    named: frozenset[str] = frozenset()


class Rule(Thresholds):
    document: str
    clause: Clause
    scope: Scope = Scope()
    sensitivity: Level | None = None
    # Whether its level can stand in for the default. If not, it only keeps a column from going lower.
    lowers: bool = False
    # Whether it is about what no other rule names, as in "all other data".
    is_residual: bool = False
    duty: str = ""
    handling: tuple[Handling, ...] = ()
    engine_terms: EngineTerms | None = None
    # Why it cannot be applied as it is written.
    problem: str = ""
    # People write packs. A document is read by machine, and lowers nothing until someone accepts the reading.
    is_from_pack: bool = False
    accepted_by: str = ""

    @property
    def id(self) -> str:
        return self.clause.rule_id

    @property
    def is_trusted(self) -> bool:
        return self.is_from_pack or bool(self.accepted_by)

    @property
    def instructions(self) -> list[str]:
        """In words: what it demands besides a level."""
        steps = [step.words for handling in self.handling for step in handling.steps]
        rarity = [f"min_individuals {self.min_individuals}"] if self.min_individuals else []
        return [*dict.fromkeys(steps), *rarity, *([self.engine_terms.words] if self.engine_terms else [])]

    def row(self) -> dict[str, object]:
        """As `understudy rules` and the seeds show it."""
        return {
            "rule_id": self.id,
            "document": self.document,
            **{name: getattr(self.clause, name) for name in _SHOWN},
            "governs": self.scope.words,
            "sensitivity": self.sensitivity,
            "duty": self.duty,
            "instructions": ", ".join(self.instructions),
            "problem": self.problem,
        }
