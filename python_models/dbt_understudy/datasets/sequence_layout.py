"""Lays rows out as sequences: a parent's children side by side, in order."""

from dataclasses import dataclass

import numpy as np

from dbt_understudy.tabular.values import Floats, Ints

# Drawing takes a step for each place in the longest sequence, so a parent with more rows has several sequences.
MAX_SEQUENCE = 1_000


@dataclass(frozen=True)
class Sequences:
    """Each array has an entry for each row. Rows with no parent come last, each alone, with parent -1."""

    parent: Ints
    position: Ints
    length: Ints

    @classmethod
    def of(cls, counts: Ints, unparented: int) -> "Sequences":
        parent = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]
        length = np.minimum(counts[parent] - place // MAX_SEQUENCE * MAX_SEQUENCE, MAX_SEQUENCE)
        alone = np.ones(unparented, dtype=np.int64)
        return cls(np.r_[parent, -alone], np.r_[place % MAX_SEQUENCE, alone - 1], np.r_[length, alone])

    def __len__(self) -> int:
        return len(self.parent)

    def previous(self, rows: Ints) -> Ints:
        return np.where(self.position[rows] > 0, rows - 1, -1)

    def left(self, rows: Ints) -> Ints:
        """How many rows of the sequence are still to come."""
        return self.length[rows] - self.position[rows] - 1

    def firsts(self) -> Ints:
        """For each row, its parent's first."""
        is_first = (np.diff(self.parent, prepend=-2) != 0) | (self.parent < 0)
        return np.asarray(np.flatnonzero(is_first)[np.cumsum(is_first) - 1])

    def features(self, rows: Ints) -> dict[str, Floats]:
        by_name = {"position": self.position[rows], "left": self.left(rows), "length": self.length[rows]}
        return {name: np.where(self.parent[rows] < 0, np.nan, numbers) for name, numbers in by_name.items()}
