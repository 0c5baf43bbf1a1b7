"""The properties of a marked model's nodes: the audit's test and the mart's contract."""

from collections.abc import Mapping, Sequence

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import Reading
from dbt_understudy.config.family import Family
from dbt_understudy.dbt.mart_tests import mart_tests
from dbt_understudy.dbt.thin_models import node_name
from dbt_understudy.dbt.yaml_text import as_jinja_text
from dbt_understudy.storage.layout import mart_name


def node_properties(
    columns: Sequence[ColumnPolicy],
    family: Family,
    descriptions: Mapping[str, str],
    readings: Sequence[Reading],
    capabilities: Capabilities,
) -> list[object]:
    model = columns[0].model
    tests = mart_tests(columns, readings, family.parents(model), capabilities)
    return [
        {"name": node_name(model, "audit"), "data_tests": ["understudy.audit_passes"]},
        _mart(columns, descriptions, tests),
    ]


def _mart(
    columns: Sequence[ColumnPolicy], descriptions: Mapping[str, str], tests: Sequence[object]
) -> dict[str, object]:
    model = columns[0].model
    contract = [
        {
            "name": as_jinja_text(c.column),
            "description": as_jinja_text(f"{descriptions.get(c.column, '')} {_protection(c)}".strip()),
            "data_type": as_jinja_text(c.data_type),
            "quote": True,
        }
        for c in columns
    ]
    return {
        "name": mart_name(model),
        "description": f"The real rows of {model}, which is declared public."
        if columns[0].treatment == "public"
        else f"Synthetic rows modelled on {model}. They exist only if every check in {model}__audit passed.",
        **({"data_tests": tests} if tests else {}),
        "columns": contract,
    }


def _protection(column: ColumnPolicy) -> str:
    words = {"withhold": "Always NULL", "public": "Real", "synthesise": "Synthetic", "by_field": "Synthetic"}
    how = filter(None, [words.get(column.treatment, "Made up"), column.treated])
    return f"({', '.join(how)}; level {column.sensitivity}.)"
