"""The tests that a mart repeats from its source, as dbt's YAML."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import Constraint, Reading
from dbt_understudy.config.declarations import Declaration
from dbt_understudy.config.family import Reference
from dbt_understudy.dbt.yaml_text import as_jinja_text
from dbt_understudy.storage.layout import mart_name
from dbt_understudy.tabular.sql import quote


def mart_tests(
    columns: Sequence[ColumnPolicy],
    readings: Sequence[Reading],
    references: Sequence[Reference],
    capabilities: Capabilities,
) -> list[dict[str, Any]]:
    tests: list[dict[str, Any]] = []
    for name, on, body in _tests(columns, readings, references, capabilities):
        # dbt would name a test after its arguments, labels and all.
        label = re.sub(r"\W+", "_", f"{name.rpartition('.')[2]}_{mart_name(columns[0].model)}_{'_'.join(on)[:60]}")
        tests.append({name: {"name": f"{label}_{len(tests) + 1}", **body}})
    return tests


def key_text(columns: Sequence[str]) -> str:
    """One column, or several strung together as dbt's own tests take a composite key."""
    return as_jinja_text(" || '|' || ".join(map(quote, columns)))


def _tests(
    columns: Sequence[ColumnPolicy],
    readings: Sequence[Reading],
    references: Sequence[Reference],
    capabilities: Capabilities,
) -> Iterator[tuple[str, tuple[str, ...], dict[str, Any]]]:
    by_name, seen = {column.column: column for column in columns}, set()
    for reading in readings:
        if (rule := reading.constraint) and (identity := (rule.kind, rule.columns, rule.sql)) not in seen:
            seen.add(identity)
            name, arguments, config = _repeated(rule, reading.declaration, by_name[rule.columns[0]], capabilities)
            config |= {"severity": "warn"} if rule.is_lenient else {}
            yield name, rule.columns, {"arguments": arguments} | ({"config": config} if config else {})
    for reference in references:
        if by_name[reference.columns[0]].treatment != "public":
            target = {"to": f"ref('{mart_name(reference.parent)}')", "field": key_text(reference.parent_columns)}
            yield (
                "relationships",
                reference.columns,
                {"arguments": {"column_name": key_text(reference.columns), **target}},
            )


def _repeated(
    rule: Constraint, declaration: Declaration | None, first: ColumnPolicy, capabilities: Capabilities
) -> tuple[str, dict[str, Any], dict[str, Any]]:
    # To the other engines a declared label is public, whoever has it.
    if rule.kind == "accepted_values" and first.treatment == "synthesise" and capabilities.learns_from_values:
        source = {"prepared": f"ref('{first.model}__prepared')", "min_individuals": first.min_individuals}
        return "understudy.accepted_values_of", {"column_name": key_text(rule.columns), **source}, {}
    if declaration and declaration.is_test:
        name = ".".join(filter(None, [declaration.package, declaration.name]))
        return name, dict(declaration.arguments), {"where": declaration.where} if declaration.where else {}
    if rule.kind in ("not_null", "unique"):
        return rule.kind, {"column_name": key_text(rule.columns)}, {}
    return "understudy.expression_is_true", {"expression": as_jinja_text(rule.sql)}, {}
