"""What a kind of pattern must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self, TypeVar

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import RESERVED_PREFIX, ColumnPolicy
from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.errors import listed
from dbt_understudy.records import Record
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.values import Mask

P = TypeVar("P", bound="Pattern")
# Columns further apart than this are not compared, which keeps the cost linear in columns.
REACH = 256
# The same for a search that tries several columns together.
FORMULA_REACH = 20


class HiddenColumn(NamedTuple):
    """It is modelled under its policy like any other, and never released."""

    column: ColumnPolicy
    text: pa.ChunkedArray
    # Whether it numbers places, which take many more modes than an amount does.
    is_place: bool = False


@dataclass(frozen=True)
class Drawing:
    """What a pattern may know of the rows that it restores."""

    types: Mapping[str, str]
    patterns: Sequence["Pattern"]
    rng: np.random.Generator


class Pattern(Record, ABC):
    """Something exact about a table's rows, which a network would only approximate."""

    kind: str

    @classmethod
    @abstractmethod
    def find(cls, table: TrainingTable, earlier: Sequence["Pattern"], rng: np.random.Generator) -> Iterable[Self]:
        """`earlier` has the patterns found so far, those of this kind included."""

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The columns that it reads or sets."""

    @property
    def target(self) -> str | None:
        """The column that it sets. No other pattern may set that."""
        return None

    @property
    def name(self) -> str:
        """Safe to print: it holds column names, and no constant."""
        others = [name for name in self.columns if name != self.target and not name.startswith(RESERVED_PREFIX)]
        if self.target and others:
            return f"{self.target} (from {listed(others, 4)})"
        return self.target or " and ".join(others)


class RowPattern(Pattern):
    """A pattern within each row. A drawn row that breaks it once it is restored is drawn again."""

    @property
    def is_optional(self) -> bool:
        """Whether it may be given up, where keeping it would cost too many rows."""
        return True

    @property
    def is_approximate(self) -> bool:
        """Whether its `target` may move on to the nearest value that the column can show."""
        return False

    def is_loose(self, rows: pa.Table) -> Mask:
        """The rows in which an approximate value gives way to the drawn one, if the two are far apart."""
        return np.zeros(len(rows), dtype=bool)

    def encode(self, table: TrainingTable) -> Sequence[HiddenColumn]:
        """Further columns for the network to learn, from which `restore` works."""
        return ()

    @abstractmethod
    def restore(self, rows: pa.Table, drawing: Drawing) -> pa.Table: ...

    def broken(self, rows: pa.Table, types: Mapping[str, str]) -> Mask:
        """The rows that break it. Values can be moved between rows after `restore`."""
        return np.zeros(len(rows), dtype=bool)


class SequencePattern(Pattern):
    """A pattern across the rows of one parent or individual. It is restored before any `RowPattern`."""

    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def target(self) -> str:
        return self.column

    def from_owner(self, owners: pa.Table) -> pa.ChunkedArray | None:
        """Each owner's cell for the `target`, where that is known before its rows are drawn."""
        return None

    def restore(self, rows: pa.Table, sequences: Sequences) -> pa.ChunkedArray | None:
        """The `target`'s cells, which a row keeps if it is drawn again. None where drawing itself keeps the pattern."""
        return None


def of_kind(patterns: Iterable[Pattern], kind: type[P]) -> list[P]:
    return [pattern for pattern in patterns if isinstance(pattern, kind)]


def in_working_order(patterns: Sequence[P]) -> list[P]:
    """Each `target` comes after those that it is worked out from. Raises `CycleError` if there is no such order."""
    by_target = {pattern.target: pattern for pattern in patterns if pattern.target}
    graph = {target: sorted(set(pattern.columns) - {target}) for target, pattern in by_target.items()}
    return [by_target[name] for name in TopologicalSorter(graph).static_order() if name in graph]


def can_join(pattern: Pattern, earlier: Sequence[Pattern]) -> bool:
    """Refuses a second pattern for one target, and one that would make a cycle."""
    if pattern.target and any(other.target == pattern.target for other in earlier):
        return False
    try:
        in_working_order([*earlier, pattern])
    except CycleError:
        return False
    return True


def compatible(patterns: Iterable[P]) -> list[P]:
    """Of two that cannot stand together, the first."""
    kept: list[P] = []
    for pattern in patterns:
        if can_join(pattern, kept):
            kept.append(pattern)
    return kept
