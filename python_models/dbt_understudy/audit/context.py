"""What one audit's checks share."""

from dataclasses import dataclass
from typing import Literal

from dbt_understudy.config.privacy import Privacy

# A bound on the chance that safe data fails any check at all. The margins make the true chance far less.
FALSE_ALARM_RATE = 0.0125


@dataclass(frozen=True)
class AuditContext:
    """`is_ours` is false for another tool's rows, which have no `meta` to edit."""

    # The most findings that can fail by chance: on the whole table, and on all its columns.
    table_findings: int
    column_findings: int
    is_ours: bool
    target: str | None = None
    min_utility: float | None = None
    privacy: Privacy | None = None
    # The noise that the generator put on its counts, in sampling errors.
    count_noise: float = 0
    # What is attacked together with the candidate: the model's earlier releases, or other marts.
    pooled: Literal["releases", "marts"] | None = None

    @property
    def is_exact(self) -> bool:
        """Whether the generator promised no real row and no private value at all. A private one may not look."""
        return self.is_ours and self.privacy is None

    # Bonferroni's correction. Half goes to the table's findings, so that they keep their power on a wide table.
    @property
    def table_alpha(self) -> float:
        return FALSE_ALARM_RATE / 2 / self.table_findings

    @property
    def column_alpha(self) -> float:
        return FALSE_ALARM_RATE / 2 / self.column_findings

    @property
    def leak_fix(self) -> str:
        if self.pooled == "marts":
            return "Together they reveal their members. Select fewer columns here, or unmark one of the models."
        if self.pooled == "releases":
            return "Together they reveal their members. Select fewer columns, or wait until they are 90 days old."
        if not self.is_ours:
            return "The rows reveal their members. Train the generator for less long, or on more individuals."
        if self.privacy:
            return "The rows reveal their members. Lower `epsilon`."
        return (
            "The rows reveal their members. Select fewer columns, add individuals, or raise `regularisation` if it is "
            "under 2."
        )

    @property
    def joint_fix(self) -> str:
        if not self.is_ours:
            return "Use a generator that models the columns together."
        if self.privacy:
            return "Raise `epsilon`, or select fewer columns."
        return "Lower `regularisation` in the model's `meta` if it is set; else select fewer columns, or add rows."

    def loosen(self, setting: str) -> str:
        if not self.is_ours:
            return f"raise its `{setting}` in the seed given to --sensitivities."
        return f"raise its `{setting}` with a `reason`, then run `understudy sync`."
