"""Membership on a small table, where the held-out fifth is too few to see much.

The candidate and its shadows each leave out a different fifth. So a person is scored once by a generator that never saw
them, and several times by ones that did, and what is peculiar to that person weighs alike on both sides.
The bar for 1% false alarms rests on a handful of people, so the attack is repeated with other draws and references.
"""

from functools import cache

import numpy as np

from dbt_understudy.audit.density import Reference
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_attackers import with_classifier
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.neighbours import least_distances, standing_out
from dbt_understudy.audit.privacy.membership_scores import Trial
from dbt_understudy.audit.shadows import Shadow, as_points, one_row_each
from dbt_understudy.tabular.values import Floats

# Of each generator, as a multiple of the individuals, in the search for near rows.
SEARCHED_ROWS = 2


def cross_fitted(inputs: AuditInputs) -> list[Finding]:
    if not (inputs.shadows and inputs.shown):
        return []
    source, setup = inputs.source, inputs.attack_setup
    folds = [Shadow(source.holdout, [inputs.attacked]), *inputs.shadows]
    people = one_row_each(source, source.training | source.holdout, inputs.rng)
    is_out = np.array([fold.is_out[people] for fold in folds])
    order, count = np.argsort(~is_out.any(0), kind="stable"), int(is_out.any(0).sum())
    real, tables = as_points(source, setup.columns, people[order], [rows for fold in folds for rows in fold.draws])
    reference, targets = Reference(real, count, inputs.rng), real[:, :count]
    to_others = least_distances(targets, real, skips_itself=True)[1][0]

    @cache
    def nearness(number: int) -> Floats:
        distances = least_distances(targets, tables[number][:, : SEARCHED_ROWS * len(people)])[1]
        lead, isolation = distances.mean(0) - distances[0], np.log((to_others + 1) / (distances[0] + 1))
        return np.stack([lead, -standing_out(distances), isolation])

    trials, starts = [], np.cumsum([0, *(len(fold.draws) for fold in folds)])
    repeats = max(len(fold.draws) for fold in folds)
    for repeat in range(repeats):
        reference.redraw(inputs.rng)
        for fold, start in zip(folds, starts, strict=False):
            number = int(start) + repeat % len(fold.draws)
            found = np.vstack([nearness(number), reference.density_ratios(tables[number])])
            # A generator with more rows lies nearer to everyone.
            trials.append(found - np.median(found, axis=1, keepdims=True))
    is_member = np.tile(~is_out[:, order[:count]].ravel(), repeats)
    scores = with_classifier(np.hstack(trials), is_member, np.tile(np.arange(count), len(trials)))
    sampled = f"{count:,} people, each left out of one of {len(folds)} generators and learned from by the rest"
    limits = MembershipLimits(setup.ceiling, setup.members)
    trial = Trial(
        scores[:, is_member], scores[:, ~is_member], limits, inputs.context, sampled, is_capped=True, repeats=repeats
    )
    return trial.findings("cross_fitted_{}", "with each person compared in and out of the training rows, ")
