"""The figures behind the report's plots.

Bins, labels and the map come from the synthetic rows alone. Real rows are only counted into them: a count of too few
individuals is withheld, and the others are rounded.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.compared import Compared, compare
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.overlay import overlay
from dbt_understudy.audit.result import Distribution, Pairs, PlotData
from dbt_understudy.audit.statistics import chi_squared_excess
from dbt_understudy.config.columns import LEVELS, ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import coarsest, first_rows, holders
from dbt_understudy.tabular.values import Floats, Ints, index_values

COLUMNS_PER_LEVEL, PAIRED_COLUMNS = 15, 20
BINS, LABELS, QUANTILES = 8, 7, 24
PAIR_BINS = 6
MAX_ROWS = 20_000
SHARE_STEP = 0.005


def gather_plot_data(
    source: Source, candidate: pa.Table, findings: Sequence[Finding], rng: np.random.Generator
) -> PlotData:
    distances = {f.column: f.estimate.value for f in findings if f.measure in ("ks", "total_variation")}
    shown = [c for c in source.columns if c.column in distances and candidate[c.column].null_count < len(candidate)]
    chosen = [column for level in LEVELS for column in _spread([c for c in shown if c.sensitivity == level], distances)]
    columns = [compare(source, candidate, column) for column in sorted(chosen, key=source.columns.index)]
    rows = rng.permutation(np.flatnonzero(source.in_focus(source.training)))[:MAX_ROWS]
    sample = rows[first_rows(source.person[rows])]
    drawn = rng.permutation(len(candidate))[:MAX_ROWS]
    has_pairs = len(columns) > 1 and min(len(sample), len(drawn)) > 2
    members, held_out = (len(np.unique(source.person[part])) for part in (source.training, source.holdout))
    return PlotData(
        members=members,
        held_out=held_out,
        null_columns=tuple(c.column for c in source.columns if candidate[c.column].null_count == len(candidate)),
        distributions=tuple(
            _distribution(c, candidate[c.name], rows, coarsest(source.holders_of(c.policy)[:, rows])) for c in columns
        ),
        pairs=_pairs(columns[:: -(-len(columns) // PAIRED_COLUMNS)], sample, drawn) if has_pairs else None,
        overlay=overlay(columns, sample, drawn) if has_pairs else None,
    )


def _spread(columns: list[ColumnPolicy], distances: dict[str | None, float]) -> list[ColumnPolicy]:
    """Evenly from the least faithful to the most, so that the choice flatters nothing."""
    ranked = sorted(columns, key=lambda column: -distances[column.column])
    return [ranked[int(place)] for place in np.linspace(0, len(ranked) - 1, min(len(ranked), COLUMNS_PER_LEVEL))]


def _distribution(column: Compared, text: pa.ChunkedArray, rows: Ints, person: Ints) -> Distribution:
    on_axis, minimum = len(column.axis), column.policy.min_individuals
    values = index_values(text, column.policy.scale_type, column.reading("x") if column.reading else "")
    label = dict(zip(np.unique(column.synthetic).tolist(), values.labels.to_pylist(), strict=False))
    real, numbers = column.real[rows], np.sort(column.synthetic[column.synthetic < on_axis])
    group, names = np.full(column.null + 1, -1), []
    if len(numbers):
        distinct = np.unique(numbers)
        tops = distinct if len(distinct) <= BINS else _quantiles(numbers, BINS)
        group[:on_axis] = np.minimum(np.searchsorted(tops, np.arange(on_axis)), len(tops) - 1)
        names = [_short(label[top]) if len(distinct) <= BINS else f"to {_short(label[top])}" for top in tops.tolist()]
    counts = np.bincount(column.synthetic, minlength=column.null + 1)
    commonest = on_axis + np.argsort(-counts[on_axis : column.null], kind="stable")[:LABELS]
    for code in (code for code in [*commonest.tolist(), column.null] if counts[code]):
        group[code] = len(names)
        names.append("(missing)" if code == column.null else label[code] or "(empty)")
    if counts[group < 0].any():
        group[group < 0] = len(names)
        names.append("(other)")

    def shares(codes: Ints) -> Floats:
        return np.asarray(np.bincount(group[codes] + 1, minlength=len(names) + 1)[1:] / max(len(codes), 1))

    is_common = holders(group[real] + 1, person, len(names) + 1)[1:] >= minimum
    return Distribution(
        column=column.name,
        labels=names,
        real=[_rounded(share) if common else None for share, common in zip(shares(real), is_common, strict=True)],
        synthetic=shares(column.synthetic).round(3).tolist(),
        curve=_curve(column, numbers, real[real < on_axis], person[real < on_axis]),
        ends=(_short(label[int(numbers[0])]), _short(label[int(numbers[-1])])) if len(numbers) else None,
    )


def _curve(column: Compared, numbers: Ints, real: Ints, person: Ints) -> list[tuple[float, float, float]]:
    """Points of both distribution functions, as (place in the range, synthetic, real)."""
    if not len(numbers) or numbers[0] == numbers[-1] or len(np.unique(person)) < 2 * column.policy.min_individuals:
        return []
    low, high = column.axis[numbers[[0, -1]]] / 2
    points = []
    for code in np.unique(np.r_[numbers[0], _quantiles(numbers, QUANTILES)]).tolist():
        below, above = (len(np.unique(person[side])) for side in (real <= code, real > code))
        # A tail of too few individuals is drawn as empty.
        share = (
            0
            if below < column.policy.min_individuals
            else 1
            if above < column.policy.min_individuals
            else (real <= code).mean()
        )
        place = (column.axis[code] / 2 - low) / (high - low) if high > low else 0
        points.append((round(float(place), 3), round(float((numbers <= code).mean()), 3), _rounded(share)))
    return points


def _pairs(columns: Sequence[Compared], sample: Ints, drawn: Ints) -> Pairs:
    bins = [column.bins(PAIR_BINS, PAIR_BINS) for column in columns]
    real = [bin_of[column.real[sample]] for bin_of, column in zip(bins, columns, strict=True)]
    synthetic = [bin_of[column.synthetic[drawn]] for bin_of, column in zip(bins, columns, strict=True)]
    return Pairs(
        columns=[column.name for column in columns], real=_associations(real), synthetic=_associations(synthetic)
    )


def _associations(columns: Sequence[Ints]) -> list[list[float]]:
    """Cramér's V, less its bias. Bin 0 holds rare labels, and is left out."""
    size, matrix = 2 * PAIR_BINS + 1, np.eye(len(columns))
    for a, b in combinations(range(len(columns)), 2):
        joint = np.bincount(columns[a] * size + columns[b], minlength=size * size).reshape(size, size)[1:, 1:]
        if excess := max(chi_squared_excess(joint), 0):
            labels = min(joint.any(1).sum(), joint.any(0).sum())
            matrix[a, b] = matrix[b, a] = (excess / joint.sum() / (labels - 1)) ** 0.5
    return list(matrix.round(2).tolist())


def _quantiles(ordered: Ints, count: int) -> Ints:
    return np.unique(ordered[np.ceil(np.arange(1, count + 1) / count * len(ordered)).astype(int) - 1])


def _rounded(share: float) -> float:
    return round(round(share / SHARE_STEP) * SHARE_STEP, 3)


def _short(number: str) -> str:
    """Long numbers to four digits. Dates and times are left as they are."""
    try:
        return (
            number.removesuffix(".0")
            if len(number) <= 8
            else f"{float(number):,.4g}"
            if abs(float(number)) < 1e4
            else f"{float(number):,.0f}"
        )
    except ValueError:
        return number
