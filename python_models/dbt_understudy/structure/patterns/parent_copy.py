"""A child's column that always equals a column of its owner's."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.pattern import Pattern, SequencePattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.text_columns import is_same, unusual_people

SCREENED_ROWS, TRIED = 500, 3


class ParentCopy(SequencePattern):
    """The network is given the parent's value, so that the row's other columns follow it."""

    kind: Literal["parent_copy"] = "parent_copy"
    parent_column: str

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        source, parent = table.source, table.source.owner
        if parent is None:
            return
        rows = np.flatnonzero((source.training | source.holdout) & (parent.row >= 0))
        few = rows[:: len(rows) // SCREENED_ROWS + 1]
        screened, alike = parent.real.rows.take(parent.row[few]), dict[tuple[str | None, ...], list[ColumnPolicy]]()
        for original in parent.real.columns:
            alike.setdefault(tuple(screened[original.column].to_pylist()), []).append(original)
        for column in (column for column in source.columns if column.treatment not in ("withhold", "parent_key")):
            suspects = alike.get(tuple(source.rows[column.column].take(few).to_pylist()), [])
            for original in sorted(suspects, key=lambda suspect: not suspect.column.endswith(f".{column.column}"))[
                :TRIED
            ]:
                text = source.rows[column.column].take(rows)
                same = is_same(text, parent.real.rows[original.column].take(parent.row[rows])).all()
                is_alike = (column.is_replaced, column.data_type) == (original.is_replaced, original.data_type)
                if same and is_alike and unusual_people(text, source.person[rows]) >= column.min_individuals:
                    yield cls(column=column.column, parent_column=original.column)
                    break

    def from_owner(self, owners: pa.Table) -> pa.ChunkedArray:
        return owners[self.parent_column]
