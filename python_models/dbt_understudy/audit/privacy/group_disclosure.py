"""Disclosure about groups: what a class of people with the same quasi-identifiers gives away about each of them.

A synthetic row is nobody, so a small or uniform class in the release harms only if it mirrors real members. k and l are
therefore attacks, with held-out people as the control. t is a limit on the release itself.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.closeness import CHECK, class_names, closeness, with_role
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding, not_applicable, nothing_to_attack
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.privacy.self_check import self_check
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.t_closeness import JOINED, MAX_QUASI_IDENTIFIERS, joint_classing, sensitive_values

PLANTED_MAX_T, PLANTED_LABELS, PLANTED_CLASS_ROWS = 0.1, 50, 60


def no_group_disclosure(inputs: AuditInputs) -> list[Finding]:
    if not inputs.shown:
        return [*inputs.closeness[0], nothing_to_attack(CHECK)]
    return [
        *inputs.closeness[0],
        *_group_attacks(inputs.shown, inputs.source, inputs.attack_setup),
        *_self_check(inputs),
    ]


def _self_check(inputs: AuditInputs) -> list[Finding]:
    """Plants, among the members, a sensitive column that their class gives away."""
    source = inputs.source
    quasi = [replace(c, synthetic=c.real[source.training]) for c in with_role(inputs.shown, "quasi_identifier")]
    choices = (column.coded(column.real).coarse(*JOINED) for column in quasi[:MAX_QUASI_IDENTIFIERS])
    classes = next((c for c in choices if (np.bincount(c[source.training]) >= PLANTED_CLASS_ROWS).sum() > 1), None)
    plant = "column that each person's class gives away"
    if classes is None:
        return [self_check(CHECK, "group", plant, is_caught=False, excuse="no quasi-identifier has two large classes")]
    policy = quasi[0].policy.model_copy(update={"role": "sensitive", "max_t": PLANTED_MAX_T})
    secret, null = classes % PLANTED_LABELS, PLANTED_LABELS
    planted = replace(
        quasi[0], policy=policy, real=secret, synthetic=secret[source.training], axis=np.zeros(0), null=null
    )
    [found], _ = closeness([*quasi, planted], source, inputs.context)
    return [self_check(CHECK, "group", plant, is_caught=found.status == "fail")]


def _group_attacks(columns: Sequence[Compared], source: Source, setup: AttackSetup) -> list[Finding]:
    quasi = with_role(columns, "quasi_identifier")
    if not quasi:
        return [not_applicable(CHECK, "k_anonymity", "no column is a quasi-identifier")]
    size = len(source.rows)
    joint = joint_classing([c.coded(np.r_[c.real, c.synthetic]) for c in quasi], size + len(quasi[0].synthetic))
    real, synthetic = np.split(joint.classes, [size])
    count, target_class = int(joint.classes.max()) + 1, real[setup.rows]
    sizes, minimum = np.bincount(synthetic, minlength=count), max(c.policy.min_individuals for c in quasi)
    in_small_class = holders(real, source.person, count)[target_class] < minimum
    setup = replace(setup, sampled=f"classes by {class_names(joint)}, for which k is {sizes[sizes > 0].min():,}")
    what = f"the rows repeat a class of under {minimum} real people with the same quasi-identifiers for"
    ceiling = min(column.policy.max_attack_excess for column in quasi)
    repeated = setup.finding(CHECK, "k_anonymity", in_small_class & (sizes[target_class] > 0), ceiling, what)
    findings = [replace(repeated, on_copy=float(in_small_class[: setup.size].mean()) - (repeated.baseline or 0))]

    for column in with_role(columns, "sensitive"):
        truth, values = np.split(sensitive_values(column.coded(np.r_[column.real, column.synthetic])), [size])
        present = values >= 0
        diversity, only = holders(synthetic[present], values[present], count), np.full(count, -2)
        only[synthetic[present]] = values[present]
        exposed = (diversity[target_class] == 1) & (only[target_class] == truth[setup.rows])
        least = diversity[diversity > 0].min() if present.any() else 0
        what = f"l is {least}, and a class with a single value gives it away for"
        findings.append(
            setup.finding(CHECK, "l_diversity", exposed, column.policy.max_attack_excess, what, column=column.name)
        )
    return findings
