"""Attribute inference: does the synthetic table tell more about its members than about people it never saw?

Raw accuracy mostly measures class imbalance, so the gate is on the excess. The raw figures stand beside it.
"""

from dataclasses import replace

import numpy as np

from dbt_understudy.audit.attacks.learned import MAX_ROWS, learned_guesses
from dbt_understudy.audit.attacks.neighbours import FAR, Points
from dbt_understudy.audit.attacks.trial import Trial
from dbt_understudy.audit.finding import Estimate, Finding, counted, judge, rate, z_score
from dbt_understudy.domain.values import Mask

CHECK = "attack_accuracy_below"
# A guess at a number is right within a twentieth of its column's scale.
TOLERANCE = FAR // 20
MAX_HALF_WIDTH = 0.15


def by_neighbour(trial: Trial) -> list[Finding]:
    right = is_right(trial.neighbourhood.guesses, trial.targets)
    return [*_findings(trial, right, "", "the nearest synthetic row"), _precision(right)]


def by_model(trial: Trial) -> list[Finding]:
    if len(trial.columns) == 1:
        return []
    right = is_right(learned_guesses(trial.targets, trial.synthetic, TOLERANCE, trial.seed), trial.targets)
    if trial.synthetic.shape[1] > MAX_ROWS:
        trial = replace(trial, sampled=f"{trial.sampled}; the model learns from {MAX_ROWS:,}")
    return _findings(trial, right, "learned_", "a model of the synthetic rows")


def is_right(guesses: Points, truth: Points) -> Mask:
    return np.asarray(np.abs(guesses - truth) <= TOLERANCE)


def _findings(trial: Trial, right: Mask, prefix: str, attacker: str) -> list[Finding]:
    findings = []
    for j, (column, hits) in enumerate(zip(trial.columns, right, strict=True)):
        what = f"{attacker} gives it away for"
        findings.append(
            trial.finding(CHECK, f"{prefix}excess", hits, column.max_attack_excess, what, column=column.column)
        )
        if column.max_attack_accuracy is not None:
            findings.append(_ceiling_finding(trial, j, hits[: trial.size], f"{prefix}accuracy"))
    return [*findings, _pooled_finding(trial, right, f"mean_{prefix}excess", attacker)]


def _pooled_finding(trial: Trial, right: Mask, measure: str, attacker: str) -> Finding:
    """A small excess in every column can hide in each one's noise. Each person's share of right guesses shows it."""
    members, unseen = np.split(right.mean(axis=0), 2)
    gap = float(members.mean() - unseen.mean())
    half = z_score(trial.rules.table_alpha) * float(np.sqrt((members.var() + unseen.var()) / len(members)))
    return judge(
        CHECK,
        None,
        measure,
        Estimate(gap, gap - half, gap + half),
        round(float(np.mean([column.max_attack_excess for column in trial.columns])), 4),
        figure=f"over all columns, {attacker} gives away {members.mean():.1%} of members' values and "
        f"{unseen.mean():.1%} of held-out people's, an excess of {gap:.3f}",
        fix=trial.rules.leak_fix,
        baseline=float(unseen.mean()),
        sampled=trial.sampled,
    )


def _ceiling_finding(trial: Trial, j: int, hits: Mask, measure: str) -> Finding:
    """The absolute ceiling holds against the better of this attacker and one who guesses the commonest value."""
    values, counts = np.unique(trial.synthetic[j], return_counts=True)
    commonest = is_right(values[counts.argmax()], trial.targets[j, : trial.size])
    accuracy = rate(int(max(hits.sum(), commonest.sum())), trial.size, trial.rules.column_alpha)
    return judge(
        CHECK,
        trial.columns[j].column,
        measure,
        accuracy,
        trial.columns[j].max_attack_accuracy or 0.0,
        figure=f"an attacker guesses it with an accuracy of {accuracy.value:.3f}",
        fix=f"Guessing the commonest value alone scores {commonest.mean():.3f}. Drop the column, or "
        f"{trial.rules.loosen('max_attack_accuracy')}",
        baseline=float(commonest.mean()),
        sampled=trial.sampled,
    )


def _precision(right: Mask) -> Finding:
    accuracies, size = right.mean(axis=1), right.shape[1] // 2
    half_width = float(np.mean(1.96 * np.sqrt(2 * accuracies * (1 - accuracies) / size)))
    return judge(
        CHECK,
        None,
        "half_width",
        counted(half_width),
        MAX_HALF_WIDTH,
        figure=f"with {size:,} people on each side, the attack's 95% interval is ±{half_width:.3f}",
        fix="The audit is inconclusive. Add more individuals' rows.",
        otherwise="inconclusive",
    )
