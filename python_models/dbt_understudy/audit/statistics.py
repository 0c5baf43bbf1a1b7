"""Estimates with their intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import scipy
from numpy.typing import NDArray

from dbt_understudy.tabular.values import Ints, Mask


@dataclass(frozen=True)
class Estimate:
    value: float
    lower: float
    upper: float


def counted(number: float) -> Estimate:
    return Estimate(number, number, number)


def z_score(alpha: float) -> float:
    return float(-scipy.special.ndtri(alpha))


@lru_cache(maxsize=10_000)
def rate(hits: int, trials: int, alpha: float) -> Estimate:
    """Wilson's (1927) score interval, with `alpha` in each tail."""
    if trials == 0:
        return Estimate(0, 0, 1)
    low, high = scipy.stats.binomtest(hits, trials).proportion_ci(1 - 2 * alpha, "wilson")
    return Estimate(hits / trials, min(float(low), hits / trials), max(float(high), hits / trials))


def excess(first: Estimate, second: Estimate) -> Estimate:
    """Newcombe's (1998) interval for the difference of two rates."""
    gap = first.value - second.value
    below = ((first.value - first.lower) ** 2 + (second.upper - second.value) ** 2) ** 0.5
    above = ((first.upper - first.value) ** 2 + (second.value - second.lower) ** 2) ** 0.5
    return Estimate(gap, gap - below, gap + above)


def auc(sides: NDArray[Any] | Sequence[NDArray[Any]], alpha: float) -> Estimate:
    """The chance that a score of the first side outranks one of the second."""
    higher, lower = sides
    wins = scipy.stats.mannwhitneyu(higher, lower, method="asymptotic").statistic
    value, half = float(wins / (len(higher) * len(lower))), auc_noise(len(higher), len(lower), alpha)
    return Estimate(value, max(value - half, 0), min(value + half, 1))


def auc_noise(first: int, second: int, alpha: float) -> float:
    """Mann and Whitney's (1947) bound, for two sides of these sizes."""
    return float(z_score(alpha) * ((first + second + 1) / (12 * first * second)) ** 0.5)


class RateComparison(NamedTuple):
    first: Estimate
    second: Estimate
    excess: Estimate


def compare_rates(first: Mask, second: Mask, alpha: float) -> RateComparison:
    """Each side has an entry for each independent trial, such as a member and a held-out person."""
    rates = [rate(int(hits.sum()), len(hits), alpha) for hits in (first, second)]
    return RateComparison(rates[0], rates[1], excess(*rates))


def ks_noise(spread: float, alpha: float) -> float:
    """The two-sided bound of Dvoretzky, Kiefer and Wolfowitz, which is also McDiarmid's for total variation.

    `spread` is the sum of the reciprocals of the two sides' independent trials.
    """
    return math.sqrt(spread * math.log(2 / alpha) / 2)


def chi_squared_excess(joint: Ints) -> float:
    """Pearson's statistic for a table of counts, less its degrees of freedom."""
    joint = joint[joint.any(1)][:, joint.any(0)]
    if min(joint.shape) < 2:
        return 0.0
    found = scipy.stats.chi2_contingency(joint, correction=False)
    return float(found.statistic - found.dof)
