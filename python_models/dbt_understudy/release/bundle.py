"""One mart's folder: its rows, contract, report and receipt."""

import shutil
from datetime import datetime
from pathlib import Path

import duckdb

from dbt_understudy.audit.result import AuditResult
from dbt_understudy.config.columns import types_of
from dbt_understudy.release.contract import read_contract, write_contract
from dbt_understudy.release.parquet import DATA, Marks, write_parquet
from dbt_understudy.release.receipt import (
    BOUND_FILES,
    CONTRACT,
    RECEIPT,
    REPORT,
    Receipt,
    new_receipt,
    read_receipt,
    release_id,
    versions,
)
from dbt_understudy.report.page import Stamp, render
from dbt_understudy.storage.digests import file_digest


def write_bundle(
    folder: Path, result: AuditResult, rows: duckdb.DuckDBPyRelation, at: datetime, previous: Path
) -> Receipt:
    release, types = release_id(result), types_of(result.columns)
    marks = Marks(
        synthetic=not result.settings.public,
        types=types,
        release=release,
        description=result.description,
        descriptions=result.descriptions,
    )
    write_parquet(rows, folder / DATA, marks)
    write_contract(result, rows, release, read_contract(previous / CONTRACT), folder / CONTRACT)
    (folder / REPORT).write_text(render(result, Stamp(at, versions(), release)), "utf-8")
    _write_receipt(folder, receipt := new_receipt(result, at, folder))
    return receipt


def copy_bundle(folder: Path, previous: Path, receipt: Receipt) -> None:
    """The same release under the signing key of today."""
    for name in BOUND_FILES:
        shutil.copyfile(previous / name, folder / name)
    _write_receipt(folder, receipt.sealed())


def intact_receipt(folder: Path) -> Receipt | None:
    """The folder's receipt, if it and the files that it binds are as they were written."""
    receipt = read_receipt(folder)
    if receipt and receipt.digest == receipt.content_digest():
        return receipt if receipt.files == {name: file_digest(folder / name) for name in BOUND_FILES} else None
    return None


def _write_receipt(folder: Path, receipt: Receipt) -> None:
    (folder / RECEIPT).write_text(receipt.model_dump_json(indent=1), "utf-8")
