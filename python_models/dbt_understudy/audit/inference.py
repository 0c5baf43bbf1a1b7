"""Attribute inference: does the synthetic table tell more about its members than about people it never saw?

Raw accuracy mostly measures class imbalance, so the gate is on the excess. The raw figures stand beside it.
"""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Estimate, Finding, counted, excess, judge, rate, z_score
from dbt_understudy.audit.neighbours import Points, guess, is_right, scale
from dbt_understudy.domain.rarity import first_rows
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Floats, Mask

CHECK = "attack_accuracy_below"
MAX_TARGETS = 4_000
# Targets times synthetic rows times columns. Past it, the attacker gets a sample of the synthetic rows.
MAX_COMPARISONS = 10**10
MAX_HALF_WIDTH = 0.15
# Where this share of unseen people already equal a training row, even a copy singles nobody out.
CROWDED = 0.5


def attribute_inference(
    columns: Sequence[Compared], source: Source, chance: float, alpha: float, rng: np.random.Generator
) -> list[Finding]:
    if not columns:
        return [_self_check(0, counted(0), "no column holds anything to infer", conclusive=True)]
    first = first_rows(source.person)
    members, unseen = (rng.permutation(first[part[first]]) for part in (source.training, source.holdout))
    size = min(len(members), len(unseen), MAX_TARGETS)
    scales = [scale(column, column.real[source.training]) for column in columns]
    real = np.stack([place[column.real] for place, column in zip(scales, columns, strict=True)])
    synthetic = np.stack([place[column.synthetic] for place, column in zip(scales, columns, strict=True)])
    budget = max(MAX_COMPARISONS // (2 * size * len(columns)), size)
    synthetic = np.ascontiguousarray(synthetic[:, rng.permutation(synthetic.shape[1])[:budget]])
    targets = np.ascontiguousarray(real[:, np.r_[members[:size], unseen[:size]]])

    right = is_right(guess(targets, synthetic), targets)
    findings = []
    for column, hits, truth, made in zip(columns, right, targets, synthetic, strict=True):
        findings.append(_excess_finding(column, hits, alpha))
        if column.policy.max_attack_accuracy is not None:
            findings.append(_ceiling_finding(column, hits[:size], truth[:size], made, alpha))

    findings.append(_pooled_finding(columns, right, alpha))

    planted = is_right(guess(targets, np.ascontiguousarray(targets[:, :size])), targets)
    caught = any(_excess_finding(c, hits, alpha).status == "fail" for c, hits in zip(columns, planted, strict=True))
    return [*findings, _conclusiveness(right.mean(axis=1), size, caught or chance >= CROWDED or len(columns) == 1)]


def _excess_finding(column: Compared, hits: Mask, alpha: float) -> Finding:
    members, unseen = (rate(int(half.sum()), len(half), alpha) for half in np.split(hits, 2))
    gap = excess(members, unseen)
    return judge(
        CHECK,
        column.name,
        "excess",
        gap,
        column.policy.max_attack_excess,
        figure=f"an attacker guesses it for {members.value:.1%} of members and {unseen.value:.1%} of held-out people, "
        f"an excess of {gap.value:.3f}",
        fix="The rows reveal their members. Coarsen or drop the column in the model, then run `understudy sync`.",
        baseline=unseen.value,
    )


def _pooled_finding(columns: Sequence[Compared], right: Mask, alpha: float) -> Finding:
    """A small excess in every column can hide in each one's noise. Each person's share of right guesses shows it."""
    members, unseen = np.split(right.mean(axis=0), 2)
    gap = float(members.mean() - unseen.mean())
    half = z_score(alpha) * float(np.sqrt((members.var() + unseen.var()) / len(members)))
    return judge(
        CHECK,
        None,
        "mean_excess",
        Estimate(gap, gap - half, gap + half),
        round(float(np.mean([column.policy.max_attack_excess for column in columns])), 4),
        figure=f"over all columns, an attacker guesses {members.mean():.1%} of members' values and "
        f"{unseen.mean():.1%} of held-out people's, an excess of {gap:.3f}",
        fix="The rows reveal their members. Select fewer columns in the model, or add more individuals.",
        baseline=float(unseen.mean()),
    )


def _ceiling_finding(column: Compared, hits: Mask, truth: Points, made: Points, alpha: float) -> Finding:
    """The absolute ceiling holds against the better of two attackers: by neighbour, and by commonest value."""
    values, counts = np.unique(made, return_counts=True)
    commonest = is_right(values[counts.argmax()], truth)
    accuracy = rate(int(max(hits.sum(), commonest.sum())), len(truth), alpha)
    return judge(
        CHECK,
        column.name,
        "accuracy",
        accuracy,
        column.policy.max_attack_accuracy or 0.0,
        figure=f"an attacker guesses it with an accuracy of {accuracy.value:.3f}",
        fix=f"Guessing the commonest value alone scores {commonest.mean():.3f}. Drop the column from the model or "
        "raise its `max_attack_accuracy`, then run `understudy sync`.",
        baseline=float(commonest.mean()),
    )


def _conclusiveness(accuracies: Floats, size: int, catches_a_copy: bool) -> Finding:
    half_width = float(np.mean(1.96 * np.sqrt(2 * accuracies * (1 - accuracies) / size)))
    figure = f"with {size:,} people on each side, the attack's 95% interval is ±{half_width:.3f}"
    if not catches_a_copy:
        figure += ", and it did not catch a planted copy of the training rows"
    return _self_check(MAX_HALF_WIDTH, counted(half_width), figure, catches_a_copy and half_width <= MAX_HALF_WIDTH)


def _self_check(limit: float, half_width: Estimate, figure: str, conclusive: bool) -> Finding:
    message = f"{figure}; the limit is ±{limit:g}."
    if not conclusive:
        message += " The audit is inconclusive. Add more individuals' rows to the model."
    return Finding(CHECK, None, "half_width", half_width, limit, "pass" if conclusive else "inconclusive", message)
