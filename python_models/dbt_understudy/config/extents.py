"""What the project declares about each column's values: their range or list, and how many are filled in."""

from collections.abc import Iterator, Mapping, Sequence

import duckdb
import pyarrow as pa
from sqlglot import exp

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.expressions import as_cell, names_in, read_expression
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.settings import ColumnSettings
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import is_ordered, literal
from dbt_understudy.tabular.values import evaluate, to_axis


class Extent(Record):
    """Ends are on the column's number line. Values are text, each with its weight."""

    low: float | None = None
    high: float | None = None
    values: dict[str, float] | None = None
    completeness: float = 1


def read_extents(
    config: ModelConfig, columns: Sequence[ColumnPolicy], constraints: Sequence[Constraint]
) -> dict[str, Extent]:
    extents = {}
    for column in columns:
        settings = config.columns.get(column.column, ColumnSettings())
        rules = [rule for rule in constraints if column.column in rule.columns]
        place = f"{config.place}.{column.column}"
        if settings.completeness not in (None, 1) and any(rule.kind == "not_null" for rule in rules):
            raise UnderstudyError(f"{place}: it is `not_null`, so its `completeness` must be 1. Remove one of the two.")
        try:
            extents[column.column] = _extent(column, settings, rules, place)
        except duckdb.Error:
            raise UnderstudyError(
                f"{place}: a declared end or value is not a {column.data_type}. Correct it."
            ) from None
    return extents


def missing_metadata(
    place: str, columns: Sequence[ColumnPolicy], extents: Mapping[str, Extent], constraints: Sequence[Constraint]
) -> list[str]:
    """What an engine that reads no rows still needs to be told."""
    derived = {rule.formula[0] for rule in constraints if rule.formula and rule.is_expression}
    lacking: dict[str, list[str]] = {}
    for column in columns:
        extent = extents[column.column]
        is_needed = column.treatment == "synthesise" and not column.references and column.column not in derived
        if is_needed and extent.completeness and not extent.values and (extent.low is None or extent.high is None):
            what = (
                "`range: [low, high]` or `values` in `meta.understudy`, or an `accepted_range` test with both ends"
                if is_ordered(column.data_type)
                else "`values` in `meta.understudy` or an `accepted_values` test, or else `role: identifier`"
            )
            lacking.setdefault(what, []).append(f'"{column.column}"')
    return [f"{place}: for each of {', '.join(names)}, declare {what}." for what, names in lacking.items()]


def _extent(column: ColumnPolicy, settings: ColumnSettings, rules: Sequence[Constraint], place: str) -> Extent:
    stated = [part for rule in rules for part in _statements(rule.sql, column.column)]
    if settings.range and not is_ordered(column.data_type):
        raise UnderstudyError(f"{place}: a {column.data_type} has no `range`. List its `values` instead.")
    stated += [(end, [literal(str(value))]) for end, value in zip(("low", "high"), settings.range or (), strict=False)]
    lows, highs = (
        to_axis(_cells([sql[0] for kind, sql in stated if kind == end], column), column.data_type).tolist()
        if is_ordered(column.data_type)
        else []
        for end in ("low", "high")
    )
    weights = settings.values if isinstance(settings.values, dict) else dict.fromkeys(settings.values or (), 1.0)
    weights.pop(None, None)
    values = (
        dict(zip(_cells([literal(str(v)) for v in weights], column).to_pylist(), weights.values(), strict=True)) or None
    )
    for listed in (_cells(sql, column).drop_null().to_pylist() for kind, sql in stated if kind == "values"):
        values = {value: weight for value, weight in (values or dict.fromkeys(listed, 1.0)).items() if value in listed}
    if column.data_type == "BOOLEAN" and values is None:
        values = {"false": 1.0, "true": 1.0}
    if values == {} or (lows and highs and max(lows) > min(highs)):
        raise UnderstudyError(f"{place}: no value meets all that is declared for it. Correct its range or values.")
    completeness = 1 if settings.completeness is None else settings.completeness
    return Extent(low=max(lows, default=None), high=min(highs, default=None), values=values, completeness=completeness)


def _cells(constants: Sequence[str], column: ColumnPolicy) -> pa.Array:
    listed = ", ".join(as_cell(sql, column.data_type) for sql in constants)
    return evaluate(f"unnest([{listed}]::varchar[])", pa.array([0])).combine_chunks()


def _statements(sql: str, column: str) -> Iterator[tuple[str, list[str]]]:
    """The parts of a rule that compare this column with constants, as a kind and their SQL."""
    tree = read_expression(sql) if sql else None
    tree = tree and tree.unnest()
    for part in tree.flatten() if isinstance(tree, exp.And) else filter(None, [tree]):
        if [name.lower() for name in names_in(part)] != [column.lower()]:
            continue
        is_first = isinstance(part.this, exp.Column)
        if isinstance(part, exp.Between) and is_first:
            yield from ((end, [part.args[end].sql("duckdb")]) for end in ("low", "high"))
        elif isinstance(part, exp.In) and is_first:
            yield "values", [value.sql("duckdb") for value in part.expressions]
        elif isinstance(part, exp.GT | exp.GTE | exp.LT | exp.LTE) and (is_first or isinstance(part.right, exp.Column)):
            constant = part.right if is_first else part.left
            if not names_in(constant):
                yield "low" if isinstance(part, exp.GT | exp.GTE) == is_first else "high", [constant.sql("duckdb")]
