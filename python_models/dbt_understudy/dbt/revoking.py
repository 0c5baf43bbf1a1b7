"""`understudy revoke`, which must work even where the ledger has lost the release or does not say where its mart is."""

import json
import uuid
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import duckdb

from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.runner import Dbt, DbtOptions
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release import history
from dbt_understudy.release.homes import homes_of
from dbt_understudy.release.ledger import Entry, Keys, Ledger
from dbt_understudy.release.parquet import DATA
from dbt_understudy.release.receipt import Receipt, read_receipt
from dbt_understudy.release.withdraw import revoke
from dbt_understudy.storage.layout import mart_name


def revoke_mart(directory: Path, options: DbtOptions, name: str, release: str | None, reason: str) -> Entry:
    folders = Folders.of(directory)
    ledger = Ledger(folders)
    _record_from_receipts(folders, name)
    releases = [entry for entry in ledger.entries() if entry.release and name in (entry.model, mart_name(entry.model))]
    family = {model for entry in releases for model in (entry.model, *entry.family)}
    unplaced = [model for model in sorted(family) if all(entry.homes is None for entry in ledger.entries(model))]
    trouble = None
    try:
        _ask_the_warehouse(folders, options, unplaced)
    except UnderstudyError as error:
        trouble = error
    # The release goes first, whatever is wrong with the warehouse.
    entry = revoke(folders, name, release, reason)
    if trouble:
        raise UnderstudyError(
            f"{mart_name(entry.model)} has left release/, but the ledger does not say which databases hold it, and dbt "
            f"could not tell. Correct this, and run `understudy revoke {mart_name(entry.model)}` again.\n{trouble}"
        )
    return entry


def _record_from_receipts(folders: Folders, name: str) -> None:
    """Enters a live release that the ledger lacks, and those of its relatives."""
    found = filter(None, map(read_receipt, sorted(folders.release.glob(mart_name("*")))))
    receipts: dict[str, Receipt] = {receipt.mart: receipt for receipt in found}
    family = [mart for mart in receipts if mart in (name, mart_name(name))]
    for mart in family:
        joined = (
            receipt.mart
            for receipt in receipts.values()
            if mart in receipt.parents or receipt.mart in receipts[mart].parents
        )
        family += [relative for relative in joined if relative not in family]
    ledger, models = Ledger(folders), [receipts[mart].columns[0].model for mart in family]
    for model, receipt in zip(models, map(receipts.__getitem__, family), strict=True):
        if not any(entry.release == receipt.release and entry.receipt_digest for entry in ledger.entries(model)):
            history.remember(folders, model, receipt.rows_fingerprint, folders.release / receipt.mart / DATA)
            facts = receipt.model_dump(include={"release", "released_at", "rows_fingerprint"})
            facts |= {"receipt_digest": receipt.digest, "policy": receipt.policy_hash, "family": models}
            ledger.record(model, str(uuid.uuid4()), outcome="released", reason="Entered from its receipt.", **facts)


def _ask_the_warehouse(folders: Folders, options: DbtOptions, models: Sequence[str]) -> None:
    """Notes where this target keeps each model's tables and, if the ledger lacks them, the keys in its audit."""
    if not models:
        return
    ledger = Ledger(folders)
    with closing(Dbt(folders, options)) as dbt, dbt.warehouse() as warehouse:
        nodes = {node.name: node for node in dbt.manifest.nodes.values()}
        for model in models:
            steps = [mart_name(model), *(f"{model}__{step}" for step in ("candidate", "audit", "export"))]
            tables = [(nodes[step].database, nodes[step].schema, nodes[step].alias) for step in steps if step in nodes]
            for entry in [released for released in ledger.entries(model) if released.receipt_digest][-1:]:
                keys = entry.keys or _audited_keys(warehouse, nodes.get(f"{model}__audit"), entry)
                ledger.record(model, entry.id, format=2, homes=homes_of(folders, warehouse, tables), keys=keys)


def _audited_keys(warehouse: duckdb.DuckDBPyConnection, audit: object, entry: Entry) -> Keys | None:
    query = (
        f"select details from {getattr(audit, 'relation_name', '')} where details is not null and rows_fingerprint = ?"
    )
    with suppress(duckdb.Error):
        for (details,) in warehouse.execute(query, [entry.rows_fingerprint]).fetchall():
            return Keys.model_validate(json.loads(details)["keys"])
    return None
