"""Quantiles of counted values, and distances and dependence between columns."""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from dbt_understudy.tabular.values import Floats, Ints


def mid_ranks(counts: Ints | Floats) -> Floats:
    """For each value in order: the share of rows below it, and half its own."""
    return np.asarray((np.cumsum(counts) - counts / 2) / max(counts.sum(), 1))


def quantile_bins(counts: Ints | Floats, bins: int) -> Ints:
    """For each value in order, one of this many bins of about equal rows."""
    return np.asarray(np.minimum(mid_ranks(counts) * bins, bins - 1), dtype=np.int64)


def ks_distance(first: Floats | Ints, second: Floats | Ints) -> float:
    if not len(first) or not len(second):
        return float(len(first) != len(second))
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(scipy.stats.ks_2samp(first, second, method="asymp").statistic)


def mutual_information(left: Sequence[Ints], right: Sequence[Ints], trials: Sequence[int] | None = None) -> Floats:
    """Between each column of codes on the left and each on the right, less what chance gives (Miller 1955).

    `trials` has each left column's independent trials, where those are fewer than the rows.
    """
    rows = len(left[0])
    (left_hot, left_sizes), (right_hot, right_sizes) = _one_hot(left), _one_hot(right)
    joint = (left_hot @ right_hot.T).astype(np.float64) / rows
    terms = scipy.special.rel_entr(joint, np.outer(left_hot.mean(1, dtype=float), right_hot.mean(1, dtype=float)))
    for axis, sizes in enumerate((left_sizes, right_sizes)):
        terms = np.add.reduceat(terms, np.cumsum(sizes) - sizes, axis=axis)
    chance = np.outer((left_sizes - 1) / (2 * np.array(trials or rows)), right_sizes - 1)
    return np.asarray(np.maximum(terms - chance, 0))


def _one_hot(columns: Sequence[Ints]) -> tuple[NDArray[np.float32], Ints]:
    """A line for each code that occurs, and how many lines each column has."""
    lines = [np.unique(column)[:, None] == column for column in columns]
    return np.concatenate(lines, dtype=np.float32), np.array([len(part) for part in lines])
