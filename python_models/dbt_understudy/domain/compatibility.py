"""Checks a model's settings against its family, its treatments and what the policy demands of the engine."""

from collections.abc import Iterator, Mapping, Sequence

from dbt_understudy.domain.answers import undeclared
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.family import Family
from dbt_understudy.domain.people import Group
from dbt_understudy.domain.settings import EngineTerms, Marking, ModelSettings
from dbt_understudy.domain.source import Counts
from dbt_understudy.domain.sql import is_instant, kind_of
from dbt_understudy.domain.treatments import Step


def settings_problems(
    marking: Marking,
    columns: Sequence[ColumnPolicy],
    family: Family,
    treatments: Mapping[str, Sequence[Step]],
    terms: Mapping[str, EngineTerms],
) -> list[str]:
    model, place, settings, problems = marking.model, marking.place, marking.settings, []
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
        "so `dp_gan` could give no guarantee. Remove it."
        for name, steps in treatments.items()
        for step in steps
        if step.name in ("swap", "microaggregate") and settings.engine == "dp_gan"
    ]
    return problems + [
        f"{place}: the rule {rule} {unmet}" for rule, own in terms.items() for unmet in _unmet(own, settings)
    ]


def _unmet(terms: EngineTerms, settings: ModelSettings) -> Iterator[str]:
    """The `metadata` engine reads nothing, so it meets any demand. A cap on epsilon is one for a guarantee."""
    required = terms.engine or "dp_gan"
    if settings.engine in ("metadata", required) or settings.public:
        if terms.max_epsilon and (settings.epsilon or 0) > terms.max_epsilon:
            yield f"caps `epsilon` at {terms.max_epsilon:g}. Lower it."
    else:
        yield f"requires the `{required}` engine. Set `engine: {required}`."


def unit_problems(marking: Marking, repeated: Group | None, counts: Mapping[str, Counts]) -> list[str]:
    """Under `dp_gan` the values may not choose whom the guarantee is for, so the user must.

    `repeated` is the people whom the values point to, and `counts` has the individual's column, if there is one.
    """
    if marking.settings.engine != "dp_gan":
        return []
    place, individual = marking.place, marking.settings.individual
    if individual is None and repeated:
        return [
            f"{place}: `dp_gan` protects one individual at a time, and needs to be told who. {undeclared(repeated)}"
        ]
    return [
        f'{place}: "{name}" says whose row it is, but is NULL in {own.rows - own.present:,} rows, which `dp_gan` could '
        "not protect. Fill or filter those rows in the model, or set `individual` to another column."
        for name, own in counts.items()
        if own.present < own.rows
    ]
