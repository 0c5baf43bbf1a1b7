"""Places each attack's result on a scale from unseen real data to a copy."""

from dataclasses import dataclass
from typing import Any

from dbt_understudy.audit.finding import overall
from dbt_understudy.audit.registry import CHECKS, Check
from dbt_understudy.audit.result import AuditResult

Row = dict[str, Any]
# These say nothing of how near a copy is.
_UNSCALED = ("planted", "half_width", "l_", "t_", "rare_copies", "near_copies", "copied_columns")


@dataclass(frozen=True)
class Scale:
    """Places from 0, for unseen real data, to 1, for a copy."""

    value: float
    lower: float
    upper: float
    limit: float


@dataclass(frozen=True)
class Risk:
    name: str
    check: Check
    status: str
    findings: int
    headline: Row | None
    scale: Scale | None
    beside: list[Row]


def risks(result: AuditResult) -> list[Risk]:
    found = []
    for name, check in CHECKS.items():
        findings = [finding for finding in result.findings if finding["check"] == name]
        status = overall(finding["status"] for finding in findings)
        whole = {finding["measure"]: finding for finding in findings if finding["column"] is None}
        usual = _first(whole, check.headlines)
        blocking = next(
            (finding for finding in (usual, *findings) if finding and finding["status"] == status != "pass"), None
        )
        headline = blocking or usual or (None if check.is_privacy else next(reversed(whole.values()), None))
        found.append(
            Risk(
                name,
                check,
                status,
                len(findings),
                headline,
                _scale(headline, findings, result.rows) if check.is_privacy else None,
                [finding for measures in check.beside if (finding := _first(whole, measures)) and finding != headline],
            )
        )
    return found


def _first(by_measure: dict[str, Row], measures: tuple[str, ...]) -> Row | None:
    return next((by_measure[measure] for measure in measures if measure in by_measure), None)


def _scale(finding: Row | None, findings: list[Row], rows: int) -> Scale | None:
    if finding is None:
        # Private values are counted, and a copy would show them in every row.
        cells = max(
            (
                f["value"] - f["threshold"]
                for f in findings
                if f["measure"].endswith("_cells") and f["threshold"] is not None
            ),
            default=None,
        )
        return None if cells is None else Scale(max(cells, 0) / rows, 0, 0, 0)
    measure = (
        finding["measure"]
        .removeprefix("pooled_")
        .removeprefix("joined_")
        .removeprefix("cross_fitted_")
        .removeprefix("across_marts_")
    )
    safe = (
        0.5
        if measure.startswith(("auc", "share_nearer"))
        else finding["baseline"]
        if measure.startswith("caught")
        else 0.0
    )
    copy = (
        rows
        if measure in ("rows_in_mart", "rare_cells", "real_cells")
        else finding["on_copy"] or (1 if safe else 1 - (finding["baseline"] or 0))
    )
    if finding["threshold"] is None or copy - safe < 0.01 or measure.startswith(_UNSCALED):
        return None
    # Where even a copy would score within the limit, a place on the scale would be chance.
    if finding["status"] == "pass" and finding["threshold"] >= copy:
        return None
    places = (finding["value"], finding["lower"], finding["upper"], finding["threshold"])
    return Scale(*(min(max((place - safe) / (copy - safe), 0), 1) for place in places))
