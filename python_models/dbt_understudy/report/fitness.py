"""What the rows are fit for, by what the audit measured."""

from dataclasses import dataclass
from typing import Any

from dbt_understudy.audit.result import AuditResult

# Past these, a column's own values, the ties between columns, and whole rows are not to be relied on.
MAX_DISTANCE, MAX_SHARE_LOST, MAX_AUC = 0.1, 0.25, 0.75


@dataclass(frozen=True)
class Fitness:
    # The columns that are far from the real ones, as where rare labels are made up.
    changed: list[str]
    keeps_dependence: bool
    # The best detector's. None where none was run.
    auc: float | None
    # A finding for each column that no longer keeps a rule.
    lost_rules: list[dict[str, Any]]

    @property
    def is_believable(self) -> bool:
        return self.auc is not None and self.auc <= MAX_AUC and not self.lost_rules


def fitness(result: AuditResult) -> Fitness:
    measured = [finding for finding in result.findings if finding["baseline"] is not None]

    def values(check: str, *measures: str) -> list[dict[str, Any]]:
        return [finding for finding in measured if finding["check"] == check and finding["measure"] in measures]

    distances, lost = values("ks_within_bound", "ks", "total_variation"), values("dependence_kept", "share_lost")
    far = (finding["column"] for finding in distances if finding["value"] > MAX_DISTANCE)
    return Fitness(
        changed=[name for name in far if name not in result.null_columns],
        keeps_dependence=bool(lost) and lost[0]["value"] <= MAX_SHARE_LOST,
        auc=max((finding["value"] for finding in values("detector_below", "auc", "sharp_auc")), default=None),
        lost_rules=values("detector_below", "rule_lost"),
    )
