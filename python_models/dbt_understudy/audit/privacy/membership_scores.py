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
from dbt_understudy.audit.statistics import auc, auc_noise, rate
from dbt_understudy.tabular.values import Floats, Ints, Mask

CHECK = "membership_below"
FOLDS = 5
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

    def findings(self, measure: str = "{}", among: str = "") -> list[Finding]:
        """Each figure is that of the best attacker. `measure` has a place for the figure's name."""
        alpha, limits = self.context.table_alpha / TRIES, self.limits
        members, others = self.inside.shape[1], self.outside.shape[1]

        false_alarms = int(FALSE_ALARMS * others)
        bars = np.sort(self.outside, axis=1)[:, -1 - false_alarms, None]
        caught = rate(int((self.inside > bars).sum(1).max()), members, alpha)
        # With no leak, the members above a bar that is set by other people are beta-binomial.
        by_chance = scipy.stats.betabinom.ppf(1 - alpha, members, false_alarms + 1, others - false_alarms) / members
        caught_noise = max(float(by_chance) - FALSE_ALARMS, 0)
        ranked = max(
            (auc(sides, alpha) for sides in zip(self.inside, self.outside, strict=True)), key=lambda e: e.value
        )
        noise = auc_noise(members, others, alpha)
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


def with_classifier(scores: Floats, is_member: Mask, person: Ints) -> Floats:
    """Adds the scores of an attacker who weighs all the others', and who learned the weights from other people."""
    from sklearn.linear_model import RidgeClassifier

    features = scipy.special.ndtri(scipy.stats.rankdata(scores, axis=1) / (scores.shape[1] + 1)).T
    features -= features.mean(0)
    weighed = np.zeros(len(person))
    for is_tested in (person % FOLDS == fold for fold in range(FOLDS)):
        if is_tested.any() and len(set(is_member[~is_tested])) == 2:
            model = RidgeClassifier(alpha=0.1 * len(person), fit_intercept=False, class_weight="balanced")
            weights = model.fit(features[~is_tested], is_member[~is_tested]).coef_.ravel()
            weighed[is_tested] = features[is_tested] @ weights / max(np.linalg.norm(weights), 1e-12)
    return np.vstack([scores, weighed.round(4)])
