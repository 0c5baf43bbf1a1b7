"""The joint check. Independently shuffled columns have perfect KS scores, and fail here."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import Estimate, counted, z_score
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Floats, Ints

MAX_SHARE_LOST = 0.6
NUMBER_BINS, BINS = 5, 10
MAX_COLUMNS, MAX_PAIRS, MAX_ROWS = 60, 30, 20_000
# A column's bins in training, held-out and synthetic rows.
Binned = tuple[Ints, Ints, Ints]


def dependence_kept(inputs: AuditInputs) -> list[Finding]:
    return [_dependence_lost(inputs.unchanged, inputs.source, inputs.context, inputs.rng)]


def _dependence_lost(
    columns: Sequence[Compared], source: Source, context: AuditContext, rng: np.random.Generator
) -> Finding:
    """The share of the strongest pairwise dependence in the real rows that the synthetic rows lack."""
    chosen = [columns[j] for j in rng.permutation(len(columns))[:MAX_COLUMNS]]
    parts = (np.flatnonzero(source.in_focus(part)) for part in (source.training, source.holdout))
    training, holdout = (rows[first_rows(source.person[rows])][:MAX_ROWS] for rows in parts)
    drawn = rng.permutation(len(chosen[0].synthetic) if chosen else 0)[:MAX_ROWS]
    sides = [binned(column, training, holdout, drawn) for column in chosen]
    limit = round(MAX_SHARE_LOST + (context.privacy.joint_allowance if context.privacy else 0), 3)
    estimate, pairs = share_lost(sides, sides, context)
    return judge(
        "dependence_kept",
        None,
        "share_lost",
        estimate,
        limit if limit < 1 else None,
        figure=f"the synthetic rows lose {max(estimate.value, 0):.2f} of the dependence between columns",
        fix=context.joint_fix,
        baseline=0.0,
        sampled=f"the {pairs} closest pairs among {len(chosen):,} columns, in up to {MAX_ROWS:,} rows",
    )


def binned(column: Compared, training: Ints, holdout: Ints, synthetic: Ints) -> Binned:
    bins = column.bins(NUMBER_BINS, BINS - 1 - (NUMBER_BINS if len(column.axis) else 0))
    return bins[column.real[training]], bins[column.real[holdout]], bins[column.synthetic[synthetic]]


def share_lost(left: Sequence[Binned], right: Sequence[Binned], context: AuditContext) -> tuple[Estimate, int]:
    """Over the closest pairs of a column from each side, and how many those are.

    Training rows choose the pairs and the direction in which each departs from independence. Held-out and
    synthetic rows are both measured along that direction, so noise favours neither.
    """
    pairs = combinations(range(len(left)), 2) if left is right else product(range(len(left)), range(len(right)))
    departures = {(a, b): _departure(left[a][0], right[b][0]) for a, b in pairs}
    strongest = sorted(departures, key=lambda pair: -np.abs(departures[pair]).sum())[:MAX_PAIRS]
    if not strongest or min(map(len, left[0])) < 2:
        return counted(0), 0
    holdout, synthetic = (
        np.sum([_scores(np.sign(departures[a, b]), left[a][side], right[b][side]) for a, b in strongest], axis=0)
        for side in (1, 2)
    )
    return _share_lost(holdout, synthetic, z_score(context.table_alpha)), len(strongest)


def _departure(a: Ints, b: Ints) -> Floats:
    """The pair's joint shares, less what independence would give. Bin 0 is what protection removes."""
    joint = np.bincount(a * BINS + b, minlength=BINS * BINS).reshape(BINS, BINS) / max(len(a), 1)
    joint[0, :] = joint[:, 0] = 0
    return np.asarray(joint - np.outer(joint.sum(1), joint.sum(0)) / max(joint.sum(), 1e-12))


def _scores(direction: Floats, a: Ints, b: Ints) -> Floats:
    """Each row's contribution to the departure along `direction`. Their mean is 0 for independent columns."""
    both = (a > 0) & (b > 0)
    share_a, share_b = (np.bincount(x[both], minlength=BINS) / max(both.sum(), 1) for x in (a, b))
    centred = direction - (direction @ share_b)[:, None] - share_a @ direction + share_a @ direction @ share_b
    return np.asarray(centred[a, b] * both)


def _share_lost(holdout: Floats, synthetic: Floats, z: float) -> Estimate:
    there, there_error = holdout.mean(), holdout.std() / len(holdout) ** 0.5
    if there <= z * there_error:
        return Estimate(0, 0, 1)
    kept = synthetic.mean() / there
    half = z * np.hypot(max(synthetic.std(), holdout.std()) / len(synthetic) ** 0.5, kept * there_error) / there
    return Estimate(float(1 - kept), float(1 - kept - half), float(1 - kept + half))
