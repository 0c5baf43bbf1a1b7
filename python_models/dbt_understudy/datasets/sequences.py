"""Which rows share a parent or an individual, and in what order they come."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dbt_understudy.config.columns import ColumnPolicy, strictest
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.units import day_length
from dbt_understudy.tabular.values import Floats, Ints, Mask, numbers_of

MAX_UNDATED_SHARE = 0.05


@dataclass(frozen=True)
class Siblings:
    """Rows that share a parent, or else an individual, in order. A row with neither is left out."""

    rows: Ints
    group: Ints

    @classmethod
    def of(cls, group: Ints, *keys: Floats | Ints) -> "Siblings":
        order = np.lexsort((*reversed(keys), group))
        order = order[group[order] >= 0]
        return cls(order, group[order])

    @cached_property
    def is_first(self) -> Mask:
        return np.asarray(np.diff(self.group, prepend=-1) != 0)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Each row that follows a sibling: the one before it, and itself."""
        later = np.flatnonzero(~self.is_first)
        return self.rows[later - 1], self.rows[later]


def sibling_groups(source: Source) -> Ints | None:
    """Each real row's parent or, with no parent table, its individual if enough of them have several rows."""
    if source.owner:
        return source.owner.row
    individual = next((column.column for column in source.columns if column.is_individual), None)
    if individual is None:
        return None
    group = codes_of(source.rows[individual])
    several = (np.bincount(group[source.training & (group >= 0)]) > 1).sum()
    return group if several >= GROUPS_IN_A_RANGE * strictest(source.columns) else None


def time_column(source: Source, group: Ints) -> ColumnPolicy | None:
    """`order_by`, or else the earliest of the dates that nearly all rows have and that differ between siblings."""
    before, after = Siblings.of(np.where(source.training, group, -1)).pairs
    found = []
    for column in source.columns:
        if column.column == source.order_by:
            return column
        if is_instant(column.data_type) and column.treatment == "synthesise" and not column.treated:
            times = numbers_of(source.rows[column.column], column.data_type)
            differing = np.unique(source.person[after[np.abs(times[before] - times[after]) > 0]])
            if np.isnan(times).mean() <= MAX_UNDATED_SHARE and len(differing) >= column.min_individuals:
                found.append((np.nanmean(times[source.training]) / day_length(column.data_type), column))
    # A birth date comes long before any event, and is none.
    found = [entry for entry in found if entry[1].category != "birth_date"]
    return min(found, key=lambda entry: entry[0])[1] if found else None
