"""The audit node: a table of findings, stamped with the fingerprints of what was audited."""

from collections.abc import Sequence
from datetime import UTC, datetime

import pyarrow as pa

from dbt_understudy.audit.finding import Finding, counted, judge
from dbt_understudy.audit.last import write_last_audit
from dbt_understudy.domain.dossier import Exhibits
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.sql import as_text, as_typed, column_types, literal, rows_fingerprint
from dbt_understudy.nodes.dossiers import Details, make_dossier
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.runtime import Relation, Session, node, project, record
from dbt_understudy.release import history
from dbt_understudy.release.ledger import Entry, Keys, Ledger
from dbt_understudy.release.receipt import versions
from dbt_understudy.report.page import Stamp, render
from dbt_understudy.synthesis.generator import Generator

ORIGIN = "drawn_by_generator"
_TEXT = ("check", "column", "measure", "status", "message", "sampled")
_FIGURES = ("value", "lower", "upper", "threshold", "baseline", "on_copy", "protection_cost")
SCHEMA = pa.schema([*((name, pa.string()) for name in _TEXT), *((name, pa.float64()) for name in _FIGURES)])


@node
def audit(session: Session, plan: Relation, prepared: Relation, generator: Relation, candidate: Relation) -> Relation:
    inputs = Inputs(plan, prepared)
    types, fitted = inputs.plan.types, inputs.generator(generator)
    if column_types(candidate) != types or len(candidate) == 0:
        raise UnderstudyError(f"{inputs.model}__candidate is empty, or lacks the model's columns. Run `dbt build`.")
    fingerprint = rows_fingerprint(candidate)
    utility = inputs.plan.settings.model_dump(include={"target", "min_utility"})
    recent = history.recent(project(), inputs.model, inputs.plan.started, other_than=fingerprint)
    keys = inputs.keys(fingerprint, inputs.key("audit", inputs.plan.request, utility, fingerprint, recent))

    def examine() -> pa.Table:
        # A reused audit needs no scikit-learn, which is slow to import.
        from dbt_understudy.audit.exhibits import gather_exhibits
        from dbt_understudy.audit.run import run_audit

        text, source = as_text(candidate, types), inputs.focused_source(fitted)
        findings = run_audit(
            source=source,
            candidate=text,
            as_drawn=fitted.draw(inputs.plan.rows, inputs.rng("sample"), inputs.strata(fitted)),
            earlier=[history.recall(project(), inputs.model, own, types) for own in recent],
            rng=inputs.rng("audit"),
            **utility,
        )
        expected = rows_fingerprint(as_typed(session, inputs.sample(fitted)[0], types))
        findings += [_provenance(fingerprint == expected), _attempts(fitted)]
        exhibits = gather_exhibits(source, text, findings, inputs.rng("exhibits"))
        return _table(findings).replace_schema_metadata({"exhibits": exhibits.model_dump_json()})

    examined, reused = inputs.cache.get("audit", keys.audit, examine)
    exhibits = Exhibits.model_validate_json(examined.schema.metadata[b"exhibits"])
    revocation = _revocation(Ledger(project()).revocation(inputs.model, fingerprint, keys))
    findings = pa.concat_tables([examined.replace_schema_metadata(), _table([revocation])])
    _conclude(inputs, findings, exhibits, len(candidate), fingerprint, keys, reused)

    details = Details(keys=keys, exhibits=exhibits.public(), note=inputs.note).model_dump_json()
    findings = findings.append_column("details", pa.array([details, *[None] * (len(findings) - 1)], pa.string()))
    stamps = f"{literal(fingerprint)} as rows_fingerprint, {literal(inputs.plan.spec_fingerprint)} as spec_fingerprint"
    return session.from_arrow(findings).project(f"*, {stamps}")


def _conclude(
    inputs: Inputs, findings: pa.Table, exhibits: Exhibits, rows: int, fingerprint: str, keys: Keys, reused: bool
) -> None:
    """Writes the ledger and the private report, and says how it went."""
    dossier = make_dossier(inputs.plan, findings.to_pylist(), exhibits, rows, fingerprint)
    blockers = ", ".join(dict.fromkeys(finding["check"] for finding in dossier.blocking))
    outcome = {"outcome": "blocked", "reason": f"{blockers}."} if blockers else {"outcome": "passed"}
    record(inputs.model, rows_fingerprint=fingerprint, keys=keys, **inputs.plan.ledger_facts, **outcome)
    write_last_audit(project(), inputs.plan.columns, inputs.plan.policy, dossier.findings)
    path = project().private("reports", f"{inputs.model}.html")
    write_whole(path, render(dossier, Stamp(datetime.now(UTC), versions())).encode())
    passed = len(findings) - len(dossier.blocking)
    inputs.log(f"{passed:,} of {len(findings):,} findings pass{' (the audit is reused)' if reused else ''}")
    inputs.log(f"{'the release is blocked. Its' if blockers else 'the'} private report is {path}")


def _table(findings: Sequence[Finding]) -> pa.Table:
    return pa.Table.from_pylist([finding.row() for finding in findings], schema=SCHEMA)


def _provenance(is_own: bool) -> Finding:
    """Rows drawn for an earlier source would be compared with the wrong people, and could pass while they leak."""
    figure = f"candidates that this source's generator did not draw: {int(not is_own)}"
    fix = "Rebuild the candidate with `dbt build`."
    return judge(ORIGIN, None, "foreign_candidates", counted(int(not is_own)), 0, figure=figure, fix=fix)


def _revocation(entry: Entry | None) -> Finding:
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
