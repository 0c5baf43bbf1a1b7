"""The seeds as CSV text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.storage.digests import digest

SEED_NAME = "column_sensitivities"
RULES_SEED = "understudy_rules"
DUTIES_SEED = "understudy_duties"
ACCOUNT_SEED = "understudy_clauses"
FIELDS = tuple(ColumnPolicy.model_fields)
ACCOUNT_FIELDS = ("rule_id", "document", "location", "outcome", "model", "columns", "effect", "accepted_by", "sentence")
DUTY_FIELDS = ("duty", "rule_id", "document", "location", "sentence")

# A spreadsheet would run these cells as formulas, or dbt would load them as NULL. A leading ' keeps them text.
_NEEDS_GUARD = re.compile(r"[=+\-@'\s]|null\s*$", re.IGNORECASE)


def write_csv(fields: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(fields)
    writer.writerows([_cell(row[name]) for name in fields] for row in rows)
    return out.getvalue()


def write_seed(columns: Iterable[ColumnPolicy]) -> str:
    return write_csv(FIELDS, (column.model_dump() for column in columns))


def read_seed(text: str, fields: Sequence[str] = FIELDS) -> list[dict[str, str]]:
    rows = csv.DictReader(io.StringIO(text))
    return [{name: (row.get(name) or "").removeprefix("'") for name in fields} for row in rows]


def read_seed_file(path: Path, fields: Sequence[str] = FIELDS) -> list[dict[str, str]]:
    return read_seed(path.read_text("utf-8-sig"), fields) if path.exists() else []


def parse_row(row: Mapping[str, str | None]) -> ColumnPolicy:
    return ColumnPolicy.model_validate({name: value for name, value in row.items() if value})


def seed_digest(rows: Sequence[Mapping[str, str | None]], model: str) -> str:
    """Covers one model's rows, whether they were read from the file or from the warehouse."""
    return digest(sorted([row[name] or "" for name in FIELDS] for row in rows if row["model"] == model))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = "" if value is None else str(value)
    return f"'{text}" if _NEEDS_GUARD.match(text) else text
