"""Turns attackers' scores into the two figures of membership, and judges them.

An average can hide a few people who are caught for certain, so the rate at 1% false alarms leads, and the AUC stands
beside it (Carlini et al. 2022).
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.membership_limits import FALSE_ALARMS, MembershipLimits
from dbt_understudy.audit.statistics import Estimate, auc, auc_noise, rate
from dbt_understudy.tabular.values import Floats

CHECK = "membership_below"
# The attackers' scores are alike, so that the best of them is as lucky as the best of this many independent ones.
TRIES = 5


@dataclass(frozen=True)
class Trial:
    """Each attacker has a line of scores for people who were in the training rows, and one for people who were not."""

    inside: Floats
    outside: Floats
    limits: MembershipLimits
    context: AuditContext
    sampled: str
    # Whether the noise is small enough for the caps to bind the whole limit. If not, it is allowed on top of them.
    is_capped: bool = False
    # How often each trial is among the scores. Repeats are not independent, so the noise is that of one.
    repeats: int = 1

    def findings(self, measure: str = "{}", among: str = "") -> list[Finding]:
        """Each figure is that of the best attacker. `measure` has a place for the figure's name."""
        alpha, limits = self.context.table_alpha / TRIES, self.limits
        members, others = (side.shape[1] // self.repeats for side in (self.inside, self.outside))

        bars = np.sort(self.outside, axis=1)[:, -1 - int(FALSE_ALARMS * self.outside.shape[1]), None]
        caught = rate(round(int((self.inside > bars).sum(1).max()) / self.repeats), members, alpha)
        # With no leak, the members above a bar that is set by other people are beta-binomial.
        false_alarms = int(FALSE_ALARMS * others)
        by_chance = scipy.stats.betabinom.ppf(1 - alpha, members, false_alarms + 1, others - false_alarms) / members
        caught_noise = max(limits.caught_at(float(by_chance)) - limits.caught_at(FALSE_ALARMS), 0)
        best = max(auc(sides, alpha).value for sides in zip(self.inside, self.outside, strict=True))
        noise = auc_noise(members, others, alpha)
        ranked = Estimate(best, max(best - noise, 0), min(best + noise, 1))
        return [
            judge(
                CHECK,
                None,
                measure.format("caught"),
                caught,
                limits.caught_margin,
                figure=f"{among}at 1% false alarms, an attacker catches a share of {caught.value:.3f} of members",
                fix=self.context.leak_fix,
                allowance=limits.caught_allowance + caught_noise,
                cap=self._cap(limits.caught_cap, caught_noise),
                baseline=FALSE_ALARMS,
                sampled=self.sampled,
            ),
            judge(
                CHECK,
                None,
                measure.format("auc"),
                ranked,
                limits.auc_margin,
                figure=f"{among}an attacker tells members from other people with an AUC of {ranked.value:.3f}",
                fix=self.context.leak_fix,
                allowance=limits.auc_allowance + noise,
                cap=self._cap(limits.auc_cap, noise),
                baseline=0.5,
                sampled=self.sampled,
            ),
        ]

    def _cap(self, cap: float, noise: float) -> float:
        return cap if self.is_capped else math.floor((cap + noise) * 10**4) / 10**4
