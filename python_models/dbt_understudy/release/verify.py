"""`understudy verify`: recomputes what a receipt binds. It needs no real data, no project and no secret."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import duckdb
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from dbt_understudy.audit.registry import CHECKS
from dbt_understudy.config.columns import types_of
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.contract import Contract, read_contract
from dbt_understudy.release.database import DATABASE
from dbt_understudy.release.parquet import DATA, read_parquet
from dbt_understudy.release.publish import REVOKED
from dbt_understudy.release.receipt import BOUND_FILES, CONTRACT, RECEIPT, Receipt, read_receipt
from dbt_understudy.release.signing import is_signed_by
from dbt_understudy.storage.digests import file_digest
from dbt_understudy.tabular.memory import cap_memory
from dbt_understudy.tabular.sql import column_types, connect, literal, quote, rows_fingerprint

_FETCH = "Fetch the release again, or rebuild it."


@dataclass(frozen=True)
class Requirements:
    policy_hash: str | None = None
    max_age: float | None = None
    previous_contract: Path | None = None
    public_key: Ed25519PublicKey | None = None
    revoked: Path | None = None


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Literal["pass", "fail", "skipped"]
    message: str


def verify(folder: Path, required: Requirements) -> list[Outcome]:
    previous = read_contract(required.previous_contract) if required.previous_contract else None
    if required.previous_contract and not previous:
        raise UnderstudyError(f"{required.previous_contract}: this is not a contract. Give an earlier {CONTRACT}.")
    receipt = read_receipt(folder)
    if receipt is None:
        problem = "is missing, malformed or from a later version. A revoked release has none"
        return [Outcome("receipt", "fail", f"{folder / RECEIPT} {problem}; `understudy status` says which it is.")]
    return [*_integrity(folder, receipt), *_terms(folder, receipt, required, previous)]


def _outcome(name: str, holds: bool, passed: str, failed: str) -> Outcome:
    return Outcome(name, "pass", passed) if holds else Outcome(name, "fail", failed)


def _integrity(folder: Path, receipt: Receipt) -> Iterator[Outcome]:
    yield _outcome(
        "receipt",
        receipt.digest == receipt.content_digest(),
        f"{receipt.mart}, release {receipt.release}, matches its own digest.",
        f"{RECEIPT} was altered. {_FETCH}",
    )
    altered = [name for name in BOUND_FILES if file_digest(folder / name) != receipt.files.get(name, "")]
    yield _outcome(
        "files", not altered, "Each file matches the receipt.", f"Altered or missing: {', '.join(altered)}. {_FETCH}"
    )
    with connect() as connection:
        cap_memory(connection, receipt.rows, len(receipt.columns))
        try:
            problem = _row_problem(read_parquet(connection, folder / DATA), receipt)
        except (UnderstudyError, duckdb.Error):
            problem = "it cannot be read"
        rows = f"{receipt.rows:,} rows of {len(receipt.columns):,} columns match the receipt."
        yield _outcome("rows", not problem, rows, f"{DATA}: {problem}. {_FETCH}")

        database = folder.resolve().parent / DATABASE
        if database.exists():
            try:
                connection.execute(f"attach {literal(str(database))} as marts (type duckdb, read_only)")
                problem = _row_problem(connection.sql(f"from marts.main.{quote(receipt.mart)}"), receipt)
            except duckdb.Error:
                problem = "it lacks the mart, is damaged, or is held open for writing"
            yield _outcome(
                "database", not problem, f"{DATABASE} holds the same rows.", f"{DATABASE}: {problem}. {_FETCH}"
            )
        else:
            yield Outcome("database", "skipped", f"No {DATABASE} is beside the folder.")

    contract = read_contract(folder / CONTRACT)
    promised = contract and (contract.mart, [(name, column.type) for name, column in contract.columns.items()])
    agrees = promised == (receipt.mart, list(types_of(receipt.columns).items()))
    yield _outcome("contract", agrees, "It describes these columns.", f"{CONTRACT} describes another table. {_FETCH}")
    required = [name for name, check in CHECKS.items() if check.since <= receipt.format]
    unmet = [
        check for check in required if not ((tally := receipt.checks.get(check)) and 0 < tally.findings == tally.passed)
    ]
    yield _outcome(
        "audit", not unmet, f"All {len(required)} checks ran and passed.", f"No pass for: {', '.join(unmet)}. {_FETCH}"
    )
    if receipt.parents:
        yield _parents(folder.resolve().parent, receipt)


def _parents(release: Path, receipt: Receipt) -> Outcome:
    found = {mart: parent for mart in receipt.parents if (parent := read_receipt(release / mart))}
    others = [mart for mart, parent in found.items() if parent.rows_fingerprint != receipt.parents[mart]]
    if not others and len(found) < len(receipt.parents):
        return Outcome("parents", "skipped", f"Not beside the folder: {', '.join(receipt.parents.keys() - found)}.")
    failed = f"Its keys were not made for this release of {', '.join(others)}. Fetch the related marts together."
    return _outcome("parents", not others, f"It joins to this release of {', '.join(found)}.", failed)


def _row_problem(rows: duckdb.DuckDBPyRelation, receipt: Receipt) -> str:
    if list(column_types(rows).items()) != list(types_of(receipt.columns).items()):
        return "its columns are not the receipt's"
    return (
        ""
        if (len(rows), rows_fingerprint(rows)) == (receipt.rows, receipt.rows_fingerprint)
        else "its rows are not the receipt's"
    )


def _terms(folder: Path, receipt: Receipt, required: Requirements, previous: Contract | None) -> Iterator[Outcome]:
    if required.public_key:
        signed = is_signed_by(required.public_key, receipt.content_digest(), receipt.signature or "")
        fault = "is not this key's, or the receipt was altered" if receipt.signature else "is missing"
        yield _outcome("signature", signed, "It is this key's.", f"The signature {fault}. {_FETCH}")
    else:
        yield Outcome(
            "signature", "skipped", "With no --public-key, edits that agree with one another would go unseen."
        )

    listing = required.revoked or folder.resolve().parent / REVOKED
    if listing.exists():
        yield _revocation(listing, receipt)
    else:
        yield Outcome("revocation", "skipped", f"No {REVOKED} is beside the folder, and none was given with --revoked.")
    if required.policy_hash is not None:
        yield _outcome(
            "policy",
            receipt.policy_hash == required.policy_hash.strip().lower(),
            "It was made under the required policy.",
            f"It was made under the policy {receipt.policy_hash}. Rebuild it under the required one.",
        )
    if required.max_age is not None:
        age = (datetime.now(UTC) - receipt.released_at).total_seconds() / 86_400
        message = f"It is {age:.1f} days old, and the limit is {required.max_age:g}."
        yield _outcome("age", age <= required.max_age, message, f"{message} Build a new release.")
    if previous:
        contract = read_contract(folder / CONTRACT)
        breaks = previous.broken_by(contract) if contract else [f"{CONTRACT} cannot be read"]
        failed = f"{len(breaks):,} breaking: {'; '.join(breaks[:10])}. Restore these, or update the consumers."
        yield _outcome("compatibility", not breaks, "Nothing in the previous contract is broken.", failed)


def _revocation(listing: Path, receipt: Receipt) -> Outcome:
    try:
        revoked = {
            (revoked["mart"], revoked["rows_fingerprint"]): revoked["at"][:10]
            for revoked in json.loads(listing.read_bytes())["revoked"]
        }
    except (ValueError, LookupError, TypeError):
        return Outcome("revocation", "fail", f"{listing} cannot be read. Fetch it again.")
    day = revoked.get((receipt.mart, receipt.rows_fingerprint))
    return _outcome("revocation", not day, "It is not revoked.", f"It was revoked on {day}. Delete every copy of it.")
