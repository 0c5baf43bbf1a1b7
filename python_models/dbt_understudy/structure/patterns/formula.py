"""The base of every pattern that works a column out from others, in SQL."""

import math
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from dbt_understudy.config.expressions import as_cell, enclosed, work_out
from dbt_understudy.structure.patterns.pattern import Drawing, RowPattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import kind_of, quote, text_of
from dbt_understudy.tabular.text_columns import with_column
from dbt_understudy.tabular.units import on_grid


class Formula(RowPattern):
    """Sets a column in the rows where `when` is true."""

    column: str
    sql: str
    when: str
    inputs: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.inputs

    @property
    def target(self) -> str:
        return self.column

    def restore(self, rows: pa.Table, drawing: Drawing) -> pa.Table:
        return with_column(rows, self.column, self.value(rows, drawing.types))

    def value(self, rows: pa.Table, types: Mapping[str, str]) -> pa.ChunkedArray:
        new, old = as_cell(self.sql, types[self.column]), text_of(quote(self.column), types[self.column])
        cell = f"case when {enclosed(self.when)} then {new} else {old} end"
        return work_out(rows, {name: types[name] for name in self.inputs}, [cell]).column(0)


def where_both_exist(column: str, sql: str) -> str:
    """A `when` that leaves a column's NULLs as they were drawn."""
    return f"{quote(column)} is not null and ({sql}) is not null"


def rounded_like(sql: str, column: str, table: TrainingTable) -> str:
    """Rounds the result to the column's unit, if its real values are."""
    data_type, step, real = table.columns[column].data_type, table.studied[column].step, table.amounts[column]
    if kind_of(data_type) != "fraction" or not step:
        return sql
    is_rounded = np.array_equal(on_grid(real, step), real, equal_nan=True) or data_type == "FLOAT"
    return f"round({sql}, {max(round(-math.log10(step)), 0)}) + 0" if is_rounded else sql
