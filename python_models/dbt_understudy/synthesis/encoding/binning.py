"""Cuts a column into bins that reveal nobody's value.

A bin is either one value that enough individuals hold, or a span of the number line between two knots.
A knot is the roundest number in a window of `minimum` holders, so it says only that the window contains it.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dbt_understudy.structure.value_formats import CodeSet
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE, coarsest, new_holders
from dbt_understudy.tabular.values import Floats, Ints, Values

MAX_POINTS, MAX_CODES = 2_000, 50_000
KNOTS_PER_COLUMN = 256


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    code: int | None = None


def roundest(low: float, high: float, step: float) -> float:
    """The number in [low, high] with the fewest significant digits, counted in steps."""
    if low <= 0 <= high:
        return 0.0
    unit = step or 1.0
    start = math.floor(math.log10(max(abs(low), abs(high)) / unit))
    for exponent in range(start, start - 17, -1):
        size = unit * 10.0**exponent
        nearest = float(f"{round((low / 2 + high / 2) / size) * size:.15g}")
        if low <= nearest <= high:
            return nearest
    return low / 2 + high / 2


def cut_axis(
    values: Values, person: Ints, held: Ints, needed: Ints, minimum: int, step: float, code_set: CodeSet
) -> tuple[list[Bin], Ints]:
    """The bins in order, and the bin of each value on the number line. No bins if too few hold any.

    `held` and `needed` are the holders that each value has, and that it must have to be kept.
    """
    axis, holder = values.axis, coarsest(person)
    # One row for each holder of each value, in order.
    rows = np.flatnonzero(values.codes < len(axis))
    rows = rows[np.unique(values.codes[rows] * (holder.max() + 1) + holder[rows], return_index=True)[1]]
    code, holder = values.codes[rows], np.atleast_2d(person)[:, rows]
    commonest = np.argsort(-held, kind="stable")[: MAX_CODES if code_set.is_closed else MAX_POINTS]
    points = np.sort(commonest[held[commonest] >= needed[commonest]])
    stride = max(minimum, len(code) // KNOTS_PER_COLUMN)

    common = axis[held >= minimum] if len(points) else axis[:0]
    bins: list[Bin] = []
    bin_of = np.full(len(axis), -1)
    for before, after in pairwise([-1, *points.tolist(), len(axis)]):
        run = slice(*np.searchsorted(code, [before + 1, after]))
        below = axis[before] if before >= 0 else -np.inf
        above = axis[after] if after < len(axis) else np.inf
        between = axis[before + 1 : after]
        uncommon, is_rare = axis[code[run]], held[code[run]] < minimum
        # A span between two near neighbours holds few values, and shows them as surely as a bin would.
        described = (
            len(uncommon)
            and len(uncommon) >= needed[before + 1]
            and not code_set.leaves_out(uncommon[is_rare], uncommon[~is_rare], common)
        )
        if described and (knots := _knots(uncommon, holder[:, run], (below, above), minimum, stride, step)):
            bin_of[before + 1 : after] = len(bins) + np.searchsorted(knots[1:-1], between, side="right")
            bins += [Bin(low, high) for low, high in pairwise(knots)]
        elif len(points):
            # Too few to describe, or codes: each value moves to the nearer of its common neighbours.
            bin_of[before + 1 : after] = len(bins) - (between - below <= above - between)
        if after < len(axis):
            bin_of[after] = len(bins)
            bins.append(Bin(above, above, after))
    return bins, bin_of


def _knots(
    run: Floats, holder: Ints, neighbours: tuple[float, float], minimum: int, stride: int, step: float
) -> list[float]:
    """Knots for the sorted uncommon values that lie between two common ones."""
    firsts = new_holders(holder)
    if len(firsts) < minimum:
        return []
    # A far neighbour, such as a 9999-12-31 sentinel, must not stretch the span out to meet it.
    reach = run[-1] - run[0] + step
    low, high = neighbours[0] + step / 2, neighbours[1] - step / 2
    low_is_near, high_is_near = run[0] - low <= reach, high - run[-1] <= reach
    if not (low_is_near and high_is_near) and len(firsts) < GROUPS_IN_A_RANGE * minimum:
        return []
    # An open end stops short of the `minimum` most extreme individuals, however many rows they have.
    if not low_is_near:
        low = roundest(run[firsts[minimum - 1]], run[firsts[2 * minimum - 2]], step)
    if not high_is_near:
        lasts = new_holders(holder[:, ::-1])
        high = roundest(run[::-1][lasts[2 * minimum - 2]], run[::-1][lasts[minimum - 1]], step)
    low, high = sorted((float(low), float(high)))

    # Knots crowd towards both ends, where a heavy tail would otherwise be spread evenly over a vast span.
    doubling = minimum * 2 ** np.arange(1, int(math.log2(stride / minimum)) + 1)
    ranks = np.r_[doubling, np.arange(stride, len(run) - stride + 1, stride), len(run) - doubling]
    starts = ranks[(ranks >= minimum) & (ranks <= len(run) - minimum)] - minimum // 2
    # A window holds `minimum` individuals, however many values each of them has.
    length = minimum * max(int(np.bincount(line).max()) for line in holder) if len(firsts) < len(run) else minimum
    windows = ((start, new_holders(holder[:, start : start + length])) for start in starts)
    inner = {roundest(run[at], run[at + new[minimum - 1]], step) for at, new in windows if len(new) >= minimum}
    return [low, *sorted(knot for knot in inner if low < knot < high), high]
