"""A detector that sees what an analyst does: differences, ratios, ties and round numbers. It has no limit."""

import numpy as np

from dbt_understudy.audit.fidelity.sides import Sides
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.statistics import auc
from dbt_understudy.tabular.values import Floats, Ints

MAX_PAIRS, FEWEST_ROWS = 12, 100
NUMBER_BINS, LABELS = 16, 30


def sharp_detection(sides: Sides, check: str, alpha: float) -> list[Finding]:
    if sides.size < FEWEST_ROWS or not sides.amounts:
        return []
    from sklearn.ensemble import HistGradientBoostingClassifier

    real, half = sides.numbers[0], sides.size // 2
    ranks = np.argsort(np.argsort(real)) - sides.size / 2
    closeness = np.triu(np.abs(ranks @ ranks.T), 1)
    pairs = np.divmod(np.argsort(-closeness, axis=None)[: min(MAX_PAIRS, int(np.count_nonzero(closeness)))], len(real))
    binned = np.stack([c.bins(NUMBER_BINS, LABELS)[sides.codes[:, j]] for j, c in enumerate(sides.columns)], axis=1)
    rows = [np.vstack([bins, _sharp(numbers, *pairs)]).T for bins, numbers in zip(binned, sides.numbers, strict=True)]
    model = HistGradientBoostingClassifier(max_iter=30, learning_rate=0.2, max_bins=32, early_stopping=False)
    model.fit(np.vstack([side[:half] for side in rows]), np.arange(2 * half) >= half)
    found = auc([model.decision_function(side[half:]) for side in rows[::-1]], alpha)
    figure = f"given differences, ratios and round numbers too, a model has an AUC of {found.value:.3f}"
    sampled = f"{sides.size:,} rows of each kind, in {len(sides.columns):,} columns"
    return [judge(check, None, "sharp_auc", found, None, figure=figure, fix="", baseline=0.5, sampled=sampled)]


def _sharp(numbers: Floats, first: Ints, second: Ints) -> Floats:
    with np.errstate(all="ignore"):
        zeros = sum(np.abs(numbers / unit - np.round(numbers / unit)) < 1e-6 for unit in 10.0 ** np.arange(-3, 6))
        found = np.vstack([numbers[first] - numbers[second], numbers[first] / numbers[second], zeros])
    return np.asarray(np.clip(np.nan_to_num(found, nan=-1e30), -1e30, 1e30))
