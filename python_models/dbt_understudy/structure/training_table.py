"""A source's training rows, as the search for patterns and the encoder both read them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from dbt_understudy.config.columns import ColumnPolicy, strictest
from dbt_understudy.datasets.foreign_keys import nullable_part
from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.datasets.sequences import Siblings, sibling_groups, time_column
from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.value_formats import ColumnValues, study_values
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE, SURELY_SHOWN, new_holders
from dbt_understudy.tabular.sql import is_instant, is_ordered, kind_of
from dbt_understudy.tabular.text_columns import presence
from dbt_understudy.tabular.units import DAY
from dbt_understudy.tabular.values import Floats, Ints, Mask, Values, index_values, numbers_of


class TrainingTable:
    """Rows that share a parent or an individual lie side by side, in order. `places` are the rows' in the source."""

    def __init__(self, source: Source) -> None:
        self.source, self.columns = source, {column.column: column for column in source.columns}
        self.places = np.flatnonzero(source.training)
        self.sequences: Sequences | None = None
        self.time: ColumnPolicy | None = None
        if (group := sibling_groups(source)) is not None:
            self.time = time_column(source, group)
            self.places, self.sequences = self._laid_out(group)
        self.rows, self.person = source.rows.take(self.places), source.person[self.places]

    def holders_of(self, column: ColumnPolicy) -> Ints:
        return self.source.holders_of(column)[:, self.places]

    def near(self, name: str, reach: int) -> list[str]:
        """The other columns that lie within so many of this one."""
        names = list(self.columns)
        place = names.index(name)
        return names[max(place - reach, 0) : place] + names[place + 1 : place + reach + 1]

    def is_light(self, name: str, share: float) -> Mask:
        """Whether each row's value is one that less than this share of rows have."""
        codes = self.studied[name].values.codes
        return np.asarray(np.bincount(codes)[codes] < share * len(codes))

    @cached_property
    def studied(self) -> dict[str, ColumnValues]:
        """Of a column that is not synthesised, only whether it is present."""
        listed = {rule.columns[0] for rule in self.source.constraints if rule.kind == "accepted_values"}
        return {
            name: study_values(self._values(column), self.holders_of(column), column, is_listed=name in listed)
            for name, column in self.columns.items()
        }

    @cached_property
    def amounts(self) -> dict[str, Floats]:
        """The columns of numbers that vary, with NaN for NULL."""
        return self._measured(lambda data_type: kind_of(data_type) in ("integer", "fraction"))

    @cached_property
    def instants(self) -> dict[str, Floats]:
        """The same for dates and timestamps, in microseconds."""
        return self._measured(is_instant)

    def _measured(self, is_wanted: Callable[[str], bool]) -> dict[str, Floats]:
        found = {}
        for name, column in self.columns.items():
            values = self.studied[name].values
            if is_wanted(column.scale_type) and not values.origin and self._can_vary(column):
                unit = DAY if column.data_type == "DATE" else 1
                found[name] = np.append(values.axis * unit, np.nan)[np.minimum(values.codes, len(values.axis))]
        return found

    def _can_vary(self, column: ColumnPolicy) -> bool:
        """Whether enough hold other numbers than the commonest for protection to leave more than one."""
        studied = self.studied[column.column]
        held = studied.held[: len(studied.values.axis)]
        others = (studied.values.codes < len(held)) & (studied.values.codes != (held.argmax() if len(held) else -1))
        return len(new_holders(studied.person[:, others])) >= SURELY_SHOWN * column.min_individuals

    def _values(self, column: ColumnPolicy) -> Values:
        text = self.rows[column.column]
        if column.treatment == "synthesise":
            return index_values(text, column.scale_type)
        # A key that points nowhere counts as absent.
        parent = next((found for found in self.source.parents if column.column in found.reference.columns), None)
        is_present = parent.row[self.places] >= 0 if parent else pc.is_valid(text).to_numpy()
        return index_values(presence(is_present & column.is_replaced), "VARCHAR")

    def _laid_out(self, group: Ints) -> tuple[Ints, Sequences]:
        source = self.source
        in_keys = {name for rule in source.constraints if rule.kind == "unique" for name in rule.columns}
        ordered = [c for c in source.columns if c.column in in_keys and not c.is_replaced and is_ordered(c.scale_type)]
        keys = [numbers_of(source.rows[c.column], c.data_type) for c in [*filter(None, [self.time]), *ordered]]
        siblings = Siblings.of(np.where(source.training, group, -1), *keys)
        alone = np.flatnonzero(source.training & (group < 0))
        owner = source.owner.reference if source.owner else None
        is_rare = len(np.unique(source.person[alone])) < GROUPS_IN_A_RANGE * strictest(source.columns)
        if owner and (is_rare or len(nullable_part(owner, source)) < len(owner.columns)):
            alone = alone[:0]
        return np.r_[siblings.rows, alone], Sequences.of(np.unique(siblings.group, return_counts=True)[1], len(alone))
