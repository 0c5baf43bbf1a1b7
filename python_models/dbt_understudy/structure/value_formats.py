"""How a column's numbers are stored: in which unit, and whether they are codes, between which nothing lies."""

import re
from dataclasses import dataclass

import numpy as np

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.units import grid_step
from dbt_understudy.tabular.values import Floats, Ints, Values

_CODE_NAME = re.compile(r"(?i:(^|[\W_])(code|cd|id|key|sku|zip|zipcode|postcode))$|[a-z](Code|Id|ID|Key)$")
# A column is closed when no more than this share of its holders have a value that hardly anyone shares.
MAX_OPEN_SHARE, HARDLY_ANYONE = 0.03, 5
MIN_SCATTERED_SHARE = 0.5
# Up to this many common values are modelled one by one.
MAX_DISCRETE_VALUES = 100
# A value that this share of rows have is a mode of its own, which the network draws exactly.
OWN_MODE_SHARE = 0.01


@dataclass(frozen=True)
class CodeSet:
    # The numbers are labels: neighbours need have nothing in common.
    is_nominal: bool = False
    # New values hardly ever occur.
    is_closed: bool = False
    # The most values that one gap may lose to its neighbours, which keeps the column within its KS bound.
    most_moved: float = 0
    # A test lists the values, so no other may be drawn.
    is_listed: bool = False

    def leaves_out(self, rare: Floats, unlucky: Floats, common: Floats) -> bool:
        """Whether a run of uncommon values should move to the common ones, and not become a span. Each is sorted.

        The `rare` ones could never appear, and the `unlucky` ones were left out by chance. `common` has the values
        of the whole column that could appear.
        """
        if self.is_listed:
            return True
        if not self.is_closed or not len(common) or len(rare) > self.most_moved:
            return False
        # Several amounts in a row are a range, which would leave a hole.
        if not self.is_nominal and len(unlucky) and unlucky[0] < unlucky[-1]:
            return False
        if not len(rare) or common[0] < rare[0] <= rare[-1] < common[-1]:
            return True
        # Counts have tails, and so do fixed prices with a few large amounts beyond them.
        return self.is_nominal and bool(np.ptp(rare[(rare < common[0]) | (rare > common[-1])]) <= np.ptp(common))


def find_code_set(axis: Floats, held: Ints, step: float, column: ColumnPolicy) -> CodeSet:
    """`held` counts the individuals with each value on the axis."""
    if step < 1 or len(axis) < 3:
        return CodeSet()
    # The commonest value is left aside, since it is often a zero among amounts.
    rest = np.where(np.arange(len(held)) == held.argmax(), 0, held)
    gaps = np.diff(axis, prepend=-np.inf, append=np.inf) > 1.5 * step
    # Amounts repeat where they are round or crowded together. Only codes repeat where they are neither.
    scattered = (held > 1) & gaps[:-1] & gaps[1:] & (np.round(axis / step) % 5 != 0)
    is_nominal = kind_of(column.data_type) in ("integer", "fraction") and (
        bool(_CODE_NAME.search(column.column)) or rest[scattered].sum() >= MIN_SCATTERED_SHARE * rest.sum()
    )
    is_closed = is_nominal or rest[rest < HARDLY_ANYONE].sum() <= MAX_OPEN_SHARE * rest.sum()
    return CodeSet(bool(is_nominal), bool(is_closed), column.max_ks / 2 * float(held.sum()))


@dataclass(frozen=True)
class ColumnValues:
    """A real column, indexed once for the search for patterns and for encoding."""

    values: Values
    # A line for each way of counting holders.
    person: Ints
    # How many hold each value.
    held: Ints
    step: float
    code_set: CodeSet


def study_values(values: Values, person: Ints, column: ColumnPolicy, *, is_listed: bool = False) -> ColumnValues:
    """`is_listed` says that a test lists the column's values."""
    held, step = holders(values.codes, person, len(values.labels)), grid_step(values.axis, column.data_type)
    if is_listed:
        return ColumnValues(values, person, held, step, CodeSet(is_closed=True, is_listed=True))
    return ColumnValues(values, person, held, step, find_code_set(values.axis, held[: len(values.axis)], step, column))
