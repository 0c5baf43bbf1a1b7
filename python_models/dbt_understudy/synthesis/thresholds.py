"""Selects rows from a pool until each column is within its distance bound.

Only columns outside their bound are moved, and only as far as the bound: exact counts would leak across releases.
"""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.values import Floats, Ints

ROUNDS = 150
RATE = 0.25


class Bound:
    """How far one column's modes may be from the real ones."""

    def __init__(self, codec: Codec, max_ks: float, rows: int, group: Ints | None = None) -> None:
        """`group` counts the modes of the real rows that meet a condition. Without it, the whole column is meant."""
        self.ordered = codec.ordered_modes
        self.null = codec.null_mode
        if group is None:
            self.real = codec.mode_rows / (codec.mode_rows.sum() + codec.rare_rows)
        else:
            self.real = group[:-1] / max(group.sum(), 1)
        # Rare values are redrawn from the other values, never as NULL.
        self.target = self.real.copy()
        redrawn = np.arange(codec.modes) != self.null
        self.target[redrawn] *= 1 + (1 - self.real.sum()) / max(self.real[redrawn].sum(), 1e-12)
        noise = 1 if self.ordered else np.sqrt(self.real).sum() / 2
        # Aim inside the bound, since positions add a little, but never closer than chance would bring a sample.
        self.limit = max(0.75 * max_ks, noise / np.sqrt(rows) / 2)
        # A group's own noise is never copied.
        self.limit += 0 if group is None else noise / np.sqrt(max(group.sum(), 1))

    def shares(self, modes: Ints) -> Floats:
        return np.asarray(np.bincount(modes, minlength=len(self.real)) / len(modes))

    def is_met(self, shares: Floats) -> bool:
        return self.excess(shares) == 0

    def excess(self, shares: Floats) -> float:
        """How far past the limit the shares are."""
        if self.ordered:
            return max(float(np.abs(np.cumsum(shares - self.target)).max() - self.limit), 0)
        null_gap = 0 if self.null is None else abs(shares[self.null] - self.real[self.null])
        return max(float(max(np.maximum(self.real - shares, 0).sum(), null_gap) - self.limit), 0)


def select(pool: Ints, bounds: Sequence[Bound], rows: int, rng: np.random.Generator) -> tuple[Ints, bool]:
    """Positions of `rows` distinct rows of the pool (columns by rows), and whether they meet every bound.

    Iterative proportional fitting moves the rows' weights. Each row keeps one Gumbel draw throughout, so the
    selection follows the weights and is judged as it will be released.
    """
    priority, rate = rng.gumbel(size=pool.shape[1]), RATE
    best, least, last = np.arange(rows), np.inf, np.inf
    for _ in range(ROUNDS):
        chosen = np.sort(np.argpartition(-priority, rows - 1)[:rows])
        shares = [bound.shares(column) for bound, column in zip(bounds, pool.take(chosen, axis=1), strict=True)]
        excess = np.array([bound.excess(share) for bound, share in zip(bounds, shares, strict=True)])
        total, outside = float(excess @ excess), np.flatnonzero(excess).tolist()
        best, least = (chosen, total) if total < least else (best, least)
        if not outside or pool.shape[1] == rows:
            break
        # Many columns that pull one way overshoot.
        rate, last = rate / 2 if total > 1.5 * last else min(1.1 * rate, RATE), total
        for j in outside:
            pull = np.log((bounds[j].target + 1 / rows) / (shares[j] + 1 / rows))
            priority += rate / np.sqrt(len(outside)) * pull[pool[j]]
    return best, least == 0
