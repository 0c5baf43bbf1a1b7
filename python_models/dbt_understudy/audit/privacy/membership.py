"""Membership inference: telling whether a person was in the training rows. The rarest people are judged apart."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import AttackSetup, new_attack_setup
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.finding import Finding, reworded
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.cross_fitting import cross_fitted
from dbt_understudy.audit.privacy.membership_scores import CHECK, Trial
from dbt_understudy.audit.privacy.self_check import Attack

RAREST_SHARE = 0.2
# With so many people on each side, the caps can bind a figure that was not cross-fitted.
PRECISE_SIZE = 1_200


def membership_below(inputs: AuditInputs) -> list[Finding]:
    attack = Attack(CHECK, "membership", _membership)
    return attack.on_rows(inputs) + cross_fitted(inputs) + attack.on_joined_rows(inputs) + _pooled(inputs)


def _pooled(inputs: AuditInputs) -> list[Finding]:
    """The candidate together with recent releases. The split is stable, so the same people were held out of all."""
    usable = [rows for rows in inputs.earlier if any(column.name in rows.column_names for column in inputs.shown)]
    if not usable:
        return []
    # A column that an earlier release lacks is NULL in its rows.
    pooled = pa.concat_tables([inputs.attacked, *usable], promote_options="default")
    columns = [compare(inputs.source, pooled, column.policy) for column in inputs.shown]
    setup = new_attack_setup(columns, inputs.source, replace(inputs.context, pooled="releases"), inputs.rng)
    releases = "1 earlier release" if len(usable) == 1 else f"{len(usable)} earlier releases"
    return reworded(_membership(setup), "pooled_", f"pooled with {releases}, ")


def _membership(setup: AttackSetup) -> list[Finding]:
    scores, sides = setup.membership_scores, np.arange(2 * setup.size).reshape(2, -1)
    limits = MembershipLimits(setup.ceiling, setup.members)
    groups = [("{}", "", sides), ("{}_rarest", "among the rarest people, ", setup.rarest(RAREST_SHARE))]
    if 0 < setup.in_focus < setup.size:
        groups.append(("{}_in_focus", "among people who meet the condition, ", sides[:, : setup.in_focus]))
    findings = []
    for measure, among, (members, others) in groups:
        is_capped = setup.context.is_ours and not among and setup.size >= PRECISE_SIZE
        trial = Trial(scores[:, members], scores[:, others], limits, setup.context, setup.sampled, is_capped)
        findings += trial.findings(measure, among)
    return findings
