"""The column that puts the rows of one parent or individual in order."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.structure.patterns.pattern import Pattern, SequencePattern
from dbt_understudy.structure.training_table import TrainingTable


class TimeOrder(SequencePattern):
    """The relational model draws it a gap at a time."""

    kind: Literal["time_order"] = "time_order"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        if table.time:
            yield cls(column=table.time.column)
