"""The settings that users write under `meta.understudy`."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import Field, ValidationError

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.columns import Identifies, Level, Role
from dbt_understudy.config.treatments import Treat
from dbt_understudy.errors import UnderstudyError, did_you_mean
from dbt_understudy.records import Record

META_KEY = "understudy"

Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Epsilon = Annotated[float, Field(ge=0.05, le=100, strict=True)]
MinIndividuals = Annotated[int, Field(ge=2, le=10_000, strict=True)]
Device = Literal["auto", "cpu", "cuda"]
R = TypeVar("R", bound=Record)


class Ceilings(Record):
    """The upper limits that a rule or a column's `meta` may set."""

    max_ks: Share | None = None
    max_attack_excess: Share | None = None
    max_attack_accuracy: Share | None = None
    max_t: Share | None = None


class Thresholds(Ceilings):
    min_individuals: MinIndividuals | None = None


class ColumnSettings(Thresholds):
    sensitivity: Level | None = None
    role: Role | None = None
    # What the rows that share a value are, where they are not one individual's.
    identifies: Identifies | None = None
    treat: Treat | None = None
    expression: str | None = None
    # What is public about the column, for an engine that may not learn it from the values.
    range: tuple[Any, Any] | None = None
    values: (
        Annotated[list[Any] | dict[Any, Annotated[float, Field(gt=0)]], Field(min_length=1, max_length=50_000)] | None
    ) = None
    completeness: Share | None = None
    reason: str = ""


class Assessment(Record):
    """What an impact assessment asks, and only people know. The report shows each, or that it is missing."""

    controller: str = ""
    recipients: str | tuple[str, ...] = ""
    lawful_basis: str = ""
    expires: date | None = None
    reviewed_by: str = ""
    remaining_risk: str = ""


class ModelSettings(Assessment):
    """The settings of every engine. Each engine's subclass adds its name, its capabilities and its further settings."""

    capabilities: ClassVar[Capabilities]
    # Those of the settings below that the engine would ignore.
    unsupported: ClassVar[tuple[str, ...]] = ()

    engine: str = ""
    individual: str | None = None
    rows: Annotated[int, Field(ge=1, strict=True)] | None = None
    where: str | None = None
    rebalance: str | Annotated[dict[str, Share], Field(max_length=100)] | None = None
    target: str | None = None
    min_utility: Share | None = None
    # For every column. It can only raise theirs.
    min_individuals: MinIndividuals | None = None
    purpose: str = ""
    keep_days: Annotated[float, Field(ge=0, le=3_660, strict=True)] = 0
    # None exports from every target.
    export_targets: list[str] | None = None
    device: Device = "auto"
    # A master's URL, or "session" for Spark's own configuration.
    spark: str | None = None
    checks: tuple[str, ...] = ()
    order_by: str | None = None
    public: bool = False
    reason: str = ""

    @property
    def training(self) -> dict[str, object]:
        """The settings that shape the generator, and so call for a new one when they change."""
        return self.model_dump(include={"engine", "order_by"})

    @property
    def retraining(self) -> tuple[object, ...]:
        """Those of them that make a generator different enough to release again after a revocation."""
        return ()


class PrivateSettings(ModelSettings):
    """The settings of every differentially private engine."""

    epsilon: Epsilon
    delta: Annotated[float, Field(ge=1e-12, le=1e-3)] = 1e-6
    rows_each: Annotated[int, Field(ge=1, le=1_000, strict=True)] = 1
    population: str = ""
    epsilon_budget: Annotated[float, Field(gt=0, strict=True)] = 10

    @property
    def training(self) -> dict[str, object]:
        # These key the cached generator of every released version. Any change would spend users' budgets again.
        return super().training | self.model_dump(include={"epsilon", "delta", "rows_each"}) | {"regularisation": 0}


def parse(kind: type[R], raw: object, place: str) -> R:
    """Validates user-written config, and words each problem for its author."""
    try:
        return kind.model_validate(raw)
    except ValidationError as invalid:
        problems = []
        for error in invalid.errors():
            name = ".".join(str(part) for part in error["loc"])
            if error["type"] == "extra_forbidden":
                hint = did_you_mean(name, kind.model_fields) if len(error["loc"]) == 1 else "Remove it."
                problems.append(f"{place}: `{name}` is not a setting. {hint}")
            elif error["type"] == "missing" and name == "epsilon":
                problems.append(f"{place}: its engine needs an `epsilon`. Set one: 1 is strong, and 10 is weak.")
            elif error["type"] == "model_type":
                problems.append(f"{place}: write the settings as `name: value` pairs.")
            else:
                problems.append(f"{place}: `{name}` is not valid. {error['msg']}.")
        raise UnderstudyError("\n".join(problems)) from None


def find_column(name: str, columns: Iterable[str]) -> str | None:
    """The table's spelling of a name from YAML. DuckDB ignores letter case, so we do too."""
    wanted = (name.lower(), name.lower().removeprefix('"').removesuffix('"'))
    return next((column for column in columns if column.lower() in wanted), None)
