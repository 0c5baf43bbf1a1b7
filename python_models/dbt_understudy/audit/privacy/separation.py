"""Tests for itself whether the individuals are the real people. Every other check takes that on trust.

If one person's rows lie on both sides of the split, held-out rows are no control, and that person's values pass for
common ones. This shares no code with the search that chose the individual.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import compare_rates, excess, rate
from dbt_understudy.config.people import Group
from dbt_understudy.config.people_hints import in_words, undeclared
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.units import day_length
from dbt_understudy.tabular.values import Floats, Ints, Mask

CHECK = "people_separated"
# A column is varied with this many values. So many of the most varied are tried, in pairs.
MIN_VALUES, MAX_COLUMNS = 20, 24
# The share of held-out people who may have a training row's rare values, above chance.
MAX_SHARED = 0.05
# Two columns are tied when a value of one comes with a single value of the other this often, in so many cases.
MIN_TIE, MIN_CASES = 0.7, 13
MAX_CORRELATION = 0.9
# A cluster has this many rows at least, and they are this share of all that hold either of its values.
MIN_CLUSTER_ROWS, MIN_EXCLUSIVE = 5, 0.9
MAX_ROWS = 100_000
_CODES = ("fake_code", "fake_email", "fake_phone")
_PLACES = ("coordinates", "locality", "country")


@dataclass(frozen=True)
class _Varied:
    """Codes in order of size. -1 stands for NULL, and for a value that a twentieth of the rows have."""

    name: str
    real: Ints
    synthetic: Ints
    axis: Floats
    is_place: bool


def people_separated(inputs: AuditInputs) -> list[Finding]:
    columns, source, context, rng = inputs.modelled, inputs.source, inputs.context, inputs.rng
    varied = sorted(filter(None, map(_varied, columns)), key=lambda candidate: -len(np.unique(candidate.real)))[
        :MAX_COLUMNS
    ]
    some = rng.permutation(len(source.rows))[:MAX_ROWS]
    pairs = [(a, b) for a, b in combinations(varied, 2) if not ((a.is_place and b.is_place) or _in_step(a, b, some))]
    return [_split(pairs, source, some, context), _clusters(pairs, source, some, context, rng)]


def _varied(column: Compared) -> _Varied | None:
    on_axis, counts = len(column.axis), np.bincount(column.real, minlength=column.null + 1)
    is_telling = (np.arange(column.null + 1) < on_axis) & (counts <= len(column.real) / MIN_VALUES)
    is_telling[:on_axis] &= column.axis != 0
    values = column.axis[(is_telling & (counts > 0))[:on_axis]]
    if len(values) < MIN_VALUES:
        return None
    if is_instant(column.policy.data_type):
        # Days, weeks or months in a row are a calendar, which everyone shares.
        gaps = np.diff(values) / day_length(column.policy.data_type)
        if np.median(gaps) <= 1.2 * np.quantile(gaps, 0.05):
            return None
    real, synthetic = (np.where(is_telling[codes], codes, -1) for codes in (column.real, column.synthetic))
    return _Varied(column.name, real, synthetic, column.axis, column.policy.category in _PLACES)


def _in_step(a: _Varied, b: _Varied, some: Ints) -> bool:
    """Whether one is a formula of the other, or they have too few rows in common to tell."""
    both = some[(a.real[some] >= 0) & (b.real[some] >= 0)][:2_000]
    with np.errstate(invalid="ignore", divide="ignore"):
        return len(both) < MIN_CLUSTER_ROWS or bool(
            abs(np.corrcoef(a.real[both], b.real[both])[0, 1]) > MAX_CORRELATION
        )


def _split(pairs: Sequence[tuple[_Varied, _Varied]], source: Source, some: Ints, context: AuditContext) -> Finding:
    """Each held-out person is matched with a training row that has their value and, as a control, the next value up."""
    training, holdout = some[source.training[some]], some[source.holdout[some]]
    holdout = holdout[first_rows(source.person[holdout])]
    tried = [*_shared_codes(source, training, holdout), *_shared_pairs(pairs, source, training, holdout)]
    if not tried or not len(holdout):
        return not_applicable(CHECK, "split", "held-out rows share no code and no tied values with training rows")
    found, shared, by_chance = max(tried, key=lambda attempt: int(attempt[1].sum()) - int(attempt[2].sum()))
    matched, control, gap = compare_rates(shared, by_chance, context.table_alpha)
    figure = (
        f"{matched.value:.1%} of held-out people share {in_words(found)} with a training row, where chance "
        f"gives {control.value:.1%}"
    )
    fix = f"So the split cuts through people. {_fix(found, context)}"
    return judge(CHECK, None, "split", gap, MAX_SHARED, figure=figure, fix=fix, baseline=control.value)


def _shared_codes(source: Source, training: Ints, holdout: Ints) -> Iterator[tuple[Group, Mask, Mask]]:
    for column in (code for code in source.columns if code.treatment in _CODES and not code.is_individual):
        text = source.rows[column.column]
        if pc.count_distinct(text).as_py() >= MIN_CASES:
            codes = codes_of(text)
            codes = np.where(np.bincount(codes + 1)[codes + 1] <= len(codes) / MIN_CASES, codes, -1)
            twin, _ = _twins(codes, training, holdout)
            shared = (twin >= 0) & ~_in_one_group(source, holdout, twin)
            yield Group(key=(column.column,)), shared, np.zeros_like(shared)


def _shared_pairs(
    pairs: Sequence[tuple[_Varied, _Varied]], source: Source, training: Ints, holdout: Ints
) -> Iterator[tuple[Group, Mask, Mask]]:
    twins = {a.name: _twins(a.real, training, holdout) for a in {a.name: a for a, _ in pairs}.values()}
    for a, b in pairs:
        twin, neighbour = twins[a.name]
        shared, by_chance = ((rows >= 0) & (b.real[rows] == b.real[holdout]) for rows in (twin, neighbour))
        # Each value counts once, so that a placeholder cannot tie two columns.
        cases = np.flatnonzero((twin >= 0) & (b.real[holdout] >= 0) & (b.real[twin] >= 0))
        cases = cases[first_rows(a.real[holdout[cases]])]
        if len(cases) >= MIN_CASES and shared[cases].mean() - by_chance[cases].mean() >= MIN_TIE:
            counts = (b.real[holdout] >= 0) & (twin >= 0) & ~_in_one_group(source, holdout, twin)
            yield Group(key=(a.name, b.name), is_block=True), shared & counts, by_chance & counts


def _twins(codes: Ints, training: Ints, holdout: Ints) -> tuple[Ints, Ints]:
    """For each unseen row: a training row with its code, or -1, and one with the next code."""
    known, firsts = np.unique(np.r_[-1, codes[training]], return_index=True)
    rows, place = np.r_[-1, training][firsts], np.searchsorted(known, codes[holdout]) % len(known)
    return np.where(known[place] == codes[holdout], rows[place], -1), rows[(place + 1) % len(known)]


def _in_one_group(source: Source, rows: Ints, others: Ints) -> Mask:
    """Members of one household may lie on both sides, since their household counts for rarity."""
    settled = (codes for group, codes in source.groups.items() if group.is_settled)
    return np.asarray(np.any([np.zeros(len(rows)), *(codes[rows] == codes[others] for codes in settled)], axis=0))


def _clusters(
    pairs: Sequence[tuple[_Varied, _Varied]],
    source: Source,
    some: Ints,
    context: AuditContext,
    rng: np.random.Generator,
) -> Finding:
    """The control gives each synthetic row the second value of a row whose first is near its own, and not equal."""
    tried = []
    for a, b in pairs:
        width = int(max(b.real.max(), b.synthetic.max())) + 1
        if len(combined := _exclusive_combinations(a, b, width, source, some)):
            rows = rng.permutation(np.flatnonzero((a.synthetic >= 0) & (b.synthetic >= 0)))
            first, second = (column.synthetic[rows[np.argsort(a.synthetic[rows], kind="stable")]] for column in (a, b))
            beyond = np.searchsorted(first, first, "right") + np.arange(len(first)) - np.searchsorted(first, first)
            moved = second[beyond % max(len(first), 1)]
            repeated, by_chance = (int(np.isin(combined, first * width + seconds).sum()) for seconds in (second, moved))
            tried.append((Group(key=(a.name, b.name), is_block=True), repeated, by_chance, len(combined)))
    if not tried:
        return not_applicable(CHECK, "clusters", "no cluster of real rows has a pair of varied values to itself")
    found, repeated, by_chance, clusters = max(
        tried, key=lambda attempt: (attempt[1] - attempt[2]) / (attempt[1] + attempt[2] + 1) ** 0.5
    )
    synthetic, control = (rate(count, clusters, context.table_alpha) for count in (repeated, by_chance))
    figure = (
        f"synthetic rows have {in_words(found)} of {repeated:,} of {clusters:,} real clusters of rows, where "
        f"chance gives {by_chance:,}"
    )
    fix = f"Those may be people's own. {_fix(found, context)}"
    return judge(CHECK, None, "clusters", excess(synthetic, control), 0, figure=figure, fix=fix, baseline=control.value)


def _exclusive_combinations(a: _Varied, b: _Varied, width: int, source: Source, some: Ints) -> Ints:
    """The pairs of values that several training rows share, and that hardly occur apart."""
    rows = some[source.training[some] & (a.real[some] >= 0) & (b.real[some] >= 0)]
    combined, firsts, sizes = np.unique(a.real[rows] * width + b.real[rows], return_index=True, return_counts=True)
    firsts, is_exclusive = rows[firsts], sizes >= MIN_CLUSTER_ROWS
    # A fee that is billed in one column and paid in another is one value, not two.
    is_exclusive &= a.axis[a.real[firsts]] != b.axis[b.real[firsts]]
    if not is_exclusive.any():
        return np.empty(0, dtype=np.int64)
    for column in (a, b):
        is_exclusive &= sizes >= MIN_EXCLUSIVE * np.bincount(column.real[rows])[column.real[firsts]]
    # A store's floor area and rent belong together, and are released on purpose.
    counted = {column.column for column in source.columns if column.counted_by}
    for group, codes in source.groups.items():
        if group.is_settled and not {a.name, b.name} <= counted:
            is_exclusive &= ~np.isin(combined, combined[np.isin(codes[firsts], _steady(codes, a.real, rows))])
    return np.asarray(combined[is_exclusive])


def _steady(groups: Ints, values: Ints, rows: Ints) -> Ints:
    """The groups whose several rows nearly all have one value."""
    width = int(values.max()) + 1
    held, sizes = np.unique(groups[rows] * width + values[rows], return_counts=True)
    return np.asarray(held[(sizes > 1) & (sizes >= np.bincount(groups[rows])[held // width] / 2)] // width)


def _fix(found: Group, context: AuditContext) -> str:
    if context.is_ours:
        return f"If the data has changed since `understudy sync`, run that first. {undeclared(found)}"
    return "Split the real rows by person, train the generator again, and name that column with --individual."
