"""A key that a row, or its owner, always shares with a second parent, such as the store of a sale and of its clerk."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.family import Reference
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.text_columns import take


class SharedKey(Pattern):
    """It narrows the rows from which that parent is picked."""

    kind: Literal["shared_key"] = "shared_key"
    reference: Reference
    key: str
    parent_column: str

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        owner, settled = table.source.owner, dict[str, pa.ChunkedArray]()
        if owner:
            above = (column.column for column in owner.real.columns if column.treatment == "parent_key")
            settled |= {name: table.rows[name] for name in owner.reference.columns}
            settled |= {name: take(owner.real.rows[name], owner.row[table.places]) for name in above}
        for parent in (parent for parent in table.source.parents if parent.reference.kind == "other"):
            reference = parent.reference
            keys = {f"{reference.parent}.{name}" for name in reference.parent_columns}
            for column in parent.real.columns:
                if column.treatment == "parent_key" or column.column in keys:
                    parent_text = take(parent.real.rows[column.column], parent.row[table.places])
                    equal = (name for name, text in settled.items() if pc.all(pc.equal(text, parent_text)).as_py())
                    if key := next(equal, None):
                        yield cls(reference=reference, key=key, parent_column=column.column)
            settled |= {name: table.rows[name] for name in reference.columns}

    @property
    def columns(self) -> tuple[str, ...]:
        return self.key, self.parent_column
