"""Enough of a table's rows to see which of them share values, with each value as its rank in its column."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.structure.people.clues import Clue
from dbt_understudy.tabular.sql import is_instant, kind_of, quote, row_hash
from dbt_understudy.tabular.values import Floats, Ints

# A sample of m rows in n keeps about m * m / 2n of the pairs where each value has two rows. So it grows with the root.
MIN_ROWS, ROWS_PER_ROOT = 20_000, 25
HASHED_COLUMNS = 3
CORRELATED_ROWS = 2_000
USUAL = 0.2
ABSENT = -1


@dataclass(frozen=True)
class Sample:
    """`ranks` has a line for each row, in an order that does not depend on how they were stored."""

    clues: Sequence[Clue]
    ranks: NDArray[np.int32]
    # Each column's distinct values in order: numbers, dates as days, or else text.
    values: Sequence[NDArray[Any]]
    # How many rows have each of those.
    counts: Sequence[Ints]

    def key(self, columns: Sequence[int]) -> Ints:
        """Numbers the rows that share all these columns, in their order. A row without the first is `ABSENT`."""
        key = self.ranks[:, columns[0]].astype(np.int64)
        if len(columns) == 1:
            return key
        is_absent, room = key == ABSENT, len(self.values[columns[0]]) + 1
        for column in columns[1:]:
            size = len(self.values[column]) + 1
            if room * size > 2**62:
                key, room = np.unique(key, return_inverse=True)[1], len(key)
            key, room = key * size + self.ranks[:, column] + 1, room * size
        key[~is_absent] = np.unique(key[~is_absent], return_inverse=True)[1]
        return np.where(is_absent, ABSENT, key)

    @property
    def is_whole(self) -> bool:
        return len(self.ranks) == self.clues[0].counts.rows

    def is_number(self, column: int) -> bool:
        return bool(self.values[column].dtype != object)

    def correlations(self, column: int, others: Sequence[int], among: Ints | None = None) -> Floats:
        """The size of each rank correlation, in the rows that have both values."""
        rows = (np.flatnonzero(self.ranks[:, column] != ABSENT) if among is None else among)[:CORRELATED_ROWS, None]
        first, second = self.ranks[rows, column], self.ranks[rows, np.array(others, dtype=np.int64)]
        both = second != ABSENT
        size = np.maximum(both.sum(0), 1)
        x, y = ((side - (side * both).sum(0) / size) * both for side in (first, second))
        return np.asarray(np.abs((x * y).sum(0)) / np.sqrt(np.maximum((x * x).sum(0) * (y * y).sum(0), 1e-9)))

    @cached_property
    def usual(self) -> NDArray[np.int32]:
        """For each column: the value that a large share of rows have, such as 0 or "none", if there is one."""
        found = [counts.argmax() if counts.max(initial=0) > USUAL * counts.sum() else ABSENT for counts in self.counts]
        return np.array(found, dtype=np.int32)

    @cached_property
    def chance(self) -> Floats:
        """For each column: how often two rows agree, unless both have its usual value."""
        chances = np.ones(len(self.counts))
        for column, (column_counts, usual) in enumerate(zip(self.counts, self.usual, strict=True)):
            if len(column_counts) > 1:
                squares = np.append(np.square(column_counts / column_counts.sum()), 0)
                chances[column] = (squares.sum() - squares[usual]) / (1 - squares[usual])
        return chances


def read_sample(table: duckdb.DuckDBPyRelation, clues: Sequence[Clue]) -> Sample:
    rows = clues[0].counts.rows
    most = max(MIN_ROWS, ROWS_PER_ROOT * math.isqrt(rows))
    varied = sorted(clues, key=lambda clue: -clue.counts.distinct)
    if rows > most:
        hashed = varied[:1] if varied[0].counts.distinct == rows else varied[:HASHED_COLUMNS]
        # Where even those have few values, only the whole row tells rows apart.
        hashed = hashed if math.prod(clue.counts.distinct for clue in hashed) >= rows else varied
        table = table.filter(f"hash({row_hash(clue.name for clue in hashed)}) < {2**64 * most // rows}")
    if casts := [f"{cast} as {quote(clue.name)}" for clue in clues if (cast := _comparable(clue))]:
        table = table.project(f"* replace ({', '.join(casts)})")
    # Many equal rows are sampled all together. A `limit` would cut those too, and would scan on one core.
    cells = table.to_arrow_table().slice(0, 4 * most)
    ranks, values = zip(*map(_ranked, cells.columns), strict=True)
    counts = [
        np.bincount(column_ranks + 1, minlength=len(found) + 1)[1:]
        for column_ranks, found in zip(ranks, values, strict=True)
    ]
    lines, rng = np.ascontiguousarray(np.array(ranks).T), np.random.default_rng(0)
    order = np.argsort(lines @ rng.integers(2**63, size=len(clues)))
    return Sample(clues, lines[rng.permutation(order)], values, counts)


def _comparable(clue: Clue) -> str | None:
    """None where the column will do as it is."""
    name, kind = quote(clue.name), kind_of(clue.data_type)
    if is_instant(clue.data_type):
        return f"epoch({name}) / 86400"
    if kind == "opaque":
        return "null::varchar"
    # A double cannot tell the longest whole numbers apart.
    if clue.data_type in ("DOUBLE", "VARCHAR") or (kind == "integer" and "HUGE" not in clue.data_type):
        return None
    return f"{name}::double" if kind == "fraction" and not clue.data_type.endswith(",0)") else f"{name}::varchar"


def _ranked(cells: pa.ChunkedArray) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """Arrow's `to_numpy` would import pandas, which takes longer than all of this."""
    encoded = pc.dictionary_encode(cells.combine_chunks(), null_encoding="encode")
    places = pc.array_sort_indices(encoded.dictionary).slice(0, len(encoded.dictionary) - encoded.dictionary.null_count)
    order, values = np.from_dlpack(places), encoded.dictionary.take(places)
    is_text = not pa.types.is_primitive(values.type)
    found = np.array(values.to_pylist(), dtype=object) if is_text else np.from_dlpack(values)
    if found.dtype.kind == "f":
        order, found = order[np.isfinite(found)], found[np.isfinite(found)]
    rank = np.full(len(encoded.dictionary), ABSENT, dtype=np.int32)
    rank[order] = np.arange(len(order))
    return rank[np.from_dlpack(encoded.indices)], found
