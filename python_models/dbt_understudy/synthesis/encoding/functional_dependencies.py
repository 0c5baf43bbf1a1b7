"""Finds columns that another determines, in value or in being NULL. A network only comes close to such a rule."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.records import Record
from dbt_understudy.structure.patterns.pattern import REACH
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.values import Ints, Mask

Kind = Literal["value", "null"]
ANY = -1
SCREENED_PAIRS, SCREEN_LIMIT = 1_000, 0.3
TRIED, KEPT = 6, 2
# A rule may be wrong this often, as a share of the errors made by guessing the commonest answer.
MAX_ERROR = 0.02
# It may be silent on a few bins, such as "other", but must put this share of those errors right.
MIN_COVERAGE = 0.7


class Dependency(Record):
    """For each bin of the source: the target's bin, or 1 if the target is NULL and 0 if not, or `ANY`."""

    source: int
    target: int
    kind: Kind
    answers: list[int]

    @cached_property
    def lookup(self) -> Ints:
        return np.array(self.answers)

    def allows(self, target: Codec, mode: int) -> Mask:
        """Which of the source's bins can stand beside this mode of the target."""
        if self.kind == "null":
            return np.asarray(self.lookup != (mode != target.null_mode))
        return np.asarray((self.lookup == ANY) | (target.bin_mode[self.lookup] == mode))

    def mode_pairs(self, codecs: Sequence[Codec]) -> Mask:
        """Which of the source's modes (rows) can stand beside which of the target's."""
        source, target = codecs[self.source], codecs[self.target]
        allowed = np.stack([self.allows(target, mode) for mode in range(target.modes)], axis=1)
        return np.logical_or.reduceat(allowed, source.starts)


def find_dependencies(
    encoded: Sequence[Encoded], person: Ints, minimums: Sequence[int], drawn: int, rng: np.random.Generator
) -> list[Dependency]:
    """Dependencies in the order that they apply: those from columns with more bins come first.

    Columns after the first `drawn` are given, so others may follow them and they follow none.
    """
    sizes = [len(column.codec.rows) for column in encoded]
    rank = np.argsort(np.argsort([-size if j < drawn else -np.inf for j, size in enumerate(sizes)], kind="stable"))
    dependencies: list[Dependency] = []
    for target, kind, answers, sources in _suspects(encoded, rng):
        if target >= drawn:
            continue
        # A value follows a finer column, so no two columns follow each other.
        finer = [source for source in sources if kind == "null" or rank[source] < rank[target]]
        found = []
        for source in sorted(finer, key=lambda source: (sizes[source], source))[:TRIED]:
            minimum = max(minimums[source], minimums[target])
            lookup = _lookup(encoded[source].bins, answers, sizes[source], person, minimum)
            if lookup is not None:
                lookup[np.r_[encoded[target].codec.is_span, False][lookup] & (kind == "value")] = ANY
                found.append(Dependency(source=source, target=target, kind=kind, answers=lookup.tolist()))
            if len(found) == KEPT:
                break
        dependencies += [dependency for dependency in found if (dependency.lookup != ANY).any()]
    return sorted(dependencies, key=lambda dependency: rank[dependency.source])


def _suspects(encoded: Sequence[Encoded], rng: np.random.Generator) -> Iterator[tuple[int, Kind, Ints, list[int]]]:
    """Screens with pairs of rows that share a bin of the source: where it is a determinant, they agree."""
    bins = np.column_stack([column.bins.astype(np.int32) for column in encoded])
    nulls = np.column_stack([column.modes == column.codec.null_mode for column in encoded])
    pairs = [_pairs(column.bins, rng) for column in encoded]
    tables: dict[Kind, NDArray[Any]] = {"value": bins, "null": nulls}
    for kind, table in tables.items():
        shares = (np.bincount(column + 1) / len(column) for column in table.T)
        by_chance = np.array([1 - share @ share for share in shares])
        sources: list[list[int]] = [[] for _ in encoded]
        for source, (first, second) in enumerate(pairs):
            near = slice(max(source - REACH, 0), source + REACH + 1)
            differing = np.count_nonzero(table[first, near] != table[second, near], axis=0)
            agreeing = near.start + np.flatnonzero(differing + 1 <= SCREEN_LIMIT * by_chance[near] * len(first))
            for target in agreeing[agreeing != source].tolist():
                sources[target].append(source)
        for target, suspects in enumerate(sources):
            if suspects:
                yield target, kind, table[:, target].astype(np.int64), suspects


def _pairs(bins: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    order = np.argsort(bins + rng.random(len(bins)))
    ranked = bins[order]
    twins = rng.permutation(np.flatnonzero((ranked[1:] == ranked[:-1]) & (ranked[1:] >= 0)))[:SCREENED_PAIRS]
    return order[twins], order[twins + 1]


def _lookup(bins: Ints, answers: Ints, size: int, person: Ints, minimum: int) -> Ints | None:
    """Each bin's answer, if the bins determine the answers.

    An answer stands when `minimum` individuals bear it out and fewer contradict it, so no exception shows.
    """
    shown = bins >= 0
    bins, answers, person = bins[shown], answers[shown] + 1, person[shown]
    width = int(answers.max()) + 1
    pairs, counts = np.unique(bins * width + answers, return_counts=True)
    lookup = np.zeros(size, dtype=np.int64)
    commonest_last = pairs[np.argsort(counts, kind="stable")]
    lookup[commonest_last // width] = commonest_last % width
    wrong = lookup[bins] != answers
    agreeing, differing = (holders(bins[part], person[part], size) for part in (~wrong, wrong))
    ruled, unusual = (differing < minimum)[bins], answers != np.bincount(answers).argmax()
    if (wrong & ruled).sum() > MAX_ERROR * unusual.sum() or (unusual & ruled).sum() < MIN_COVERAGE * unusual.sum():
        return None
    return np.where((agreeing >= minimum) & (differing < minimum), lookup - 1, ANY)


def pinned_amounts(dependencies: Iterable[Dependency], codecs: Sequence[Codec]) -> set[int]:
    """The amounts that must stay in their bins, since another column hangs on which bin that is."""
    pinned = set()
    for dependency in dependencies:
        answers = dependency.lookup[codecs[dependency.source].is_binned[codecs[dependency.source].bin_mode]]
        if len(np.unique(answers[answers != ANY])) > 1:
            pinned |= {dependency.source, dependency.target} if dependency.kind == "value" else {dependency.source}
    return pinned
