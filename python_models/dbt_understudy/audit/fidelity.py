"""The distance from each synthetic column to the real one. A copy passes this best: it is not a privacy check."""

import math

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Estimate, Finding, judge
from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE, holders
from dbt_understudy.domain.source import Source


def column_distance(column: Compared, source: Source, alpha: float) -> Finding:
    """KS for ordered columns and total variation for the others. NULL counts as a value in both."""
    compared = source.in_focus(source.training)
    training, person = column.real[compared], source.person[compared]
    size, on_axis, minimum = column.null + 1, len(column.axis), column.policy.min_individuals
    real = np.bincount(training, minlength=size) / max(len(training), 1)
    gaps = np.bincount(column.synthetic, minlength=size) / max(len(column.synthetic), 1) - real
    spread = 1 / max(len(training), 1) + 1 / max(len(column.synthetic), 1)
    rare = holders(column.real[source.training], source.person[source.training], size) < minimum
    cost = float(real[on_axis:][rare[on_axis:]].sum())

    # The two-sided bound of Dvoretzky, Kiefer and Wolfowitz, which is also McDiarmid's for total variation.
    noise = math.sqrt(spread * math.log(2 / alpha) / 2)
    if on_axis:
        measure, distance = "ks", float(np.abs(np.cumsum(gaps)).max())
        # Hiding an end of the range, or a few uncommon values, moves at most this many individuals' rows.
        moved = np.sort(np.bincount(person))[-GROUPS_IN_A_RANGE * minimum :].sum() / max(len(training), 1)
        cost += min(float(moved), float(real[:on_axis][rare[:on_axis]].sum()))
    else:
        measure, distance = "total_variation", float(np.abs(gaps).sum() / 2)
        noise += float(np.sqrt(real * (1 - real) * spread / (2 * math.pi))[~rare].sum())
    if not column.is_shown:
        cost = 1 - float(real[column.null])

    # However much protection moved, it never turns a value into NULL unless it hides the whole column.
    null_gap = abs(float(gaps[column.null])) if column.is_shown and not rare[column.null] else 0.0
    lower = max(max(distance - cost, null_gap) - noise, 0.0)
    return judge(
        "ks_within_bound",
        column.name,
        measure,
        Estimate(distance, lower, min(distance + noise, 1.0)),
        column.policy.max_ks,
        figure=f"the {'KS' if on_axis else 'total variation'} distance from the real column is {distance:.3f}",
        fix="Coarsen the column in the model, or raise its `max_ks` with a `reason`, then run `understudy sync`.",
        protection_cost=cost,
    )
