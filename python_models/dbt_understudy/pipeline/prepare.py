"""The first step: the real rows, split by individual, and their counts. Under dbt, SQL models run the same macros."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

from dbt_understudy.config.columns import ColumnPolicy, strictest, types_of
from dbt_understudy.config.family import Family
from dbt_understudy.config.people import People
from dbt_understudy.datasets.nested import flattened
from dbt_understudy.datasets.subset import group_cells
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.tabular.macros import call_macro
from dbt_understudy.tabular.sql import Relation, literal, macro_columns
from dbt_understudy.tabular.values import Counts

_PREFIX = "_understudy_temporary_"


@dataclass(frozen=True)
class Relatives:
    """What a model's steps read of related models, by their names."""

    plans: Mapping[str, TablePlan] = field(default_factory=dict)
    prepared: Mapping[str, Relation] = field(default_factory=dict)
    candidates: Mapping[str, Relation] = field(default_factory=dict)


@dataclass(frozen=True)
class PreparedTable:
    plan: TablePlan
    # None for an engine that reads no real rows.
    rows: Relation | None
    relatives: Relatives = field(default_factory=Relatives)

    @property
    def flat(self) -> "PreparedTable":
        """With a column for each field of a nested one."""
        if self.rows is None:
            return self
        return PreparedTable(self.plan.flat, flattened(self.rows, self.plan.nestings), self.relatives)


def split_arguments(columns: Sequence[ColumnPolicy], people: People) -> dict[str, object]:
    """What `split_rows` must know of whose rows these are."""
    types, individual = types_of(columns), next((column for column in columns if column.is_individual), None)
    arguments = {
        "individual": individual and individual.column,
        "is_key": individual and individual.is_key,
        "block": people.block and people.block.key_sql(types),
        "groups": group_cells(people.groups, types),
    }
    return {name: value for name, value in arguments.items() if value}


def has_repeated_individuals(columns: Sequence[ColumnPolicy], people: People, family: Family) -> bool:
    has_repeating_id = any(column.is_individual and not column.is_key for column in columns)
    return has_repeating_id or bool(people.block or family.owner(columns[0].model))


def split(plan: TablePlan, rows: Relation, key: str) -> Relation:
    """For a table with no owner. The result is worked out afresh each time that it is read."""
    view = _unused_name()
    sql = call_macro(
        "split_rows",
        view,
        macro_columns(plan.types),
        key=literal(key),
        min_individuals=strictest(plan.columns),
        holdout_one_in=plan.holdout_one_in or "null",
        **split_arguments(plan.columns, plan.people),
    )
    return cast(Relation, rows.query(view, sql))


@contextmanager
def stored(rows: Relation) -> Iterator[Relation]:
    """The rows in a temporary table of their connection, which may be a caller's, and so is left as it was found."""
    view, table = _unused_name(), _unused_name()
    # A relation does not give its connection away, but it runs any statement there.
    session = cast(Relation, rows.query(view, "select 1"))
    try:
        rows.query(view, f"create temporary table {table} as from {view}")
        yield cast(Relation, session.query(view, f"from {table}"))
    finally:
        session.query(view, f"drop table if exists {table}")
        ours = f"select view_name from duckdb_views() where temporary and starts_with(view_name, '{_PREFIX}')"
        for (name,) in cast(Relation, session.query(view, ours)).fetchall():
            session.query(view, f"drop view if exists {name}")
        session.query(view, f"drop view {view}")


def profile(plan: TablePlan, prepared: Relation) -> Relation:
    view, is_repeated = _unused_name(), has_repeated_individuals(plan.columns, plan.people, plan.family)
    minimums = ", ".join(f"({literal(column.column)}, {column.min_individuals})" for column in plan.columns)
    policy = f'(from (values {minimums}) as listed("column", min_individuals))'
    return cast(
        Relation, prepared.query(view, call_macro("profile_rows", view, macro_columns(plan.types), policy, is_repeated))
    )


def read_profile(profiled: Relation) -> dict[str, Counts]:
    rows = profiled.project('"column", row_count, present_count, distinct_count, rare_row_count').fetchall()
    return {name: Counts(*counts) for name, *counts in rows}


def _unused_name() -> str:
    return _PREFIX + uuid.uuid4().hex
