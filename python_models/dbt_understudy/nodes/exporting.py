"""The nodes that change `release/`: a model's export, and the withdrawal of unmarked models."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pyarrow as pa

from dbt_understudy.audit.result import AuditResult
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.nodes.audit_results import Details, make_result
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import ALONE, Refs, Session, log, node, one_row, only_row, project, record
from dbt_understudy.policy.seed import read_seed
from dbt_understudy.release import history
from dbt_understudy.release.budget_ledger import require_history
from dbt_understudy.release.bundle import copy_bundle, intact_receipt, write_bundle
from dbt_understudy.release.database import DATABASE
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.parquet import DATA
from dbt_understudy.release.publish import Writer, publishing
from dbt_understudy.release.receipt import RELATED, release_id
from dbt_understudy.release.withdraw import withdraw_unmarked
from dbt_understudy.report.page import render_related
from dbt_understudy.storage.layout import mart_name
from dbt_understudy.tabular.sql import Relation


@dataclass(frozen=True)
class Cleared:
    """A mart that has passed the gate."""

    plan: Plan
    details: Details
    result: AuditResult
    mart: Relation


@node
def export(session: Session, plan: Relation, audit: Relation, mart: Relation, relatives: Refs = ALONE) -> Relation:
    """Writes a model's mart and its relatives', in one step."""
    first = _cleared(plan, audit, mart)
    model = first.plan.model
    # The gate runs as this model's pre-hook, and leaves its word in the session.
    if only_row(session.sql("select getvariable('understudy_cleared') as model"))["model"] != model:
        raise UnderstudyError(f"{model}__export ran without its gate. Run `understudy sync` to restore it.")
    family = {model: first} | {
        name: _cleared(relatives[f"{name}__plan"], relatives[f"{name}__audit"], relatives[mart_name(name)])
        for name in first.plan.family.members[1:]
    }
    for name, member in family.items():
        facts = member.plan.ledger_facts
        record(
            name, outcome="passed", rows_fingerprint=member.result.rows_fingerprint, keys=member.details.keys, **facts
        )
    held = next((name for name, member in family.items() if not member.plan.exports), None)
    if held:
        for name in family:
            record(name, outcome="gated", exports=False)
            why = f'"{first.plan.target}" is not in the `export_targets` of {held}'
            log(name, f"{mart_name(name)} passed, and is not exported: {why}")
    else:
        _publish(family)
    rows = [
        {
            "mart": mart_name(name),
            "row_count": member.result.rows,
            "path": "" if held else f"release/{mart_name(name)}/{DATA}",
            "release": "" if held else release_id(member.result),
        }
        for name, member in family.items()
    ]
    return session.from_arrow(pa.Table.from_pylist(rows))


def _cleared(plan: Relation, audit: Relation, mart: Relation) -> Cleared:
    checked = Plan.read(plan)
    details = Details.model_validate_json(only_row(audit.filter("details is not null"))["details"])
    findings = audit.project("* exclude (details)").to_arrow_table().to_pylist()
    return Cleared(
        checked,
        details,
        make_result(checked, findings, details, len(mart), findings[0]["rows_fingerprint"]).public(),
        mart,
    )


def _publish(family: Mapping[str, Cleared]) -> None:
    with publishing(project()) as publish:
        for name, member in family.items():
            if Ledger(project()).revocation(name, member.result.rows_fingerprint, member.details.keys):
                raise UnderstudyError(f"{mart_name(name)}: these rows were revoked after their audit. Run `dbt build`.")
            if member.details.cost and member.plan.epsilon_budget:
                require_history(project(), member.plan.place)
                Ledger(project()).require_budget(member.plan.place, member.details.cost, member.plan.epsilon_budget)
                record(name, cost=member.details.cost)
        changes = {name: _change(member) for name, member in family.items()}
        if writers := {name: writer for name, (writer, _) in changes.items() if writer}:
            publish(_with_related_page(writers, family) if len(family) > 1 else writers)
        for name, (_, is_new) in changes.items():
            record(name, outcome="released" if is_new else "kept", reason=family[name].details.note)
            history.forget_older(project(), name)


def _with_related_page(
    writers: Mapping[str, Callable[[Path], None]], family: Mapping[str, Cleared]
) -> dict[str, Writer]:
    """Each mart's folder gets the page, so one whose release stands is written again too."""
    page = render_related({release_id(member.result): member.result for member in family.values()})

    def write(name: str, staged: Path) -> None:
        if name in writers:
            writers[name](staged)
        else:
            shutil.copytree(project().release / mart_name(name), staged, dirs_exist_ok=True)
        (staged / RELATED).write_text(page, "utf-8")

    return {name: partial(write, name) for name in family}


def _change(cleared: Cleared) -> tuple[Writer, bool]:
    """What writes the mart's folder, if anything must, and whether the release is a new one."""
    layout, result, model, release = project(), cleared.result, cleared.plan.model, release_id(cleared.result)
    folder = layout.release / mart_name(model)
    live, receipt = Ledger(layout).live(model), intact_receipt(folder)
    # The ledger vouches for the receipt: otherwise a forged folder would be kept, and even signed.
    if live and receipt and (receipt.release, receipt.digest) == (release, live.receipt_digest):
        record(model, release=release, released_at=receipt.released_at, receipt_digest=receipt.digest)
        is_whole = receipt.sealed() == receipt and (layout.release / DATABASE).exists()
        return None if is_whole else partial(copy_bundle, previous=folder, receipt=receipt), False

    def write(staged: Path) -> None:
        now = datetime.now(UTC).replace(microsecond=0)
        written = write_bundle(staged, result, cleared.mart, now, folder)
        # Both come before the switch, so that a release is never live without them.
        history.remember(layout, model, result.rows_fingerprint, staged / DATA)
        record(model, release=release, released_at=now, receipt_digest=written.digest)

    return write, True


@node
def withdrawals(session: Session, build: Relation) -> Relation:
    """For a machine that only builds, where `understudy sync` never sees a model being unmarked."""
    row = only_row(build)
    marked = {column["model"] for column in read_seed((project().root / row["seed_path"]).read_text("utf-8-sig"))}
    withdrawn = withdraw_unmarked(project(), marked, row["target"], session)
    for name in withdrawn:
        log(name, "withdrawn, since its model is no longer marked")
    return one_row(session, withdrawn=", ".join(withdrawn))
