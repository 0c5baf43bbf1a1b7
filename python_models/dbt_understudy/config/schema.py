"""A model's columns and tests as dbt's YAML has them, for where there is no table or no manifest."""

from collections.abc import Iterator, Mapping
from typing import Any

import duckdb

from dbt_understudy.config.declarations import Declaration, read_declarations
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.tabular.sql import published_type, scratch


def declared_types(place: str, written: Mapping[str, str | None]) -> dict[str, str]:
    """Each column's type in DuckDB's own spelling."""
    types, lacking = {}, []
    for name, data_type in written.items():
        try:
            types[name.removeprefix('"').removesuffix('"')] = published_type(str(scratch().sqltype(data_type or "")))
        except duckdb.Error:
            lacking.append(f'"{name}"')
    if not written:
        raise UnderstudyError(
            f"{place}: its engine reads no rows, so it needs `columns`, each with a `data_type`. List them."
        )
    if lacking:
        raise UnderstudyError(f"{place}: for each of {', '.join(lacking)}, declare a `data_type` that DuckDB knows.")
    return types


def meta_of(owner: Mapping[str, Any]) -> dict[str, Any]:
    return {**owner.get("meta", {}), **owner.get("config", {}).get("meta", {})}


def declarations_of(model: Mapping[str, Any]) -> tuple[Declaration, ...]:
    columns = model.get("columns", [])
    tests = [
        *_tests(model, {}),
        *(test for column in columns for test in _tests(column, {"column_name": column["name"]})),
    ]
    return read_declarations(
        tests, model.get("constraints", []), {c["name"]: c.get("constraints", []) for c in columns}
    )


def _tests(owner: Mapping[str, Any], implied: dict[str, str]) -> Iterator[dict[str, Any]]:
    for test in [*owner.get("data_tests", []), *owner.get("tests", [])]:
        [(name, body)] = [(test, {})] if isinstance(test, str) else test.items()
        package, _, name = name.rpartition(".")
        config = {"where": None, "severity": "error", "error_if": "!= 0"} | body.get("config", {})
        yield config | {"name": name, "namespace": package or None, "kwargs": implied | body.get("arguments", body)}
