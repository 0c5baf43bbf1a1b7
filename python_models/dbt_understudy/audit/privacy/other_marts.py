"""Membership across marts. Each mart of the same people adds evidence, so an attacker adds up their scores.

An id falls on the same side of the split in every model, so the held-out people are a control for all of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_attackers import ATTACKERS, normal_scores, with_classifier
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.membership_scores import Trial
from dbt_understudy.tabular.values import Floats

INDIVIDUAL = "individual"
FEWEST_SHARED = 50


@dataclass(frozen=True)
class MartScores:
    # A row for each target, members first: the individual's hash, and each attacker's normal score.
    rows: pa.Table
    limits: MembershipLimits
    context: AuditContext

    def pooled_with(self, others: Mapping[str, pa.Table]) -> list[Finding]:
        """`others` has the same rows from the audits of other models. Only those of the same people count."""
        people, names = self.rows[INDIVIDUAL].to_numpy(), []
        is_member = np.arange(len(people)) < len(people) // 2
        total, marts = _scores(self.rows), np.ones(len(people))
        for name, rows in others.items():
            _, here, there = np.intersect1d(people, rows[INDIVIDUAL].to_numpy(), return_indices=True)
            if np.bincount(is_member[here], minlength=2).min() >= FEWEST_SHARED:
                total[:, here] += _scores(rows)[:, there]
                marts[here] += 1
                names.append(name)
        if not names:
            return []
        shared = np.flatnonzero(marts > 1)
        scores = with_classifier((total / marts**0.5)[:-1, shared], is_member[shared], shared)
        inside, outside = scores[:, is_member[shared]], scores[:, ~is_member[shared]]
        sampled = f"{inside.shape[1]:,} members and {outside.shape[1]:,} held-out people who are in another mart too"
        trial = Trial(inside, outside, self.limits, self.context, sampled)
        return trial.findings("across_marts_{}", f"pooled with the marts of {', '.join(names)}, ")


def mart_scores(inputs: AuditInputs) -> MartScores | None:
    hashes = inputs.source.person_hashes
    if hashes is None or inputs.source.prepared is None or not inputs.shown:
        return None
    setup = inputs.attack_setup
    columns = dict(zip(ATTACKERS, normal_scores(setup.membership_scores), strict=True))
    rows = pa.table({INDIVIDUAL: hashes[setup.rows], **columns})
    return MartScores(rows, MembershipLimits(setup.ceiling, setup.members), replace(inputs.context, pooled="marts"))


def _scores(rows: pa.Table) -> Floats:
    return np.stack([rows[name].to_numpy() for name in ATTACKERS])
