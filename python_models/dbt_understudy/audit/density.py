"""Density-ratio attacks: does a person fit the synthetic rows better than they fit other real people?

One near row is not needed. Many faint agreements add up, which is how a small, wide table leaks. After DOMIAS (van
Breugel et al. 2023) and Gen-LRA (Ward et al. 2025).
"""

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.audit.neighbours import FAR, Points
from dbt_understudy.tabular.values import Floats

Matrix = NDArray[np.float32]
NUMBER_BINS = 10
# A label that fewer real rows have shares a cell with the next.
MIN_LABEL_ROWS = 5
# The attacker's reference sample is this share of the individuals, less the target. Half of them would tell as much
# as an endless sample of other people does: what is lost in size is gained in knowing some of the members.
REFERENCE_SHARE = 0.6
# Keeps a direction in which real rows hardly vary from outweighing the rest.
RIDGE = 0.02
MAX_DIRECTIONS = 1_200
# Rows times cells, for the real rows and for the synthetic ones.
MAX_ENTRIES, FEWEST_ROWS = 10_000_000, 2_000


class Reference:
    """Real rows, one for each individual. Each is a point on a sphere, on which no two directions are correlated."""

    def __init__(self, real: Points, targets: int, rng: np.random.Generator) -> None:
        """The first `targets` rows are those to score."""
        self._edges = [_edges(line) for line in real]
        self._cells = sum(len(edges) + 1 for edges in self._edges)
        self._most = max(MAX_ENTRIES // self._cells, FEWEST_ROWS)
        hot = self._one_hot(real[:, : max(self._most, targets)])
        self._mean = hot.mean(0)
        hot -= self._mean
        self._axes = _whitening(hot)
        self._rows, self._individuals = _unit(hot @ self._axes), real.shape[1]
        self._targets = self._rows[:targets]
        self.redraw(rng)

    def redraw(self, rng: np.random.Generator) -> None:
        """Chooses afresh whom the attacker knows."""
        is_known = rng.permutation(self._individuals)[: len(self._rows)] < REFERENCE_SHARE * self._individuals
        known, itself = self._rows[is_known], is_known[: len(self._targets)]
        # A row agrees with itself by 1, and is no part of its own reference.
        self._usual = (_agreement(self._targets, known) * len(known) - itself) / np.maximum(len(known) - itself, 1)

    def density_ratios(self, synthetic: Points) -> Floats:
        """For each target: a score from single columns, one from pairs of them, and the two together."""
        rows = _unit((self._one_hot(synthetic[:, : self._most]) - self._mean) @ self._axes)
        leads = (_agreement(self._targets, rows) - self._usual) / np.sqrt(self._usual[1].clip(1e-9))
        leads /= leads.std(axis=1, keepdims=True).clip(1e-12)
        # Rounding keeps ties from being broken by the order of a sum.
        return np.asarray(np.vstack([leads, leads.sum(0)]).round(3), dtype=np.float64)

    def _one_hot(self, points: Points) -> Matrix:
        hot, offset = np.zeros((points.shape[1], self._cells), dtype=np.float32), 0
        for line, edges in zip(points, self._edges, strict=True):
            hot[np.arange(len(line)), offset + np.searchsorted(edges, line)] = 1
            offset += len(edges) + 1
        return hot


def _edges(line: Points) -> Points:
    """The upper end of each cell but the last: numbers in quantiles, then each common label."""
    numbers, (labels, counts) = np.sort(line[line <= FAR]), np.unique(line[line > FAR], return_counts=True)
    ends = numbers[np.arange(1, NUMBER_BINS + 1) * len(numbers) // NUMBER_BINS - 1] if len(numbers) else numbers
    return np.asarray(np.unique(np.r_[ends, labels[counts >= MIN_LABEL_ROWS]])[:-1], dtype=np.int16)


def count_cells(real: Points) -> int:
    """How many frequencies the columns have between them, each of which says a little about every member."""
    return sum(len(_edges(line)) for line in real)


def _whitening(centred: Matrix) -> Matrix:
    if centred.shape[1] <= min(len(centred), MAX_DIRECTIONS):
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    else:
        # Taken evenly, since the rows come in order of their side of the split.
        some = centred[np.linspace(0, len(centred) - 1, min(len(centred), MAX_DIRECTIONS)).astype(int)]
        variances, loadings = np.linalg.eigh(some @ some.T / len(some))
        axes = some.T @ loadings / np.sqrt(len(some) * variances.clip(1e-6))
    kept = variances > 1e-5
    return np.asarray(axes[:, kept] / np.sqrt(variances[kept] + RIDGE), dtype=np.float32)


def _unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))


def _agreement(targets: Matrix, rows: Matrix) -> Matrix:
    """The mean of a target's products with the rows, and the mean of their squares."""
    return np.stack([targets @ rows.mean(0), (targets @ (rows.T @ rows / max(len(rows), 1)) * targets).sum(1)])
