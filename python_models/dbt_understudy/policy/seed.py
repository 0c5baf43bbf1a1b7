"""The `column_sensitivities` seed as CSV text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.digests import digest

SEED_NAME = "column_sensitivities"
FIELDS = tuple(ColumnPolicy.model_fields)

# A spreadsheet would run these cells as formulas, or dbt would load them as NULL. A leading ' keeps them text.
_NEEDS_GUARD = re.compile(r"[=+\-@'\s]|null\s*$", re.IGNORECASE)


def write_seed(columns: Iterable[ColumnPolicy]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(FIELDS)
    writer.writerows([_cell(value) for value in column.model_dump().values()] for column in columns)
    return out.getvalue()


def read_seed(text: str) -> list[dict[str, str]]:
    rows = csv.DictReader(io.StringIO(text))
    return [{name: (row.get(name) or "").removeprefix("'") for name in FIELDS} for row in rows]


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
