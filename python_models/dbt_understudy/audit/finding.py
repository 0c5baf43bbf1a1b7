"""One result of the audit, and the statistics that decide it."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

Status = Literal["pass", "fail", "inconclusive"]

# The chance that safe data fails any check at all.
FALSE_ALARM_RATE = 0.01


@dataclass(frozen=True)
class Estimate:
    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Finding:
    check: str
    column: str | None
    measure: str
    estimate: Estimate
    threshold: float
    status: Status
    message: str
    baseline: float | None = None
    protection_cost: float | None = None


def judge(
    check: str,
    column: str | None,
    measure: str,
    estimate: Estimate,
    threshold: float,
    *,
    figure: str,
    fix: str,
    baseline: float | None = None,
    protection_cost: float | None = None,
) -> Finding:
    """A check fails when even the lower end of its interval is above the threshold."""
    failed = estimate.lower > threshold
    message = f'column "{column}": {figure}' if column is not None else figure
    if estimate.lower != estimate.value and failed:
        message += f", which is at least {estimate.lower:.3f} after allowances"
    message += f"; the limit is {threshold:g}." + (f" {fix}" if failed else "")
    status: Status = "fail" if failed else "pass"
    return Finding(check, column, measure, estimate, threshold, status, message, baseline, protection_cost)


def counted(number: float) -> Estimate:
    return Estimate(number, number, number)


def z_score(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha)


def rate(hits: int, trials: int, alpha: float) -> Estimate:
    """Wilson's (1927) score interval, with `alpha` in each tail."""
    if trials == 0:
        return Estimate(0, 0, 1)
    z, share = z_score(alpha), hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    half = z * (hits * (1 - share) + z * z / 4) ** 0.5 / (trials + z * z)
    return Estimate(share, min(centre - half, share), max(centre + half, share))


def excess(first: Estimate, second: Estimate) -> Estimate:
    """Newcombe's (1998) interval for the difference of two rates."""
    gap = first.value - second.value
    below = ((first.value - first.lower) ** 2 + (second.upper - second.value) ** 2) ** 0.5
    above = ((first.upper - first.value) ** 2 + (second.value - second.lower) ** 2) ** 0.5
    return Estimate(gap, gap - below, gap + above)
