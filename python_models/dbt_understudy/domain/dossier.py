"""All that is known about one audited candidate. The report, the contract and the receipt are written from it."""

from typing import Any

from dbt_understudy.domain.checks import CHECKS, overall
from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.family import Reference
from dbt_understudy.domain.privacy import Privacy
from dbt_understudy.domain.settings import ModelSettings

Point = tuple[float, float]
Row = dict[str, str]


class Distribution(Record):
    column: str
    labels: list[str]
    # None where too few individuals are in the bin.
    real: list[float | None]
    synthetic: list[float]
    curve: list[tuple[float, float, float]]
    ends: tuple[str, str] | None


class Pairs(Record):
    columns: list[str]
    real: list[list[float]]
    synthetic: list[list[float]]


class Overlay(Record):
    grid: int
    # Each cell that enough real individuals fall in, and how full it is.
    cells: list[tuple[int, int, float]]
    synthetic: list[Point]
    # Points of real people, for the private report alone.
    real: list[Point]


class Exhibits(Record):
    members: int = 0
    held_out: int = 0
    null_columns: tuple[str, ...] = ()
    distributions: tuple[Distribution, ...] = ()
    pairs: Pairs | None = None
    overlay: Overlay | None = None

    def public(self) -> "Exhibits":
        return self.model_copy(update={"overlay": self.overlay and self.overlay.model_copy(update={"real": []})})


class Dossier(Record):
    model: str
    description: str
    descriptions: dict[str, str]
    settings: ModelSettings
    columns: list[ColumnPolicy]
    policy: str
    documents: list[str]
    rules: dict[str, Row]
    duties: list[Row]
    rows: int
    rows_fingerprint: str
    findings: list[dict[str, Any]]
    exhibits: Exhibits
    constraints: list[str]
    references: list[Reference]
    relatives: list[str]
    # The fingerprint of each ancestor's synthetic rows.
    parents: dict[str, str]
    privacy: Privacy | None
    # The columns whose repeats say whose row it is, where no id does.
    block: tuple[str, ...] = ()

    def public(self) -> "Dossier":
        """Under differential privacy the audit's figures read real rows at no cost, so only its verdicts go out."""
        if self.privacy is None:
            return self.model_copy(update={"exhibits": self.exhibits.public()})
        blank = dict.fromkeys(self.findings[0]) | {"measure": "withheld", "message": "", "sampled": "nothing"}
        findings = [
            blank | {"check": check, "status": overall(f["status"] for f in self.findings if f["check"] == check)}
            for check in CHECKS
        ]
        exhibits = Exhibits(null_columns=self.exhibits.null_columns)
        return self.model_copy(update={"findings": findings, "exhibits": exhibits})

    @property
    def blocking(self) -> list[dict[str, Any]]:
        return [finding for finding in self.findings if finding["status"] != "pass"]

    def figure(self, check: str, measure: str) -> dict[str, Any] | None:
        """A finding on the whole table, if it applied."""
        found = (f for f in self.findings if (f["check"], f["measure"], f["column"]) == (check, measure, None))
        return next((finding for finding in found if finding["baseline"] is not None), None)
