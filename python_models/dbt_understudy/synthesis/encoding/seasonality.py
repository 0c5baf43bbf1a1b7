"""The weekly pattern of a date or timestamp. Within a span, time is drawn as densely as the pattern says."""

import numpy as np

from dbt_understudy.records import Record
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.units import DAY, HOUR
from dbt_understudy.tabular.values import Floats, Ints, Mask

# Below this share of rows in common hours of the week, weekdays and hours of the day are counted apart.
MIN_COMMON_SHARE = 0.9


class Seasonality(Record):
    """The share of values in each day or hour of a week, counted from the epoch."""

    cell: float
    shares: list[float]

    def between(self, low: Floats, high: Floats, share: Floats, step: float) -> Floats:
        """The instants that lie `share` of the way from `low` to `high`, measured in expected values."""
        cells = np.arange(len(self.shares) + 1)
        # No cell is quite empty, so that the map can be inverted.
        reached = np.r_[0, np.cumsum(np.array(self.shares) + 1e-7)]
        reached /= reached[-1]
        # A value on a grid stands for the half step on either side of it.
        weeks, phase = np.divmod((np.stack([low, high]) + step / 2) / self.cell, cells[-1])
        start, end = weeks + np.interp(phase, cells, reached)
        weeks, phase = np.divmod(start + (end - start) * share, 1)
        instants = (weeks * cells[-1] + np.interp(phase, reached, cells)) * self.cell - step / 2
        return np.asarray(np.clip(instants, low, high))

    def occurs(self, instants: Floats) -> Mask:
        return np.asarray(
            np.take(self.shares, np.nan_to_num(instants // self.cell % len(self.shares), posinf=0).astype(int)) > 0
        )

    def nearest(self, instants: Floats) -> Floats:
        """Moves an instant out of an empty day or hour, into the closest that is not."""
        size, filled = len(self.shares), np.flatnonzero(self.shares)
        if not len(filled):
            return instants
        ways = (filled - np.arange(size)[:, None] + size // 2) % size - size // 2
        shifts = ways[np.arange(size), np.abs(ways).argmin(1)]
        return np.asarray(instants + self.cell * shifts[np.nan_to_num(instants // self.cell % size).astype(int)])


def fit_seasonality(instants: Floats, person: Ints, minimum: int, data_type: str, step: float) -> Seasonality | None:
    if not len(instants) or not is_instant(data_type):
        return None
    if data_type == "DATE" or step >= DAY:
        day = 1.0 if data_type == "DATE" else DAY
        return Seasonality(cell=day, shares=_shares(instants // day % 7, 7, person, minimum)[0].tolist())
    hour = instants // HOUR % 168
    shares, common = _shares(hour, 168, person, minimum)
    if common < MIN_COMMON_SHARE:
        shares = np.outer(_shares(hour // 24, 7, person, minimum)[0], _shares(hour % 24, 24, person, minimum)[0])
    return Seasonality(cell=HOUR, shares=shares.ravel().tolist())


def _shares(cell: Floats, size: int, person: Ints, minimum: int) -> tuple[Floats, float]:
    """Each cell's share, and the total in common ones. Rare cells are pooled, or emptied if the pool is rare too."""
    codes = cell.astype(np.int64)
    shares = np.bincount(codes, minlength=size) / len(codes)
    rare = holders(codes, person, size) < minimum
    common = float(shares[~rare].sum())
    shares[rare] = (1 - common) / max(rare.sum(), 1) if len(np.unique(person[rare[codes]])) >= minimum else 0
    return shares, common
