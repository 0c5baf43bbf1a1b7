"""One result of the audit."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal

from dbt_understudy.audit.statistics import Estimate, counted

# The `sampled` of a check that did not apply.
NOTHING_READ = "nothing"
Status = Literal["pass", "fail", "inconclusive"]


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
