"""Each membership attacker's score for each target. A higher one says "member"."""

import numpy as np
import scipy

from dbt_understudy.audit.density import Reference
from dbt_understudy.audit.neighbours import NEIGHBOURS, Neighbourhood, Points, cells, standing_out
from dbt_understudy.tabular.values import Floats, Ints, Mask

ATTACKERS = (
    "lead_of_nearest",
    "standing_out",
    "standing_out_but_one",
    "rare_values_lead",
    "rare_values_share",
    "column_density",
    "pair_density",
    "density",
    "classifier",
)
FOLDS = 5
# Small whole numbers add up several times faster than fractions, and leave no tie to the order of a sum.
UNITS_PER_NAT = 200


def attack_scores(targets: Points, synthetic: Points, found: Neighbourhood, reference: Reference) -> Floats:
    """A line for each of the `ATTACKERS`. The first half of the targets are members."""
    nearness = [
        found.distances.mean(0) - found.distances[0],
        -standing_out(found.distances),
        -standing_out(found.trimmed),
    ]
    scores = np.stack([*nearness, *_rare_agreement(targets, synthetic), *reference.density_ratios(synthetic)])
    person = np.arange(targets.shape[1])
    return with_classifier(scores, person < len(person) // 2, person)


def normal_scores(scores: Floats) -> Floats:
    """Each line's ranks, spread as a standard normal."""
    return np.asarray(scipy.special.ndtri(scipy.stats.rankdata(scores, axis=1) / (scores.shape[1] + 1)))


def with_classifier(scores: Floats, is_member: Mask, person: Ints) -> Floats:
    """Adds the scores of an attacker who weighs all the others', and who learned the weights from other people."""
    from sklearn.linear_model import RidgeClassifier

    features = normal_scores(scores).T
    features -= features.mean(0)
    weighed = np.zeros(len(person))
    for is_tested in (person % FOLDS == fold for fold in range(FOLDS)):
        if is_tested.any() and len(set(is_member[~is_tested])) == 2:
            model = RidgeClassifier(alpha=0.1 * len(person), fit_intercept=False, class_weight="balanced")
            weights = model.fit(features[~is_tested], is_member[~is_tested]).coef_.ravel()
            weighed[is_tested] = features[is_tested] @ weights / max(np.linalg.norm(weights), 1e-12)
    return np.vstack([scores, weighed.round(4)])


def _rare_agreement(target_points: Points, synthetic_points: Points) -> tuple[Floats, Floats]:
    """Agreement counts by how rare the value is: the best row's lead over the next, and its share of all there is."""
    has_value, places, weights = list[Mask](), [], list[Floats]()
    for targets, synthetic in zip(map(cells, target_points), map(cells, synthetic_points), strict=True):
        values, place = np.unique(targets, return_inverse=True)
        places.append(place)
        has_value.append(values[:, None] == synthetic)
        weights.append(-np.log((has_value[-1].sum(1) + 1) / (len(synthetic) + 1)))
    place = np.transpose(places) + np.cumsum([0, *map(len, weights[:-1])])
    weight = np.round(np.concatenate(weights) * UNITS_PER_NAT)
    whole = weight[place].sum(1)
    sum_type = np.uint16 if whole.max() < 2**16 else np.uint32
    worth = np.concatenate(has_value) * weight.astype(sum_type)[:, None]
    count = min(NEIGHBOURS, worth.shape[1])
    top = np.empty((len(place), count))
    for best, values in zip(top, place, strict=True):
        best[:] = np.partition(worth[values].sum(0, dtype=sum_type), -count)[-count:]
    return (top.max(1) - top.mean(1)) / UNITS_PER_NAT, top.max(1) / np.maximum(whole, 1)
