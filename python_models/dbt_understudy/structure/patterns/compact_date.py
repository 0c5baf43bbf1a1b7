"""A date held as a whole number, such as 20240325."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import RESERVED_PREFIX
from dbt_understudy.config.expressions import as_cell, work_out
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.patterns.stored_format import StoredFormat, plain_columns
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.rarity import SURELY_SHOWN
from dbt_understudy.tabular.sql import kind_of, quote

# Fewer could be codes that happen to spell dates.
MIN_DISTINCT_DATES = 10
# This share of rows may hold a number that is neither a date nor a common placeholder.
MAX_DIRTY_SHARE = 0.01


class CompactDate(StoredFormat):
    kind: Literal["compact_date"] = "compact_date"
    # Common numbers that stand for no date, such as 0 or 99999999.
    placeholders: tuple[str, ...] = ()

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        for column in (column for column in plain_columns(table, earlier) if kind_of(column.data_type) == "integer"):
            studied, found = table.studied[column.column], cls(column=column.column, stored_type=column.data_type)
            values = studied.values
            if ((values.axis > 18_000_000) & (values.axis < 22_000_000)).sum() < MIN_DISTINCT_DATES:
                continue
            is_date = pc.is_valid(found.encode(pa.table({column.column: values.labels}))[0]).to_numpy()
            is_other = ~is_date & (np.arange(len(is_date)) != values.null)
            is_common = is_other & (studied.held >= SURELY_SHOWN * column.min_individuals)
            if (is_other & ~is_common)[values.codes].sum() <= MAX_DIRTY_SHARE * is_date[values.codes].sum():
                yield found.model_copy(update={"placeholders": tuple(values.labels.filter(is_common).to_pylist())})

    @property
    def parts(self) -> dict[str, str]:
        hidden = {f"{RESERVED_PREFIX}placeholder_{self.column}": "VARCHAR"} if self.placeholders else {}
        return {self.column: "DATE"} | hidden

    def encode(self, rows: pa.Table) -> list[pa.ChunkedArray]:
        text = quote(self.column)
        date = f"if(regexp_full_match({text}, '(18|19|20|21)[0-9]{{6}}'), strptime({text}, '%Y%m%d'), null)"
        dates = work_out(rows, {self.column: "VARCHAR"}, [as_cell(date, "DATE")]).column(0)
        is_placeholder = pc.is_in(rows[self.column], pa.array(self.placeholders, pa.string()))
        return [dates, pc.if_else(is_placeholder, rows[self.column], None)][: len(self.parts)]

    def restore(self, rows: pa.Table) -> pa.ChunkedArray:
        date, *placeholder = (rows[name] for name in self.parts)
        return pc.coalesce(pc.replace_substring(date, "-", ""), *placeholder)
