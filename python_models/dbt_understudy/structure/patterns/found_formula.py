"""The base of every formula that is found from the values, and need hold in only nearly all rows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column, strictest, types_of
from dbt_understudy.config.expressions import as_cell, work_out
from dbt_understudy.structure.patterns.formula import Formula, where_both_exist
from dbt_understudy.structure.patterns.pattern import HiddenColumn, Pattern, can_join
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.rarity import SURELY_SHOWN
from dbt_understudy.tabular.sql import kind_of, quote
from dbt_understudy.tabular.text_columns import codes_of, is_same
from dbt_understudy.tabular.values import Mask, comparable

# A formula must explain this share of all rows, and of those with other than the commonest value.
MIN_SHARE = 0.9
CHECKED_ROWS = 5_000


class FoundFormula(Formula):
    """Where real rows depart from it, a hidden column says whether it holds, so that as many drawn rows do."""

    @classmethod
    def tried(
        cls, table: TrainingTable, earlier: Sequence[Pattern], column: str, sql: str, inputs: Sequence[str]
    ) -> Self | None:
        """The formula, if the training rows bear it out."""
        when = where_both_exist(column, sql)
        found = cls.model_validate({"column": column, "sql": sql, "when": when, "inputs": (column, *inputs)})
        if table.columns[column].treated or not can_join(found, earlier):
            return None
        places = np.arange(0, len(table.rows), len(table.rows) // CHECKED_ROWS + 1)
        rows = table.rows.select(found.inputs).take(places)
        applies, holds = found._outcomes(rows, table)
        codes = codes_of(rows[column]) + 1
        telling = applies & (codes != np.bincount(codes[applies], minlength=1).argmax())
        minimum = SURELY_SHOWN * strictest([table.columns[name] for name in found.inputs])
        if len(np.unique(table.person[places][telling & holds])) < minimum:
            return None
        if min(holds[telling].mean(), holds[applies].mean()) < MIN_SHARE:
            return None
        if (applies & ~holds).sum() * len(table.rows) / len(rows) < table.columns[column].min_individuals:
            return found
        flag = f"{RESERVED_PREFIX}departs_{column}"
        when = f"{found.when} and {quote(flag)} is not true"
        return found.model_copy(update={"when": when, "inputs": (*found.inputs, flag)})

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        if not (flag := self.inputs[-1]).startswith(RESERVED_PREFIX):
            return []
        applies, holds = self._outcomes(table.rows, table)
        text = pa.chunked_array([pc.cast(pa.array(applies & ~holds), pa.string())])
        return [HiddenColumn(helper_column(flag, table.columns[self.column], "BOOLEAN"), text)]

    def _outcomes(self, rows: pa.Table, table: TrainingTable) -> tuple[Mask, Mask]:
        """The rows in which it gives a value, and those in which that is the real one."""
        types = types_of([table.columns[name] for name in self.inputs if name in table.columns])
        real, data_type = rows[self.column], types[self.column]
        worked = work_out(rows, types, [as_cell(self.sql, data_type)]).column(0)
        applies = pc.and_(pc.is_valid(worked), pc.is_valid(real)).to_numpy()
        if kind_of(data_type) != "fraction":
            return applies, applies & is_same(worked, real)
        # Tools round a half in different ways.
        step = table.studied[self.column].step
        gaps, sizes = np.abs(comparable(worked, data_type) - comparable(real, data_type)), comparable(real, data_type)
        return applies, applies & (
            gaps
            <= 1.01 * step * (np.abs(sizes) > 100 * step) + (1e-6 if data_type == "FLOAT" else 1e-9) * np.abs(sizes)
        )
