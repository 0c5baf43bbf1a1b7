"""The audit node: a table of findings, stamped with the fingerprints of what was audited."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa

from dbt_understudy.audit.census import Census
from dbt_understudy.audit.constraints import CHECK as RULES
from dbt_understudy.audit.constraints import constraints_hold
from dbt_understudy.audit.finding import Finding, counted, judge, not_applicable
from dbt_understudy.audit.last import write_last_audit
from dbt_understudy.domain.checks import CHECKS
from dbt_understudy.domain.dossier import Exhibits
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.sql import column_types, literal, rows_checksum, rows_fingerprint
from dbt_understudy.nodes.dossiers import Details, make_dossier
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.made_parents import attacked_rows
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import ALONE, Relation, Relatives, Session, log, node, project, record
from dbt_understudy.nodes.staging import staged_candidate
from dbt_understudy.release import history
from dbt_understudy.release.committed import Revocation
from dbt_understudy.release.ledger import Keys, Ledger
from dbt_understudy.release.receipt import versions
from dbt_understudy.report.page import Stamp, render
from dbt_understudy.synthesis.generator import Generator

ORIGIN = "drawn_by_generator"
_TEXT = ("check", "column", "measure", "status", "message", "sampled")
_FIGURES = ("value", "lower", "upper", "threshold", "baseline", "on_copy", "protection_cost")
SCHEMA = pa.schema([*((name, pa.string()) for name in _TEXT), *((name, pa.float64()) for name in _FIGURES)])


class Audited(NamedTuple):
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
    relatives: Relatives = ALONE,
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
        is_own = rows_checksum(staged_candidate(session, inputs, fitted)[0]) == checksum
        made = {own.parent: relatives[f"{own.parent}__candidate"] for own in inputs.plan.family.parents(inputs.model)}
        findings = [*constraints_hold(inputs.source, candidate, made), _provenance(is_own)]
        if prepared is None:
            unread = [finding for finding in _unread(inputs.plan, "no real data was read") if finding.check != RULES]
            return _table(unread + findings).replace_schema_metadata({"exhibits": "{}"})
        # A reused audit needs no scikit-learn, which is slow to import.
        from dbt_understudy.audit.exhibits import gather_exhibits
        from dbt_understudy.audit.run import run_audit

        source, text = attacked_rows(inputs.focused_source(fitted), candidate, relatives)
        rng = inputs.rng("as drawn")
        parents = {own.reference: fitted.with_counts(own.reference, own.synthetic, rng) for own in source.parents}
        is_sampled = bool(source.whole) or len(text) < len(candidate)
        if is_sampled:
            inputs.log(f"attacking a sample of {len(text):,} rows, and checking all {len(candidate):,} for real values")
        findings += run_audit(
            source=source,
            candidate=text,
            as_drawn=fitted.draw(len(text), rng, inputs.strata(fitted), parents),
            earlier=[history.recall(project(), inputs.model, own, types) for own in recent],
            rng=inputs.rng("audit"),
            privacy=fitted.blueprint.privacy,
            census=Census(prepared, candidate, inputs.log) if is_sampled else None,
            **utility,
        )
        findings += [] if fitted.blueprint.privacy else [_attempts(fitted)]
        exhibits = gather_exhibits(source, text, findings, inputs.rng("exhibits"))
        return _table(findings).replace_schema_metadata({"exhibits": exhibits.model_dump_json()})

    examined, reused = inputs.cache.get("audit", keys.audit, examine)
    exhibits = Exhibits.model_validate_json(examined.schema.metadata[b"exhibits"])
    details = Details(
        keys=keys,
        exhibits=exhibits,
        note=inputs.note,
        parents=inputs.parent_fingerprints,
        privacy=fitted.blueprint.privacy,
        cost=inputs.cost(keys.generator),
    )
    rows = Audited(len(candidate), fingerprint, checksum)
    return _conclude(session, inputs.plan, examined.replace_schema_metadata(), details, rows, reused)


@node
def public_audit(session: Session, plan: Relation, candidate: Relation) -> Relation:
    """A table that is declared public has nobody to protect. Its findings say so, and it can still be revoked."""
    checked, fingerprint = Plan.read(plan), rows_fingerprint(candidate)
    findings = [
        *_unread(checked, "the table is declared public"),
        _provenance(fingerprint == checked.source_fingerprint),
    ]
    keys = Keys(config="", data="", generator=fingerprint, audit="")
    details = Details(keys=keys, exhibits=Exhibits())
    rows = Audited(len(candidate), fingerprint, rows_checksum(candidate))
    return _conclude(session, checked, _table(findings), details, rows, reused=False)


def _conclude(
    session: Session, plan: Plan, examined: pa.Table, details: Details, rows: Audited, reused: bool
) -> Relation:
    """Writes the ledger and the private report, says how it went, and stamps the findings."""
    size, fingerprint, checksum = rows
    revocation = _revocation(Ledger(project()).revocation(plan.model, fingerprint, details.keys))
    findings = pa.concat_tables([examined, _table([revocation])])
    dossier = make_dossier(plan, findings.to_pylist(), details, size, fingerprint)
    blockers = ", ".join(dict.fromkeys(finding["check"] for finding in dossier.blocking))
    outcome = {"outcome": "blocked", "reason": f"{blockers}."} if blockers else {"outcome": "passed"}
    record(plan.model, rows_fingerprint=fingerprint, keys=details.keys, **plan.ledger_facts, **outcome)
    write_last_audit(project(), plan.columns, plan.policy, dossier.findings)
    path = project().private("reports", f"{plan.model}.html")
    write_whole(path, render(dossier, Stamp(datetime.now(UTC), versions())).encode())
    passed = len(findings) - len(dossier.blocking)
    log(plan.model, f"{passed:,} of {len(findings):,} findings pass{' (the audit is reused)' if reused else ''}")
    log(plan.model, f"{'the release is blocked. Its' if blockers else 'the'} private report is {path}")

    public = details.model_copy(update={"exhibits": details.exhibits.public()}).model_dump_json()
    findings = findings.append_column("details", pa.array([public, *[None] * (len(findings) - 1)], pa.string()))
    return session.from_arrow(findings).project(
        f"*, {literal(fingerprint)} as rows_fingerprint, {literal(plan.spec_fingerprint)} as spec_fingerprint, "
        f"{literal(checksum)} as rows_checksum, "
        f"[{', '.join(map(literal, details.parents.values()))}]::varchar[] as parent_fingerprints"
    )


def _unread(plan: Plan, why: str) -> list[Finding]:
    """Every finding that the gate requires, for rows that there is nobody's data to compare with."""
    by_column = ("no_private_values", "ks_within_bound", "attack_accuracy_below")
    places = [*((check, None) for check in CHECKS), *((check, name) for check in by_column for name in plan.types)]
    return [not_applicable(check, "unread", why, column) for check, column in places]


def _table(findings: Sequence[Finding]) -> pa.Table:
    return pa.Table.from_pylist([finding.row() for finding in findings], schema=SCHEMA)


def _provenance(is_own: bool) -> Finding:
    """Rows drawn for an earlier source would be compared with the wrong people, and could pass while they leak."""
    figure = f"candidates that this source's generator did not draw: {int(not is_own)}"
    fix = "Rebuild the candidate with `dbt build`."
    return judge(ORIGIN, None, "foreign_candidates", counted(int(not is_own)), 0, figure=figure, fix=fix)


def _revocation(entry: Revocation | None) -> Finding:
    figure = (
        f"release {entry.release}, from this generator, was revoked on {entry.at:%Y-%m-%d}"
        if entry
        else "no release from this generator is revoked"
    )
    fix = "Change the data or a column's level, raise `regularisation`, or unmark the model."
    return judge(ORIGIN, None, "revoked", counted(int(bool(entry))), 0, figure=figure, fix=fix, says_limit=False)


def _attempts(generator: Generator) -> Finding:
    attempts = generator.blueprint.attempts
    runs = (
        f"{run.steps:,} steps of {run.batch} rows at `regularisation` {run.regularisation}, fitting seen rows better "
        f"than unseen ones by {run.gap:.2f} nats of {run.limit:.2f} allowed"
        for run in attempts
    )
    weights = sum(array.size for array in generator.weights.values())
    figure = f"the generator has {weights:,} weights, and was trained for {'; then afresh for '.join(runs)}"
    return judge(ORIGIN, None, "attempts", counted(len(attempts)), None, figure=figure, fix="")
