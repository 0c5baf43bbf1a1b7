"""The adversarial stage for independent rows. Boosted trees learn to tell finished rows from real ones.

Each drawn row is then kept with a chance that follows its odds of being real (Azadi et al. 2019).
"""

import numpy as np
import pyarrow as pa

from dbt_understudy.engines.gan.sharp_features import CODES, SharpFeatures
from dbt_understudy.engines.gan.trees import Trees
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.values import Floats, Ints

PREFIX, VALIDATION_SHARE = "discriminator.", 0.15
# It is used only if its AUC on people it never saw is over a half by this much, and by this many standard errors.
# With a smaller lead, choosing among rows adds as much noise as it removes.
MIN_LEAD, MIN_EVIDENCE = 0.15, 2.5
KEPT_SHARE, BALANCING_ROUNDS = 0.55, 6


class Selector:
    """A trained discriminator, ready to choose among drawn rows."""

    def __init__(self, spec: GeneratorSpec, stored: Weights) -> None:
        self._spec, self._balance = spec, stored[f"{PREFIX}balance"]
        self._features = SharpFeatures(*(stored[PREFIX + name] for name in SharpFeatures._fields))
        self._trees = Trees(*(stored[PREFIX + name] for name in Trees._fields))

    def chances(self, modes: Ints, rows: pa.Table) -> Floats:
        codes = self._features.codes(self._spec, modes, rows)
        corrections = np.take_along_axis(self._balance, codes[: len(self._balance)], axis=1)
        return _chances(self._trees.log_odds(codes) + corrections.sum(0))


def train_selector(
    spec: GeneratorSpec,
    real: tuple[Ints, pa.Table],
    person: Ints,
    drawn: tuple[Ints, pa.Table],
    rng: np.random.Generator,
) -> Weights:
    """Each side has its modes and its rows. Gives nothing where the discriminator cannot tell them apart."""
    features = SharpFeatures.fit(spec, drawn[1])
    if not len(features.columns):
        return {}
    real_codes, drawn_codes = (features.codes(spec, *side) for side in (real, drawn))
    is_tested = rng.random(person.max() + 1)[person] < VALIDATION_SHARE
    if not 0 < is_tested.sum() < len(person):
        return {}
    # Rows that the trees were fitted to look less real than fresh ones will, so they cannot set the balance.
    fresh, seen = np.split(drawn_codes, [drawn_codes.shape[1] // 4], axis=1)
    trees = Trees.fit(real_codes[:, ~is_tested], seen)
    odds = trees.log_odds(fresh)
    if not _tells_apart(trees.log_odds(real_codes[:, is_tested]), odds, len(np.unique(person[is_tested]))):
        return {}
    balance = _balanced(odds, fresh[: len(features.columns)])
    arrays = features._asdict() | trees._asdict() | {"balance": balance}
    return {PREFIX + name: np.ascontiguousarray(array) for name, array in arrays.items()}


def _tells_apart(real: Floats, drawn: Floats, individuals: int) -> bool:
    auc = np.searchsorted(np.sort(drawn), real).mean() / len(drawn)
    return bool(auc - 0.5 >= max(MIN_LEAD, MIN_EVIDENCE * ((1 / individuals + 1 / len(drawn)) / 12) ** 0.5))


def _balanced(odds: Floats, codes: Ints) -> Floats:
    """Log odds to add for each code of each column, so that every column keeps the shape that it was drawn with."""
    balance = np.zeros((len(codes), CODES))
    for _ in range(BALANCING_ROUNDS):
        for corrections, line in zip(balance, codes, strict=True):
            drawn, kept = (np.bincount(line, weights, CODES) for weights in (None, _chances(odds)))
            change = np.log((KEPT_SHARE * drawn + 1) / (kept + 1))
            corrections += change
            odds = odds + change[line]
    return balance


def _chances(odds: Floats) -> Floats:
    return np.asarray(np.exp(np.minimum(odds, 0)))
