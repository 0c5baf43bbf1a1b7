"""The nodes that change `release/`: a model's export, and the withdrawal of unmarked models."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from dbt_understudy.domain.dossier import Dossier
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.layout import mart_name
from dbt_understudy.domain.sql import as_text, rows_fingerprint
from dbt_understudy.nodes.dossiers import Details, make_dossier
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import Relation, Session, log, node, one_row, only_row, project, record
from dbt_understudy.policy.seed import read_seed
from dbt_understudy.release import history
from dbt_understudy.release.bundle import copy_bundle, intact_receipt, write_bundle
from dbt_understudy.release.database import DATABASE
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.parquet import DATA
from dbt_understudy.release.publish import Publish, publishing
from dbt_understudy.release.receipt import release_id
from dbt_understudy.release.withdraw import withdraw_unmarked


@node
def export(session: Session, plan: Relation, audit: Relation, mart: Relation) -> Relation:
    checked = Plan.read(plan)
    model, name = checked.model, mart_name(checked.model)
    # The gate runs as this model's pre-hook, and leaves its word in the session.
    if only_row(session.sql("select getvariable('understudy_cleared') as model"))["model"] != model:
        raise UnderstudyError(f"{model}__export ran without its gate. Run `understudy sync` to restore it.")
    details = Details.model_validate_json(only_row(audit.filter("details is not null"))["details"])
    findings = audit.project("* exclude (details)").to_arrow_table().to_pylist()
    dossier = make_dossier(checked, findings, details.exhibits, len(mart), rows_fingerprint(mart))
    record(
        model, outcome="passed", rows_fingerprint=dossier.rows_fingerprint, keys=details.keys, **checked.ledger_facts
    )
    if not checked.exports:
        record(model, outcome="gated")
        log(model, f'{name} passed, and is not exported: "{checked.target}" is not in `export_targets`')
        return one_row(session, mart=name, row_count=dossier.rows, path="", release="")

    with publishing(project()) as publish:
        if Ledger(project()).revocation(model, dossier.rows_fingerprint, details.keys):
            raise UnderstudyError(f"{name}: these rows were revoked after their audit. Run `dbt build`.")
        is_new = _release(publish, dossier, mart, checked)
        record(model, outcome="released" if is_new else "kept", reason=details.note)
        history.forget_older(project(), model)
    path = f"release/{name}/{DATA}"
    log(model, f"{'released' if is_new else 'kept the same'} {dossier.rows:,} rows in {path} and release/{DATABASE}")
    return one_row(session, mart=name, row_count=dossier.rows, path=path, release=release_id(dossier))


def _release(publish: Publish, dossier: Dossier, mart: Relation, plan: Plan) -> bool:
    """Returns whether the release is a new one."""
    layout, model, release = project(), dossier.model, release_id(dossier)
    folder = layout.release / mart_name(model)
    live, receipt = Ledger(layout).live(model), intact_receipt(folder)
    # The ledger vouches for the receipt: otherwise a forged folder would be kept, and even signed.
    if live and receipt and (receipt.release, receipt.digest) == (release, live.receipt_digest):
        record(model, release=release, released_at=receipt.released_at, receipt_digest=receipt.digest)
        if receipt.sealed() != receipt or not (layout.release / DATABASE).exists():
            publish({model: partial(copy_bundle, previous=folder, receipt=receipt)})
        return False

    def write(staged: Path) -> None:
        now = datetime.now(UTC).replace(microsecond=0)
        written = write_bundle(staged, dossier, as_text(mart, plan.types), now, folder)
        # Both come before the switch, so that a release is never live without them.
        history.remember(layout, model, dossier.rows_fingerprint, staged / DATA)
        record(model, release=release, released_at=now, receipt_digest=written.digest)

    publish({model: write})
    return True


@node
def withdrawals(session: Session, build: Relation) -> Relation:
    """For a machine that only builds, where `understudy sync` never sees a model being unmarked."""
    row = only_row(build)
    marked = {own["model"] for own in read_seed((project().root / row["seed_path"]).read_text("utf-8-sig"))}
    withdrawn = withdraw_unmarked(project(), marked, row["target"], session)
    for name in withdrawn:
        log(name, "withdrawn, since its model is no longer marked")
    return one_row(session, withdrawn=", ".join(withdrawn))
