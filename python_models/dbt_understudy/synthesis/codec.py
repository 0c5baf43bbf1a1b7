"""A column's protected distribution, and the way from a mode and a position back to a value."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.columns import Record
from dbt_understudy.domain.values import Floats, Ints, Mask, from_axis, to_axis
from dbt_understudy.synthesis.pieces import on_grid
from dbt_understudy.synthesis.rhythm import Rhythm

PROBES_PER_SPAN = 32


class Codec(Record):
    """Pieces in order, grouped into modes. A piece is a label, or a span of the number line.

    The network has one further mode, numbered `modes`, for rare values. It has no pieces and is never decoded.
    """

    data_type: str
    labels: list[str | None]
    spans: list[tuple[float, float] | None]
    rows: list[int]
    starts: list[int]
    ordered_modes: int
    null_mode: int | None
    rare_rows: int
    step: float
    bounds: tuple[float, float]
    origin: int
    is_nominal: bool
    rhythm: Rhythm | None

    @property
    def modes(self) -> int:
        return len(self.starts)

    @cached_property
    def piece_rows(self) -> Floats:
        return np.array(self.rows, dtype=np.float64)

    @cached_property
    def piece_mode(self) -> Ints:
        return np.searchsorted(self.starts, np.arange(len(self.rows)), side="right") - 1

    @cached_property
    def piece_labels(self) -> pa.Array:
        return pa.array(self.labels, pa.string())

    @cached_property
    def is_span(self) -> Mask:
        return np.array([span is not None for span in self.spans])

    @cached_property
    def mode_rows(self) -> Floats:
        return self.by_mode(self.piece_rows)

    @cached_property
    def is_binned(self) -> Mask:
        """Whether each mode is a stretch of amounts, and not one value or a set of labels."""
        is_amount = (np.arange(self.modes) < self.ordered_modes) & (not self.is_nominal)
        return np.asarray(is_amount & (self.by_mode(np.where(self.is_span, 2.0, 1.0)) > 1))

    def by_mode(self, per_piece: Floats) -> Floats:
        return np.add.reduceat(per_piece, self.starts)

    def locate(self, modes: Ints, positions: Floats, weights: Floats | None = None) -> tuple[Ints, Floats]:
        """Each cell's piece, and how far through it the cell lies. `weights` stand in for the pieces' rows."""
        if len(self.rows) == self.modes:
            return modes, positions
        # A mode with no weight left is drawn from as if it were whole.
        rows = self.piece_rows
        if weights is not None:
            rows = np.where(self.by_mode(weights)[self.piece_mode] > 0, weights, rows)
        edges = np.r_[0, np.cumsum(rows)]
        at = edges[self.starts][modes] + np.clip(positions, 1e-7, 1 - 1e-7) * self.by_mode(rows)[modes]
        piece = np.searchsorted(edges, at, side="right") - 1
        return piece, (at - edges[piece]) / rows[piece]

    def text(self, piece: Ints, share: Floats) -> pa.Array:
        text, spread = self.piece_labels.take(piece), self.is_span[piece]
        if not spread.any():
            return text
        (low, high), share = self._ends[:, piece[spread]], share[spread]
        numbers = self.rhythm.between(low, high, share, self.step) if self.rhythm else low * (1 - share) + high * share
        numbers = np.clip(on_grid(numbers, self.step), *self.bounds)
        return pc.replace_with_mask(text, pa.array(spread), from_axis(numbers, self.data_type, self.origin))

    def probes(self) -> tuple[Ints, pa.Array]:
        """Every label, and values spread through every span, with the piece of each."""
        counts = np.where(self.is_span, PROBES_PER_SPAN, 1)
        piece = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece]
        return piece, self.text(piece, (place + 0.5) / PROBES_PER_SPAN)

    def count_modes(self, text: pa.ChunkedArray) -> Floats:
        """How many of these values fall in each mode. Rare labels fall in none."""
        named = np.flatnonzero(~self.is_span)
        found = pc.index_in(text, value_set=self.piece_labels.take(named), skip_nulls=False)
        pieces = [named[found.drop_null().to_numpy()]]
        if self.ordered_modes:
            ordered = np.flatnonzero(self.piece_mode < self.ordered_modes)
            lows, points = self._ends[0, ordered], ordered[~self.is_span[ordered]]
            lows[points] = to_axis(self.piece_labels.take(points), self.data_type, self.origin)
            numbers = to_axis(text.filter(pc.is_null(found)).drop_null(), self.data_type, self.origin)
            pieces.append(np.searchsorted(lows[1:], numbers[np.isfinite(numbers)], side="right"))
        return np.bincount(self.piece_mode[np.concatenate(pieces)], minlength=self.modes).astype(np.float64)

    @cached_property
    def _ends(self) -> Floats:
        return np.array([span or (np.nan, np.nan) for span in self.spans]).T
