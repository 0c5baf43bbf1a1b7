"""Quasi-identifier classes, and how far a sensitive column's values in each are from its values overall.

This is t-closeness (Li, Li and Venkatasubramanian 2007). The sampler enforces it and the audit checks it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dbt_understudy.tabular.distributions import quantile_bins
from dbt_understudy.tabular.values import Floats, Ints

# How finely a column is cut, as (bins for numbers, commonest labels): alone, with others, and when it is sensitive.
ALONE, JOINED, SENSITIVE = (10, 100), (4, 8), (20, 100)
MAX_QUASI_IDENTIFIERS = 30
# Quasi-identifiers are joined for as long as this share of rows stays in classes of this size.
MIN_COVERAGE, COVERED_ROWS = 0.5, 20


@dataclass(frozen=True)
class Coded:
    """A column as codes. Those below `on_axis` are numbers in order, and `null` is the last."""

    name: str
    codes: Ints
    on_axis: int
    null: int

    def coarse(self, bins: int, labels: int) -> Ints:
        """Each row's quantile bin, common label, "other" or NULL, numbered from 0 in that order with no gaps."""
        counts = np.bincount(self.codes, minlength=self.null + 1)
        group = np.full(self.null + 1, bins + labels)
        numbers = counts[: self.on_axis]
        few = np.count_nonzero(numbers) <= bins
        group[: self.on_axis] = np.cumsum(numbers > 0) - 1 if few else quantile_bins(numbers, bins)
        commonest = np.argsort(-counts[self.on_axis : self.null], kind="stable")[:labels]
        group[self.on_axis + commonest] = bins + np.arange(len(commonest))
        group[self.null] = bins + labels + 1
        return np.asarray(np.searchsorted(np.unique(group[counts > 0]), group)[self.codes])


@dataclass(frozen=True)
class Classing:
    names: tuple[str, ...]
    classes: Ints


@dataclass(frozen=True)
class Distances:
    """By class: its rows with a value, its distance, and the distance that chance alone gives a class of its size."""

    rows: Ints
    distance: Floats
    chance: Floats


def joint_classing(quasi: Sequence[Coded], rows: int) -> Classing:
    joint = Classing((), np.zeros(rows, dtype=np.int64))
    for column in quasi[:MAX_QUASI_IDENTIFIERS]:
        coarse = column.coarse(*JOINED)
        _, classes, sizes = np.unique(
            joint.classes * (coarse.max() + 1) + coarse, return_inverse=True, return_counts=True
        )
        if sizes[sizes >= COVERED_ROWS].sum() >= MIN_COVERAGE * rows:
            joint = Classing((*joint.names, column.name), classes)
    return joint


def classings(quasi: Sequence[Coded], rows: int) -> list[Classing]:
    """The joint classes, then each quasi-identifier's own."""
    alone = [Classing((column.name,), column.coarse(*ALONE)) for column in quasi[:MAX_QUASI_IDENTIFIERS]]
    return [joint_classing(quasi, rows), *alone]


def sensitive_values(column: Coded) -> Ints:
    """Coarse values, with -1 for NULL. Which rows are NULL is left as it is, and is no part of the distance."""
    return np.where(column.codes == column.null, -1, column.coarse(*SENSITIVE))


def distances(classes: Ints, values: Ints, is_ordered: bool) -> Distances:
    """The earth mover's distance: over evenly spaced ranks for numbers, and total variation for labels."""
    present, size, width = values >= 0, int(classes.max()) + 1, max(int(values.max()) + 1, 1)
    counts = np.bincount(classes[present] * width + values[present], minlength=size * width).reshape(size, width)
    rows = counts.sum(1)
    counts = counts.cumsum(1) if is_ordered else counts
    shares, overall = counts / np.maximum(rows, 1)[:, None], counts.sum(0) / max(rows.sum(), 1)
    scale = 1 / max(width - 1, 1) if is_ordered else 0.5
    spread = np.sqrt(2 / np.pi * overall * (1 - overall)).sum()
    return Distances(
        rows, scale * np.abs(shares - overall).sum(1) * (rows > 0), scale * spread / np.sqrt(np.maximum(rows, 1))
    )
