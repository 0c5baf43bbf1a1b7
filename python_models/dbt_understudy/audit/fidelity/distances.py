"""The distance from each synthetic column to the real one. A copy passes this best: it is not a privacy check."""

import math

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import Estimate, ks_noise
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE, coarsest
from dbt_understudy.tabular.values import Floats, Ints

CHECK = "ks_within_bound"


def ks_within_bound(inputs: AuditInputs) -> list[Finding]:
    if not inputs.modelled:
        return [not_applicable(CHECK, "ks", "every column is replaced or withheld")]
    siblings = inputs.owner.synthetic if inputs.owner else None
    return [
        finding for column in inputs.modelled for finding in _distances(column, inputs.source, inputs.context, siblings)
    ]


def _distances(
    column: Compared, source: Source, context: AuditContext, synthetic_groups: Ints | None = None
) -> list[Finding]:
    """KS for ordered columns and total variation for the others. NULL counts as a value in both.

    The earth mover's distance and the null rate stand beside them. `synthetic_groups` marks synthetic siblings.
    """
    compared = source.in_focus(source.training)
    training, person = column.real[compared], source.person[compared]
    size, on_axis, minimum = column.null + 1, len(column.axis), column.policy.min_individuals
    real = np.bincount(training, minlength=size) / max(len(training), 1)
    gaps = np.bincount(column.synthetic, minlength=size) / max(len(column.synthetic), 1) - real
    spread = 1 / max(len(training), 1) + 1 / max(len(column.synthetic), 1)
    if synthetic_groups is not None:
        bins = column.bins(4, 8)
        sides = ((bins[training], person), (bins[column.synthetic], synthetic_groups))
        spread = sum(_design_effect(*side) / max(len(side[0]), 1) for side in sides)
    # Under a condition, the rows are selected by the real counts, and not by the noisy ones.
    spread += context.count_noise**2 / max(len(training), 1) if source.focus is None else 0
    rare = column.is_rare
    cost = float(real[on_axis:][rare[on_axis:]].sum())

    noise = band = ks_noise(spread, context.column_alpha)
    if on_axis:
        # Hiding an end of the range, or a few uncommon values, moves at most this many holders' rows.
        holder = coarsest(source.holders_of(column.policy)[:, compared])
        moved = np.sort(np.bincount(holder))[-GROUPS_IN_A_RANGE * minimum :].sum() / max(len(training), 1)
        # Text that was modelled as labels loses every uncommon one.
        moved = 1 if column.reading and not rare[column.synthetic].any() else moved
        cost += min(float(moved), float(real[:on_axis][rare[:on_axis]].sum()))
    else:
        noise += float(np.sqrt(real * (1 - real) * spread / (2 * math.pi))[~rare].sum())
    if not column.is_shown:
        cost = 1 - float(real[column.null])

    def finding(measure: str, name: str, noise: float, cost: float) -> Finding:
        value = _distance(column, real, gaps, measure)
        cost += context.privacy.allowances[column.name] if context.privacy else 0
        return judge(
            CHECK,
            column.name,
            measure,
            Estimate(value, max(value - noise, 0.0), min(value + noise, 1.0)),
            column.policy.max_ks,
            figure=f"the {name} from the real column is {value:.3f}",
            fix=f"Coarsen the column, or {context.loosen('max_ks')}",
            allowance=noise + cost,
            baseline=_held_out_distance(column, source, real, measure),
            sampled=f"{len(training):,} real and {len(column.synthetic):,} synthetic rows",
            protection_cost=min(cost, 1),
        )

    names = {"ks": "KS", "emd": "earth mover's"} if on_axis else {"total_variation": "total variation"}
    findings = [finding(measure, f"{name} distance", noise, cost) for measure, name in names.items()]
    # However much protection moved, it never turns a value into NULL unless it hides the whole column.
    null_cost = cost if not column.is_shown else float(real[column.null] * rare[column.null])
    return [*findings, finding("null_rate", "null rate's distance", band, null_cost)]


def _design_effect(bins: Ints, group: Ints) -> float:
    """How many rows are worth one independent trial, given that siblings are alike (Kish 1965)."""
    group = np.unique(np.where(group < 0, -1 - np.arange(len(group)), group), return_inverse=True)[1]
    centred = [(bins == value) - (bins == value).mean() for value in np.unique(bins)]
    together = sum(float(np.square(np.bincount(group, deviations)).sum()) for deviations in centred)
    return max(together / max(sum(float(deviations @ deviations) for deviations in centred), 1e-9), 1.0)


def _distance(column: Compared, real: Floats, gaps: Floats, measure: str) -> float:
    if measure == "null_rate":
        return abs(float(gaps[column.null]))
    if measure == "total_variation":
        return float(np.abs(gaps).sum() / 2)
    apart, on_axis = np.abs(np.cumsum(gaps)), len(column.axis)
    if measure == "ks":
        return float(apart.max())
    # The mean gap over the range that holds the middle 98% of real values, so that no extreme sets the unit.
    reached = np.cumsum(real[:on_axis])
    low, high = np.searchsorted(reached, np.array([0.01, 0.99]) * reached[-1])
    lengths = np.diff(column.axis[low : high + 1] / 2)
    return float(apart[low:high] @ (lengths / lengths.sum())) if lengths.sum() else 0.0


def _held_out_distance(column: Compared, source: Source, real: Floats, measure: str) -> float:
    holdout = column.real[source.in_focus(source.holdout)]
    return _distance(column, real, np.bincount(holdout, minlength=len(real)) / max(len(holdout), 1) - real, measure)
