"""Time along a sequence. Each row's is the one before it plus a gap, and the first follows its parent's date.

Times are counted in the column's own steps, such as days or seconds.
"""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import scipy

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.distributions import ks_distance
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.units import DAY, day_length
from dbt_understudy.tabular.values import Floats, Ints, Mask, comparable, from_axis


@dataclass(frozen=True)
class TimeAxis:
    codec: Codec

    @property
    def step(self) -> float:
        return self.codec.step or 1.0

    @property
    def first(self) -> int:
        return math.ceil(self.codec.bounds[0] / self.step)

    @property
    def last(self) -> int:
        return math.floor(self.codec.bounds[1] / self.step)

    @property
    def day(self) -> float:
        """0 where the column only counts."""
        return day_length(self.codec.data_type) / self.step if is_instant(self.codec.data_type) else 0

    def times(self, numbers: Floats) -> Floats:
        return np.asarray(np.clip(np.round(numbers / self.step), self.first, self.last))

    def starts(self, anchor: pa.ChunkedArray, data_type: str) -> Floats:
        """The earliest time for each parent's children."""
        return np.asarray(np.fmax(np.ceil(comparable(anchor, data_type) / (DAY / self.day)), self.first))

    def text(self, times: Floats) -> pa.Array:
        numbers = np.nan_to_num(times, nan=self.first) * self.step
        places = pa.array(np.arange(len(times)), mask=np.isnan(times))
        return from_axis(numbers, self.codec.data_type, self.codec.origin).take(places)

    def drawn(self, gaps: Floats, times: Floats) -> dict[str, Floats]:
        """The columns of the timing network."""
        columns = {"gap": gaps}
        columns |= {"weekday": times // self.day % 7} if self.day else {}
        return columns | ({"time_of_day": times % self.day} if self.day > 1 else {})

    def before(self, last: Floats, last_gap: Floats, left: Ints) -> dict[str, Floats]:
        """What is known ahead of a gap. `pace` is the time that remains for each row still to come."""
        known = {"gap": last_gap, "time": last} | self._calendar(last, ("weekday", "hour"))
        return {f"last_{name}": numbers for name, numbers in known.items()} | {"pace": (self.last - last) // (left + 1)}

    def after(self, times: Floats, gaps: Floats) -> dict[str, Floats]:
        return {"gap": gaps, "time": times} | self._calendar(times, ("weekday", "hour", "month", "day"))

    def advance(self, last: Floats, drawn: dict[str, Floats], is_rough: Mask) -> Floats:
        """A long gap that is only known roughly ends on the drawn weekday and time of day."""
        times = last + drawn["gap"]
        for name, unit, period in (("time_of_day", 1, self.day), ("weekday", self.day, 7 * self.day)):
            if name in drawn:
                shift = (drawn[name] * unit - times // unit * unit + period / 2) % period - period / 2
                times = np.where(is_rough & (drawn["gap"] >= period), times + np.nan_to_num(shift), times)
        return np.asarray(np.round(times))

    def settled(self, times: Floats) -> Floats:
        """Where the column has only some dates, such as month ends, the nearest of those."""
        return np.where(np.isnan(times), np.nan, self.times(self.codec.nearest(times * self.step)))

    def within_bound(self, times: Floats, limit: float, rng: np.random.Generator) -> Floats:
        """Gaps add up their errors. If that takes the column past its limit, times shift towards where they belong."""
        known = np.flatnonzero(~np.isnan(times))
        wanted = np.sort(self.codec.numbers(*self.codec.locate(*self.codec.draw(len(known), rng)))) / self.step
        wanted = wanted[~np.isnan(wanted)]
        if not len(wanted):
            return times
        ranks, distance = (scipy.stats.rankdata(times[known]) - 0.5) / len(known), ks_distance(times[known], wanted)
        if distance <= limit:
            return times
        # Whole weeks or days where the range allows, which keeps weekdays and hours.
        unit = next((period for period in (7 * self.day, self.day) if 0 < 100 * period <= self.last - self.first), 1)
        shifts = (1 - 0.7 * limit / distance) * (wanted[(ranks * len(wanted)).astype(int)] - times[known])
        moved = times.copy()
        moved[known] += np.round(shifts / unit) * unit
        return self.settled(moved)

    def _calendar(self, times: Floats, parts: tuple[str, ...]) -> dict[str, Floats]:
        if not self.day:
            return {}
        days = times // self.day
        found = {"weekday": days % 7} | ({"hour": times % self.day // (self.day / 24)} if self.day > 1 else {})
        if "month" in parts:
            dates = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]")
            months = dates.astype("datetime64[M]")
            found["month"] = months.astype(np.int64) % 12 + 0 * days
            found["day"] = (dates - months).astype(np.int64) + 0 * days
        return found
