"""A date whose weekday, hour or month moves other columns. That part is drawn apart, and the date is moved to it."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column
from dbt_understudy.config.expressions import work_out
from dbt_understudy.structure.patterns.date_part import MAX_DATES
from dbt_understudy.structure.patterns.formula import Formula, where_both_exist
from dbt_understudy.structure.patterns.offset import HEAVY_SHARE
from dbt_understudy.structure.patterns.pattern import REACH, HiddenColumn, Pattern, can_join
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.distributions import mutual_information
from dbt_understudy.tabular.rarity import SURELY_SHOWN, first_rows
from dbt_understudy.tabular.sql import literal, quote, text_of
from dbt_understudy.tabular.t_closeness import Coded
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.units import DAY
from dbt_understudy.tabular.values import Ints

Part = Literal["month", "isodow", "hour"]
# For each part: the way to the nearest time that has it, and the days that a column must span for its bins to blur it.
MOVES: dict[Part, tuple[str, float]] = {
    "month": ("to_months(({gap} + 18) % 12 - 6)", 3 * 365),
    "isodow": ("to_days(({gap} + 10) % 7 - 3)", 28),
    "hour": ("to_hours({gap})", 3),
}
SAMPLE_ROWS = 8_000
# A part must tell this many nats about some column: in each row, and in all of them.
MIN_NATS, MIN_TOTAL_NATS = 0.01, 30


class CalendarEffect(Formula):
    kind: Literal["calendar_effect"] = "calendar_effect"
    parts: tuple[Part, ...]

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        rows = rng.permutation(first_rows(table.person))[:SAMPLE_ROWS]
        for name in list(table.instants)[:MAX_DATES]:
            if table.columns[name].treated or not (parts := _telling_parts(table, name, rows)):
                continue
            hidden, moved = [f"{RESERVED_PREFIX}{part}_{name}" for part in parts], quote(name)
            for part, drawn in zip(parts, hidden, strict=True):
                moved += f" + {MOVES[part][0].format(gap=f'coalesce({quote(drawn)} - {part}({moved}), 0)::int')}"
            when = " and ".join([where_both_exist(name, moved), *_is_not_heavy(table, name)])
            found = cls(column=name, sql=moved, when=when, inputs=(name, *hidden), parts=parts)
            if can_join(found, earlier):
                yield found

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        column, cells = table.columns[self.column], [f"{part}({quote(self.column)})::varchar" for part in self.parts]
        texts = work_out(table.rows, {self.column: column.data_type}, cells).columns
        return [
            HiddenColumn(helper_column(name, column), text) for name, text in zip(self.inputs[1:], texts, strict=True)
        ]


def _telling_parts(table: TrainingTable, name: str, rows: Ints) -> tuple[Part, ...]:
    """Other dates are left out: they share its parts only by lying near it."""
    rows = rows[np.isfinite(table.instants[name][rows])]
    values = [table.studied[other].values for other in table.near(name, REACH) if other not in table.instants]
    if not values or not len(rows):
        return ()
    others = [Coded("", one.codes[rows], len(one.axis), one.null).coarse(6, 12) for one in values]
    days = np.ptp(np.quantile(table.instants[name][rows], [0.05, 0.9])) / DAY
    cells, types = [f"{part}({quote(name)})::varchar" for part in MOVES], {name: table.columns[name].data_type}
    parts = [codes_of(text) + 1 for text in work_out(table.rows.select([name]).take(rows), types, cells).columns]
    told = mutual_information(parts, others).max(1)
    bar = max(MIN_NATS, MIN_TOTAL_NATS / len(rows))
    return tuple(part for part, nats in zip(MOVES, told, strict=True) if nats >= bar and days >= MOVES[part][1])


def _is_not_heavy(table: TrainingTable, name: str) -> list[str]:
    """A date that many share, such as an open end, stays as it is."""
    studied, column = table.studied[name], table.columns[name]
    rows = np.bincount(studied.values.codes, minlength=studied.values.null + 1)
    is_heavy = (rows >= HEAVY_SHARE * len(table.rows)) & (studied.held >= SURELY_SHOWN * column.min_individuals)
    labels = studied.values.labels.filter(is_heavy).drop_null().to_pylist()
    return [f"{text_of(quote(name), column.data_type)} != {literal(label)}" for label in labels]
