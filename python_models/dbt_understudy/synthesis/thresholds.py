"""Selects rows from a pool until each column is within its distance bound.

Only columns outside their bound are moved, and only as far as the bound: exact counts would leak across releases.
"""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.domain.values import Floats, Ints
from dbt_understudy.synthesis.codec import Codec

ROUNDS = 150
RATE = 0.25


class Bound:
    """How far one column's modes may be from the real ones."""

    def __init__(self, codec: Codec, max_ks: float, rows: int) -> None:
        self.ordered = codec.ordered_modes
        self.null = codec.null_mode
        self.real = codec.mode_rows / (codec.mode_rows.sum() + codec.rare_rows)
        # Rare values are redrawn from the other values, never as NULL.
        self.target = self.real.copy()
        redrawn = np.arange(codec.modes) != self.null
        self.target[redrawn] *= 1 + (1 - self.real.sum()) / max(self.real[redrawn].sum(), 1e-12)
        noise = 1 / np.sqrt(rows) if self.ordered else np.sqrt(self.real / rows).sum() / 2
        # Aim inside the bound, since positions add a little, but never closer than chance would bring a sample.
        self.limit = max(0.75 * max_ks, noise / 2)

    def shares(self, modes: Ints) -> Floats:
        return np.asarray(np.bincount(modes, minlength=len(self.real)) / len(modes))

    def is_met(self, shares: Floats) -> bool:
        if self.ordered:
            gaps = np.cumsum(shares - self.target)
            return bool(np.abs(gaps).max() <= self.limit)
        null_gap = 0 if self.null is None else abs(shares[self.null] - self.real[self.null])
        return bool(max(np.maximum(self.real - shares, 0).sum(), null_gap) <= self.limit)


def select(pool: Ints, bounds: Sequence[Bound], rows: int, rng: np.random.Generator) -> tuple[Ints, bool]:
    """Positions of `rows` distinct rows of the pool, and whether they meet every bound.

    Iterative proportional fitting moves the rows' weights. Each row keeps one Gumbel draw throughout, so the
    selection follows the weights and is judged as it will be released.
    """
    priority = rng.gumbel(size=len(pool))
    for _ in range(ROUNDS):
        chosen = np.sort(np.argpartition(-priority, rows - 1)[:rows])
        shares = [bound.shares(column) for bound, column in zip(bounds, pool[chosen].T, strict=True)]
        outside = [j for j, bound in enumerate(bounds) if not bound.is_met(shares[j])]
        if not outside or len(pool) == rows:
            break
        for j in outside:
            pull = np.log((bounds[j].target + 1 / rows) / (shares[j] + 1 / rows))
            priority += RATE / np.sqrt(len(outside)) * pull[pool[:, j]]
    return chosen, not outside
