"""All that is known about one audited candidate. The report, the contract and the receipt are written from it."""

from typing import Any

from dbt_understudy.audit.finding import NOTHING_READ, overall
from dbt_understudy.audit.registry import CHECKS
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.family import Reference
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.config.settings import ModelSettings
from dbt_understudy.records import Record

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
    # Synthetic and real rows by t-SNE. The real ones shape the whole map, so all of it is private.
    embedded: tuple[list[Point], list[Point]] | None = None


class PlotData(Record):
    members: int = 0
    held_out: int = 0
    null_columns: tuple[str, ...] = ()
    distributions: tuple[Distribution, ...] = ()
    pairs: Pairs | None = None
    overlay: Overlay | None = None

    def public(self) -> "PlotData":
        overlay = self.overlay and self.overlay.model_copy(update={"real": [], "embedded": None})
        return self.model_copy(update={"overlay": overlay})


class AuditResult(Record):
    model: str
    description: str
    descriptions: dict[str, str]
    settings: ModelSettings
    engine_description: str = ""
    columns: list[ColumnPolicy]
    policy: str
    documents: list[str]
    rules: dict[str, Row]
    # What became of each clause, for this model.
    account: tuple[Row, ...] = ()
    rows: int
    rows_fingerprint: str
    findings: list[dict[str, Any]]
    plot_data: PlotData
    constraints: list[str]
    references: list[Reference]
    relatives: list[str]
    # The fingerprint of each ancestor's synthetic rows.
    parents: dict[str, str]
    privacy: Privacy | None
    # The columns whose repeats say whose row it is, where no id does.
    block: tuple[str, ...] = ()
    # Of the nested columns.
    fields: tuple[ColumnPolicy, ...] = ()

    @property
    def columns_and_fields(self) -> list[ColumnPolicy]:
        return [*self.columns, *self.fields]

    @property
    def null_columns(self) -> list[str]:
        """The audit reads a nested column through its fields, so to it the column itself is empty."""
        nested = {column.column for column in self.columns if column.treatment == "by_field"}
        return [name for name in self.plot_data.null_columns if name not in nested]

    def public(self) -> "AuditResult":
        """Under differential privacy the audit's figures read real rows at no cost, so only its verdicts go out."""
        if self.privacy is None:
            return self.model_copy(update={"plot_data": self.plot_data.public()})
        blank = dict.fromkeys(self.findings[0]) | {"measure": "withheld", "message": "", "sampled": NOTHING_READ}
        findings = [
            blank | {"check": check, "status": overall(f["status"] for f in self.findings if f["check"] == check)}
            for check in CHECKS
        ]
        plot_data = PlotData(null_columns=self.plot_data.null_columns)
        return self.model_copy(update={"findings": findings, "plot_data": plot_data})

    @property
    def blocking(self) -> list[dict[str, Any]]:
        return [finding for finding in self.findings if finding["status"] != "pass"]

    def figure(self, check: str, measure: str) -> dict[str, Any] | None:
        """A finding on the whole table, if it applied."""
        found = (f for f in self.findings if (f["check"], f["measure"], f["column"]) == (check, measure, None))
        return next((finding for finding in found if finding["baseline"] is not None), None)
