"""Each model's last audit, kept outside the warehouse so that it can be read without dbt."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record
from dbt_understudy.storage.digests import digest
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout


class LastAudit(Record):
    format: Literal[1] = 1
    at: datetime
    made_under: str
    findings: list[dict[str, Any]]

    def is_for(self, columns: Sequence[ColumnPolicy], policy: str) -> bool:
        return self.made_under == _rules_digest(columns, policy)


def write_last_audit(
    layout: Layout, columns: Sequence[ColumnPolicy], policy: str, findings: list[dict[str, Any]]
) -> None:
    record = LastAudit(at=datetime.now(UTC), made_under=_rules_digest(columns, policy), findings=findings)
    write_whole(_path(layout, columns[0].model), record.model_dump_json().encode())


def read_last_audit(layout: Layout, model: str) -> LastAudit | None:
    """None where it is missing or damaged. The next build writes it again."""
    try:
        return LastAudit.model_validate_json(_path(layout, model).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _path(layout: Layout, model: str) -> Path:
    return layout.private("audits", f"{model}.json")


def _rules_digest(columns: Sequence[ColumnPolicy], policy: str) -> str:
    return digest([policy, [column.model_dump() for column in columns]])
