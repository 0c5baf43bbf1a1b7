"""Reads the dates and amounts that a column of text spells out, so that they are judged as numbers are.

This is the audit's own reading. It shares only the lists of date formats and of units with the generator's.
"""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.tabular.date_formats import formats_like
from dbt_understudy.tabular.sql import literal
from dbt_understudy.tabular.units import CURRENCY, SUFFIX
from dbt_understudy.tabular.values import evaluate

# From SQL for a cell, SQL for its place on the number line. That is NULL for any other text.
Reading = Callable[[str], str]
FEWEST_VALUES, LOOKED_AT = 10, 400
_NUMBER = re.compile(rf"-?({CURRENCY}|)-?[\d.,]*\d({SUFFIX}|)")


def reading_of(text: pa.ChunkedArray, column: ColumnPolicy) -> Reading | None:
    if column.data_type != "VARCHAR" or column.references or len(labels := pc.unique(text).drop_null()) < FEWEST_VALUES:
        return None
    some = labels.take(np.arange(0, len(labels), len(labels) // LOOKED_AT + 1))
    texts = some.to_pylist()
    readings = [_date(spelling) for spelling in formats_like(texts)]
    for (prefix, suffix), _ in Counter(found.groups() for found in map(_NUMBER.fullmatch, texts) if found).most_common(
        1
    ):
        readings += [_amount(prefix, suffix, ".", ","), _amount(prefix, suffix, ",", ".")]
    if not readings:
        return None
    tests = ", ".join(f"{read('x')} is not null" for read in readings)
    counts = np.sum(evaluate(f"[{tests}]", some).to_pylist(), axis=0)
    return readings[int(counts.argmax())] if counts.max() >= max(FEWEST_VALUES, 0.4 * len(some)) else None


def _date(spelling: str) -> Reading:
    def read(cell: str) -> str:
        instant = f"try_strptime({cell}, {literal(spelling)})"
        return f"if(year({instant}) between 1800 and 2199, epoch({instant}), null)"

    return read


def _amount(prefix: str, suffix: str, point: str, comma: str) -> Reading:
    """A leading zero marks a code."""
    whole, (before, after) = f"(0|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{comma}][0-9]{{3}})+)", map(_plain, (prefix, suffix))
    shape = literal(f"-?{before}-?{whole}([{point}][0-9]+)?{after}")

    def read(cell: str) -> str:
        digits = f"replace(regexp_replace({cell}, '[^-0-9{point}]', '', 'g'), ',', '.')"
        return f"if(regexp_full_match({cell}, {shape}), try_cast({digits} as double), null)"

    return read


def _plain(affix: str) -> str:
    return affix.replace("$", "[$]")
