"""Fidelity across rows: children for each parent, their likeness to it, and the steps from one sibling to the next."""

import math
from collections.abc import Sequence

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.dependence import MAX_COLUMNS, MAX_ROWS, MAX_SHARE_LOST, binned, share_lost
from dbt_understudy.audit.finding import Estimate, Finding, Rules, judge, not_applicable
from dbt_understudy.audit.households import Households
from dbt_understudy.domain.kin import Siblings, time_column
from dbt_understudy.domain.rarity import first_rows
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Floats, Ints

CHECK = "joins_kept"
MAX_COUNT_KS, MAX_GAP_KS = 0.05, 0.15


def joins_kept(
    joined: Sequence[Households], columns: Sequence[Compared], source: Source, rules: Rules, rng: np.random.Generator
) -> list[Finding]:
    """A second parent's figures are reported, and have no limit: the row is drawn for its owner."""
    if not joined or source.focus is not None:
        return [not_applicable(CHECK, "children_ks", "rows are drawn one by one, with no private parent")]
    chosen = [columns[j] for j in rng.permutation(len(columns))[:MAX_COLUMNS]]
    findings = []
    for own in joined:
        findings += [_counts(own, source, rules), *_likeness(own, chosen, source, rules, rng)]
        findings += _steps(own, chosen, columns, source, rules, rng) if own.is_owner else []
    return findings


def _ks(real: Floats | Ints, made: Floats | Ints, spread: float, alpha: float, cost: float) -> Estimate:
    """`spread` is the sum of the reciprocals of the two sides' independent trials."""
    points = np.unique(np.r_[real, made])
    reached = (np.searchsorted(np.sort(side), points, "right") / max(len(side), 1) for side in (real, made))
    value, noise = float(np.abs(np.subtract(*reached)).max(initial=0)), math.sqrt(spread * math.log(2 / alpha) / 2)
    return Estimate(value, max(value - noise - cost, 0), min(value + noise, 1))


def _counts(own: Households, source: Source, rules: Rules) -> Finding:
    real, made = own.fair_counts
    cost = own.hidden_share(source)
    estimate = _ks(real, made, 1 / len(real) + 1 / max(len(made), 1), rules.table_alpha, cost)
    figure = f"the rows for each of {own.name} are at a KS distance of {estimate.value:.3f} from the real numbers"
    limit = MAX_COUNT_KS if own.is_owner else None
    return judge(CHECK, None, "children_ks", estimate, limit, figure=figure, fix=rules.joint_fix, protection_cost=cost)


def _likeness(
    own: Households, columns: Sequence[Compared], source: Source, rules: Rules, rng: np.random.Generator
) -> list[Finding]:
    if not own.columns or not columns:
        return []
    seen, unseen = (
        _one_each(np.flatnonzero(part & (own.real >= 0)), source.person, rng)
        for part in (source.training, source.holdout)
    )
    made = _one_each(np.flatnonzero(own.made >= 0), own.made, rng)
    left = [binned(column, own.real[seen], own.real[unseen], own.made[made]) for column in own.columns]
    estimate, pairs = share_lost(left, [binned(column, seen, unseen, made) for column in columns], rules)
    figure = f"the rows lose {max(estimate.value, 0):.2f} of their dependence on {own.name}"
    sampled = f"the {pairs} closest pairs among {len(left):,} columns there and {len(columns):,} here"
    limit = MAX_SHARE_LOST if own.is_owner else None
    return [
        judge(
            CHECK,
            None,
            "parent_lost",
            estimate,
            limit,
            figure=figure,
            fix=rules.joint_fix,
            baseline=0.0,
            sampled=sampled,
        )
    ]


def _steps(
    own: Households,
    chosen: Sequence[Compared],
    columns: Sequence[Compared],
    source: Source,
    rules: Rules,
    rng: np.random.Generator,
) -> list[Finding]:
    policy = time_column(source, own.real)
    time = next((column for column in columns if column.policy == policy), None)
    real_order, made_order = (
        (time.real, time.synthetic) if time else (rng.random(len(own.real)), rng.random(len(own.made)))
    )
    sides = [Siblings.of(np.where(part, own.real, -1), real_order).pairs for part in (source.training, source.holdout)]
    sides.append(Siblings.of(own.made, made_order).pairs)
    people = [source.person[sides[0][1]], source.person[sides[1][1]], own.made[sides[2][1]]]
    picks = [_one_each(np.arange(len(person)), person, rng) for person in people]
    steps = [column for column in chosen if column is not time]
    if min(map(len, picks)) < 2:
        return []
    before, after = (
        [binned(column, *(pairs[end][pick] for pairs, pick in zip(sides, picks, strict=True))) for column in steps]
        for end in (0, 1)
    )
    estimate, pairs = share_lost(before, after, rules)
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
            fix=rules.joint_fix,
            baseline=0.0,
            sampled=sampled,
        )
    ]
    if time:
        axis = np.r_[time.axis, np.full(time.null + 1 - len(time.axis), np.nan)]
        real, made = (
            axis[codes[later]] - axis[codes[earlier]]
            for codes, (earlier, later) in ((time.real, sides[0]), (time.synthetic, sides[2]))
        )
        spread = 1 / len(picks[0]) + 1 / len(picks[2])
        estimate = _ks(real[~np.isnan(real)], made[~np.isnan(made)], spread, rules.table_alpha, 0)
        figure = f'the gaps in "{time.name}" are at a KS distance of {estimate.value:.3f} from the real ones'
        findings.append(
            judge(CHECK, None, "gap_ks", estimate, MAX_GAP_KS, figure=figure, fix="Name another column as `order_by`.")
        )
    return findings


def _one_each(rows: Ints, person: Ints, rng: np.random.Generator) -> Ints:
    shuffled = rng.permutation(rows)
    return shuffled[first_rows(person[shuffled])][:MAX_ROWS]
