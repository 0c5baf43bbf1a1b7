"""Keeps a column's total where hiding its largest values would lose much of it."""

import numpy as np

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.values import Floats, Ints

MAX_LOST = 0.05
# What one individual has beyond the column's end counts as at most so many times that end.
MAX_EXCESS = 4
# Only this top share of rows moves up, so that the 99th percentile stands, and at most this share of the way.
TAIL_SHARE, MAX_RAISE = 0.0075, 0.9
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
    """Draws the last spans towards the column's end. Also gives what its mean gains."""
    last = np.flatnonzero(codec.bin_mode == codec.ordered_modes - 1)[::-1]
    rows, end = codec.bin_rows / codec.mode_rows[: codec.ordered_modes].sum(), codec.bounds[1]
    is_tail = np.cumsum(rows[last]) <= max(TAIL_SHARE, rows[last[0]])
    tail = last[is_tail & np.logical_and.accumulate(codec.is_span[last])].tolist()
    spans = {place: span for place in tail if (span := codec.spans[place])}
    most = sum(rows[place] * (end - sum(span) / 2) for place, span in spans.items())
    if most <= 0:
        return codec, 0
    share = min(wanted / most, MAX_RAISE)
    raised = {place: tuple(edge + share * (end - edge) for edge in span) for place, span in spans.items()}
    return codec.changed(spans=[raised.get(place, span) for place, span in enumerate(codec.spans)]), share * most
