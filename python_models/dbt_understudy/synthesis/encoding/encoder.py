"""Mode-specific normalisation (Xu et al. 2019): a value becomes a mode, and a position within that mode."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.value_formats import (
    MAX_DISCRETE_VALUES,
    OWN_MODE_SHARE,
    ColumnValues,
    study_values,
)
from dbt_understudy.synthesis.encoding.binning import Bin, cut_axis
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.roundness import fit_roundness
from dbt_understudy.synthesis.encoding.seasonality import fit_seasonality
from dbt_understudy.tabular.rarity import coarsest, holders_needed
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.values import Floats, Ints, Mask, index_values

ROWS_PER_MODE = 110
# Places on a map get smaller modes, and this many times more.
ROWS_PER_PLACE, PLACES_PER_RANGE = 40, 6
MIN_RANGE_MODES, MAX_RANGE_MODES = 10, 48
MAX_CATEGORY_MODES, MAX_CODE_MODES = 250, 125


@dataclass(frozen=True)
class Encoded:
    """A real column, row by row. A value that protection changes has the bin -1."""

    codec: Codec
    bins: Ints
    modes: Ints
    positions: Floats


def encode(
    studied: ColumnValues,
    column: ColumnPolicy,
    rng: np.random.Generator,
    *,
    weights: Floats | None = None,
    key: int | None = None,
    range_modes: int = MAX_RANGE_MODES,
    is_place: bool = False,
    make_up: Callable[[Mask], Mapping[str, float]] = lambda _: {},
) -> Encoded:
    """A table's columns share a `key`, which decides the values near the bar of rarity.

    From the rows that have a rare label, `make_up` gives labels to put in their place, and each one's share.
    """
    values, person, held, step, code_set = studied.values, studied.person, studied.held, studied.step, studied.code_set
    minimum, codes, on_axis = column.min_individuals, values.codes, len(values.axis)
    key = int(rng.integers(2**63)) if key is None else key
    needed = holders_needed(codes, np.atleast_2d(person)[0], len(values.labels), minimum, key)
    bin_of, bins = np.full(len(values.labels), -1), list[Bin]()
    if on_axis:
        bins, bin_of[:on_axis] = cut_axis(values, person, held[:on_axis], needed, minimum, step, code_set)
    ordered = len(bins)

    # Categories, NaN, infinities and NULL are kept if common, commonest first and NULL last.
    labels = on_axis + np.argsort(-held[on_axis : values.null], kind="stable")
    kept = labels[held[labels] >= needed[labels]]
    is_rare = (codes >= on_axis) & (codes != values.null) & (held < needed)[codes]
    made_up = make_up(is_rare)
    if not ordered and not len(kept) and not made_up:
        # Nothing can be shown, so every row is NULL.
        codes, held = np.full_like(codes, values.null), needed
    if held[values.null] >= needed[values.null]:
        kept = np.append(kept, values.null)
    if made_up:
        # One rare label's bin stands for them all, until the codec is made.
        kept = np.insert(kept, (kept != values.null).sum(), codes[is_rare][0])
        codes = np.where(is_rare, codes[is_rare][0], codes)
    bin_of[kept] = ordered + np.arange(len(kept))
    bins += [Bin(0, 0, code) for code in kept.tolist()]
    has_null = bin_of[values.null] >= 0

    bin_index = bin_of[codes]
    rows = np.bincount(bin_index + 1, weights, len(bins) + 1)
    rare_rows, rows = float(rows[0]), rows[1:]
    rows_per_mode, range_modes = (
        (ROWS_PER_PLACE, PLACES_PER_RANGE * range_modes) if is_place else (ROWS_PER_MODE, range_modes)
    )
    range_modes = min(max(int(rows[:ordered].sum()) // rows_per_mode, MIN_RANGE_MODES), range_modes)
    starts = _group(bins[:ordered], rows[:ordered], code_set.is_nominal, range_modes)
    ordered_modes = len(starts)
    # Past the cap, categories share one mode and are drawn within it by frequency.
    last = len(bins) - has_null - bool(made_up)
    starts += [*range(ordered, min(last, ordered + MAX_CATEGORY_MODES)), *range(last, len(bins))]

    in_span = np.array([p.code is None for p in bins] + [False])[bin_index]
    is_amount = kind_of(column.data_type) in ("integer", "fraction") and not (code_set.is_nominal or values.origin)
    codec = Codec(
        data_type=column.data_type,
        labels=values.labels.take(pa.array([p.code for p in bins], pa.int64())).to_pylist(),
        spans=[(p.low, p.high) if p.code is None else None for p in bins],
        rows=rows.tolist(),
        starts=starts,
        ordered_modes=ordered_modes,
        null_mode=len(starts) - 1 if has_null else None,
        rare_rows=rare_rows,
        step=step,
        bounds=(bins[0].low, bins[ordered - 1].high) if ordered else (0, 0),
        origin=values.origin if ordered else 0,
        is_nominal=code_set.is_nominal,
        is_place=is_place,
        seasonality=fit_seasonality(
            values.axis[codes[in_span]], coarsest(person)[in_span], minimum, column.data_type, step
        ),
        roundness=fit_roundness(values.axis[codes[in_span]], coarsest(person)[in_span], minimum, step)
        if is_amount
        else None,
    )
    mode = np.r_[codec.bin_mode, codec.modes][bin_index]
    is_kept = in_span | (np.array([-1 if p.code is None else p.code for p in bins])[bin_index] == codes)
    has_positions = len(bins) > codec.modes or codec.is_binned.any()
    positions = _positions(codes, mode, rng) if has_positions else np.broadcast_to(0.5, len(mode))
    if made_up:
        codec, bin_index = _with_made_up(codec, last, made_up), bin_index + (bin_index > last) * (len(made_up) - 1)
    return Encoded(codec, np.where(is_kept & ~is_rare, bin_index, -1), mode, positions)


def _with_made_up(codec: Codec, place: int, shares: Mapping[str, float]) -> Codec:
    """The bin at this place gives way to them."""
    rows = [round(share * codec.rows[place], 4) for share in shares.values()]
    return codec.changed(
        labels=[*codec.labels[:place], *shares, *codec.labels[place + 1 :]],
        spans=[*codec.spans, *[None] * (len(shares) - 1)],
        rows=[*codec.rows[:place], *rows, *codec.rows[place + 1 :]],
        starts=[start + (start > place) * (len(shares) - 1) for start in codec.starts],
        made_up_mode=codec.starts.index(place),
    )


def encode_text(text: pa.ChunkedArray, person: Ints, column: ColumnPolicy, rng: np.random.Generator) -> Encoded:
    return encode(study_values(index_values(text, column.scale_type), person, column), column, rng)


def encode_counts(counts: Floats | Ints, person: Ints, column: ColumnPolicy, rng: np.random.Generator) -> Encoded:
    """A column of whole numbers that the source does not itself hold. NaN stands for NULL."""
    text = pa.array(np.nan_to_num(counts).astype(np.int64), mask=np.isnan(counts)).cast(pa.string())
    return encode_text(pa.chunked_array([text]), person, column, rng)


def _group(bins: list[Bin], rows: Ints, is_nominal: bool, range_modes: int) -> list[int]:
    """The first bin of each ordered mode: quantile ranges, and a mode of its own for each heavy value."""
    if len(bins) <= MAX_DISCRETE_VALUES and all(part.code is not None for part in bins):
        return list(range(len(bins)))
    total = int(rows.sum())
    per_mode = total / range_modes
    is_heavy = rows >= OWN_MODE_SHARE * total
    if is_nominal:
        is_heavy[np.argsort(-rows, kind="stable")[:MAX_CODE_MODES]] = True
    starts, filled = [], np.inf
    for index, count in enumerate(rows):
        alone = bins[index].code is not None and is_heavy[index]
        if count and (alone or filled + count / 2 > per_mode):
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
