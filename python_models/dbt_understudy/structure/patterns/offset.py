"""A column that lies a small gap from another, such as an end just after its start. The gap is drawn instead."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column
from dbt_understudy.config.expressions import as_cell, work_out
from dbt_understudy.structure.patterns.formula import Formula, rounded_like, where_both_exist
from dbt_understudy.structure.patterns.ordering import Ordering
from dbt_understudy.structure.patterns.pattern import HiddenColumn, Pattern, SequencePattern, can_join, of_kind
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import MAX_DISCRETE_VALUES
from dbt_understudy.tabular.sql import is_instant, quote
from dbt_understudy.tabular.text_columns import take
from dbt_understudy.tabular.values import Floats

# A gap that varies less than this share of its column is finer than the column's bins can show.
TIGHT = 0.3
# A value that this share of rows have, such as a zero or an open end, is drawn as itself.
HEAVY_SHARE = 0.03


class Offset(Formula):
    """It only helps an ordering along, so nothing demands that it still hold once the rows are finished."""

    kind: Literal["offset"] = "offset"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        numbers, fixed = (
            table.amounts | table.instants,
            {pattern.target for pattern in of_kind(earlier, SequencePattern)},
        )
        gaps = {pair: _spread(numbers[pair.high] - numbers[pair.low]) for pair in of_kind(earlier, Ordering)}
        for number, pair in enumerate(sorted(gaps, key=gaps.__getitem__)):
            name, base = (pair.low, pair.high) if pair.high in fixed else (pair.high, pair.low)
            data_type, counts = table.columns[name].data_type, table.source.counts[name]
            # A few common values are each a mode, which the network draws exactly.
            is_discrete = counts.distinct <= MAX_DISCRETE_VALUES and not counts.rare
            is_mismatched = is_instant(data_type) and table.columns[base].data_type != data_type
            if gaps[pair] >= TIGHT * _spread(numbers[pair.high]) or is_discrete or is_mismatched:
                continue
            gap = f"{RESERVED_PREFIX}gap_{number}"
            sql = f"{quote(base)} + {f'to_microseconds(epoch_us({gap}))' if data_type.startswith('TIME') else gap}"
            sql = sql if is_instant(data_type) else rounded_like(sql, name, table)
            found = cls(column=name, sql=sql, when=where_both_exist(name, sql), inputs=(name, base, gap))
            if can_join(found, earlier):
                yield found

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        name, base, gap = self.inputs
        column, later, sooner = table.columns[name], quote(name), quote(base)
        if column.data_type == "DATE":
            gap_type, difference = "INTEGER", f"{later} - {sooner}"
        elif is_instant(column.data_type):
            gap_type, difference = "INTERVAL", f"to_microseconds(epoch_us({later}) - epoch_us({sooner}))"
        else:
            gap_type, difference = "DOUBLE", f"round({later}::double - {sooner}::double, 9)"
        types = {side: table.columns[side].data_type for side in (name, base)}
        text, values = (
            work_out(table.rows, types, [as_cell(difference, gap_type)]).column(0),
            table.studied[name].values,
        )
        is_light = table.is_light(name, HEAVY_SHARE)
        places = np.where(is_light & (values.codes < len(values.axis)), np.arange(len(text)), -1)
        return [HiddenColumn(helper_column(gap, column, gap_type), take(text, places))]


def _spread(numbers: Floats) -> float:
    low, high = np.nanquantile(numbers, [0.25, 0.75])
    return float(high - low)
