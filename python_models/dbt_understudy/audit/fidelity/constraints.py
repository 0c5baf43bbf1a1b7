"""Checks the user's constraints, the keys and the references on every synthetic row."""

from collections.abc import Mapping

from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import counted
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.datasets.joins import orphans
from dbt_understudy.datasets.source import Source
from dbt_understudy.datasets.source_constraints import breaking_rows
from dbt_understudy.tabular.sql import Relation, quote, scalar

CHECK = "constraints_hold"
_FIX = "The generator never writes such rows. Rebuild the candidate with `dbt build`."


def constraints_hold(inputs: AuditInputs) -> list[Finding]:
    return broken_constraints(inputs.source, inputs.candidate, inputs.parents) if inputs.context.is_ours else []


def broken_constraints(source: Source, candidate: Relation, parents: Mapping[str, Relation]) -> list[Finding]:
    keys = [
        Constraint(name=f"the key {quote(c.column)}", kind="unique", columns=(c.column,))
        for c in source.columns
        if c.is_key
    ]
    counts = [(rule.name, scalar(candidate, breaking_rows(rule))) for rule in [*keys, *source.constraints]]
    for reference in (parent.reference for parent in source.parents):
        name = f"the reference from {', '.join(map(quote, reference.columns))} to {reference.parent}"
        counts.append((name, orphans(candidate, reference, parents[reference.parent])))
    findings = [
        judge(CHECK, None, "broken_rows", counted(count), 0, figure=f"{count:,} rows break {name}", fix=_FIX)
        for name, count in counts
        if count
    ]
    figure = f"rules, keys and references that hold in every row: {len(counts) - len(findings):,} of {len(counts):,}"
    return [
        *findings,
        judge(CHECK, None, "broken_rules", counted(len(findings)), 0, figure=figure, fix=_FIX, says_limit=False),
    ]
