"""A column's protected distribution, and the way from a mode and a position back to a value."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.records import Record
from dbt_understudy.synthesis.encoding.roundness import Roundness
from dbt_understudy.synthesis.encoding.seasonality import Seasonality
from dbt_understudy.tabular.distributions import quantile_bins
from dbt_understudy.tabular.units import on_grid
from dbt_understudy.tabular.values import Floats, Ints, Mask, from_axis, to_axis

PROBES_PER_SPAN = 32
ORDERED_BINS, BINS = 12, 16


class Codec(Record):
    """Bins in order, grouped into modes. A bin is a label, or a span of the number line.

    The network has one further mode, numbered `modes`, for rare values. It has no bins and is never decoded.
    """

    data_type: str
    labels: list[str | None]
    spans: list[tuple[float, float] | None]
    rows: list[float]
    starts: list[int]
    ordered_modes: int
    null_mode: int | None
    rare_rows: float
    step: float
    bounds: tuple[float, float]
    origin: int
    is_nominal: bool
    seasonality: Seasonality | None
    roundness: Roundness | None = None
    # Whether it numbers the places on a map.
    is_place: bool = False
    # The mode whose labels no real row has. It stands for the rare ones.
    made_up_mode: int | None = None

    @classmethod
    def of(
        cls,
        data_type: str,
        spans: Sequence[tuple[float, float, float]] = (),
        labels: Mapping[str | None, float] = {},
        step: float = 0,
        starts: Sequence[int] | None = None,
    ) -> "Codec":
        """From (low, high, rows) of spans in order, then labels with their rows. Each is a mode, unless `starts` say.

        A span from one number to itself is that value. NULL, if it is there, comes last.
        """
        points = from_axis(np.array([low for low, _, _ in spans]), data_type).to_pylist() if spans else []
        starts = list(range(len(spans) + len(labels)) if starts is None else starts)
        # A value on a grid stands for the half step on either side of it.
        return cls(
            data_type=data_type,
            labels=[
                *(text if low == high else None for text, (low, high, _) in zip(points, spans, strict=True)),
                *labels,
            ],
            spans=[
                *((low - step / 2, high + step / 2) if low < high else None for low, high, _ in spans),
                *[None] * len(labels),
            ],
            rows=[*(rows for _, _, rows in spans), *labels.values()],
            starts=starts,
            ordered_modes=sum(start < len(spans) for start in starts),
            null_mode=len(starts) - 1 if None in labels else None,
            rare_rows=0,
            step=step,
            bounds=(spans[0][0], spans[-1][1]) if spans else (0, 0),
            origin=0,
            is_nominal=False,
            seasonality=None,
        )

    @property
    def modes(self) -> int:
        return len(self.starts)

    @property
    def is_empty(self) -> bool:
        """Whether the column is always NULL."""
        return self.null_mode == 0

    @cached_property
    def bin_rows(self) -> Floats:
        return np.array(self.rows, dtype=np.float64)

    @cached_property
    def bin_mode(self) -> Ints:
        return np.searchsorted(self.starts, np.arange(len(self.rows)), side="right") - 1

    @cached_property
    def bin_labels(self) -> pa.Array:
        return pa.array(self.labels, pa.string())

    @cached_property
    def is_span(self) -> Mask:
        return np.array([span is not None for span in self.spans])

    @cached_property
    def mode_rows(self) -> Floats:
        return self.by_mode(self.bin_rows)

    @cached_property
    def is_binned(self) -> Mask:
        """Whether each mode is a stretch of amounts, and not one value or a set of labels."""
        is_amount = (np.arange(self.modes) < self.ordered_modes) & (not (self.is_nominal or self.is_place))
        return np.asarray(is_amount & (self.by_mode(np.where(self.is_span, 2.0, 1.0)) > 1))

    @cached_property
    def is_made_up(self) -> Mask:
        return np.asarray(self.bin_mode == self.made_up_mode)

    def changed(self, **fields: object) -> "Codec":
        """A copy that keeps nothing that was worked out from the old fields."""
        return Codec.model_validate({name: getattr(self, name) for name in Codec.model_fields} | fields)

    def by_mode(self, per_bin: Floats) -> Floats:
        return np.add.reduceat(per_bin, self.starts)

    def locate(self, modes: Ints, positions: Floats, weights: Floats | None = None) -> tuple[Ints, Floats]:
        """Each cell's bin, and how far through it the cell lies. `weights` stand in for the bins' rows."""
        if len(self.rows) == self.modes:
            return modes, positions
        # A mode with no weight left is drawn from as if it were whole.
        rows = self.bin_rows
        if weights is not None:
            rows = np.where(self.by_mode(weights)[self.bin_mode] > 0, weights, rows)
        edges = np.r_[0, np.cumsum(rows)]
        at = edges[self.starts][modes] + np.clip(positions, 1e-7, 1 - 1e-7) * self.by_mode(rows)[modes]
        bin_index = np.searchsorted(edges, at, side="right") - 1
        return bin_index, (at - edges[bin_index]) / rows[bin_index]

    def text(self, bin_index: Ints, share: Floats) -> pa.Array:
        text, spread = self.bin_labels.take(bin_index), self.is_span[bin_index]
        if not spread.any():
            return text
        numbers = self.numbers(bin_index[spread], share[spread])
        return pc.replace_with_mask(text, pa.array(spread), from_axis(numbers, self.data_type, self.origin))

    def numbers(self, bin_index: Ints, share: Floats) -> Floats:
        """Each cell's place on the number line, or NaN."""
        (low, high), spread = self._ends[:, bin_index], self.is_span[bin_index]
        numbers, low, high, share = low.copy(), low[spread], high[spread], share[spread]
        inner = (
            self.seasonality.between(low, high, share, self.step)
            if self.seasonality
            else low * (1 - share) + high * share
        )
        if self.roundness:
            # The late digits of a position are as good as a fresh draw.
            rounded = self.roundness.rounded(inner, share * 2**20 % 1)
            is_inside = (self.bounds[0] <= rounded) & (rounded <= self.bounds[1])
            inner = np.where(is_inside & ~np.isin(rounded, self._ends[0, ~self.is_span]), rounded, inner)
        numbers[spread] = np.clip(on_grid(inner, self.step), *self.bounds)
        return np.asarray(numbers)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """Modes and positions that follow this column alone."""
        return rng.choice(self.modes, count, p=self.mode_rows / self.mode_rows.sum()), rng.random(count)

    def nearest(self, numbers: Floats) -> Floats:
        """The closest number that some bin holds."""
        lows, highs = self._ends[:, : self._ordered_bins]
        if self.seasonality:
            is_named = np.isin(numbers, lows[~self.is_span[: self._ordered_bins]])
            numbers = np.where(is_named, numbers, self.seasonality.nearest(numbers))
        bin_index = np.searchsorted(lows[1:], numbers, side="right")
        below, above = (
            np.clip(numbers, lows[bin_index], highs[bin_index]),
            lows[np.minimum(bin_index + 1, len(lows) - 1)],
        )
        return np.where(np.abs(above - numbers) < np.abs(below - numbers), above, below)

    def nearest_text(self, numbers: Floats) -> pa.Array:
        """The same as cells, in the column's unit."""
        nearest = self.nearest(numbers)
        nearest = np.where(np.isin(nearest, self._ends[0, ~self.is_span]), nearest, on_grid(nearest, self.step))
        return from_axis(np.clip(nearest, *self.bounds), self.data_type, self.origin)

    def probes(self) -> tuple[Ints, pa.Array]:
        """Every label, and values spread through every span, with the bin of each."""
        counts = np.where(self.is_span, PROBES_PER_SPAN, 1)
        bin_index = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(bin_index)) - (np.cumsum(counts) - counts)[bin_index]
        return bin_index, self.text(bin_index, (place + 0.5) / PROBES_PER_SPAN)

    def modes_at(self, numbers: Floats) -> Ints:
        """The mode of each number. NaN stands for NULL."""
        absent = self.modes if self.null_mode is None else self.null_mode
        if not self.ordered_modes:
            return np.full(len(numbers), absent)
        bin_index = np.searchsorted(self._ends[0, 1 : self._ordered_bins], numbers, side="right")
        return np.where(np.isfinite(numbers), self.bin_mode[bin_index], absent)

    def read(self, text: pa.ChunkedArray) -> tuple[Ints, Mask]:
        """Each cell's mode, which is `modes` for a rare label, and whether protection lets the value appear."""
        named = np.flatnonzero(~self.is_span)
        found = pc.index_in(text, value_set=self.bin_labels.take(named), skip_nulls=False).fill_null(-1).to_numpy()
        modes, permitted = np.r_[self.bin_mode[named], self.modes][found], found >= 0
        if self.ordered_modes:
            unnamed = ~permitted & pc.is_valid(text).to_numpy(zero_copy_only=False)
            numbers = to_axis(text.filter(unnamed), self.data_type, self.origin)
            modes[unnamed] = np.where(np.isfinite(numbers), self.modes_at(numbers), self.modes)
            inside = (self.bounds[0] <= numbers) & (numbers <= self.bounds[1]) & self.is_span.any()
            permitted[unnamed] = inside & (self.seasonality.occurs(numbers) if self.seasonality else True)
        return modes, permitted

    def count_modes(self, text: pa.ChunkedArray) -> Floats:
        """How many of these values fall in each mode. Rare labels fall in none."""
        return np.bincount(self.read(text)[0], minlength=self.modes + 1)[:-1].astype(np.float64)

    @cached_property
    def coarse_bins(self) -> Ints:
        """One of `BINS` for each mode, the rare one included."""
        bins, ordered = np.arange(self.modes + 1), self.ordered_modes
        if ordered > ORDERED_BINS:
            bins[:ordered] = quantile_bins(self.mode_rows[:ordered], ORDERED_BINS)
            bins[ordered:] -= ordered - ORDERED_BINS
        return np.minimum(bins, BINS - 1)

    @cached_property
    def _ordered_bins(self) -> int:
        return int((self.bin_mode < self.ordered_modes).sum())

    @cached_property
    def _ends(self) -> Floats:
        """Where each bin begins and ends on the number line."""
        ends = np.array([span or (np.nan, np.nan) for span in self.spans]).T
        if len(points := np.flatnonzero(~self.is_span[: self._ordered_bins])):
            ends[:, points] = to_axis(self.bin_labels.take(points), self.data_type, self.origin)
        return ends
