"""Keeps each mart's membership scores, so that the audits of other marts of the same people can pool them."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.privacy.other_marts import INDIVIDUAL, MartScores
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import project
from dbt_understudy.pipeline.prepare import PreparedTable
from dbt_understudy.release.history import AGE
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.secret import load_secret
from dbt_understudy.tabular.sql import kind_of

FORMAT, SUFFIX = "1", ".parquet"


def across_marts(table: PreparedTable, plan: Plan, scores: MartScores, *, has_passed: bool) -> list[Finding]:
    """Audits take turns here, so that of two in one build, the later sees the earlier."""
    path, counter = project().private("scores", f"{plan.model}{SUFFIX}"), _counter(table)
    scores = scores.keyed(load_secret(project()).derive("scores"))
    with FileLock(path.with_name("scores.lock")):
        others = {model: _comparable(rows, counter) for model, rows in _others(plan, path.parent)}
        findings = scores.pooled_with(others)
        if has_passed and plan.exports and all(finding.status == "pass" for finding in findings):
            sink = pa.BufferOutputStream()
            pq.write_table(scores.rows.replace_schema_metadata({"format": FORMAT, "counter": counter}), sink)
            write_whole(path, memoryview(sink.getvalue()))
    return findings


def _counter(table: PreparedTable) -> str:
    """The name of the individuals' id, if it is a whole number. Customer 7 is not employee 7."""
    root = table.plan.family.line(table.plan.model)[-1]
    columns = (table.plan if root == table.plan.model else table.relatives.plans[root]).columns
    return next((c.column.lower() for c in columns if c.is_individual and kind_of(c.data_type) == "integer"), "")


def _comparable(rows: pa.Table, counter: str) -> pa.Table:
    is_same_id = not counter or rows.schema.metadata[b"counter"].decode() in ("", counter)
    return rows if is_same_id else rows.drop_columns(INDIVIDUAL)


def _others(plan: Plan, folder: Path) -> Iterator[tuple[str, pa.Table]]:
    """Of the other models that were built lately."""
    ledger = Ledger(project())
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        if path.stem != plan.model and any(plan.started - entry.at <= AGE for entry in ledger.entries(path.stem)):
            yield path.stem, _read(path)


def _read(path: Path) -> pa.Table:
    try:
        rows = pq.read_table(path)
    except pa.ArrowException:
        raise UnderstudyError(
            f"{project().shown(path)}: it is damaged, and the audit needs it. Restore it from a backup."
        ) from None
    if (rows.schema.metadata or {}).get(b"format") != FORMAT.encode():
        raise UnderstudyError(f"{project().shown(path)}: a later version wrote it. Upgrade dbt-understudy.")
    return rows
