"""Mode-specific normalisation (Xu et al. 2019): a value becomes a mode, and a position within that mode."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.rarity import coarsest, holders, holders_needed
from dbt_understudy.domain.values import Floats, Ints, Values, index_values
from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.codes import CodeSet, find_code_set
from dbt_understudy.synthesis.pieces import Piece, cut_axis, grid_step
from dbt_understudy.synthesis.rhythm import fit_rhythm

ROWS_PER_BIN = 110
MIN_BINS, MAX_BINS = 10, 48
MAX_DISCRETE_VALUES = 100
MAX_CATEGORY_MODES, MAX_CODE_MODES = 250, 125
OWN_MODE_SHARE = 0.01


@dataclass(frozen=True)
class Encoded:
    """A real column, row by row. A value that protection changes has the piece -1."""

    codec: Codec
    pieces: Ints
    modes: Ints
    positions: Floats


def encode(
    values: Values,
    person: Ints,
    column: ColumnPolicy,
    rng: np.random.Generator,
    *,
    is_listed: bool = False,
    weights: Floats | None = None,
    key: int | None = None,
) -> Encoded:
    """`person` has a line for each way of counting holders, or is that one line. A table's columns share a `key`."""
    minimum, codes, on_axis = column.min_individuals, values.codes, len(values.axis)
    held, key = holders(codes, person, len(values.labels)), int(rng.integers(2**63)) if key is None else key
    needed = holders_needed(codes, np.atleast_2d(person)[0], len(values.labels), minimum, key)
    step = grid_step(values.axis, column.data_type)
    code_set = (
        CodeSet(is_closed=True, is_listed=True)
        if is_listed
        else find_code_set(values.axis, held[:on_axis], step, column)
    )
    piece_of, pieces = np.full(len(values.labels), -1), list[Piece]()
    if on_axis:
        pieces, piece_of[:on_axis] = cut_axis(values, person, held[:on_axis], needed, minimum, step, code_set)
    ordered = len(pieces)

    # Categories, NaN, infinities and NULL are kept if common, commonest first and NULL last.
    labels = on_axis + np.argsort(-held[on_axis : values.null], kind="stable")
    kept = labels[held[labels] >= needed[labels]]
    if not ordered and not len(kept):
        # Nothing can be shown, so every row is NULL.
        codes, held = np.full_like(codes, values.null), needed
    kept = np.r_[kept, [values.null] * int(held[values.null] >= needed[values.null])].astype(np.int64)
    piece_of[kept] = ordered + np.arange(len(kept))
    pieces += [Piece(0, 0, code) for code in kept.tolist()]
    has_null = piece_of[values.null] >= 0

    piece = piece_of[codes]
    rows = np.bincount(piece + 1, weights, len(pieces) + 1)
    rare_rows, rows = float(rows[0]), rows[1:]
    starts = _group(pieces[:ordered], rows[:ordered], code_set.is_nominal)
    ordered_modes = len(starts)
    # Past the cap, categories share one mode and are drawn within it by frequency.
    starts += range(ordered, min(len(pieces) - has_null, ordered + MAX_CATEGORY_MODES))
    starts += [len(pieces) - 1] * int(has_null)

    in_span = np.array([p.code is None for p in pieces] + [False])[piece]
    codec = Codec(
        data_type=column.data_type,
        labels=values.labels.take(pa.array([p.code for p in pieces], pa.int64())).to_pylist(),
        spans=[(p.low, p.high) if p.code is None else None for p in pieces],
        rows=rows.tolist(),
        starts=starts,
        ordered_modes=ordered_modes,
        null_mode=len(starts) - 1 if has_null else None,
        rare_rows=rare_rows,
        step=step,
        bounds=(pieces[0].low, pieces[ordered - 1].high) if ordered else (0, 0),
        origin=values.origin if ordered else 0,
        is_nominal=code_set.is_nominal,
        rhythm=fit_rhythm(values.axis[codes[in_span]], coarsest(person)[in_span], minimum, column.data_type, step),
    )
    mode = np.r_[codec.piece_mode, codec.modes][piece]
    is_kept = in_span | (np.array([-1 if p.code is None else p.code for p in pieces])[piece] == codes)
    has_positions = len(pieces) > codec.modes or codec.is_binned.any()
    positions = _positions(codes, mode, rng) if has_positions else np.broadcast_to(0.5, len(mode))
    return Encoded(codec, np.where(is_kept, piece, -1), mode, positions)


def encode_counts(counts: Floats | Ints, person: Ints, column: ColumnPolicy, rng: np.random.Generator) -> Encoded:
    """A column of whole numbers that the source does not itself hold. NaN stands for NULL."""
    text = pa.array(np.nan_to_num(counts).astype(np.int64), mask=np.isnan(counts)).cast(pa.string())
    return encode(index_values(pa.chunked_array([text]), column.data_type), person, column, rng)


def helper_column(name: str, like: ColumnPolicy, data_type: str = "BIGINT") -> ColumnPolicy:
    """A column that is modelled and never released, protected as `like` is."""
    plain = {"role": "insensitive", "treatment": "synthesise", "max_t": None, "references": "", "treated": ""}
    return like.model_copy(
        update=plain | {"column": name, "data_type": data_type, "is_key": False, "is_individual": False}
    )


def _group(pieces: list[Piece], rows: Ints, is_nominal: bool) -> list[int]:
    """The first piece of each ordered mode: quantile bins, and a mode of its own for each heavy value."""
    if len(pieces) <= MAX_DISCRETE_VALUES and all(piece.code is not None for piece in pieces):
        return list(range(len(pieces)))
    total = int(rows.sum())
    per_bin = total / np.clip(total // ROWS_PER_BIN, MIN_BINS, MAX_BINS)
    is_heavy = rows >= OWN_MODE_SHARE * total
    is_heavy[np.argsort(-rows, kind="stable")[: MAX_CODE_MODES * is_nominal]] = True
    starts, filled = [], np.inf
    for index, (piece, count) in enumerate(zip(pieces, rows, strict=True)):
        alone = piece.code is not None and is_heavy[index]
        if count and (alone or filled + count / 2 > per_bin):
            starts.append(index)
            filled = 0
        filled += np.inf if alone else count
    return [0, *starts[1:]]


def _positions(codes: Ints, mode: Ints, rng: np.random.Generator) -> Floats:
    """Each row's rank within its mode, ties broken at random, so that positions are uniform on (0, 1)."""
    order = np.argsort(mode * (codes.max() + 1) + codes + rng.random(len(codes)))
    sizes = np.bincount(mode)
    rank = np.empty(len(codes))
    rank[order] = np.arange(len(codes))
    return np.asarray((rank - (np.cumsum(sizes) - sizes)[mode] + 0.5) / sizes[mode])
