"""Gathers the result of an audit, for the private report and for the release."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from dbt_understudy.audit.result import AuditResult, PlotData, Row
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.engines.registry import ENGINES
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import project
from dbt_understudy.policy.files import policy_files
from dbt_understudy.policy.rules import RULE_FIELDS
from dbt_understudy.policy.seed import (
    ACCOUNT_FIELDS,
    ACCOUNT_SEED,
    RULES_SEED,
    read_seed_file,
)
from dbt_understudy.records import Record
from dbt_understudy.release.ledger import Cost, Keys


class Details(Record):
    """What the export needs from the audit besides its findings. It travels in one cell of the audit's table."""

    keys: Keys
    plot_data: PlotData
    note: str = ""
    privacy: Privacy | None = None
    cost: Cost | None = None
    # The fingerprint of each ancestor's synthetic rows.
    parents: dict[str, str] = Field(default_factory=dict)


def make_result(
    plan: Plan, findings: list[dict[str, Any]], details: Details, rows: int, fingerprint: str
) -> AuditResult:
    seeds, cited = project().root / Path(plan.seed_path).parent, {column.rule_id for column in plan.flat.columns}
    rules = read_seed_file(seeds / f"{RULES_SEED}.csv", RULE_FIELDS)
    return AuditResult(
        **plan.model_dump(include={"model", "description", "descriptions", "columns", "policy"}),
        settings=plan.settings,
        engine_description=ENGINES[plan.settings.engine].description,
        documents=[path.name for path in policy_files(project())],
        rules={rule["rule_id"]: rule for rule in rules if rule["rule_id"] in cited},
        account=_account(read_seed_file(seeds / f"{ACCOUNT_SEED}.csv", ACCOUNT_FIELDS), plan.model),
        rows=rows,
        rows_fingerprint=fingerprint,
        findings=findings,
        plot_data=details.plot_data,
        constraints=[constraint.name for constraint in plan.constraints],
        references=plan.family.parents(plan.model),
        relatives=[member for member in plan.family.members if member != plan.model],
        parents=details.parents,
        privacy=details.privacy,
        fields=tuple(plan.flat.columns[len(plan.columns) :]),
        block=plan.people.block.key if plan.people.block else (),
    )


def _account(seed: Sequence[Row], model: str) -> tuple[Row, ...]:
    """One row for each clause. One that reaches only other models is, for this one, about other data."""
    found: dict[str, Row] = {}
    for row in seed:
        if row["model"] in (model, ""):
            found[row["rule_id"]] = row
        elif row["outcome"] != "proposed":
            found.setdefault(
                row["rule_id"],
                row | {"outcome": "other data", "model": "", "columns": "", "effect": "", "accepted_by": ""},
            )
    return tuple(found.values())
