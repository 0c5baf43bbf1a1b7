"""Keeps composite keys unique, by moving one of a repeated row's own values."""

import numpy as np
import pyarrow as pa

from dbt_understudy.synthesis.constraints.enforcing import Broken
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.text_columns import codes_of, is_repeat, joined_text, with_column
from dbt_understudy.tabular.values import Mask, index_values

ROUNDS, RANDOM_ROUNDS = 200, 20


def make_unique(rows: pa.Table, spec: GeneratorSpec, rng: np.random.Generator) -> tuple[pa.Table, Mask, Broken]:
    """Also gives the rows that were changed, and those that still repeat.

    A number or a date moves up to the next that some row has, and a label becomes another row's. No value is new.
    """
    keys = [rule for rule in spec.constraints if rule.kind == "unique"]
    changed = np.zeros(len(rows), dtype=bool)
    for key in keys:
        columns = [spec.columns[spec.places[name]] for name in key.columns]
        movable = [column for column in columns if column.treatment == "synthesise"]
        if not movable or not is_repeat(rows, key.columns).any():
            continue
        indexed = {column.column: index_values(rows[column.column], column.scale_type) for column in movable}
        name = max(indexed, key=lambda name: indexed[name].null)
        values, rest = indexed[name], codes_of(joined_text([rows[other] for other in key.columns if other != name]))
        places = np.flatnonzero((rest >= 0) & (values.codes != values.null))
        pool = values.codes[places]
        codes, moves = values.codes.copy(), np.zeros(len(rows), dtype=np.int64)
        for attempt in range(ROUNDS):
            # A row that has not moved keeps its place.
            cells = rest[places] * values.null + codes[places]
            order = np.lexsort((moves[places], cells))
            movers = places[order[np.diff(cells[order], prepend=-1) == 0]]
            if not len(movers):
                break
            is_random = not len(values.axis) and attempt < RANDOM_ROUNDS
            codes[movers] = rng.choice(pool, len(movers)) if is_random else (codes[movers] + 1) % values.null
            moves[movers] += 1
            places = places[np.isin(rest[places], rest[movers])]
        rows, changed = with_column(rows, name, values.labels.take(codes)), changed | (moves > 0)
    return rows, changed, {key.name: is_repeat(rows, key.columns) for key in keys}
