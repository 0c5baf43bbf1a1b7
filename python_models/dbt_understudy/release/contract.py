"""`datacontract.yaml`, in the Open Data Contract Standard 3.1, and what counts as breaking one."""

import io
from pathlib import Path
from typing import Any

import duckdb
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbt_understudy.audit.result import AuditResult
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record
from dbt_understudy.release.parquet import DATA, NOTICE, PUBLIC_NOTICE
from dbt_understudy.storage.layout import mart_name
from dbt_understudy.tabular.sql import kind_of, quote

MAX_LISTED_VALUES = 50
_LOGICAL = {"integer": "integer", "fraction": "number", "date": "date", "category": "string"}
_LIMITS = (
    "Not for decisions about individuals, for rare values or extremes, or for joins to real data. "
    "report.html says what was tested."
)


class Promise(Record):
    """What a consumer may rely on in one column."""

    type: str
    required: bool
    unique: bool


class Contract(Record):
    mart: str
    version: str
    columns: dict[str, Promise]

    def broken_by(self, later: "Contract") -> list[str]:
        breaks = [] if self.mart == later.mart else [f"the table {self.mart} is now {later.mart}"]
        for name, old in self.columns.items():
            if (new := later.columns.get(name)) is None:
                breaks.append(f'"{name}" is gone')
                continue
            if old.type != new.type:
                breaks.append(f'"{name}" changed from {old.type} to {new.type}')
            if old.required and not new.required:
                breaks.append(f'"{name}" may now be NULL')
            if old.unique and not new.unique:
                breaks.append(f'"{name}" is no longer unique')
        return breaks


def write_contract(
    result: AuditResult, rows: duckdb.DuckDBPyRelation, release: str, previous: Contract | None, path: Path
) -> None:
    """The major version rises with a breaking change, and the minor one with any other release."""
    name, is_public = mart_name(result.model), result.settings.public
    notice = PUBLIC_NOTICE if is_public else NOTICE
    [counts] = rows.aggregate("count(columns(*))").fetchall()
    whole = {name for name, count in zip(rows.columns, counts, strict=True) if count == result.rows}
    keys = [c.column for c in result.columns if c.is_key and c.column in whole][:1]
    document: dict[str, Any] = {
        "apiVersion": "v3.1.0",
        "kind": "DataContract",
        "id": name,
        "name": name,
        "version": "1.0.0",
        "status": "active",
        "tags": ["public" if is_public else "synthetic"],
        "description": {
            "purpose": result.settings.purpose or result.description or notice,
            "usage": notice,
            "limitations": result.settings.reason if is_public else _LIMITS,
        },
        "servers": [{"server": "release", "type": "local", "format": "parquet", "path": f"./{DATA}"}],
        "customProperties": [
            {"property": "release", "value": release},
            {"property": "policyHash", "value": result.policy},
        ],
        "schema": [
            {
                "name": name,
                "logicalType": "object",
                "physicalType": "table",
                "description": notice,
                "quality": [{"metric": "rowCount", "mustBe": result.rows, "dimension": "completeness"}],
                "properties": [
                    _property(c, rows, result.descriptions.get(c.column), c.column in whole, c.column in keys)
                    for c in result.columns
                ],
            }
        ],
    }
    if previous and previous.version.replace(".", "", 2).isdecimal() and previous.version.count(".") == 2:
        major, minor, _ = (int(part or 0) for part in previous.version.split("."))
        document["version"] = f"{major + 1}.0.0" if previous.broken_by(_parse(document)) else f"{major}.{minor + 1}.0"
    yaml, out = YAML(), io.StringIO()
    # Most readers take YAML 1.1, where a label such as `no` needs quotes.
    yaml.version, yaml.width = (1, 1), 1_000
    yaml.dump(document, out)
    path.write_text(out.getvalue(), "utf-8")


def read_contract(path: Path) -> Contract | None:
    """None where it is missing or malformed."""
    try:
        return _parse(YAML(typ="safe", pure=True).load(path))
    except (OSError, YAMLError, LookupError, TypeError, ValueError, AttributeError):
        return None


def _parse(document: Any) -> Contract:
    [table] = document["schema"]
    columns = {
        column["name"]: Promise(
            type=column["physicalType"], required=column.get("required", False), unique=column.get("unique", False)
        )
        for column in table["properties"]
    }
    return Contract(mart=table["name"], version=document["version"], columns=columns)


def _property(
    column: ColumnPolicy, rows: duckdb.DuckDBPyRelation, description: str | None, is_whole: bool, is_primary: bool
) -> dict[str, Any]:
    described: dict[str, Any] = {
        "name": column.column,
        "description": description,
        "logicalType": _logical_type(column.data_type),
        "physicalType": column.data_type,
        "required": is_whole,
        "unique": column.is_key or None,
        "primaryKey": is_primary or None,
        "primaryKeyPosition": 1 if is_primary else None,
        "classification": "public",
        "tags": ["public" if column.treatment == "public" else "synthetic"],
        "customProperties": [
            {"property": name, "value": value}
            for name, value in {
                "sourceSensitivity": column.sensitivity,
                "sourceCategory": column.category,
                "role": column.role,
                "treatment": column.treatment,
                "treated": column.treated,
                "references": column.references and mart_name(column.references),
                "ruleId": column.rule_id,
            }.items()
            if value
        ],
    }
    if column.data_type == "VARCHAR" and column.treatment == "synthesise":
        distinct = rows.filter(f"{quote(column.column)} is not null").project(quote(column.column)).distinct()
        labels = sorted(label for (label,) in distinct.limit(MAX_LISTED_VALUES + 1).fetchall())
        if 0 < len(labels) <= MAX_LISTED_VALUES:
            valid = {"validValues": labels}
            described["quality"] = [
                {"metric": "invalidValues", "arguments": valid, "mustBe": 0, "dimension": "conformity"}
            ]
    return {name: value for name, value in described.items() if value is not None}


def _logical_type(data_type: str) -> str | None:
    if data_type.startswith("TIME"):
        return "timestamp" if data_type.startswith("TIMESTAMP") else "time"
    return "boolean" if data_type == "BOOLEAN" else _LOGICAL.get(kind_of(data_type))
