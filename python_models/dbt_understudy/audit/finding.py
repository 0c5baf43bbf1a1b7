"""One result of the audit."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal

from dbt_understudy.audit.statistics import Estimate, counted

# The `sampled` of a check that did not apply.
NOTHING_READ = "nothing"
LIMIT_DIGITS = 4
Status = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class Finding:
    check: str
    column: str | None
    measure: str
    estimate: Estimate
    # The limit that is enforced. None where the figure is only reported.
    threshold: float | None
    status: Status
    message: str
    baseline: float | None = None
    protection_cost: float | None = None
    sampled: str = "every row"
    # The same figure for a planted copy of the members.
    on_copy: float | None = None
    # What the policy allows. The rest of the limit is an allowance for the table's size.
    margin: float | None = None

    def row(self) -> dict[str, object]:
        flat = asdict(self)
        return {**flat.pop("estimate"), **flat}


def judge(
    check: str,
    column: str | None,
    measure: str,
    estimate: Estimate,
    margin: float | None,
    *,
    figure: str,
    fix: str,
    allowance: float | None = None,
    cap: float = math.inf,
    baseline: float | None = None,
    protection_cost: float | None = None,
    sampled: str = "every row",
    is_floor: bool = False,
    otherwise: Status = "fail",
    says_limit: bool = True,
) -> Finding:
    """An estimate past its limit never passes, nor does NaN.

    The limit is the margin plus an allowance, by default the estimate's sampling noise, and no more than the cap. The
    user sets a floor, and it has no allowance.
    """
    limit, message = margin, f'column "{column}": {figure}' if column is not None else figure
    if margin is not None and not is_floor:
        allowance = estimate.value - estimate.lower if allowance is None else allowance
        limit = min(round(margin + allowance, LIMIT_DIGITS), cap) if allowance > 0 else min(margin, cap)
    passed = limit is None or (estimate.value >= limit if is_floor else estimate.value <= limit)
    if limit is not None and says_limit:
        message += f"; the {'floor' if is_floor else 'limit'} is {limit:g}"
    message += "." if passed else f". {fix}"
    status = "pass" if passed else otherwise
    return Finding(
        check, column, measure, estimate, limit, status, message, baseline, protection_cost, sampled, margin=margin
    )


def worst(findings: Iterable[Finding]) -> Finding:
    """The best attacker's finding. One who achieves nothing never lowers the figure."""
    return max(findings, key=lambda finding: (finding.status != "pass", finding.estimate.value))


def not_applicable(check: str, measure: str, reason: str, column: str | None = None) -> Finding:
    return judge(check, column, measure, counted(0), None, figure=reason, fix="", sampled=NOTHING_READ)


def nothing_to_attack(check: str) -> Finding:
    return not_applicable(check, "excess", "no column holds anything to attack")


def reworded(findings: Iterable[Finding], measure_prefix: str, opening: str) -> list[Finding]:
    """The findings of an attack that was repeated on other rows."""
    return [
        replace(finding, measure=measure_prefix + finding.measure, message=opening + finding.message)
        for finding in findings
    ]


def overall(statuses: Iterable[str]) -> str:
    """The worst of some findings' statuses."""
    return max(statuses, key=("pass", "inconclusive", "fail").index, default="pass")
