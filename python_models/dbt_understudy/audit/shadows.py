"""Rows from shadow generators, which are fitted as the real one is and never released."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import scale
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.neighbours import Points
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Ints, Mask


class Shadow(NamedTuple):
    # Which of the source's rows its generator never saw.
    is_out: Mask
    # Each is as large as a release.
    draws: Sequence[pa.Table]


def one_row_each(source: Source, among: Mask, rng: np.random.Generator) -> Ints:
    """In random order. People with many rows come up first, so they are shuffled again."""
    shuffled = rng.permutation(np.flatnonzero(among))
    return rng.permutation(shuffled[first_rows(source.person[shuffled])])


def as_points(
    source: Source, columns: Sequence[ColumnPolicy], real: Ints, tables: Sequence[pa.Table]
) -> tuple[Points, list[Points]]:
    """Some real rows and several synthetic tables, on one scale."""
    names = [column.column for column in columns]
    together = pa.concat_tables([source.rows.select(names)[:0], *(table.select(names) for table in tables)])
    compared = [(column, scale(column)) for column in (compare(source, together, policy) for policy in columns)]
    synthetic = np.stack([place[column.synthetic] for column, place in compared])
    parts = np.split(synthetic, np.cumsum([len(table) for table in tables], dtype=int), axis=1)[:-1]
    return np.stack([place[column.real[real]] for column, place in compared]), list(map(np.ascontiguousarray, parts))
