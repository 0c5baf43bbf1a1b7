"""A latitude and a longitude. A hidden column names one of many small places, and the point is drawn within it.

Drawn each by itself, the two would fill the land between towns, and the sea.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column, strictest
from dbt_understudy.structure.patterns.pattern import Drawing, HiddenColumn, Pattern, RowPattern
from dbt_understudy.structure.places import find_places
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.text_columns import with_column
from dbt_understudy.tabular.units import on_grid
from dbt_understudy.tabular.values import Floats, comparable, from_axis

SCREENED_ROWS, FEWEST_POINTS, STRIPS, KEPT = 3_000, 100, 12, 4
# What exact places must add to a coarse grid, in nats a point, and a bound on that figure's noise for one point.
MIN_GAIN, NOISE = 0.08, 4
_NAMES = re.compile(r"(?is)(?=.*(?<![a-z])lat(itude)?(?![a-z]))(?=.*(?<![a-z])(lng|lon(g(itude)?)?)(?![a-z]))")


class Coordinate(RowPattern):
    """One of the two. Each place has a range of it."""

    kind: Literal["coordinate"] = "coordinate"
    column: str
    pair: tuple[str, str]
    # Of both, for each place.
    centres: tuple[tuple[float, float], ...]
    radii: tuple[float, ...]
    step: float

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """Of columns that could be degrees, those side by side are tried."""
        degrees = [
            name
            for name, numbers in table.amounts.items()
            if kind_of(table.columns[name].data_type) == "fraction"
            and table.studied[name].step < 1
            and np.nanmax(np.abs(numbers)) <= 360
        ]
        for pair in pairwise(degrees):
            # Two columns that one formula ties lie along a line.
            taken = {
                name for found in earlier if isinstance(found, RowPattern) and found.target for name in found.columns
            }
            taken |= {found.target for found in earlier if found.target}
            if sum(isinstance(found, cls) for found in earlier) >= 2 * KEPT or taken & set(pair):
                continue
            points, columns = np.column_stack([table.amounts[name] for name in pair]), [table.columns[n] for n in pair]
            known = np.isfinite(points).all(1)
            if any(column.treated for column in columns) or known.sum() < FEWEST_POINTS:
                continue
            if not (_NAMES.match(" ".join(pair)) or _is_clumped(points[known], rng)):
                continue
            holders = np.vstack([table.holders_of(column) for column in columns])[:, known]
            centres, radii = find_places(points[known], holders, strictest(columns))
            for name, own in zip(pair, radii.T, strict=True) if len(centres) > 1 else ():
                step = table.studied[name].step
                yield cls(column=name, pair=pair, centres=centres.tolist(), radii=own.tolist(), step=step)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.column, f"{RESERVED_PREFIX}place_{self.pair[0]}"

    @property
    def target(self) -> str:
        return self.column

    @property
    def is_approximate(self) -> bool:
        return True

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        if self.column != self.pair[0]:
            return []
        points = np.column_stack([table.amounts[name] for name in self.pair])
        place = scipy.spatial.KDTree(self.centres).query(np.nan_to_num(points))[1]
        text = pa.array(place, mask=np.isnan(points).any(1)).cast(pa.string())
        like = max((table.columns[name] for name in self.pair), key=lambda column: column.min_individuals)
        return [HiddenColumn(helper_column(self.columns[1], like), pa.chunked_array([text]), is_place=True)]

    def restore(self, rows: pa.Table, drawing: Drawing) -> pa.Table:
        data_type = drawing.types[self.column]
        numbers, place = (comparable(rows[name], "DOUBLE") for name in self.columns)
        known = np.isfinite(numbers + place)
        index = np.where(known, place, 0).astype(np.int64)
        centres, radii = np.array(self.centres)[index, self.pair.index(self.column)], np.array(self.radii)[index]
        drawn = on_grid(centres + radii * drawing.rng.uniform(-1, 1, len(rows)), self.step)
        return with_column(rows, self.column, pc.if_else(known, from_axis(drawn, data_type), rows[self.column]))


def _is_clumped(points: Floats, rng: np.random.Generator) -> bool:
    """Repeats of a point count once. Both columns must spread, or they may be two kinds of amount."""
    points = rng.permutation(np.unique(points, axis=0))[:SCREENED_ROWS]
    if min(len(np.unique(side)) for side in points.T) < FEWEST_POINTS:
        return False
    cell = (np.argsort(np.argsort(points, axis=0), axis=0) * STRIPS // len(points)) @ [STRIPS, 1]
    points = points / points.std(0)
    shuffled = points.copy()
    shuffled[np.argsort(cell, kind="stable"), 1] = points[np.argsort(cell + rng.random(len(cell))), 1]
    # Entropy follows from the distances to near neighbours (Kozachenko and Leonenko 1987).
    real, chance = (scipy.spatial.KDTree(side).query(side, [3])[0] + 1e-9 for side in (points, shuffled))
    return bool(2 * np.log(chance / real).mean() >= max(MIN_GAIN, NOISE / len(points) ** 0.5))
