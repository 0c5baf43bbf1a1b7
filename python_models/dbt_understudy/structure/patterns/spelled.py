"""The base of every format in which a date or an amount is spelled out in a column of another type."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import RESERVED_PREFIX, ColumnPolicy
from dbt_understudy.config.expressions import as_cell, work_out
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.patterns.stored_format import StoredFormat, plain_columns
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import ColumnValues
from dbt_understudy.tabular.rarity import SURELY_SHOWN
from dbt_understudy.tabular.sql import quote
from dbt_understudy.tabular.values import Mask

# Fewer could be codes that happen to be spelled so.
MIN_DISTINCT, SCREENED = 13, 200
# This share of rows may hold something that is neither so spelled nor a common placeholder.
MAX_DIRTY_SHARE = 0.02


class Spelled(StoredFormat):
    # Common cells that stand for no value, such as 0, "unknown" or "90+".
    placeholders: tuple[str, ...] = ()

    @classmethod
    @abstractmethod
    def guesses(cls, column: ColumnPolicy, texts: Sequence[str]) -> Sequence[Self]:
        """The spellings that some of a column's distinct values may have, the likeliest first."""

    @property
    @abstractmethod
    def modelled_type(self) -> str: ...

    @abstractmethod
    def read_sql(self, text: str) -> str: ...

    @abstractmethod
    def write_sql(self, value: str) -> str: ...

    def is_apt(self, studied: ColumnValues, column: ColumnPolicy) -> bool:
        """Whether the column is better modelled as what it spells."""
        return True

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """A spelling must write back just what it read."""
        for column in plain_columns(table, earlier):
            studied = table.studied[column.column]
            labels, rows = studied.values.labels[:-1], np.bincount(studied.values.codes)[: studied.values.null]
            some = labels.take(np.arange(0, len(labels), len(labels) // SCREENED + 1))
            if len(labels) < MIN_DISTINCT or not (guesses := cls.guesses(column, some.to_pylist())):
                continue
            found = guesses[int(_are_kept(guesses, some).sum(1).argmax())]
            is_spelled = _are_kept([found], labels)[0]
            is_common = ~is_spelled & (studied.held[:-1] >= SURELY_SHOWN * column.min_individuals)
            is_dirty = ~is_spelled & ~is_common
            is_usual = is_spelled.sum() >= max(MIN_DISTINCT, len(labels) / 2)
            if is_usual and rows[is_dirty].sum() <= MAX_DIRTY_SHARE * rows.sum() and found.is_apt(studied, column):
                yield found.model_copy(update={"placeholders": tuple(labels.filter(is_common).to_pylist())})

    @property
    def parts(self) -> dict[str, str]:
        hidden = {f"{RESERVED_PREFIX}placeholder_{self.column}": "VARCHAR"} if self.placeholders else {}
        return {self.column: self.modelled_type} | hidden

    def encode(self, rows: pa.Table) -> list[pa.ChunkedArray]:
        cell = as_cell(self.read_sql(quote(self.column)), self.modelled_type)
        values = work_out(rows, {self.column: "VARCHAR"}, [cell]).column(0)
        is_placeholder = pc.is_in(rows[self.column], pa.array(self.placeholders, pa.string()))
        parts = [pc.if_else(is_placeholder, None, values), pc.if_else(is_placeholder, rows[self.column], None)]
        return parts[: len(self.parts)]

    def restore(self, rows: pa.Table) -> pa.ChunkedArray:
        written = work_out(rows, {self.column: self.modelled_type}, [self.write_sql(quote(self.column))]).column(0)
        return pc.coalesce(written, *(rows[name] for name in self.columns[1:]))


def _are_kept(spellings: Sequence[Spelled], texts: pa.Array) -> Mask:
    """For each spelling, which texts come back as they were."""
    tests = [one.write_sql(f"cast({one.read_sql('x')} as {one.modelled_type})") + " = x" for one in spellings]
    results = work_out(pa.table({"x": texts}), {"x": "VARCHAR"}, tests)
    return np.array([column.fill_null(False).to_numpy() for column in results.columns])
