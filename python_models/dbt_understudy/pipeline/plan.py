"""One table's plan: all that is decided about it before any step runs."""

from collections.abc import Sequence

from pydantic import Field

from dbt_understudy.config.columns import ColumnPolicy, types_of
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.extents import Extent, read_extents
from dbt_understudy.config.family import Family
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.config.people import Group, People, individual_key
from dbt_understudy.engines.registry import EngineSettings
from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import quote


class TablePlan(Record):
    model: str
    place: str
    source_rows: int
    settings: EngineSettings
    columns: list[ColumnPolicy]
    people: People
    family: Family = Family()
    constraints: list[Constraint] = Field(default_factory=list)
    extents: dict[str, Extent] = Field(default_factory=dict)
    # One individual in this many is held out for the audit.
    holdout_one_in: int | None = None
    nestings: tuple[Nesting, ...] = ()

    @property
    def flat(self) -> "TablePlan":
        """The plan for the rows that `flattened` gives."""
        if not self.nestings:
            return self
        columns = [
            c.model_copy(update={"treatment": "withhold"}) if c.treatment == "by_field" else c for c in self.columns
        ]
        rules = [
            Constraint(name=f"the shape of {quote(nesting.column)}", kind="check", columns=rule.columns, sql=rule.sql)
            for nesting in self.nestings
            for rule in nesting.rules
        ]
        columns += [policy for nesting in self.nestings for policy in nesting.policies]
        return self.model_copy(update={"columns": columns, "constraints": [*self.constraints, *rules], "nestings": ()})

    @property
    def types(self) -> dict[str, str]:
        return types_of(self.columns)

    @property
    def individual(self) -> Group | None:
        return individual_key(self.columns, self.people)

    @property
    def training_share(self) -> float:
        return 1 - 1 / self.holdout_one_in if self.holdout_one_in else 1.0


def plan_table(
    config: ModelConfig,
    columns: Sequence[ColumnPolicy],
    people: People,
    *,
    source_rows: int,
    family: Family | None = None,
    constraints: Sequence[Constraint] = (),
    holdout_one_in: int | None = None,
    nestings: tuple[Nesting, ...] = (),
) -> TablePlan:
    is_learned = config.settings.capabilities.learns_from_values
    return TablePlan(
        model=config.model,
        place=config.place,
        source_rows=source_rows,
        settings=config.settings,
        columns=list(columns),
        people=people,
        family=family or Family(),
        constraints=list(constraints),
        extents={} if is_learned else read_extents(config, columns, constraints),
        holdout_one_in=holdout_one_in,
        nestings=nestings,
    )
