"""Checks a model's settings against its family, its treatments and what the policy demands of the engine."""

from collections.abc import Iterator, Mapping, Sequence

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.family import Family
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people import Group
from dbt_understudy.config.people_hints import in_words, too_few, undeclared
from dbt_understudy.config.settings import ModelSettings, PrivateSettings
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step
from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.engines.registry import ENGINES, SCHEMA_ONLY_ENGINE
from dbt_understudy.errors import did_you_mean
from dbt_understudy.tabular.sql import is_instant, kind_of
from dbt_understudy.tabular.values import Counts


def settings_problems(
    config: ModelConfig,
    columns: Sequence[ColumnPolicy],
    family: Family,
    treatments: Mapping[str, Sequence[Step]],
    terms: Mapping[str, EngineTerms],
) -> list[str]:
    model, place, settings, problems = config.model, config.place, config.settings, []
    if settings.rows and (owner := family.owner(model)):
        problems.append(f"{place}: its number of rows follows from {owner.parent}. Set `rows` there instead.")
    if family.is_joined(model) and (settings.where is not None or settings.rebalance is not None):
        problems.append(
            f"{place}: `where` and `rebalance` do not apply to related tables. Filter the rows in the model's SQL."
        )
    for column in (column for column in columns if column.column == settings.order_by):
        is_orderable = is_instant(column.data_type) or kind_of(column.data_type) == "integer"
        if not is_orderable or column.treatment != "synthesise" or column.treated:
            problems.append(
                f'{place}: `order_by` names "{column.column}". Choose a date, a timestamp or a whole number that is '
                "neither replaced nor treated."
            )
    problems += [
        f'{place}: `{step.name}` on "{name}" mixes individuals\' values, '
        f"so `{settings.engine}` could give no guarantee. Remove it."
        for name, steps in treatments.items()
        for step in steps
        if step.name in ("swap", "microaggregate") and settings.capabilities.is_differentially_private
    ]
    problems += width_problems(settings, place, len(columns))
    return problems + [
        f"{place}: the rule {rule} {unmet}" for rule, demanded in terms.items() for unmet in _unmet(demanded, settings)
    ]


def width_problems(settings: ModelSettings, place: str, columns: int) -> list[str]:
    most = settings.capabilities.max_columns
    if most and columns > most:
        return [f"{place}: `{settings.engine}` takes up to {most} columns. Select fewer."]
    return []


def _unmet(terms: EngineTerms, settings: ModelSettings) -> Iterator[str]:
    """An engine that reads nothing meets any demand. A cap on epsilon is one for a guarantee."""
    if settings.public or not settings.capabilities.reads_real_rows:
        return
    private = [name for name, engine in ENGINES.items() if engine.settings.capabilities.is_differentially_private]
    allowed = [terms.engine] if terms.engine else private
    if allowed[0] not in ENGINES:
        yield f'names "{allowed[0]}", which is no engine. Correct its pack. {did_you_mean(allowed[0], ENGINES)}'
    elif settings.engine not in allowed:
        epsilon = f" and `epsilon: {terms.max_epsilon:g}`" if terms.max_epsilon else ""
        yield f"requires the `{allowed[0]}` engine. Set `engine: {allowed[0]}`{epsilon}."
    elif terms.max_epsilon and isinstance(settings, PrivateSettings) and settings.epsilon > terms.max_epsilon:
        yield f"caps `epsilon` at {terms.max_epsilon:g}. Lower it."


def unit_problems(config: ModelConfig, repeated: Group | None, counts: Mapping[str, Counts]) -> list[str]:
    """Under differential privacy the values may not choose whom the guarantee is for, so the user must.

    `repeated` is the people whom the values point to, and `counts` has the individual's column, if there is one.
    """
    if not config.settings.capabilities.is_differentially_private:
        return []
    place, individual, engine = config.place, config.settings.individual, config.settings.engine
    if individual is None and repeated:
        return [
            f"{place}: `{engine}` protects one individual at a time, and needs to be told who. {undeclared(repeated)}"
        ]
    return [
        f'{place}: "{name}" says whose row it is, but is NULL in {count.rows - count.present:,} rows, '
        f"which `{engine}` could not protect. Fill or filter those rows in the model, or set `individual` to another "
        "column."
        for name, count in counts.items()
        if count.present < count.rows
    ]


def floor_problems(place: str, individuals: int, rows: int, whose: Group | None, *, is_found: bool) -> list[str]:
    """`is_found` says that the values chose the individual, and not a setting or a parent."""
    if individuals >= MIN_INDIVIDUALS:
        return []
    counted = f"counted by {in_words(whose)}" if whose else "one a row"
    problem = (
        f"{place}: too few rows to audit. The table has {individuals:,} individuals ({counted}), and an audit needs "
        f"at least {MIN_INDIVIDUALS}. Add more individuals' rows"
    )
    if whose and is_found and rows >= MIN_INDIVIDUALS:
        return [f"{problem}, or say what they are. {too_few(whose, SCHEMA_ONLY_ENGINE)}"]
    return [
        f"{problem}, or correct `individual`. For rows from its schema alone, set `engine: {SCHEMA_ONLY_ENGINE}`. "
        "For a lookup about nobody, set `public: true` and a `reason`."
    ]
