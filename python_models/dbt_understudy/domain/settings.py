"""The settings that users write under `meta.understudy`."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, ValidationError

from dbt_understudy.domain.columns import Level, Record, Role
from dbt_understudy.domain.declarations import Declaration
from dbt_understudy.domain.digests import digest
from dbt_understudy.domain.errors import UnderstudyError, did_you_mean, nearest, refuse
from dbt_understudy.domain.family import Family
from dbt_understudy.domain.people import People
from dbt_understudy.domain.treatments import Step, Treat

META_KEY = "understudy"
MAX_REGULARISATION = 2

Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Epsilon = Annotated[float, Field(ge=0.05, le=100, strict=True)]
Device = Literal["auto", "cpu", "cuda"]
Engine = Literal["gan", "dp_gan", "metadata"]
Identifies = Literal["group", "thing"]
R = TypeVar("R", bound=Record)


class Ceilings(Record):
    """The thresholds that a pack's rule or a column's `meta` may set."""

    max_ks: Share | None = None
    max_attack_excess: Share | None = None
    max_attack_accuracy: Share | None = None
    max_t: Share | None = None


class ColumnSettings(Ceilings):
    sensitivity: Level | None = None
    role: Role | None = None
    # What the rows that share a value are, where they are not one individual's.
    identifies: Identifies | None = None
    treat: Treat | None = None
    expression: str | None = None
    # What is public about the column, for the `dp_gan` and `metadata` engines.
    range: tuple[Any, Any] | None = None
    values: (
        Annotated[list[Any] | dict[Any, Annotated[float, Field(gt=0)]], Field(min_length=1, max_length=50_000)] | None
    ) = None
    completeness: Share | None = None
    reason: str = ""


class ModelSettings(Record):
    individual: str | None = None
    rows: Annotated[int, Field(ge=1, strict=True)] | None = None
    engine: Engine = "gan"
    epsilon: Epsilon | None = None
    delta: Annotated[float, Field(ge=1e-12, le=1e-3)] = 1e-6
    rows_each: Annotated[int, Field(ge=1, le=1_000, strict=True)] = 1
    population: str = ""
    epsilon_budget: Annotated[float, Field(gt=0, strict=True)] = 10
    where: str | None = None
    rebalance: str | Annotated[dict[str, Share], Field(max_length=100)] | None = None
    regularisation: Annotated[int, Field(ge=0, le=MAX_REGULARISATION, strict=True)] = 0
    target: str | None = None
    min_utility: Share | None = None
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


class Marking(Record):
    """Everything a user has set on one model, with column names spelt as the table spells them."""

    model: str
    place: str
    settings: ModelSettings = ModelSettings()
    columns: dict[str, ColumnSettings] = Field(default_factory=dict)
    # The settings on columns of the model's ancestors, as written, by the ancestor's unique id.
    upstream: dict[str, dict[str, Any]] = Field(default_factory=dict)
    declarations: tuple[Declaration, ...] = ()

    def digest(self) -> str:
        """Covers the settings that shape the seed, and so need a sync when they change."""
        own = {name: column.model_dump() for name, column in self.columns.items()}
        shaping = self.settings.model_dump(include={"individual", "checks", "public", "reason", "engine"})
        return digest(
            [
                shaping,
                own,
                self.upstream,
                [declaration.identity for declaration in self.declarations],
            ]
        )


class EngineTerms(Record):
    """What a pack's rule may demand of the engine."""

    engine: Engine | None = None
    max_epsilon: Epsilon | None = None
    epsilon_budget: Annotated[float, Field(gt=0)] | None = None


class Synced(Record):
    """What `understudy sync` saw, kept in the spec model's `meta` so that a build can tell what changed since."""

    # The format of everything that sync writes, the seed included.
    format: Literal[2, 3] = 3
    settings: str
    policy: str
    seed: str
    family: Family = Family()
    people: People = People()
    # By the id of the rule that demands them.
    terms: dict[str, EngineTerms] = Field(default_factory=dict)
    treatments: dict[str, tuple[Step, ...]] = Field(default_factory=dict)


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
            elif error["type"] == "model_type":
                problems.append(f"{place}: write the settings as `name: value` pairs.")
            else:
                problems.append(f"{place}: `{name}` is not valid. {error['msg']}.")
        raise UnderstudyError("\n".join(problems)) from None


def is_marked(meta: Mapping[str, Any], place: str) -> bool:
    """Whether `meta` has our key. A near miss is refused, since ignoring it could drop a protection."""
    if META_KEY not in meta and (typo := nearest(META_KEY, map(str, meta), cutoff=0.85)):
        raise UnderstudyError(f'{place}: `meta` has the key "{typo}". Did you mean "{META_KEY}"?')
    return meta.get(META_KEY, False) is not False


def find_column(name: str, columns: Iterable[str]) -> str | None:
    """The table's spelling of a name from YAML. DuckDB ignores letter case, so we do too."""
    wanted = (name.lower(), name.lower().removeprefix('"').removesuffix('"'))
    return next((column for column in columns if column.lower() in wanted), None)


def parse_marking(
    *,
    model: str,
    path: str,
    meta: Mapping[str, Any],
    column_meta: Mapping[str, Mapping[str, Any]],
    columns: list[str],
    upstream: Mapping[str, dict[str, Any]] | None = None,
    declarations: tuple[Declaration, ...] = (),
) -> Marking:
    place = f"{path}, {model}"
    if not is_marked(meta, place):
        raise UnderstudyError(f"{place}: the model is no longer marked. Run `understudy sync`.")
    settings = parse(ModelSettings, _body(meta), place)
    problems = []
    for setting, name in settings.model_dump(include={"individual", "target", "order_by"}, exclude_none=True).items():
        if (found := find_column(name, columns)) is None:
            problems.append(
                f'{place}: `{setting}` names "{name}", which is not a column. {did_you_mean(name, columns)}'
            )
        settings = settings.model_copy(update={setting: found})
    if settings.min_utility is not None and not problems and not settings.target:
        problems.append(f"{place}: `min_utility` needs a `target`. Name the column that models should predict.")
    problems += engine_problems(settings, place)
    if settings.public and not settings.reason.strip():
        problems.append(f"{place}: `public` releases the real rows as they are. Add a `reason` why that is safe.")
    overrides, column_problems = parse_columns(column_meta, columns, place)
    refuse(problems + column_problems)
    return Marking(
        model=model,
        place=place,
        settings=settings,
        columns=overrides,
        upstream=dict(upstream or {}),
        declarations=declarations,
    )


def engine_problems(settings: ModelSettings, place: str) -> list[str]:
    """A setting that its engine would ignore is refused, since the user is counting on it."""
    given = settings.model_dump(exclude_defaults=True)
    private = ["epsilon", "delta", "rows_each", "population", "epsilon_budget"]
    unused = {
        "gan": private,
        "dp_gan": ["regularisation", "order_by"],
        "metadata": [*private, "regularisation", "order_by", "target", "min_utility"],
    }[settings.engine]
    problems = [
        f"{place}: `{name}` does not apply to the `{settings.engine}` engine. Remove it, or change `engine`."
        for name in unused
        if name in given
    ]
    if settings.engine == "dp_gan" and settings.epsilon is None:
        problems.append(f"{place}: the `dp_gan` engine needs an `epsilon`. Set one: 1 is strong, and 10 is weak.")
    return problems


def parse_columns(
    column_meta: Mapping[str, Mapping[str, Any]], columns: list[str], place: str
) -> tuple[dict[str, ColumnSettings], list[str]]:
    """Each column's settings, under the table's spelling of its name, and every problem with them."""
    settings, problems = {}, []
    for name, own in column_meta.items():
        try:
            if not is_marked(own, f"{place}.{name}"):
                continue
            if (column := find_column(name, columns)) is None:
                raise UnderstudyError(
                    f'{place}: "{name}" has settings but is not a column. {did_you_mean(name, columns)}'
                )
            settings[column] = parse(ColumnSettings, _body(own), f"{place}.{name}")
        except UnderstudyError as problem:
            problems.append(str(problem))
    return settings, problems


def _body(meta: Mapping[str, Any]) -> object:
    """A bare `understudy:` or `understudy: true` asks for the defaults."""
    body = meta[META_KEY]
    return {} if body is None or body is True else body
