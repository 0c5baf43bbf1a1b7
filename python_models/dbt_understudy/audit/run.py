"""Runs every check in the registry on one candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.parent_groups import parent_groups
from dbt_understudy.audit.privacy.other_marts import MartScores, mart_scores
from dbt_understudy.audit.registry import CHECKS, required_findings
from dbt_understudy.audit.shadows import Shadow
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.datasets.source import Source
from dbt_understudy.progress import Log
from dbt_understudy.tabular.sql import Relation


class Verdict(NamedTuple):
    findings: list[Finding]
    # For pooling with other marts. None where nobody was attacked.
    scores: MartScores | None


def run_audit(
    *,
    source: Source,
    candidate: Relation,
    attacked: pa.Table,
    as_drawn: pa.Table | None,
    rng: np.random.Generator,
    is_ours: bool,
    parents: Mapping[str, Relation] | None = None,
    earlier: Sequence[pa.Table] = (),
    shadows: Sequence[Shadow] = (),
    count_noise: float = 0,
    target: str | None = None,
    min_utility: float | None = None,
    privacy: Privacy | None = None,
    log: Log = lambda _: None,
) -> Verdict:
    """Another tool's rows promised nothing exact, so every check of them allows for chance. See `AuditInputs`."""
    context = new_context(len(source.columns), is_ours=is_ours)
    context = replace(context, target=target, min_utility=min_utility, privacy=privacy, count_noise=count_noise)
    has_real_rows = source.prepared is not None
    # Only rows that were learned freely from the values promise anything about one another.
    groups = parent_groups(source, attacked, context, rng) if has_real_rows and context.is_exact else []
    if groups:
        joined = sum(check.by_chance.joined for check in CHECKS.values())
        context = replace(context, table_findings=context.table_findings + joined)
    inputs = AuditInputs(
        source, candidate, parents or {}, attacked, as_drawn, earlier, shadows, groups, context, rng, log
    )
    findings = []
    if not has_real_rows:
        unread = not_compared(source.columns, "no real data was read")
        findings += [finding for finding in unread if CHECKS[finding.check].needs_real_rows]
    for check in CHECKS.values():
        if check.run and (has_real_rows or not check.needs_real_rows):
            findings += check.run(inputs)
    return Verdict(findings, mart_scores(inputs))


def new_context(columns: int, *, is_ours: bool) -> AuditContext:
    by_chance = [check.by_chance for check in CHECKS.values()]
    return AuditContext(
        sum(count.table for count in by_chance), columns * sum(count.column for count in by_chance), is_ours
    )


def not_compared(columns: Sequence[ColumnPolicy], why: str) -> list[Finding]:
    """A finding for each check and for each place that the gate requires, where there is nobody's data to compare."""
    places = dict.fromkeys([*((name, None) for name in CHECKS), *required_findings(columns)])
    return [not_applicable(check, "unread", why, column) for check, column in places]
