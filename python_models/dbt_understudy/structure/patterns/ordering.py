"""Pairs of columns in which one is never below the other, and where chance would not have it so."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import islice, permutations
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.structure.patterns.pattern import REACH, Drawing, Pattern, RowPattern, of_kind
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.text_columns import with_column
from dbt_understudy.tabular.values import Floats, Ints, Mask, comparable

SCREENED_ROWS, TRIED, KEPT = 400, 400, 60
# Shuffled, the pair must be out of order for this many individuals, or the ordering may be chance.
MIN_EVIDENCE = 20


class Ordering(RowPattern):
    kind: Literal["ordering"] = "ordering"
    low: str
    high: str
    is_strict: bool
    # Whether rows that break it trade values with others, and are not just drawn again.
    is_traded: bool = False
    is_declared: bool = False

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """Pairs that a constraint names are tried first, and then the strongest."""
        declared = {pair for rule in table.source.constraints for pair in permutations(rule.columns[:8], 2)}
        sizes = {
            name: numbers for name, numbers in table.amounts.items() if not table.studied[name].code_set.is_nominal
        }
        for numbers in (sizes, table.instants):
            named = sorted(pair for pair in declared if set(pair) <= numbers.keys())
            pairs = dict.fromkeys([*named, *_suspects(numbers, rng)])
            held = (pair for pair in pairs if _is_ordered(numbers[pair[0]], numbers[pair[1]], table.person, rng))
            for low, high in islice(held, KEPT + len(named)):
                is_strict = not (numbers[low] == numbers[high]).any()
                yield cls(low=low, high=high, is_strict=is_strict, is_declared=(low, high) in declared)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.low, self.high

    @property
    def name(self) -> str:
        return f"{self.low} {'<' if self.is_strict else '<='} {self.high}"

    @property
    def is_optional(self) -> bool:
        return not self.is_declared

    def restore(self, rows: pa.Table, drawing: Drawing) -> pa.Table:
        """Orderings can share a column, so the first that is traded trades for all."""
        traded = [ordering for ordering in of_kind(drawing.patterns, Ordering) if ordering.is_traded]
        return _trade(rows, traded, drawing) if traded[:1] == [self] else rows

    def broken(self, rows: pa.Table, types: Mapping[str, str]) -> Mask:
        low, high = (comparable(rows[name], types[name]) for name in self.columns)
        return np.asarray(low >= high if self.is_strict else low > high)


def _suspects(numbers: Mapping[str, Floats], rng: np.random.Generator) -> list[tuple[str, str]]:
    names = list(numbers)
    if len(names) < 2:
        return []
    rows = rng.permutation(len(numbers[names[0]]))[:SCREENED_ROWS]
    sample = np.stack([numbers[name][rows] for name in names])
    shuffled, suspects = np.roll(sample, 1, axis=1), []
    for place, low in enumerate(sample):
        near = slice(max(place - REACH, 0), place + REACH + 1)
        is_kept = ~(low > sample[near]).any(1) & (low < sample[near]).any(1)
        by_chance = np.where(is_kept, (low > shuffled[near]).sum(1), 0)
        suspects += [(-by_chance[j], names[place], names[near.start + j]) for j in np.flatnonzero(by_chance).tolist()]
    return [(low_name, high_name) for _, low_name, high_name in sorted(suspects)[:TRIED]]


def _is_ordered(low: Floats, high: Floats, person: Ints, rng: np.random.Generator) -> bool:
    both = ~np.isnan(low + high)
    low, high = low[both], high[both]
    if (low > high).any() or not (low < high).any():
        return False
    return len(np.unique(person[both][low > rng.permutation(high)])) >= MIN_EVIDENCE


def _trade(rows: pa.Table, orderings: Sequence[Ordering], drawing: Drawing) -> pa.Table:
    """Rows that are too low pool their values with ever more others, which are dealt out again in order of need.

    The column keeps its values, so its distribution and its protection stand.
    """
    graph = {ordering.high: [other.low for other in orderings if other.high == ordering.high] for ordering in orderings}
    for high in (name for name in TopologicalSorter(graph).static_order() if name in graph):
        values, floor = comparable(rows[high], drawing.types[high]), np.full(len(rows), -np.inf)
        for ordering in (ordering for ordering in orderings if ordering.high == high):
            low = comparable(rows[ordering.low], drawing.types[ordering.low])
            floor = np.fmax(floor, np.nextafter(low, np.inf) if ordering.is_strict else low)
        wanting, spare = np.flatnonzero(values < floor), drawing.rng.permutation(np.flatnonzero(values >= floor))
        givers = np.arange(len(rows))
        for extra in (1, 2, 4, 8, 16):
            pool = np.r_[wanting, spare[: extra * len(wanting)]]
            givers[pool[np.argsort(floor[pool], kind="stable")]] = pool[np.argsort(values[pool], kind="stable")]
            if (values[givers] < floor).mean() < 0.005:
                break
        rows = with_column(rows, high, rows[high].take(givers))
    return rows
