"""Ties a private engine's releases to one ledger, so that losing it cannot reset the privacy budget."""

import secrets
from pathlib import Path

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.committed import COMMITTED, Committed
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import STATE_VARIABLE, Layout


def start_history(layout: Layout) -> None:
    """Makes this machine's ledger the one that counts. What it has recorded stays, and any other stops counting."""
    name = secrets.token_hex(16)
    committed = Committed.read(layout).model_copy(update={"budget_ledger": name})
    write_whole(_name_path(layout), name.encode())
    committed.write(layout)


def require_history(layout: Layout, place: str) -> None:
    wanted, path = Committed.read(layout).budget_ledger, _name_path(layout)
    if not wanted:
        raise UnderstudyError(f"{COMMITTED}: it does not name the privacy budget's ledger. Run `understudy sync`.")
    # A ledger of format 1 has no name, and is known by its spending.
    if not (path.read_bytes() == wanted.encode() if path.exists() else Ledger(layout).costs()):
        raise UnderstudyError(
            f"{place}: {layout.shown(layout.state)} lacks the ledger of the privacy budget that {COMMITTED} names, so "
            f"earlier releases cannot be counted. Restore that folder, or set {STATE_VARIABLE} to where it is. To "
            "test without releasing, leave this target out of `export_targets`. To forget what was spent elsewhere, "
            "run `understudy new-history` and commit the file."
        )


def _name_path(layout: Layout) -> Path:
    """It lies among the entries, so that it is lost when they are."""
    return layout.private("ledger", "name")
