"""The steps by which a generator gives up detail, where a faithful table of its size would reveal its members."""

from typing import NamedTuple

import numpy as np
import scipy

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.encoder import MAX_RANGE_MODES


class Coarsening(NamedTuple):
    # The noise on each count, in sampling errors.
    count_noise: float
    # The most ranges of an amount that other columns can depend on.
    range_modes: int
    # Added to `regularisation`, which loosens the ties between columns.
    regularisation: int
    # About how much of an attacker's lead over guessing is left.
    lead_left: float

    def ks_cost(self, rows: float) -> float:
        """The mean distance that the noise alone gives a column of amounts."""
        return float(scipy.stats.kstwobign.mean() * self.count_noise / rows**0.5)

    @property
    def words(self) -> str:
        return (
            f"each count has noise of {self.count_noise:.1f} times its sampling error, and other columns follow "
            f"at most {self.range_modes} ranges of an amount"
        )


STEPS = (
    Coarsening(0, MAX_RANGE_MODES, 0, 1),
    Coarsening(1, 12, 1, 0.75),
    Coarsening(1.5, 8, 2, 0.62),
    Coarsening(2.5, 6, 2, 0.5),
    Coarsening(3.5, 4, 2, 0.4),
)


def with_noisy_counts(codec: Codec, noise: float, rng: np.random.Generator) -> Codec:
    """Gamma noise keeps each count's mean, and keeps it above zero."""
    if not noise or len(codec.rows) < 2:
        return codec
    rows = codec.bin_rows
    noisy = np.maximum(rng.gamma(rows / noise**2, noise**2), np.minimum(rows, 1))
    return codec.changed(rows=(noisy * rows.sum() / noisy.sum()).tolist())
