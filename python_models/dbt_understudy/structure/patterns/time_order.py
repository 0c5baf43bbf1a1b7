"""The column that puts the rows of one parent or individual in order."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.ordering import MIN_EVIDENCE
from dbt_understudy.structure.patterns.pattern import Pattern, SequencePattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.text_columns import take
from dbt_understudy.tabular.values import comparable


class TimeOrder(SequencePattern):
    """The relational model draws it a gap at a time."""

    kind: Literal["time_order"] = "time_order"
    # A date of the owner's that no row comes before, and its type.
    anchor: tuple[str, str] | None = None

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        if table.time:
            yield cls(column=table.time.column, anchor=_anchor(table, table.time, rng))


def _anchor(table: TrainingTable, time: ColumnPolicy, rng: np.random.Generator) -> tuple[str, str] | None:
    """The latest of the owner's dates that no row comes before, where chance would not have it so."""
    owner, found = table.source.owner, []
    if not (owner and is_instant(time.data_type)):
        return None
    instants = comparable(table.rows[time.column], time.data_type)
    for column in owner.real.columns:
        if is_instant(column.data_type) and column.treatment == "synthesise":
            owners_times = comparable(take(owner.real.rows[column.column], owner.row[table.places]), column.data_type)
            evidence = len(np.unique(table.person[owners_times > rng.permutation(instants)]))
            if evidence >= MIN_EVIDENCE and not (owners_times > instants).any():
                found.append((np.nanmean(owners_times), column.column, column.data_type))
    return max(found)[1:] if found else None
