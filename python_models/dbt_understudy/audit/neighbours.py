"""One search of the synthetic rows around each target, which several attacks read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.tabular.values import Floats, Ints, Mask

# The most that one column adds to a distance. Numbers lie between 0 and FAR, and labels lie FAR apart.
FAR = 200
# Two numbers nearly match within this share of their column's scale.
NEAR = 0.01
NEIGHBOURS = 10
CHUNK_CELLS = 300_000

Points = NDArray[np.int16]


@dataclass(frozen=True)
class Neighbourhood:
    """The last axis of each array runs over the targets."""

    # For each column: the value of the row that is nearest on all the others.
    guesses: Points
    # To the nearest rows, in order.
    distances: Ints
    # The same, leaving out the column in which each row differs most.
    trimmed: Ints
    # The fewest columns in which one of the nearest rows is not a near match.
    mismatches: Ints
    # Whether one row is the nearest on each half of the columns.
    linked: Mask


def cells(points: Points) -> Points:
    """Numbers in 21 bins, and labels from 21 up."""
    return np.asarray(np.where(points <= FAR, points // (FAR // 20), 19 + points // FAR), dtype=np.int16)


def search(targets: Points, synthetic: Points, first_half: Mask) -> Neighbourhood:
    per_chunk = max(1, CHUNK_CELLS // synthetic.shape[1])
    chunks = np.array_split(targets, range(per_chunk, targets.shape[1], per_chunk), axis=1)
    parts = zip(*(_search_chunk(chunk, synthetic, first_half) for chunk in chunks), strict=True)
    return Neighbourhood(*(np.concatenate(part, axis=-1) for part in parts))


def _search_chunk(targets: Points, synthetic: Points, first_half: Mask) -> tuple[Points, Ints, Ints, Ints, Mask]:
    shape, rows = (targets.shape[1], synthetic.shape[1]), synthetic.shape[1]
    halves = np.zeros((2, *shape), dtype=_sum_type(len(targets)))
    gap, widest, far = (np.full(shape, value, dtype=np.int16) for value in (0, 0, FAR))
    for target_line, synthetic_line, half in zip(targets, synthetic, first_half.tolist(), strict=True):
        np.abs(np.subtract(target_line[:, None], synthetic_line, out=gap), out=gap)
        halves[int(half)] += np.minimum(gap, far, out=gap)
        np.maximum(widest, gap, out=widest)
    total = halves[0] + halves[1]
    distances, trimmed = _least(total), _least(total - widest)

    # Dropping one column lowers a distance by at most FAR, so no other row can become the nearest.
    close = np.flatnonzero(total <= distances[0, :, None] + FAR)
    target, row = np.divmod(close, rows)
    starts = np.flatnonzero(np.diff(target, prepend=-1))
    gaps = np.minimum(np.abs(targets.take(target, axis=1) - synthetic.take(row, axis=1)), FAR)
    ranked = (total.ravel()[close] - gaps).astype(np.int64) * rows + row
    guesses = np.take_along_axis(synthetic, np.minimum.reduceat(ranked, starts, axis=1) % rows, axis=1)
    mismatches = np.minimum.reduceat((gaps > int(NEAR * FAR)).sum(0), starts)
    return guesses, distances, trimmed, mismatches, halves.min(axis=2).sum(0) == distances[0]


def _least(distances: NDArray[np.signedinteger[Any]]) -> Ints:
    count = min(NEIGHBOURS, distances.shape[1])
    return np.sort(np.partition(distances, count - 1, axis=1)[:, :count], axis=1).T.astype(np.int64)


def standing_out(distances: Ints) -> Floats:
    """The nearest distance as a share of the next ones. Among equal rows it is 1."""
    return np.asarray((distances[0] + 1) / (distances[min(1, len(distances) - 1) :].mean(0) + 1))


def least_distances(targets: Points, others: Points, *, skips_itself: bool = False) -> tuple[Ints, Ints]:
    """Each target's nearest row, and its distances to the nearest in order. It skips itself if it leads `others`."""
    per_chunk, nearest, least = max(1, CHUNK_CELLS // others.shape[1]), [], []
    for rows in np.array_split(np.arange(targets.shape[1]), range(per_chunk, targets.shape[1], per_chunk)):
        total = np.zeros((len(rows), others.shape[1]), dtype=_sum_type(len(others)))
        gap, far = (np.full(total.shape, value, dtype=np.int16) for value in (0, FAR))
        for target_line, line in zip(targets[:, rows], others, strict=True):
            total += np.minimum(np.abs(np.subtract(target_line[:, None], line, out=gap), out=gap), far, out=gap)
        if skips_itself:
            total[np.arange(len(rows)), rows] = FAR * (len(others) + 1)
        nearest.append(total.argmin(axis=1))
        least.append(_least(total))
    return np.concatenate(nearest), np.concatenate(least, axis=1)


def _sum_type(columns: int) -> type[np.signedinteger[Any]]:
    return np.int16 if FAR * (columns + 1) < 2**15 else np.int32
