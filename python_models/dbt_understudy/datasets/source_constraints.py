"""Checks the source against the user's constraints."""

from collections.abc import Sequence

from duckdb import DuckDBPyRelation

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import Constraint, read_constraints
from dbt_understudy.config.expressions import enclosed
from dbt_understudy.config.family import Family
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.errors import refuse
from dbt_understudy.progress import Log
from dbt_understudy.tabular.sql import quote


def kept_constraints(
    config: ModelConfig, columns: Sequence[ColumnPolicy], family: Family, source: DuckDBPyRelation | None, notify: Log
) -> list[Constraint]:
    """A test that only warns, and that the source fails, is no rule of the data. Any other must hold."""
    rules = [reading.constraint for reading in read_constraints(config, columns) if reading.constraint]
    # A duplicate in a one-column key has an error of its own.
    rules = [rule for rule in rules if rule.kind != "unique" or len(rule.columns) > 1]
    keys = {
        reference.parent_columns for reference in family.children(config.model) if len(reference.parent_columns) > 1
    }
    rules += [
        Constraint(name=f"the key {', '.join(map(quote, key))}", kind="unique", columns=key) for key in sorted(keys)
    ]
    # Whether such a test is kept would depend on the data.
    rules = [rule for rule in rules if not (rule.is_lenient and config.settings.capabilities.is_differentially_private)]
    if source is None:
        return rules
    [broken] = source.aggregate(", ".join(map(breaking_rows, rules))).fetchall() if rules else [()]
    counted = list(zip(rules, broken, strict=True))
    refuse(
        [
            f"{config.place}: the source breaks {rule.name} in {count:,} rows, so synthetic rows cannot both keep it "
            "and be like the real ones. Correct the rows or the rule. A dbt test can instead have `severity: warn`."
            for rule, count in counted
            if count and not rule.is_lenient
        ]
    )
    for rule in (rule for rule, count in counted if count):
        notify(f"{rule.name} is not kept, since the source fails it too")
    return list(dict.fromkeys(rule for rule, count in counted if not count))


def breaking_rows(rule: Constraint) -> str:
    """An aggregate that counts them."""
    if rule.kind != "unique":
        return f"count(*) filter (coalesce(try({enclosed(rule.sql)} is false), true))"
    whole = " and ".join(f"{quote(name)} is not null" for name in rule.columns)
    key = quote(rule.columns[0]) if len(rule.columns) == 1 else f"row({', '.join(map(quote, rule.columns))})"
    return f"count(*) filter ({whole}) - count(distinct {key}) filter ({whole})"
