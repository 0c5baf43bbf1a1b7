"""What `understudy sync` decided about a model, besides its rows of the seed."""

from typing import Annotated, Literal

from pydantic import Field

from dbt_understudy.config.family import Family
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.config.people import People
from dbt_understudy.config.settings import Epsilon
from dbt_understudy.config.treatments import Step
from dbt_understudy.records import Record


class EngineTerms(Record):
    """What a rule may demand of the engine."""

    engine: str | None = None
    max_epsilon: Epsilon | None = None
    epsilon_budget: Annotated[float, Field(gt=0)] | None = None

    @property
    def words(self) -> str:
        cap = f", epsilon at most {self.max_epsilon:g}" if self.max_epsilon else ""
        return f"{f'the {self.engine} engine' if self.engine else 'differential privacy'}{cap}"


class Synced(Record):
    """What `understudy sync` saw, kept in the plan model's `meta` so that a build can tell what changed since."""

    # The format of everything that sync writes, the seed included.
    format: Literal[2, 3, 4] = 4
    settings: str
    policy: str
    seed: str
    family: Family = Family()
    people: People = People()
    # By the id of the rule that demands them.
    terms: dict[str, EngineTerms] = Field(default_factory=dict)
    treatments: dict[str, tuple[Step, ...]] = Field(default_factory=dict)
    nestings: tuple[Nesting, ...] = ()
