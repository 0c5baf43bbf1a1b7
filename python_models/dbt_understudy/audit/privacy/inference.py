"""Attribute inference: does the synthetic table tell more about its members than about people it never saw?

Raw accuracy mostly measures class imbalance, so the gate is on the excess. The raw figures stand beside it.
"""

from dataclasses import replace

import numpy as np

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import FAR, Points
from dbt_understudy.audit.privacy.learned import MAX_ROWS, learned_guesses
from dbt_understudy.audit.privacy.self_check import Attack
from dbt_understudy.audit.statistics import Estimate, counted, rate, z_score
from dbt_understudy.tabular.values import Mask

CHECK = "attack_accuracy_below"
# A guess at a number is right within a twentieth of its column's scale.
TOLERANCE = FAR // 20
MAX_HALF_WIDTH = 0.15


def attack_accuracy_below(inputs: AuditInputs) -> list[Finding]:
    hidden = (column.name for column in inputs.modelled if not column.is_shown)
    attacks = (
        Attack(CHECK, name, run, unknown_values=1, absolute=("accuracy", "learned_accuracy"))
        for name, run in (("neighbour", _by_neighbour), ("model", _by_model))
    )
    findings = [not_applicable(CHECK, "excess", "it is NULL in the release", name) for name in hidden]
    return findings + [finding for attack in attacks for finding in attack.on_rows(inputs)]


def _by_neighbour(setup: AttackSetup) -> list[Finding]:
    right = is_right(setup.neighbourhood.guesses, setup.targets)
    return [*_findings(setup, right, "", "the nearest synthetic row"), _precision(right)]


def _by_model(setup: AttackSetup) -> list[Finding]:
    if len(setup.columns) == 1:
        return []
    right = is_right(learned_guesses(setup.targets, setup.synthetic, TOLERANCE, setup.seed), setup.targets)
    if setup.synthetic.shape[1] > MAX_ROWS:
        setup = replace(setup, sampled=f"{setup.sampled}; the model learns from {MAX_ROWS:,}")
    return _findings(setup, right, "learned_", "a model of the synthetic rows")


def is_right(guesses: Points, truth: Points) -> Mask:
    return np.asarray(np.abs(guesses - truth) <= TOLERANCE)


def _findings(setup: AttackSetup, right: Mask, prefix: str, attacker: str) -> list[Finding]:
    findings = []
    for j, (column, hits) in enumerate(zip(setup.columns, right, strict=True)):
        what = f"{attacker} gives it away for"
        findings.append(
            setup.finding(CHECK, f"{prefix}excess", hits, column.max_attack_excess, what, column=column.column)
        )
        if column.max_attack_accuracy is not None:
            findings.append(_ceiling_finding(setup, j, hits[: setup.size], f"{prefix}accuracy"))
    return [*findings, mean_excess(setup, right, CHECK, f"mean_{prefix}excess", f"over all columns, {attacker}")]


def mean_excess(setup: AttackSetup, right: Mask, check: str, measure: str, attacker: str) -> Finding:
    """A small excess in every column can hide in each one's noise. Each person's share of right guesses shows it."""
    members, holdout = np.split(right.mean(axis=0), 2)
    gap = float(members.mean() - holdout.mean())
    half = z_score(setup.context.table_alpha) * float(np.sqrt((members.var() + holdout.var()) / len(members)))
    return judge(
        check,
        None,
        measure,
        Estimate(gap, gap - half, gap + half),
        round(float(np.mean([column.max_attack_excess for column in setup.columns])), 4),
        figure=f"{attacker} gives away {members.mean():.1%} of members' values and "
        f"{holdout.mean():.1%} of held-out people's, an excess of {gap:.3f}",
        fix=setup.context.leak_fix,
        baseline=float(holdout.mean()),
        sampled=setup.sampled,
    )


def _ceiling_finding(setup: AttackSetup, j: int, hits: Mask, measure: str) -> Finding:
    """The absolute ceiling holds against the better of this attacker and one who guesses the commonest value."""
    values, counts = np.unique(setup.synthetic[j], return_counts=True)
    commonest = is_right(values[counts.argmax()], setup.targets[j, : setup.size])
    accuracy = rate(int(max(hits.sum(), commonest.sum())), setup.size, setup.context.column_alpha)
    return judge(
        CHECK,
        setup.columns[j].column,
        measure,
        accuracy,
        setup.columns[j].max_attack_accuracy or 0.0,
        figure=f"an attacker guesses it with an accuracy of {accuracy.value:.3f}",
        fix=f"Guessing the commonest value alone scores {commonest.mean():.3f}. Drop the column, or "
        f"{setup.context.loosen('max_attack_accuracy')}",
        baseline=float(commonest.mean()),
        sampled=setup.sampled,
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
