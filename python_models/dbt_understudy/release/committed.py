"""What a fresh clone must know of the project's past: its revocations, and that a privacy budget is being spent.

The file is committed, so it holds digests and no reasons.
"""

from typing import Literal

from pydantic import AwareDatetime, ValidationError

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.records import Record
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout

COMMITTED = "understudy_history.json"


class Revocation(Record):
    model: str
    release: str
    at: AwareDatetime
    rows_fingerprint: str
    # Keyed by the project secret. It is empty where neither the ledger nor the warehouse knew it.
    generator: str = ""


class Committed(Record):
    format: Literal[1] = 1
    # Names the one ledger that has the budget's spending.
    budget_ledger: str = ""
    revoked: tuple[Revocation, ...] = ()

    @classmethod
    def read(cls, layout: Layout) -> "Committed":
        path = layout.root / COMMITTED
        try:
            return cls.model_validate_json(path.read_text("utf-8-sig")) if path.exists() else cls()
        except (ValidationError, UnicodeError):
            raise UnderstudyError(
                f"{COMMITTED}: the file is damaged, or is from a later version. Restore it from git, or upgrade. After "
                "a merge, keep the revocations of both sides."
            ) from None

    def write(self, layout: Layout) -> None:
        write_whole(layout.root / COMMITTED, f"{self.model_dump_json(indent=1)}\n".encode())
