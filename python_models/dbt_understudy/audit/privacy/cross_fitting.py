"""Membership on a small table, where the held-out fifth is too few to see much.

The candidate and its shadows each leave out a different fifth. So a person is scored once by a generator that never saw
them, and several times by ones that did, and what is peculiar to that person weighs alike on both sides.
"""

import numpy as np

from dbt_understudy.audit.density import Reference
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.neighbours import least_distances, standing_out
from dbt_understudy.audit.privacy.membership_scores import Trial, with_classifier
from dbt_understudy.audit.shadows import Shadow, as_points, one_row_each
from dbt_understudy.tabular.values import Floats

# Of each generator, as a multiple of the individuals, in the search for near rows.
SEARCHED_ROWS = 2


def cross_fitted(inputs: AuditInputs) -> list[Finding]:
    if not (inputs.shadows and inputs.shown):
        return []
    source, setup = inputs.source, inputs.attack_setup
    folds = [Shadow(source.holdout, inputs.attacked), *inputs.shadows]
    people = one_row_each(source, source.training | source.holdout, inputs.rng)
    is_out = np.array([fold.is_out[people] for fold in folds])
    order, count = np.argsort(~is_out.any(0), kind="stable"), int(is_out.any(0).sum())
    real, tables = as_points(source, setup.columns, people[order], [fold.rows for fold in folds])
    reference, targets = Reference(real, count, inputs.rng), real[:, :count]
    to_others = least_distances(targets, real, skips_itself=True)[1][0]

    def scored(number: int) -> Floats:
        distances = least_distances(targets, tables[number][:, : SEARCHED_ROWS * len(people)])[1]
        nearness = [
            distances.mean(0) - distances[0],
            -standing_out(distances),
            np.log((to_others + 1) / (distances[0] + 1)),
        ]
        return np.stack([*nearness, *reference.density_ratios(tables[number])])

    by_fold = [scored(number) for number in range(len(folds))]
    # A generator with more rows lies nearer to everyone.
    scores = np.hstack([fold - np.median(fold, axis=1, keepdims=True) for fold in by_fold])
    is_member = ~is_out[:, order[:count]].ravel()
    scores = with_classifier(scores, is_member, np.tile(np.arange(count), len(folds)))
    sampled = f"{count:,} people, each left out of one of {len(folds)} generators and learned from by the rest"
    limits = MembershipLimits(setup.ceiling, setup.members)
    trial = Trial(scores[:, is_member], scores[:, ~is_member], limits, inputs.context, sampled, is_capped=True)
    return trial.findings("cross_fitted_{}", "with each person compared in and out of the training rows, ")
