"""The audit node: a table of findings, stamped with the fingerprints of what was audited."""

from collections.abc import Sequence

import pyarrow as pa

from dbt_understudy.audit.finding import Finding, counted, judge
from dbt_understudy.audit.last import write_last_audit
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.sql import as_text, as_typed, column_types, literal
from dbt_understudy.nodes.cache import cached
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.runtime import Relation, Session, node, project
from dbt_understudy.synthesis.blueprint import Attempt

_TEXT = ("check", "column", "measure", "status", "message", "sampled")
_FIGURES = ("value", "lower", "upper", "threshold", "baseline", "protection_cost")
SCHEMA = pa.schema([*((name, pa.string()) for name in _TEXT), *((name, pa.float64()) for name in _FIGURES)])


@node
def audit(session: Session, plan: Relation, prepared: Relation, generator: Relation, candidate: Relation) -> Relation:
    inputs = Inputs(plan, prepared)
    types, fitted = inputs.plan.types, inputs.generator(generator)
    if column_types(candidate) != types or len(candidate) == 0:
        raise UnderstudyError(f"{inputs.model}__candidate is empty, or lacks the model's columns. Run `dbt build`.")
    fingerprint = inputs.plan.fingerprint(candidate)

    utility = inputs.plan.settings.model_dump(include={"target", "min_utility"})

    def examine() -> pa.Table:
        # A reused audit needs no scikit-learn, which is slow to import.
        from dbt_understudy.audit.run import run_audit

        text = as_text(candidate, types)
        as_drawn = fitted.draw(inputs.plan.rows, inputs.rng("sample"), inputs.strata(fitted))
        source = inputs.focused_source(fitted)
        findings = run_audit(source=source, candidate=text, as_drawn=as_drawn, rng=inputs.rng("audit"), **utility)
        expected = inputs.plan.fingerprint(as_typed(session, inputs.sample(fitted)[0], types))
        findings += [_provenance(fingerprint == expected), _attempts(fitted.blueprint.attempts)]
        return pa.Table.from_pylist([finding.row() for finding in findings], schema=SCHEMA)

    findings, reused = cached(
        inputs.model, "audit", inputs.key("audit", inputs.plan.request, utility, fingerprint), examine
    )
    write_last_audit(project(), inputs.plan.columns, inputs.plan.policy, findings.to_pylist())
    passed = findings["status"].to_pylist().count("pass")
    inputs.log(f"{passed:,} of {len(findings):,} findings pass{' (the audit is reused)' if reused else ''}")
    stamps = f"{literal(fingerprint)} as rows_fingerprint, {literal(inputs.plan.spec_fingerprint)} as spec_fingerprint"
    return session.from_arrow(findings).project(f"*, {stamps}")


def _provenance(is_own: bool) -> Finding:
    """Rows drawn for an earlier source would be compared with the wrong people, and could pass while they leak."""
    return judge(
        "drawn_by_generator",
        None,
        "foreign_candidates",
        counted(int(not is_own)),
        0,
        figure=f"candidates that this source's generator did not draw: {int(not is_own)}",
        fix="Rebuild the candidate with `dbt build`.",
    )


def _attempts(attempts: Sequence[Attempt]) -> Finding:
    tried = "; ".join(f"at {a.regularisation} the gap was {a.gap:.2f} of {a.limit:.2f} allowed" for a in attempts)
    figure = f"the generator was trained {len(attempts)} time{'s' * (len(attempts) > 1)}. By `regularisation`: {tried}"
    return judge("drawn_by_generator", None, "attempts", counted(len(attempts)), None, figure=figure, fix="")
