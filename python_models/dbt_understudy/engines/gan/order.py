"""Chooses the order in which columns are drawn, and how closely each listens to those before it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.tabular.distributions import mutual_information
from dbt_understudy.tabular.values import Ints, Mask

SAMPLE_ROWS, FEW_MODES = 8_000, 4
# The share of a column's attention that follows mutual information, and how sharply. The rest is spread evenly.
FOCUS, SHARPNESS = 0.7, 1.5


def size_class(codec: Codec) -> int:
    """Columns of one class have about as many modes, and are computed together."""
    return max(codec.modes, 15).bit_length()


def arrange(
    encoded: Sequence[Encoded], is_ruled: Mask, rng: np.random.Generator, given: int = 0
) -> tuple[Ints, NDArray[np.float32]]:
    """The order of one section's columns, and each one's weights on the earlier ones.

    The first `given` stay first. Then come places, and then columns with few modes. But one with very few comes last,
    where it is told best from all the others, unless it `is_ruled`: earlier columns might leave it no mode at all.
    Within a size class, the next is the one most tied to a column already placed.
    """
    rows = rng.permutation(len(encoded[0].modes))[:SAMPLE_ROWS]
    coarse = [column.codec.coarse_bins[column.modes[rows]] for column in encoded]
    information = mutual_information(coarse, coarse)
    classes = np.array([size_class(column.codec) for column in encoded], dtype=np.float64)
    classes[~is_ruled & np.array([column.codec.modes <= FEW_MODES for column in encoded])] = 50
    classes[[column.codec.is_place for column in encoded]] = 0
    classes[:given] -= 100
    order, tie = [], -1e-9 * np.array([column.codec.modes for column in encoded])
    for _ in encoded:
        order.append(int(np.lexsort((-tie, classes))[0]))
        classes[order[-1]], tie = np.inf, np.maximum(tie, information[order[-1]])

    earlier = np.tri(len(order), k=-1)
    pulls = earlier * (information[np.ix_(order, order)] + 1e-4) ** SHARPNESS
    even, focused = (weights / (weights.sum(1, keepdims=True) + 1e-30) for weights in (earlier, pulls))
    # Roots, so that a weighted sum of embeddings has the size of one.
    return np.array(order), np.sqrt((1 - FOCUS) * even + FOCUS * focused).astype(np.float32)
