"""The audit node: a table of findings, stamped with the fingerprints of what was audited."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa

from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.last_audit import write_last_audit
from dbt_understudy.audit.plot_data import gather_plot_data
from dbt_understudy.audit.registry import CHECKS
from dbt_understudy.audit.result import PlotData
from dbt_understudy.audit.run import not_compared
from dbt_understudy.audit.statistics import counted
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.nodes.audit_results import Details, make_result
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.pooling import across_marts
from dbt_understudy.nodes.runtime import ALONE, Refs, Session, log, node, project, record
from dbt_understudy.nodes.staging import staged_candidate
from dbt_understudy.pipeline.audit import audit_candidate
from dbt_understudy.release import history
from dbt_understudy.release.committed import Revocation
from dbt_understudy.release.ledger import Keys, Ledger
from dbt_understudy.release.receipt import versions
from dbt_understudy.report.page import Stamp, render
from dbt_understudy.storage.files import write_whole
from dbt_understudy.synthesis.coarsening import STEPS
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.sql import Relation, column_types, literal, rows_checksum, rows_fingerprint

ORIGIN = "drawn_by_generator"
_TEXT = ("check", "column", "measure", "status", "message", "sampled")
_FIGURES = ("value", "lower", "upper", "threshold", "margin", "baseline", "on_copy", "protection_cost")
SCHEMA = pa.schema([*((name, pa.string()) for name in _TEXT), *((name, pa.float64()) for name in _FIGURES)])


class AuditedRows(NamedTuple):
    size: int
    fingerprint: str
    checksum: str


@node
def audit(
    session: Session,
    plan: Relation,
    prepared: Relation | None,
    generator: Relation,
    candidate: Relation,
    relatives: Refs = ALONE,
) -> Relation:
    inputs = Inputs(plan, prepared, relatives)
    types, fitted = inputs.plan.types, inputs.generator(generator)
    if column_types(candidate) != types or len(candidate) == 0:
        raise UnderstudyError(f"{inputs.model}__candidate is empty, or lacks the model's columns. Run `dbt build`.")
    checksum = rows_checksum(candidate)
    fingerprint = inputs.fingerprint(inputs.model, candidate, checksum)
    utility = inputs.plan.settings.model_dump(include={"target", "min_utility"})
    recent = history.recent(project(), inputs.model, inputs.plan.started, other_than=fingerprint)
    keys = inputs.keys(fingerprint, inputs.key("audit", inputs.plan.request, utility, fingerprint, recent), generator)

    def examine() -> pa.Table:
        is_from_generator = rows_checksum(staged_candidate(session, inputs, fitted)[0]) == checksum
        earlier = [history.recall(project(), inputs.model, release, types) for release in recent]
        audited = audit_candidate(inputs.table, candidate, fitted, inputs.rng("audit"), earlier=earlier, log=inputs.log)
        findings, plot_data = [*audited.findings, _provenance(is_from_generator)], PlotData()
        if audited.scores:
            has_passed = all(finding.status == "pass" for finding in findings)
            findings += across_marts(inputs.table, inputs.plan, audited.scores, has_passed=has_passed)
        if fitted.spec.attempts:
            findings.append(_attempts(fitted))
        if prepared is not None:
            plot_data = gather_plot_data(audited.source, audited.candidate, findings, inputs.rng("plots"))
        return _table(findings).replace_schema_metadata({"plot_data": plot_data.model_dump_json()})

    examined, reused = inputs.cache.get("audit", keys.audit, examine)
    plot_data = PlotData.model_validate_json(examined.schema.metadata[b"plot_data"])
    details = Details(
        keys=keys,
        plot_data=plot_data,
        note=inputs.note,
        parents=inputs.parent_fingerprints,
        privacy=fitted.spec.privacy,
        cost=inputs.cost(keys.generator),
    )
    rows = AuditedRows(len(candidate), fingerprint, checksum)
    return _conclude(session, inputs.plan, examined.replace_schema_metadata(), details, rows, reused)


@node
def public_audit(session: Session, plan: Relation, candidate: Relation) -> Relation:
    """A table that is declared public has nobody to protect. Its findings say so, and it can still be revoked."""
    checked, fingerprint = Plan.read(plan), rows_fingerprint(candidate)
    findings = [
        *not_compared(checked.columns, "the table is declared public"),
        _provenance(fingerprint == checked.source_fingerprint),
    ]
    keys = Keys(config="", data="", generator=fingerprint, audit="")
    details = Details(keys=keys, plot_data=PlotData())
    rows = AuditedRows(len(candidate), fingerprint, rows_checksum(candidate))
    return _conclude(session, checked, _table(findings), details, rows, reused=False)


def _conclude(
    session: Session, plan: Plan, examined: pa.Table, details: Details, rows: AuditedRows, reused: bool
) -> Relation:
    """Writes the ledger and the private report, says how it went, and stamps the findings."""
    size, fingerprint, checksum = rows
    revocation = _revocation(Ledger(project()).revocation(plan.model, fingerprint, details.keys))
    findings = pa.concat_tables([examined, _table([revocation])])
    result = make_result(plan, findings.to_pylist(), details, size, fingerprint)
    blockers = ", ".join(dict.fromkeys(finding["check"] for finding in result.blocking))
    outcome = {"outcome": "blocked", "reason": f"{blockers}."} if blockers else {"outcome": "passed"}
    record(plan.model, rows_fingerprint=fingerprint, keys=details.keys, **plan.ledger_facts, **outcome)
    write_last_audit(project(), plan.columns, plan.policy, result.findings)
    path = project().private("reports", f"{plan.model}.html")
    write_whole(path, render(result, Stamp(datetime.now(UTC), versions())).encode())
    passed = len(findings) - len(result.blocking)
    outcome_words = "the audit is reused" if reused else "audited"
    log(plan.model, f"{outcome_words}: {passed:,} of {len(findings):,} findings pass. The private report is {path}")
    public = details.model_copy(update={"plot_data": details.plot_data.public()}).model_dump_json()
    findings = findings.append_column("details", pa.array([public, *[None] * (len(findings) - 1)], pa.string()))
    return session.from_arrow(findings).project(
        f"*, {literal(fingerprint)} as rows_fingerprint, {literal(plan.spec_fingerprint)} as spec_fingerprint, "
        f"{literal(checksum)} as rows_checksum, {list(CHECKS)} as required_checks, "
        f"[{', '.join(map(literal, details.parents.values()))}]::varchar[] as parent_fingerprints"
    )


def _table(findings: Sequence[Finding]) -> pa.Table:
    return pa.Table.from_pylist([finding.row() for finding in findings], schema=SCHEMA)


def _provenance(is_from_generator: bool) -> Finding:
    """Rows drawn for an earlier source would be compared with the wrong people, and could pass while they leak."""
    figure = f"candidates that this source's generator did not draw: {int(not is_from_generator)}"
    fix = "Rebuild the candidate with `dbt build`."
    return judge(ORIGIN, None, "foreign_candidates", counted(int(not is_from_generator)), 0, figure=figure, fix=fix)


def _revocation(entry: Revocation | None) -> Finding:
    figure = (
        f"release {entry.release}, from this generator, was revoked on {entry.at:%Y-%m-%d}"
        if entry
        else "no release from this generator is revoked"
    )
    fix = "Change the data or a column's level, raise `regularisation`, or unmark the model."
    return judge(ORIGIN, None, "revoked", counted(int(bool(entry))), 0, figure=figure, fix=fix, says_limit=False)


def _attempts(generator: Generator) -> Finding:
    attempts = generator.spec.attempts
    runs = (
        f"{run.steps:,} steps of {run.batch} rows at `regularisation` {run.regularisation}, fitting seen rows better "
        f"than unseen ones by {run.gap:.2f} nats of {run.limit:.2f} allowed"
        for run in attempts
    )
    weights = sum(array.size for array in generator.weights.values())
    figure = f"the generator has {weights:,} weights, and was trained for {'; then afresh for '.join(runs)}"
    if step := generator.spec.coarsening:
        figure += f". To hide its members it gave up detail, at step {step} of {len(STEPS) - 1}: {STEPS[step].words}"
        cost = STEPS[step].ks_cost(sum(generator.spec.codecs[0].rows) + generator.spec.codecs[0].rare_rows)
        figure += f". That moves a column by a KS distance of about {cost:.3f}, and the other checks show the rest"
    return judge(ORIGIN, None, "attempts", counted(len(attempts)), None, figure=figure, fix="")
