"""One result of the audit, and the statistics that decide it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.domain.privacy import Privacy

Status = Literal["pass", "fail", "inconclusive"]

# The chance that safe data fails any check at all.
FALSE_ALARM_RATE = 0.01
# The most findings that can fail by chance: for the table, for its rows' parents, and for each column.
TABLE_FINDINGS, JOINED_FINDINGS, COLUMN_FINDINGS = 30, 14, 10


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
    # None where the figure is only reported.
    threshold: float | None
    status: Status
    message: str
    baseline: float | None = None
    protection_cost: float | None = None
    sampled: str = "every row"
    # The same figure for a planted copy of the members.
    on_copy: float | None = None

    def row(self) -> dict[str, object]:
        flat = asdict(self)
        return {**flat.pop("estimate"), **flat}


@dataclass(frozen=True)
class Rules:
    """What all of one audit's checks share. `is_own` is false for another tool's rows, which have no `meta` to edit."""

    columns: int
    is_own: bool
    target: str | None = None
    min_utility: float | None = None
    privacy: Privacy | None = None
    is_joined: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether the generator promised no real row and no private value at all. A private one may not look."""
        return self.is_own and self.privacy is None

    # Bonferroni's correction. Half goes to the table's findings, so that they keep their power on a wide table.
    @property
    def table_alpha(self) -> float:
        return FALSE_ALARM_RATE / 2 / (TABLE_FINDINGS + JOINED_FINDINGS * self.is_joined)

    @property
    def column_alpha(self) -> float:
        return FALSE_ALARM_RATE / 2 / (COLUMN_FINDINGS * self.columns)

    @property
    def leak_fix(self) -> str:
        if not self.is_own:
            return "The rows reveal their members. Train the generator for less long, or on more individuals."
        if self.privacy:
            return "The rows reveal their members. Lower `epsilon`."
        return "The rows reveal their members. Raise `regularisation` in the model's `meta`, or select fewer columns."

    @property
    def joint_fix(self) -> str:
        if not self.is_own:
            return "Use a generator that models the columns together."
        if self.privacy:
            return "Raise `epsilon`, or select fewer columns."
        return "Lower `regularisation` in the model's `meta` if it is set; else select fewer columns, or add rows."

    def loosen(self, setting: str) -> str:
        if not self.is_own:
            return f"raise its `{setting}` in the seed given to --sensitivities."
        return f"raise its `{setting}` with a `reason`, then run `understudy sync`."


def judge(
    check: str,
    column: str | None,
    measure: str,
    estimate: Estimate,
    threshold: float | None,
    *,
    figure: str,
    fix: str,
    baseline: float | None = None,
    protection_cost: float | None = None,
    sampled: str = "every row",
    is_floor: bool = False,
    otherwise: Status = "fail",
    says_limit: bool = True,
) -> Finding:
    """A check passes unless its whole interval is on the wrong side of the threshold. A figure of NaN never passes."""
    best = estimate.upper if is_floor else estimate.lower
    passed = threshold is None or (best >= threshold if is_floor else best <= threshold)
    message = f'column "{column}": {figure}' if column is not None else figure
    if best != estimate.value and not passed:
        message += f", which is at {'most' if is_floor else 'least'} {best:.3f} after allowances"
    elif threshold is not None and (estimate.value < threshold if is_floor else estimate.value > threshold) and passed:
        message += f", which may be as {'high' if is_floor else 'low'} as {best:.3f} after allowances"
    if threshold is not None and says_limit:
        message += f"; the {'floor' if is_floor else 'limit'} is {threshold:g}"
    message += "." if passed else f". {fix}"
    status = "pass" if passed else otherwise
    return Finding(check, column, measure, estimate, threshold, status, message, baseline, protection_cost, sampled)


def worst(findings: Iterable[Finding]) -> Finding:
    """The best attacker's finding. One who achieves nothing never lowers the figure."""
    return max(findings, key=lambda finding: (finding.status != "pass", finding.estimate.value))


def not_applicable(check: str, measure: str, reason: str, column: str | None = None) -> Finding:
    return judge(check, column, measure, counted(0), None, figure=reason, fix="", sampled="nothing")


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


def auc(sides: NDArray[Any], alpha: float) -> Estimate:
    """The chance that a score of the first side outranks one of the second, with Mann and Whitney's (1947) error."""
    higher, lower = sides
    ranked = np.sort(lower)
    wins = (np.searchsorted(ranked, higher, "left") + np.searchsorted(ranked, higher, "right")).sum() / 2
    pairs = len(higher) * len(lower)
    value, half = float(wins / pairs), z_score(alpha) * ((len(higher) + len(lower) + 1) / (12 * pairs)) ** 0.5
    return Estimate(value, max(value - half, 0), min(value + half, 1))
