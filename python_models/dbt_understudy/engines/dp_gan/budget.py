"""Shares out epsilon. OpenDP adds the noise to counts and says what each costs, and Opacus adds up the costs.

Every share is fixed before any row is read, and is charged whether or not it is used.
"""

import math
import warnings
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import opendp.prelude as dp
from opacus.accountants import RDPAccountant
from scipy.optimize import brentq

from dbt_understudy.config.privacy import Spend
from dbt_understudy.tabular.values import Floats, Ints

dp.enable_features("contrib")

# The counts' share of the budget, measured as zero-concentrated privacy (Bun and Steinke 2016).
COUNTS_SHARE = 0.3
SAMPLE_RATE, STEPS = 0.1, 400
_ORDERS = [*np.arange(1.25, 5, 0.25), *range(5, 32), *(32 * 2 ** (np.arange(21) / 4)).round()]
Step = tuple[float, float, int]


def _epsilon(history: Sequence[Step], delta: float) -> float:
    accountant = RDPAccountant()
    accountant.history = list(history)
    with warnings.catch_warnings():
        # It suggests other orders, which could only tighten the bound.
        warnings.simplefilter("ignore", UserWarning)
        return float(accountant.get_epsilon(delta, alphas=_ORDERS))


def _as_gaussian(rho: float) -> Step:
    """Anything that is rho-zCDP has the Rényi curve of this one Gaussian release."""
    return 1 / math.sqrt(2 * rho), 1.0, 1


@cache
def calibrate(epsilon: float, delta: float) -> tuple[float, float]:
    """The counts' rho, and the noise multiplier for training, that together come to just under `epsilon`."""
    whole = math.exp(brentq(lambda log: _epsilon([_as_gaussian(math.exp(log))], delta) - epsilon, -30, 10))
    counts = _as_gaussian(COUNTS_SHARE * whole)
    found = brentq(
        lambda log: _epsilon([counts, (math.exp(log), SAMPLE_RATE, STEPS)], delta) - epsilon, -2, 12, xtol=1e-3
    )
    return COUNTS_SHARE * whole, math.exp(found + 2e-3)


class Budget:
    """`shares` is the weight of all the counts that each item may ask for. `labelled` is the number of open lists."""

    def __init__(
        self, epsilon: float, delta: float, rows_each: int, shares: Mapping[str, float], labelled: int
    ) -> None:
        # Half of delta is for the accountant. The rest is the chance that a threshold lets one person's label through.
        self._delta, self._label_delta, self._rows_each = delta / 2, delta / 2 / max(labelled, 1), rows_each
        rho, self.noise_multiplier = calibrate(epsilon, self._delta)
        self._unit, self._shares = rho / sum(shares.values()), shares
        self._used = dict.fromkeys(shares, 0.0)

    def deviation(self, share: float) -> float:
        return 1.000001 * self._rows_each / math.sqrt(2 * self._unit * share)

    def counts(self, item: str, share: float, cells: Ints, size: int) -> Floats:
        """How many rows are in each of some cells that were settled without this look. The cell -1 is not counted."""
        return self.noisy(item, share, np.bincount(cells + 1, minlength=size + 1)[1:].tolist())

    def noisy(self, item: str, share: float, counts: list[int]) -> Floats:
        space = dp.vector_domain(dp.atom_domain(T="i64")), dp.l2_distance(T="f64")
        mechanism = dp.m.make_gaussian(*space, scale=self.deviation(share))
        self._charge(item, mechanism.map(float(self._rows_each)))
        return np.array(mechanism(counts), dtype=np.float64)

    def labels(self, item: str, share: float, counts: dict[str, int], minimum: int) -> dict[str, int]:
        """The labels whose noisy count passes a threshold, `minimum` individuals above what privacy needs."""
        space = (
            dp.map_domain(dp.atom_domain(T=str), dp.atom_domain(T="i64")),
            dp.l02inf_distance(dp.absolute_distance(T="i64")),
        )
        scale, change = self.deviation(share), (self._rows_each,) * 3
        needed = dp.binary_search(
            lambda threshold: (
                dp.m.make_gaussian_threshold(*space, scale, threshold).map(change)[1] <= self._label_delta
            ),
            bounds=(self._rows_each + 1, int(12 * scale) + 10 * self._rows_each),
            T=int,
        )
        mechanism = dp.m.make_gaussian_threshold(*space, scale, needed + minimum * self._rows_each)
        self._charge(item, mechanism.map(change)[0])
        return dict(mechanism(counts))

    def itemised(self, how: Mapping[str, str], training: str) -> tuple[Spend, ...]:
        histories, rho = {}, 0.0
        for item, share in self._shares.items():
            rho += self._unit * share
            histories[item] = [_as_gaussian(rho)]
        histories[training] = [_as_gaussian(rho), (self.noise_multiplier, SAMPLE_RATE, STEPS)]
        added = np.diff([0, *(_epsilon(history, self._delta) for history in histories.values())]).tolist()
        return tuple(
            Spend(item=item, how=how[item], epsilon=epsilon) for item, epsilon in zip(histories, added, strict=True)
        )

    def _charge(self, item: str, rho: float) -> None:
        self._used[item] += rho
        if self._used[item] > self._unit * self._shares[item]:
            raise RuntimeError(f"{item} asked for more than its share of the privacy budget")
