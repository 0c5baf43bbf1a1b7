"""SQL expressions over one row: reading the user's, and working them out for rows that travel as text."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import sqlglot
from sqlglot import exp

from dbt_understudy.config.settings import find_column
from dbt_understudy.tabular.sql import as_typed, scratch, text_of
from dbt_understudy.tabular.values import Mask

MAX_LENGTH = 200_000


def read_expression(text: str) -> exp.Expr | None:
    """None unless the text is one expression that needs only its own row. Unrendered Jinja counts as a constant."""
    try:
        plain = re.sub(r"\{\{.*?\}\}", "null", text, flags=re.DOTALL)
        statements = sqlglot.parse(plain, dialect="duckdb") if len(text) <= MAX_LENGTH else []
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None
    tree = statements[0] if len(statements) == 1 else None
    if not isinstance(tree, exp.Condition | exp.Paren) or tree.find(exp.Query, exp.Table, exp.Window, exp.AggFunc):
        return None
    return tree


def names_in(tree: exp.Expr) -> list[str]:
    return list(dict.fromkeys(column.name for column in tree.find_all(exp.Column, bfs=False)))


def columns_of(text: object, names: Iterable[str]) -> tuple[str, ...]:
    """The columns that a test's argument names: one, a list, or several strung together. Empty if any is unknown."""
    names = list(names)
    if isinstance(text, list):
        found = [find_column(str(name), names) for name in text]
    elif column := find_column(str(text), names):
        found = [column]
    else:
        tree = read_expression(str(text))
        joins = tree is not None and len(names_in(tree)) > 1 and tree.find(exp.DPipe, exp.Concat, exp.Tuple)
        found = [find_column(name, names) for name in names_in(tree)] if tree is not None and joins else []
    return tuple(name for name in found if name) if all(found) else ()


def enclosed(sql: str) -> str:
    """The line break ends any comment."""
    return f"({sql}\n)" if "--" in sql else f"({sql})"


def work_out(rows: pa.Table, types: Mapping[str, str], expressions: Sequence[str]) -> pa.Table:
    """A column for each expression, which is NULL wherever it raises. `types` names the columns that they read."""
    typed = as_typed(scratch(), rows.select(list(types)), types)
    return typed.project(
        ", ".join(f'try{enclosed(sql)} as "{n}"' for n, sql in enumerate(expressions))
    ).to_arrow_table()


def is_false(rows: pa.Table, types: Mapping[str, str], sql: str) -> Mask:
    """Whether each row breaks a rule. One that makes it raise does too."""
    return np.asarray(work_out(rows, types, [f"{enclosed(sql)} is false"]).column(0).fill_null(True).to_numpy())


def as_cell(sql: str, data_type: str) -> str:
    """The expression's value as a cell of this type travels."""
    return text_of(f"cast({enclosed(sql)} as {data_type})", data_type)
