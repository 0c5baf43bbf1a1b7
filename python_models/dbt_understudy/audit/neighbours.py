"""The attacker's tool: guess each of a person's values from the synthetic row nearest on all the others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.audit.compared import Compared
from dbt_understudy.domain.values import Ints, Mask

# The most that one column adds to a distance. Numbers lie by rank between 0 and FAR, and labels lie FAR apart.
FAR = 200
# A guess at a number is right when it is within this share of the population.
TOLERANCE = 0.05
CHUNK_CELLS = 500_000

Points = NDArray[np.int32]


def scale(column: Compared, training: Ints) -> Points:
    """The coordinate of each code."""
    on_axis = len(column.axis)
    labels = FAR * (2 + np.arange(column.null + 1 - on_axis))
    return np.asarray(np.r_[np.round(column.ranks(training) * FAR), labels], dtype=np.int32)


def is_right(guesses: Points, truth: Points) -> Mask:
    return np.asarray(np.abs(guesses - truth) <= TOLERANCE * FAR)


def guess(targets: Points, synthetic: Points) -> Points:
    """For each target (a column of `targets`) and attribute, the value held by the nearest row on the other ones."""
    if max(targets.max(), synthetic.max(), FAR * (len(targets) + 1)) < 2**15:
        targets, synthetic = targets.astype(np.int16), synthetic.astype(np.int16)
    per_chunk = max(1, CHUNK_CELLS // synthetic.shape[1])
    chunks: Sequence[Points] = np.array_split(targets, range(per_chunk, targets.shape[1], per_chunk), axis=1)
    return np.concatenate([_guess_chunk(chunk, synthetic) for chunk in chunks], axis=1).astype(np.int32)


def _guess_chunk(targets: Points, synthetic: Points) -> Points:
    total = np.zeros((targets.shape[1], synthetic.shape[1]), dtype=targets.dtype)
    gap, far = np.empty_like(total), np.full_like(total, FAR)
    for own, theirs in zip(targets, synthetic, strict=True):
        np.abs(np.subtract(own[:, None], theirs, out=gap), out=gap)
        total += np.minimum(gap, far, out=gap)
    # Dropping one attribute lowers a distance by at most FAR, so no other row can become the nearest.
    close = np.flatnonzero(total <= total.min(axis=1, keepdims=True) + FAR)
    target, row = np.divmod(close, synthetic.shape[1])
    without = total.ravel()[close] - np.minimum(np.abs(targets[:, target] - synthetic[:, row]), FAR)
    ranked = without.astype(np.int64) * synthetic.shape[1] + row
    nearest = np.minimum.reduceat(ranked, np.flatnonzero(np.diff(target, prepend=-1)), axis=1) % synthetic.shape[1]
    return np.take_along_axis(synthetic, nearest, axis=1)
