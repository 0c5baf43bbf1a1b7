"""A column that is the same in all the rows of one parent or individual."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.structure.patterns.pattern import Pattern, SequencePattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.text_columns import is_same, unusual_people

# It may change for this share of the individuals whose value is not the commonest.
MAX_CHANGING = 0.02


class GroupConstant(SequencePattern):
    kind: Literal["group_constant"] = "group_constant"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        if table.sequences is None:
            return
        first, taken = table.sequences.firsts(), {pattern.target for pattern in earlier}
        later = np.flatnonzero(first != np.arange(len(first)))
        for name, column in table.columns.items():
            if name in taken or column.treatment == "parent_key" or not len(later):
                continue
            text, person = table.rows[name].take(later), table.person[later]
            changing = len(np.unique(person[~is_same(text, table.rows[name].take(first[later]))]))
            unusual = unusual_people(text, person)
            if changing < column.min_individuals <= unusual and changing <= MAX_CHANGING * unusual:
                yield cls(column=name)

    def restore(self, rows: pa.Table, sequences: Sequences) -> pa.ChunkedArray:
        return rows[self.column].take(sequences.firsts())
