"""Mode-specific normalisation (Xu et al. 2019): a value becomes a mode, and a position within that mode."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.rarity import can_be_shown, holders
from dbt_understudy.domain.values import Floats, Ints, Values, from_axis
from dbt_understudy.synthesis.pieces import Piece, cut_axis, grid_step, on_grid

ROWS_PER_BIN = 150
MIN_BINS, MAX_BINS = 8, 48
MAX_DISCRETE_VALUES = 100
MAX_CATEGORY_MODES = 250
OWN_MODE_SHARE = 0.01


class Codec(Record):
    """A column's protected distribution: pieces in order, grouped into modes.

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

    @property
    def modes(self) -> int:
        return len(self.starts)

    @property
    def mode_rows(self) -> Ints:
        return np.add.reduceat(np.array(self.rows), self.starts)

    @property
    def has_positions(self) -> bool:
        """Whether any ordered mode holds more than one value."""
        ends = [*self.starts, len(self.rows)]
        return ends[self.ordered_modes] > self.ordered_modes or any(self.spans)

    def decode(self, modes: Ints, positions: Floats) -> pa.Array:
        rows = np.array(self.rows, dtype=np.float64)
        edges = np.r_[0, np.cumsum(rows)]
        at = edges[np.array(self.starts)[modes]] + np.clip(positions, 0, 1 - 1e-7) * self.mode_rows[modes]
        piece = np.searchsorted(edges, at, side="right") - 1
        text = pa.array(self.labels, pa.string()).take(piece)
        low, high = np.array([span or (np.nan, np.nan) for span in self.spans])[piece].T
        spread = ~np.isnan(low)
        if not spread.any():
            return text
        share = ((at - edges[piece]) / rows[piece])[spread]
        numbers = np.clip(on_grid(low[spread] * (1 - share) + high[spread] * share, self.step), *self.bounds)
        return pc.replace_with_mask(text, pa.array(spread), from_axis(numbers, self.data_type))


@dataclass(frozen=True)
class Encoded:
    codec: Codec
    modes: Ints
    positions: Floats


def encode(values: Values, person: Ints, column: ColumnPolicy, rng: np.random.Generator) -> Encoded:
    minimum, codes, on_axis = column.min_individuals, values.codes, len(values.axis)
    if not can_be_shown(codes, person, on_axis=on_axis, null=values.null, minimum=minimum):
        values = Values(np.zeros_like(codes), pa.nulls(1, pa.string()), np.empty(0))
        codes, on_axis, minimum = values.codes, 0, 0

    step = grid_step(values.axis, column.data_type)
    piece_of = np.full(len(values.labels), -1)
    pieces, piece_of[:on_axis] = cut_axis(values, person, minimum, step) if on_axis else ([], piece_of[:0])
    ordered = len(pieces)

    # Categories, NaN, infinities and NULL are kept if common, commonest first and NULL last.
    held = holders(codes, person, len(values.labels))
    labels = on_axis + np.argsort(-held[on_axis : values.null], kind="stable")
    kept = np.r_[labels, values.null][held[np.r_[labels, values.null]] >= minimum]
    piece_of[kept] = ordered + np.arange(len(kept))
    pieces += [Piece(0, 0, code) for code in kept.tolist()]
    has_null = piece_of[values.null] >= 0

    piece = piece_of[codes]
    rows = np.bincount(piece[piece >= 0], minlength=len(pieces))
    starts = _group(pieces[:ordered], rows[:ordered])
    ordered_modes = len(starts)
    # Past the cap, categories share one mode and are drawn within it by frequency.
    starts += range(ordered, min(len(pieces) - has_null, ordered + MAX_CATEGORY_MODES))
    starts += [len(pieces) - 1] * int(has_null)

    codec = Codec(
        data_type=column.data_type,
        labels=values.labels.take(pa.array([p.code for p in pieces], pa.int64())).to_pylist(),
        spans=[(p.low, p.high) if p.code is None else None for p in pieces],
        rows=rows.tolist(),
        starts=starts,
        ordered_modes=ordered_modes,
        null_mode=len(starts) - 1 if has_null else None,
        rare_rows=int((piece < 0).sum()),
        step=step,
        bounds=(pieces[0].low, pieces[ordered - 1].high) if ordered else (0, 0),
    )
    mode = np.where(piece < 0, codec.modes, np.searchsorted(starts, piece, side="right") - 1)
    return Encoded(codec, mode, _positions(codes, mode, rng))


def _group(pieces: list[Piece], rows: Ints) -> list[int]:
    """The first piece of each ordered mode: quantile bins, and a mode of its own for each heavy value."""
    if len(pieces) <= MAX_DISCRETE_VALUES and all(piece.code is not None for piece in pieces):
        return list(range(len(pieces)))
    total = int(rows.sum())
    per_bin = total / np.clip(total // ROWS_PER_BIN, MIN_BINS, MAX_BINS)
    starts, filled = [], np.inf
    for index, (piece, count) in enumerate(zip(pieces, rows, strict=True)):
        alone = piece.code is not None and count >= OWN_MODE_SHARE * total
        if count and (alone or filled + count / 2 > per_bin):
            starts.append(index)
            filled = 0
        filled += np.inf if alone else count
    return [0, *starts[1:]]


def _positions(codes: Ints, mode: Ints, rng: np.random.Generator) -> Floats:
    """Each row's rank within its mode, ties broken at random, so that positions are uniform on (0, 1)."""
    order = np.lexsort((rng.random(len(codes)), codes, mode))
    sizes = np.bincount(mode)
    rank = np.empty(len(codes))
    rank[order] = np.arange(len(codes))
    return np.asarray((rank - (np.cumsum(sizes) - sizes)[mode] + 0.5) / sizes[mode])
