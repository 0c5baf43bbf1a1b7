"""Fidelity across rows: children for each parent, their likeness to it, and the steps from one sibling to the next."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.fidelity.dependence import MAX_COLUMNS, MAX_ROWS, MAX_SHARE_LOST, binned, share_lost
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.parent_groups import ParentGroups
from dbt_understudy.audit.statistics import Estimate, ks_noise
from dbt_understudy.datasets.sequences import Siblings, time_column
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.distributions import ks_distance
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Floats, Ints

CHECK = "joins_kept"
MAX_COUNT_KS, MAX_GAP_KS = 0.05, 0.15


def joins_kept(inputs: AuditInputs) -> list[Finding]:
    """A second parent's figures are reported, and have no limit: the row is drawn for its owner."""
    joined, columns = inputs.parent_groups, inputs.unchanged
    source, context, rng = inputs.source, inputs.context, inputs.rng
    if not context.is_ours:
        return []
    if not joined or source.focus is not None:
        return [not_applicable(CHECK, "children_ks", "rows are drawn one by one, with no private parent")]
    chosen = [columns[j] for j in rng.permutation(len(columns))[:MAX_COLUMNS]]
    findings = []
    for groups in joined:
        findings += [_counts(groups, source, context), *_likeness(groups, chosen, source, context, rng)]
        findings += _steps(groups, chosen, columns, source, context, rng) if groups.is_owner else []
    return findings


def _ks(real: Floats | Ints, synthetic: Floats | Ints, spread: float, alpha: float) -> tuple[Estimate, float]:
    """The distance, and its sampling noise."""
    value, noise = ks_distance(real, synthetic), ks_noise(spread, alpha)
    return Estimate(value, max(value - noise, 0), min(value + noise, 1)), noise


def _counts(groups: ParentGroups, source: Source, context: AuditContext) -> Finding:
    real, synthetic = groups.fair_counts
    cost = groups.hidden_share(source)
    estimate, noise = _ks(real, synthetic, 1 / len(real) + 1 / max(len(synthetic), 1), context.table_alpha)
    figure = f"the rows for each of {groups.name} are at a KS distance of {estimate.value:.3f} from the real numbers"
    limit = MAX_COUNT_KS if groups.is_owner else None
    return judge(
        CHECK,
        None,
        "children_ks",
        estimate,
        limit,
        figure=figure,
        fix=context.joint_fix,
        allowance=noise + cost,
        protection_cost=cost,
    )


def _likeness(
    groups: ParentGroups, columns: Sequence[Compared], source: Source, context: AuditContext, rng: np.random.Generator
) -> list[Finding]:
    if not groups.columns or not columns:
        return []
    training, holdout = (
        _one_each(np.flatnonzero(part & (groups.real >= 0)), source.person, rng)
        for part in (source.training, source.holdout)
    )
    synthetic = _one_each(np.flatnonzero(groups.synthetic >= 0), groups.synthetic, rng)
    left = [
        binned(column, groups.real[training], groups.real[holdout], groups.synthetic[synthetic])
        for column in groups.columns
    ]
    estimate, pairs = share_lost(left, [binned(column, training, holdout, synthetic) for column in columns], context)
    figure = f"the rows lose {max(estimate.value, 0):.2f} of their dependence on {groups.name}"
    sampled = f"the {pairs} closest pairs among {len(left):,} columns there and {len(columns):,} here"
    limit = MAX_SHARE_LOST if groups.is_owner else None
    return [
        judge(
            CHECK,
            None,
            "parent_lost",
            estimate,
            limit,
            figure=figure,
            fix=context.joint_fix,
            baseline=0.0,
            sampled=sampled,
        )
    ]


def _steps(
    groups: ParentGroups,
    chosen: Sequence[Compared],
    columns: Sequence[Compared],
    source: Source,
    context: AuditContext,
    rng: np.random.Generator,
) -> list[Finding]:
    policy = time_column(source, groups.real)
    time = next((column for column in columns if column.policy == policy), None)
    real_order, synthetic_order = (
        (time.real, time.synthetic) if time else (rng.random(len(groups.real)), rng.random(len(groups.synthetic)))
    )
    sides = [
        Siblings.of(np.where(part, groups.real, -1), real_order).pairs for part in (source.training, source.holdout)
    ]
    sides.append(Siblings.of(groups.synthetic, synthetic_order).pairs)
    people = [source.person[sides[0][1]], source.person[sides[1][1]], groups.synthetic[sides[2][1]]]
    picks = [_one_each(np.arange(len(person)), person, rng) for person in people]
    steps = [column for column in chosen if column is not time]
    if min(map(len, picks)) < 2:
        return []
    before, after = (
        [binned(column, *(pairs[end][pick] for pairs, pick in zip(sides, picks, strict=True))) for column in steps]
        for end in (0, 1)
    )
    estimate, pairs = share_lost(before, after, context)
    figure = f"the rows lose {max(estimate.value, 0):.2f} of their dependence on the one before"
    sampled = f"the {pairs} closest pairs, in one step for each individual"
    findings = [
        judge(
            CHECK,
            None,
            "step_lost",
            estimate,
            MAX_SHARE_LOST,
            figure=figure,
            fix=context.joint_fix,
            baseline=0.0,
            sampled=sampled,
        )
    ]
    if time:
        axis = np.r_[time.axis, np.full(time.null + 1 - len(time.axis), np.nan)]
        real, synthetic = (
            axis[codes[later]] - axis[codes[earlier]]
            for codes, (earlier, later) in ((time.real, sides[0]), (time.synthetic, sides[2]))
        )
        spread = 1 / len(picks[0]) + 1 / len(picks[2])
        estimate, noise = _ks(real[~np.isnan(real)], synthetic[~np.isnan(synthetic)], spread, context.table_alpha)
        figure = f'the gaps in "{time.name}" are at a KS distance of {estimate.value:.3f} from the real ones'
        findings.append(
            judge(
                CHECK,
                None,
                "gap_ks",
                estimate,
                MAX_GAP_KS,
                figure=figure,
                fix="Name another column as `order_by`.",
                allowance=noise,
            )
        )
    return findings


def _one_each(rows: Ints, person: Ints, rng: np.random.Generator) -> Ints:
    shuffled = rng.permutation(rows)
    return shuffled[first_rows(person[shuffled])][:MAX_ROWS]
