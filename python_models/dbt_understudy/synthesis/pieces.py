"""Cuts a column into pieces that reveal nobody's value.

A piece is either one value that enough individuals hold, or a span of the number line between two knots.
A knot is the roundest number in a window of `minimum` holders, so it says only that the window contains it.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE, coarsest, new_holders
from dbt_understudy.domain.sql import kind_of
from dbt_understudy.domain.values import Floats, Ints, Values
from dbt_understudy.synthesis.codes import CodeSet

MAX_POINTS, MAX_CODES = 2_000, 50_000
KNOTS_PER_COLUMN = 256
_MICROSECONDS = [86_400e6, 3_600e6, 60e6, 1e6, 1e3]


@dataclass(frozen=True)
class Piece:
    low: float
    high: float
    code: int | None = None


def grid_step(axis: Floats, data_type: str) -> float:
    """The coarsest unit that nearly all values are whole multiples of: cents, hundreds, days. 0 if there is none."""
    kind = kind_of(data_type)
    digits = int(math.log10(np.abs(axis).max(initial=1)))
    steps = {"date": [], "time": _MICROSECONDS}.get(kind, [10.0**e for e in range(digits, -10, -1)])
    # Values are sorted, so this is an even sample of them.
    numbers = axis[axis != 0][:: len(axis) // 10_000 + 1]
    for step in steps:
        units = numbers / step
        whole = np.isclose(units, np.round(units), rtol=1e-13, atol=0)
        if len(units) and whole.mean() >= 0.95:
            return step
    return 0.0 if kind == "fraction" else 1.0


def on_grid(numbers: Floats, step: float) -> Floats:
    if step >= 1:
        return np.asarray(np.round(numbers / step) * step + 0.0)
    return np.round(numbers, round(-math.log10(step))) + 0.0 if step else numbers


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
) -> tuple[list[Piece], Ints]:
    """The pieces in order, and the piece of each value on the number line. No pieces if too few hold any.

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
    pieces: list[Piece] = []
    piece_of = np.full(len(axis), -1)
    for before, after in pairwise([-1, *points.tolist(), len(axis)]):
        run = slice(*np.searchsorted(code, [before + 1, after]))
        below = axis[before] if before >= 0 else -np.inf
        above = axis[after] if after < len(axis) else np.inf
        between = axis[before + 1 : after]
        uncommon, is_rare = axis[code[run]], held[code[run]] < minimum
        # A span between two near neighbours holds few values, and shows them as surely as a piece would.
        described = (
            len(uncommon)
            and len(uncommon) >= needed[before + 1]
            and not code_set.leaves_out(uncommon[is_rare], uncommon[~is_rare], common)
        )
        if described and (knots := _knots(uncommon, holder[:, run], (below, above), minimum, stride, step)):
            piece_of[before + 1 : after] = len(pieces) + np.searchsorted(knots[1:-1], between, side="right")
            pieces += [Piece(low, high) for low, high in pairwise(knots)]
        elif len(points):
            # Too few to describe, or codes: each value moves to the nearer of its common neighbours.
            piece_of[before + 1 : after] = len(pieces) - (between - below <= above - between)
        if after < len(axis):
            piece_of[after] = len(pieces)
            pieces.append(Piece(above, above, after))
    return pieces, piece_of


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
    length = minimum * max(int(np.bincount(own).max()) for own in holder) if len(firsts) < len(run) else minimum
    windows = ((start, new_holders(holder[:, start : start + length])) for start in starts)
    inner = {roundest(run[at], run[at + new[minimum - 1]], step) for at, new in windows if len(new) >= minimum}
    return [low, *sorted(knot for knot in inner if low < knot < high), high]
