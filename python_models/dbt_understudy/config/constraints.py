"""The user's tests, contract constraints and `meta` checks, as rules that every synthetic row must keep."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import duckdb
import pyarrow as pa
from sqlglot import exp

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.declarations import Declaration
from dbt_understudy.config.expressions import columns_of, enclosed, names_in, read_expression, work_out
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.settings import find_column
from dbt_understudy.errors import did_you_mean, refuse
from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import literal, no_rows, quote

Kind = Literal["not_null", "unique", "accepted_values", "check"]


class Constraint(Record):
    """Its name is safe to print. Its SQL is not, since that may quote a rare label."""

    name: str
    kind: Kind
    columns: tuple[str, ...]
    # A row keeps the rule unless this is false, as in SQL's own CHECK.
    sql: str = ""
    is_lenient: bool = False
    # Whether it reads a foreign key's value, and so can be checked only once the keys are made.
    reads_keys: bool = False
    # A column that the rule determines, and the SQL that gives it.
    formula: tuple[str, str] | None = None
    # Whether the formula is the column's `expression` setting, which always gives its value.
    is_expression: bool = False


@dataclass(frozen=True)
class Reading:
    """What became of one declaration. With no constraint, `note` says why."""

    declaration: Declaration | None
    constraint: Constraint | None
    note: str = ""


def unique_sets(declarations: Sequence[Declaration], names: Sequence[str]) -> list[tuple[str, ...]]:
    """The columns that are declared unique, alone or together."""
    found = (_unique_columns(declaration, names) for declaration in declarations)
    return list(dict.fromkeys(columns for columns in found if columns))


def read_constraints(config: ModelConfig, columns: Sequence[ColumnPolicy]) -> list[Reading]:
    by_name = {column.column: column for column in columns}
    readings = [
        _reading(declaration, *rule, by_name)
        for declaration in config.declarations
        for rule in _rules(declaration, list(by_name))
    ]
    written: list[tuple[str, str, str, str | None]] = [
        (f"`checks`, item {n}", sql, sql, None) for n, sql in enumerate(config.settings.checks, start=1)
    ]
    written += [
        (f'the `expression` of "{name}"', settings.expression, _equality(by_name[name], settings.expression), name)
        for name, settings in config.columns.items()
        if settings.expression
    ]
    refuse([f"{config.place}: {what} {why}" for what, text, sql, _ in written if (why := _fault(text, sql, by_name))])
    for what, text, sql, target in written:
        reading = _reading(None, what, "check", sql, by_name)
        if reading.constraint and target:
            reading = Reading(
                None, reading.constraint.model_copy(update={"formula": (target, text), "is_expression": True})
            )
        readings.append(reading)
    return readings


def _unique_columns(declaration: Declaration, names: Sequence[str]) -> tuple[str, ...]:
    if declaration.where or declaration.name not in ("unique", "primary_key", "unique_combination_of_columns"):
        return ()
    given = declaration.arguments
    return columns_of(given.get("columns") or given.get("combination_of_columns") or given.get("column_name"), names)


def _rules(declaration: Declaration, names: Sequence[str]) -> Iterator[tuple[str, Kind, str]]:
    """Each rule's name, kind and SQL. The SQL of a `unique` only lists its columns."""
    name, given = declaration.name, declaration.arguments
    if columns := _unique_columns(declaration, names):
        yield name, "unique", f"concat({', '.join(map(quote, columns))}) = ''"
    if name in ("not_null", "primary_key") and not declaration.is_test:
        for column in columns_of(given["columns"], names):
            yield "not_null", "not_null", f"{quote(column)} is not null"
    elif name == "check":
        yield name, "check", str(given["expression"])
    elif declaration.is_test:
        written = given.get("column_name") or ""
        subject = quote(found) if (found := find_column(str(written), names)) else str(written)
        if sql := _test_sql(name, subject, given):
            only = [text for text in (declaration.where, given.get("row_condition"), given.get("condition")) if text]
            sql = " or ".join([*(f"{enclosed(text)} is not true" for text in only), enclosed(sql)]) if only else sql
            plain: dict[str, Kind] = {"not_null": "not_null", "accepted_values": "accepted_values"}
            yield name, plain.get(name, "check") if found and not only else "check", sql


def _test_sql(name: str, subject: str, given: Mapping[str, Any]) -> str | None:
    if name == "not_null":
        return f"{subject} is not null"
    if name in ("accepted_values", "not_accepted_values") and isinstance(given.get("values"), list):
        values = ", ".join(literal(str(v)) if given.get("quote", True) else str(v) for v in given["values"])
        return f"{subject} {'not in' if name.startswith('not') else 'in'} ({values})"
    if name in ("accepted_range", "expect_column_values_to_be_between"):
        equal = "=" if given.get("inclusive", True) and not given.get("strictly") else ""
        ends = ((">", given.get("min_value")), ("<", given.get("max_value")))
        return " and ".join(f"{subject} {sign}{equal} {end}" for sign, end in ends if end is not None)
    if name == "not_empty_string":
        return f"trim({subject}) <> ''" if given.get("trim_whitespace", True) else f"{subject} <> ''"
    return f"{subject} {given.get('expression')}" if name == "expression_is_true" else None


def _reading(
    declaration: Declaration | None, name: str, kind: Kind, sql: str, by_name: Mapping[str, ColumnPolicy]
) -> Reading:
    tree = read_expression(sql)
    if tree is None or _fault(sql, sql, by_name):
        return Reading(declaration, None, f"{name} is not kept, since it is not a rule on one row's columns")
    used = [by_name[find_column(identifier, by_name) or ""] for identifier in names_in(tree)]
    columns = tuple(dict.fromkeys(column.column for column in used))
    name += f" on {', '.join(map(quote, columns))}" if declaration else ""
    nodes = tree.find_all(exp.Column)
    by_value = {node.name.lower() for node in nodes if not isinstance(node.parent, exp.Is)}
    for column in used:
        reads_value = column.column.lower() in by_value
        is_made_up = kind != "unique" and reads_value and column.treatment.startswith("fake_")
        if column.treatment in ("withhold", "by_field") or is_made_up or (column.treated and reads_value):
            how = (
                "made up"
                if is_made_up
                else column.treated or ("nested" if column.treatment == "by_field" else "withheld")
            )
            return Reading(declaration, None, f'{name} is not kept, since "{column.column}" is {how}')
    constraint = Constraint(
        name=name,
        kind=kind,
        columns=columns,
        sql="" if kind == "unique" else sql,
        is_lenient=bool(declaration and declaration.is_lenient),
        reads_keys=any(c.treatment == "parent_key" and c.column.lower() in by_value for c in used),
        formula=_formula(tree, by_name) if kind == "check" else None,
    )
    return Reading(declaration, constraint)


def _fault(text: str, sql: str, by_name: Mapping[str, ColumnPolicy]) -> str:
    """What is wrong with an expression as written, or with the rule that is made of it."""
    tree, rule = read_expression(text), read_expression(sql)
    if tree is None or rule is None or not names_in(tree):
        return "cannot be read. Write one SQL expression of this row's columns, with no subquery or aggregate."
    found = {name: find_column(name, by_name) for name in names_in(rule)}
    if unknown := [name for name, column in found.items() if column is None]:
        return f"names something that is not a column. Put text in single quotes. {did_you_mean(unknown[0], by_name)}"
    types = {column: by_name[column].data_type for column in found.values() if column}
    try:
        is_boolean = "{{" in sql or work_out(no_rows(types), types, [sql]).schema.types == [pa.bool_()]
    except duckdb.Error:
        return "does not fit its columns' types, or calls a function that is random or not DuckDB's own. Correct it."
    return "" if is_boolean else "is not a condition. Write one, such as `end_date >= start_date`."


def _equality(column: ColumnPolicy, expression: str) -> str:
    name, value = quote(column.column), f"cast({enclosed(expression)} as {column.data_type})"
    same = f"{name} is not distinct from {value}"
    if column.data_type in ("FLOAT", "DOUBLE"):
        return f"{same} or (abs({name} - {value}) <= 1e-6 * greatest(abs({name}), 1)) is true"
    return same


def _formula(tree: exp.Expr, by_name: Mapping[str, ColumnPolicy]) -> tuple[str, str] | None:
    """Reads `total = a * b`, or `abs(total - a * b) < 0.01`. No draw would meet either by chance."""
    tree = tree.unnest()
    if isinstance(tree, exp.LT | exp.LTE) and isinstance(tree.left, exp.Abs) and not names_in(tree.right):
        tree = tree.left.this.unnest()
        if not isinstance(tree, exp.Sub):
            return None
    elif not isinstance(tree, exp.EQ | exp.NullSafeEQ):
        return None
    for side, other in ((tree.left, tree.right), (tree.right, tree.left)):
        while isinstance(side, exp.Round | exp.Cast | exp.Paren):
            side = side.this
        inputs = [name.lower() for name in names_in(other)]
        if isinstance(side, exp.Column) and inputs and side.name.lower() not in inputs:
            return find_column(side.name, by_name) or "", other.sql("duckdb", comments=False)
    return None
