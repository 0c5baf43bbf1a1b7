"""Keeps a column's total where hiding its largest values would lose much of it."""

import numpy as np

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.values import Floats, Ints

MAX_LOST = 0.05
# What one individual has beyond the column's end counts as at most so many times that end.
MAX_EXCESS = 4
# Only rows in this top share move up, so the 99th percentile stands.
TAIL_SHARE = 0.0075
# In what the owner is told, an individual counts for at most this share of the total.
MAX_TOLD_SHARE = 0.1


def with_tail_mean(codec: Codec, amounts: Floats, person: Ints) -> tuple[Codec, float]:
    """Moves rows up within the tail, so that no value passes the end. Also gives the share that is still lost."""
    known = np.isfinite(amounts)
    amounts, person, end = amounts[known], person[known], codec.bounds[1]
    if codec.is_nominal or not codec.ordered_modes or amounts.min() < 0 or end <= 0:
        return codec, 0
    shown, excess = amounts.clip(max=end).sum(), np.bincount(person, (amounts - end).clip(min=0))
    if excess.sum() <= MAX_LOST * (shown + excess.sum()):
        return codec, 0
    # The mean that the tail gains is known to one digit, so it tells little of the few who have those values.
    wanted = float(f"{excess.clip(max=MAX_EXCESS * end).sum() / len(amounts):.1g}")
    codec, gained = _raised(codec, wanted)
    told = excess.clip(max=MAX_TOLD_SHARE * shown).sum()
    return codec, float((told - gained * len(amounts)) / (shown + told))


def _raised(codec: Codec, wanted: float) -> tuple[Codec, float]:
    """Also gives what the column's mean gains. Rows stay in their mode, so other columns need not follow."""
    rows, total = codec.bin_rows.copy(), codec.mode_rows[: codec.ordered_modes].sum()
    tail = np.flatnonzero(codec.bin_mode == codec.ordered_modes - 1)
    tail = tail[np.cumsum(rows[tail][::-1])[::-1] <= max(TAIL_SHARE * total, rows[tail[-1]])]
    middles = codec.numbers(tail, np.full(len(tail), 0.5))
    gain = rows[tail] @ (middles[-1] - middles) / total
    if gain <= 0:
        return codec, 0
    share = min(wanted / gain, 0.9)
    rows[tail[-1]] += share * rows[tail[:-1]].sum()
    rows[tail[:-1]] *= 1 - share
    return codec.changed(rows=rows.tolist()), float(share * gain)
