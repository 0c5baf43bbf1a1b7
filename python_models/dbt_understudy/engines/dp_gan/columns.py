"""Describes one column from noisy counts alone, and reads real rows in those terms.

Numbers are counted on a fixed grid of magnitudes, or across their declared range. Crowded cells are then cut up and
counted again. So every edge is a point of a public grid, and is nobody's value.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.extents import Extent
from dbt_understudy.engines.dp_gan.budget import Budget
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.identifiers.stand_ins import ceiling
from dbt_understudy.tabular.sql import is_instant, is_ordered, kind_of
from dbt_understudy.tabular.text_columns import places_in
from dbt_understudy.tabular.units import DAY, HOUR, MINUTE, SECOND, day_length, decimal_digits
from dbt_understudy.tabular.values import Floats, Ints, Mask, to_axis

CATEGORIES, NUMBERS, DECIMALS = "Categories and null rates", "Bounds, modes and null rates of numbers", "Decimals"
ROUNDS, DECIMALS_SHARE = 3, 0.15
# In standard deviations of the noise: the count that shows a cell is in use, and that does beside one that is.
ALONE, BESIDE = 4.5, 2.0
MAX_PARTS, MAX_MODES, MAX_LABEL_MODES = 64, 12, 24
_TIME_STEPS = (DAY, HOUR, MINUTE, SECOND, 1.0)


@dataclass(frozen=True)
class Described:
    codec: Codec
    # Each real row's mode, or -1 for a value that has none.
    modes: Ints
    # How far the noise may take the column's distribution.
    allowance: float


def shares(column: ColumnPolicy, extent: Extent) -> dict[str, float]:
    """What describing the column may cost."""
    if column.treatment == "withhold":
        return {}
    if not _is_amount(column, extent):
        return {CATEGORIES: 1}
    return {NUMBERS: ROUNDS} | ({DECIMALS: DECIMALS_SHARE} if len(_steps(column.data_type)) > 1 else {})


def is_open(column: ColumnPolicy, extent: Extent) -> bool:
    return column.treatment == "synthesise" and not extent.values and not _is_amount(column, extent)


def describe(text: pa.ChunkedArray, column: ColumnPolicy, extent: Extent, budget: Budget, total: float) -> Described:
    """`total` is the noisy number of rows."""
    if column.treatment == "withhold":
        return Described(Codec.of(column.data_type, labels={None: total}), np.zeros(len(text), dtype=np.int64), 0)
    if _is_amount(column, extent):
        return _amounts(to_axis(text, column.data_type), column, extent, budget, total)
    return _labels(text, column, extent, budget, total)


def _is_amount(column: ColumnPolicy, extent: Extent) -> bool:
    return column.treatment == "synthesise" and is_ordered(column.scale_type) and not extent.values


def _labels(text: pa.ChunkedArray, column: ColumnPolicy, extent: Extent, budget: Budget, total: float) -> Described:
    noise, found = budget.deviation(1), dict[str | None, float]()
    if column.is_replaced:
        text = pc.if_else(pc.is_valid(text), "present", pa.scalar(None, pa.string()))
    if is_open(column, extent):
        # The first character keeps NULL apart from every label. Hex passes any text through OpenDP's C strings.
        counted = pc.value_counts(text).to_pylist()
        named = {
            "" if entry["values"] is None else f"={entry['values'].encode().hex()}": entry["counts"]
            for entry in counted
        }
        passed = budget.labels(CATEGORIES, 1, named, column.min_individuals)
        found = {bytes.fromhex(name[1:]).decode() if name else None: count for name, count in sorted(passed.items())}
    else:
        known = [*(["present"] if column.is_replaced else extent.values or ()), None]
        cells = pc.index_in(text, value_set=pa.array(known, pa.string()), skip_nulls=False).fill_null(-1).to_numpy()
        counts = budget.counts(CATEGORIES, 1, cells.astype(np.int64), len(known))
        found = {
            label: n
            for label, n in zip(known, counts.tolist(), strict=True)
            if n > (ALONE if label is None else 1) * noise
        }
        # Declared values are public, so they serve where the noise hides them all.
        found = found or dict.fromkeys(known[:-1], total / len(known[:-1]))
    lost = max(1 - sum(found.values()) / total, 0)
    labels = dict(sorted(found.items(), key=lambda item: (item[0] is None, -item[1]))) or {None: total}
    values = len(labels) - (None in labels)
    starts = [*range(min(values, MAX_LABEL_MODES)), *([values] if None in labels else [])]
    codec = Codec.of("VARCHAR" if column.is_replaced else column.data_type, labels=labels, starts=starts)
    modes = np.r_[codec.bin_mode, -1][places_in(text, codec.bin_labels)]
    modes[pc.is_null(text).to_numpy()] = -1 if codec.null_mode is None else codec.null_mode
    return Described(codec, modes, lost + noise * (len(labels) / 2 + 2 * ALONE) / total)


def _steps(data_type: str) -> tuple[float, ...]:
    """The units that a column of this type could be in, coarsest first."""
    if kind_of(data_type) == "fraction":
        decimal = decimal_digits(data_type)
        return tuple(10.0**-digits for digits in (0, 1, 2, 3, 4, 6, 9) if not decimal or digits <= decimal[1])
    return _TIME_STEPS if kind_of(data_type) == "time" else (1.0,)


def _step(numbers: Floats, data_type: str, budget: Budget) -> float:
    steps = _steps(data_type)
    if len(steps) == 1:
        return steps[0]
    cells = np.full(len(numbers), len(steps) - 1)
    for place, step in reversed(list(enumerate(steps))):
        with np.errstate(over="ignore", invalid="ignore"):
            cells[np.isclose(numbers / step, np.round(numbers / step), rtol=1e-13, atol=0)] = place
    counts = budget.counts(DECIMALS, DECIMALS_SHARE, np.where(np.isnan(numbers), -1, cells), len(steps))
    used = np.flatnonzero(counts > 3 * budget.deviation(DECIMALS_SHARE))
    return steps[used[-1] if len(used) else min(2, len(steps) - 1)]


def _ends(extent: Extent) -> tuple[float, float]:
    return -np.inf if extent.low is None else extent.low, np.inf if extent.high is None else extent.high


def _first_edges(column: ColumnPolicy, extent: Extent, step: float) -> Floats:
    """A cell holds the steps from its edge up to, and without, the next."""
    kind = column.data_type
    if extent.low is not None and extent.high is not None:
        edges = np.linspace(math.ceil(extent.low / step), math.floor(extent.high / step) + 1, 17)
    elif is_instant(kind):
        edges = np.r_[-200:-70:26, -70:101:5, 8_000, 8_030] * 365.2425 * day_length(kind) / step
    else:
        sizes = 2.0 ** np.arange(60)
        edges = np.r_[1 - sizes[::-1], 0, sizes]
        top = (
            DAY - step
            if kind == "TIME"
            else ceiling(kind)
            if kind_of(kind) == "integer" or kind[0:3] == "DEC"
            else 4e18
        )
        edges = edges.clip(0 if kind[0] == "U" or kind == "TIME" else -top / step, top / step + 1)
    low, high = (end / step for end in _ends(extent))
    return np.unique(np.floor(edges.clip(np.ceil(low), np.floor(high) + 1)))


def _amounts(numbers: Floats, column: ColumnPolicy, extent: Extent, budget: Budget, total: float) -> Described:
    """NaN and infinities count as NULL. Values past a declared end count as that end."""
    numbers = np.clip(np.where(np.isfinite(numbers), numbers, np.nan), *_ends(extent))
    step, noise = _step(numbers, column.data_type, budget), budget.deviation(1)
    with np.errstate(over="ignore"):
        units = np.round(numbers / step)
    cells = np.array(list(pairwise(_first_edges(column, extent, step)))).reshape(-1, 2)
    counts = budget.counts(NUMBERS, 1, np.where(np.isnan(units), len(cells), _cell_of(units, cells)), len(cells) + 1)
    nulls, counts = counts[-1] if counts[-1] > ALONE * noise else 0, counts[:-1]
    kept = _in_use(counts, noise, ALONE)
    if not kept.any() and extent.low is not None and extent.high is not None:
        kept, counts = ~kept, np.full(len(cells), max(total - nulls, 1) / len(cells))
    cells, counts = cells[kept], counts[kept]
    lost = max(1 - (counts.sum() + nulls) / total, 0)
    for _ in range(ROUNDS - 1):
        cells, counts = _refined(units, cells, counts, budget)

    labels: dict[str | None, float] = {None: nulls or total} if nulls or not len(cells) else {}
    spans = [
        (round(low * step, 9), round((high - 1) * step, 9), n)
        for (low, high), n in zip(cells.tolist(), counts.tolist(), strict=True)
    ]
    codec = Codec.of(column.data_type, spans, labels, step, [*_starts(counts), *[len(spans)] * len(labels)])
    coarsest = max(counts[np.diff(cells)[:, 0] > 1], default=0) / total
    modes = np.where(np.isnan(units) & (codec.null_mode is None), -1, codec.modes_at(numbers))
    modes = modes if len(cells) else np.where(np.isnan(units), 0, -1)
    return Described(codec, modes, lost + coarsest + noise * (2 * len(cells) ** 0.5 + 2 * ALONE) / total)


def _cell_of(units: Floats, cells: Floats) -> Ints:
    place = np.searchsorted(cells[:, 0], units, side="right") - 1
    return np.where((place >= 0) & (units < cells[place, 1]), place, -1) if len(cells) else np.full(len(units), -1)


def _in_use(counts: Floats, noise: float, alone: float) -> Mask:
    """Cells that stand out from the noise, and the runs of likely ones beside them."""
    likely = counts > BESIDE * noise
    run = np.cumsum(~likely)
    return np.asarray(likely & np.isin(run, run[counts > alone * noise]))


def _refined(units: Floats, cells: Floats, counts: Floats, budget: Budget) -> tuple[Floats, Floats]:
    """Cuts each crowded cell into as many parts as its count can bear, and shares that count among them."""
    noise, widths = budget.deviation(1), np.diff(cells)[:, 0]
    # The end cells hold the bounds, so they are cut whenever their counts allow.
    least = np.maximum(4 * noise, counts.sum() / MAX_PARTS * (np.arange(len(counts)) % max(len(counts) - 1, 1) > 0))
    parts = np.minimum(counts / least, MAX_PARTS).astype(int).clip(1)
    # Where nearly all lie in one cell, they may fill only a sliver of it.
    parts = np.minimum(
        np.where((counts > 0.8 * counts.sum()) & (counts > 30 * noise), MAX_PARTS, parts), widths
    ).astype(int)
    if parts.max(initial=1) == 1:
        return cells, counts
    cut = [np.unique(np.floor(np.linspace(low, high, n + 1))) for (low, high), n in zip(cells, parts, strict=True)]
    finer = np.array([pair for edges in cut for pair in pairwise(edges)])
    within = np.repeat(np.arange(len(cells)), [len(edges) - 1 for edges in cut])
    found, shared = budget.counts(NUMBERS, 1, _cell_of(units, finer), len(finer)), np.zeros(len(finer))
    for cell, count in enumerate(counts):
        part_counts = found[within == cell]
        weights = part_counts * _in_use(part_counts, noise, 3.0)
        # A flat floor keeps a thin tail, which no one part shows, from being lost.
        rest = count - weights.sum()
        if rest > 3 * noise * (1 + np.count_nonzero(weights)) ** 0.5:
            weights = np.where(weights == 0, rest / max((weights == 0).sum(), 1), weights)
        weights = weights if weights.any() else np.ones(len(part_counts))
        shared[within == cell] = count * weights / weights.sum()
    return finer[shared > 0], shared[shared > 0]


def _starts(counts: Floats) -> list[int]:
    """Groups the cells into modes of about equal weight."""
    if len(counts) <= MAX_MODES + 4:
        return list(range(len(counts)))
    # A heavy value counts as one mode, and leaves the others theirs.
    weights = np.minimum(counts, counts.sum() / MAX_MODES)
    weights = np.minimum(weights, weights.sum() / MAX_MODES)
    mode = ((np.cumsum(weights) - weights / 2) / weights.sum() * MAX_MODES).astype(int)
    return list(np.flatnonzero(np.diff(mode, prepend=-1)).tolist())
