"""Runs every check on one candidate."""

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.dependence import dependence_lost
from dbt_understudy.audit.fidelity import column_distance
from dbt_understudy.audit.finding import FALSE_ALARM_RATE, Finding, counted, judge
from dbt_understudy.audit.inference import CHECK, attribute_inference
from dbt_understudy.audit.matches import RealRows, exact_matches
from dbt_understudy.audit.private_values import rare_values, real_identifiers
from dbt_understudy.domain.source import Source


def run_audit(*, source: Source, candidate: pa.Table, as_drawn: pa.Table, rng: np.random.Generator) -> list[Finding]:
    """`candidate` is what would be released; `as_drawn` is the same generator's output before any filtering."""
    modelled = [compare(source, candidate, c) for c in source.columns if c.treatment == "synthesise"]
    shown = [column for column in modelled if column.is_shown]
    real = RealRows(source, [column.policy for column in shown])
    # Bonferroni's correction, over two findings for each column, any absolute ceilings and five for the table.
    ceilings = sum(column.policy.max_attack_accuracy is not None for column in shown)
    alpha = FALSE_ALARM_RATE / (2 * len(modelled) + ceilings + 5)

    findings = [column_distance(column, source, alpha) for column in modelled]
    findings.append(dependence_lost(shown, source, alpha, rng))
    findings += exact_matches(real, candidate, as_drawn, alpha)
    findings += attribute_inference(shown, source, real.chance, alpha, rng)
    for column in modelled:
        findings.append(rare_values(column, source))
        if not column.is_shown:
            limit = column.policy.max_attack_excess
            findings.append(
                judge(CHECK, column.name, "excess", counted(0), limit, figure="it is NULL in the release", fix="")
            )
    return findings + [real_identifiers(c, source, candidate) for c in source.columns if c.treatment != "synthesise"]
