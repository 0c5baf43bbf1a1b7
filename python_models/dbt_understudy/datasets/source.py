"""The real rows of one model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.extents import Extent
from dbt_understudy.config.family import Reference
from dbt_understudy.config.people import Group
from dbt_understudy.tabular.sql import Relation
from dbt_understudy.tabular.values import Counts, Floats, Ints, Mask


@dataclass(frozen=True)
class Source:
    """Rows as text, in an order that does not depend on how they were stored.

    A row that is neither training nor holdout is surplus: its individual has more rows than the cap.
    """

    rows: pa.Table
    columns: Sequence[ColumnPolicy]
    person: Ints
    training: Mask
    holdout: Mask
    # Every prepared row, in DuckDB. None where no real row may be read.
    prepared: Relation | None = None
    # The rows that the release is to resemble, where `where` or `rebalance` asks for other than all.
    focus: Mask | None = None
    constraints: Sequence[Constraint] = ()
    parents: Sequence["Parent"] = ()
    order_by: str | None = None
    # Set where `rows` are only a sample of the prepared ones.
    sample: "Sample | None" = None
    # The profile of the whole table, for fitting.
    counts: Mapping[str, Counts] = field(default_factory=dict)
    # None where each row is an individual.
    individual: Group | None = None
    # The chance that an individual is among the training rows.
    training_share: float = 1.0
    extents: Mapping[str, Extent] = field(default_factory=dict)
    # By key: the values that rows elsewhere refer to and no row here has, as text. They are real identifiers too.
    missing_keys: Mapping[str, duckdb.DuckDBPyRelation] = field(default_factory=dict)
    # Rows that a sample took for what they hold or own, and not by chance. They would bias a count.
    added: Mask | None = None
    # Each row's household, doctor or store. A row with none has a number that only its individual's rows share.
    groups: Mapping[Group, Ints] = field(default_factory=dict)
    # Each row's individual, as a keyed hash that is the same in every model of the project.
    person_hashes: NDArray[np.uint64] | None = None
    # For an audit: the columns of text that the generator kept as labels, and those of them that have made-up ones.
    labelled: frozenset[str] = frozenset()
    made_up: frozenset[str] = frozenset()

    def holders_of(self, column: ColumnPolicy) -> Ints:
        """A line for each way in which the holders of this column's values are counted."""
        return np.stack([self.person, *(rows for group, rows in self.groups.items() if group.counts_in(column))])

    @property
    def is_fair(self) -> Mask:
        return np.ones(len(self.rows), dtype=bool) if self.added is None else ~self.added

    def in_focus(self, part: Mask) -> Mask:
        return part if self.focus is None else part & self.focus

    @property
    def owner(self) -> "Parent | None":
        return next((parent for parent in self.parents if parent.reference.kind == "owner"), None)


@dataclass(frozen=True)
class Sample:
    """How a sample stands to the table that it was taken from."""

    # In the whole table.
    training_rows: int
    # For each sampled row: how many rows it stands for, and its individual's place in the draw, from 0 to 1.
    weights: Floats
    draws: Floats


@dataclass(frozen=True)
class Parent:
    """A table that rows refer to. Its columns, and those of its owners beside them, are named `model.column`."""

    reference: Reference
    real: Source
    synthetic: pa.Table
    # For each real row of the child: its row here, or -1.
    row: Ints
    # Of an owner: the synthetic rows that are in the sample only for their children.
    synthetic_added: Mask | None = None
    # Of a second parent: how many rows of the whole child each real and each synthetic row has.
    totals: Ints | None = None
    synthetic_totals: Ints | None = None
