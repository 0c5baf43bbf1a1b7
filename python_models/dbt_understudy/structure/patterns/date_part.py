"""A column that follows from a date: its month, its weekday in any language, its season or its financial year."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.config.expressions import work_out
from dbt_understudy.structure.patterns.found_formula import CHECKED_ROWS, MIN_SHARE, FoundFormula
from dbt_understudy.structure.patterns.pattern import REACH, Pattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.rarity import SURELY_SHOWN, holders
from dbt_understudy.tabular.sql import literal, quote
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.values import Ints

MAX_DATES, SCREENED_ROWS = 8, 300
# A column may be one of these as it is,
PARTS = (
    *(f"{part}({{}})" for part in ("year", "quarter", "month", "day", "isodow", "dayofweek", "week", "dayofyear")),
    *("isodow({}) - 1", "dayofweek({}) + 1", "hour({})", "minute({})", "dayname({})", "monthname({})"),
    *(f"date_trunc('{part}', {{}})::date" for part in ("day", "week", "month", "quarter", "year")),
    *(f"strftime({{}}, '{spelling}')" for spelling in ("%Y-%m", "%Y%m", "%a", "%b")),
)
# or have one value for each of these.
CYCLES = (
    "isodow({})",
    "month({})",
    "hour({})",
    "year({})",
    "year({} - interval 3 months)",
    "year({} - interval 6 months)",
)


class DatePart(FoundFormula):
    kind: Literal["date_part"] = "date_part"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """Finer dates are tried first, since a day follows from a timestamp."""
        names, places = list(table.columns), rng.permutation(len(table.rows))[:CHECKED_ROWS]
        for date in sorted(table.instants, key=lambda name: -table.studied[name].values.null)[:MAX_DATES]:
            sqls = [part.format(quote(date)) for part in (*PARTS, *CYCLES)]
            cells = [f"({sql})::varchar" for sql in sqls]
            parts = work_out(
                table.rows.select([date]).take(places), {date: table.columns[date].data_type}, cells
            ).columns
            screened = np.array([part[:SCREENED_ROWS].to_pylist() for part in parts[: len(PARTS)]], dtype=object)
            cycles = [codes_of(part) for part in parts[len(PARTS) :]]
            for name in names[max(names.index(date) - REACH, 0) : names.index(date) + REACH]:
                if name == date or table.columns[name].treatment != "synthesise" or table.columns[name].references:
                    continue
                guesses = [sqls[n] for n in _alike(screened, table.rows[name].take(places[:SCREENED_ROWS]))]
                for sql, part, cycle in zip(sqls[len(PARTS) :], parts[len(PARTS) :], cycles, strict=True):
                    guesses += _lookup(table, name, places, sql, part, cycle)
                found = (cls.tried(table, earlier, name, sql, (date,)) for sql in guesses)
                if formula := next(filter(None, found), None):
                    yield formula


def _alike(parts: NDArray[np.object_], text: pa.ChunkedArray) -> list[int]:
    """The parts that mostly equal the text. A whole number may be held as a fraction, and a day as a timestamp."""
    plain = pc.replace_substring_regex(text, r"(\.0| 00:00:00)$", "").fill_null("").to_numpy()
    return list(np.flatnonzero((parts == plain).sum(1) > 0.8 * (plain != "").sum()))


def _lookup(table: TrainingTable, name: str, places: Ints, sql: str, part: pa.ChunkedArray, cycle: Ints) -> list[str]:
    """The commonest value for each turn of the cycle, where enough individuals have it."""
    values, turns = table.studied[name].values, cycle.max() + 1
    if not 2 <= values.null <= turns:
        return []
    codes = values.codes[places]
    known = (cycle >= 0) & (codes != values.null)
    counts = np.bincount(cycle[known] * values.null + codes[known], minlength=turns * values.null).reshape(turns, -1)
    if counts.max(1).sum() < MIN_SHARE * known.sum():
        return []
    agrees, column = known & (counts.argmax(1)[cycle] == codes), table.columns[name]
    held = holders(cycle[agrees], table.holders_of(column)[:, places[agrees]], turns)
    is_common = table.studied[name].held[counts.argmax(1)] >= SURELY_SHOWN * column.min_individuals
    answers = values.labels.take(counts.argmax(1)).to_pylist()
    cases = [
        f"when {part[int(np.argmax(cycle == turn))].as_py()} then {literal(answers[turn])}"
        for turn in np.flatnonzero((held >= column.min_individuals) & is_common).tolist()
    ]
    return [f"case {sql} {' '.join(cases)} end"] if cases else []
