"""Membership inference: telling whether a person was in the training rows, from the synthetic rows alone.

An average can hide a few people who are caught for certain, so the rate at 1% false alarms stands beside the AUC
(Carlini et al. 2022), and the rarest people are judged apart.
"""

import numpy as np

from dbt_understudy.audit.attacks.neighbours import NEIGHBOURS, standing_out
from dbt_understudy.audit.attacks.trial import Trial, cells
from dbt_understudy.audit.finding import Finding, auc, judge, worst
from dbt_understudy.domain.values import Floats, Ints

CHECK = "membership_below"
FALSE_ALARMS = 0.01
RAREST_SHARE = 0.2
# Being caught for certain is worse than being guessed at, so it gets this share of the ceiling.
CAUGHT_SHARE = 0.25
CHUNK_ROWS = 256


def membership(trial: Trial) -> list[Finding]:
    distances, trimmed = trial.neighbourhood.distances, trial.neighbourhood.trimmed
    lead = distances.mean(0) - distances[0]
    scores = np.stack([lead, -standing_out(distances), -standing_out(trimmed), *_rare_agreement(trial)])

    sides = np.arange(2 * trial.size).reshape(2, -1)
    groups = [("", "", sides), ("_rarest", "among the rarest people, ", trial.rarest(RAREST_SHARE))]
    if 0 < trial.in_focus < trial.size:
        groups.append(("_in_focus", "among people who meet the condition, ", sides[:, : trial.in_focus]))
    return [finding for group in groups for finding in _findings(trial, scores, *group)]


def _findings(trial: Trial, scores: Floats, suffix: str, among: str, sides: Ints) -> list[Finding]:
    """Each figure is that of the best of several attackers."""
    best = max((auc(score[sides], trial.rules.table_alpha / len(scores)) for score in scores), key=lambda e: e.value)
    ranked = judge(
        CHECK,
        None,
        f"auc{suffix}",
        best,
        0.5 + trial.ceiling,
        figure=f"{among}an attacker tells members from held-out people with an AUC of {best.value:.3f}",
        fix=trial.rules.leak_fix,
        baseline=0.5,
        sampled=trial.sampled,
    )
    what, ceiling = f"{among}at 1% false alarms, an attacker flags", CAUGHT_SHARE * trial.ceiling
    flags = (score[sides] > np.quantile(score[sides[1]], 1 - FALSE_ALARMS, method="higher") for score in scores)
    caught = (trial.finding(CHECK, f"caught{suffix}", hits, ceiling, what, tries=len(scores)) for hits in flags)
    return [ranked, worst(caught)]


def _rare_agreement(trial: Trial) -> tuple[Floats, Floats]:
    """Agreement counts by how rare the value is: the best row's lead over the next, and its share of all there is."""
    made, places, weights, offset = [], [], [], 0
    for targets, synthetic in zip(map(cells, trial.targets), map(cells, trial.synthetic), strict=True):
        values, place = np.unique(targets, return_inverse=True)
        made.append(values[:, None] == synthetic)
        places.append(offset + place)
        weights.append(-np.log((made[-1].sum(1) + 1) / (len(synthetic) + 1))[place])
        offset += len(values)
    holds, place, weight = np.concatenate(made, dtype=np.float32), np.transpose(places), np.transpose(weights)
    count, best = min(NEIGHBOURS, holds.shape[1]), []
    for start in range(0, len(place), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        wanted = np.zeros((len(place[chunk]), offset), dtype=np.float32)
        np.put_along_axis(wanted, place[chunk], weight[chunk], axis=1)
        best.append(np.sort(np.partition(wanted @ holds, -count, axis=1)[:, -count:], axis=1))
    # Rounding keeps ties from being broken by the order of a sum.
    top = np.concatenate(best).astype(np.float64)
    return (top[:, -1] - top.mean(1)).round(3), (top[:, -1] / np.maximum(weight.sum(1), 1e-9)).round(4)
