"""What the adversarial game adds: each fit is sampled with and without it, from the same modes and noise.

python benchmarks/ablation.py
"""

import itertools
import tempfile
from unittest import mock

import numpy as np
import pandas as pd
from common import TABLES, judge, print_table

from dbt_understudy import Synthesizer

SEEDS = 5
SMALL_ROWS = 2_500
PAIRS = 20
FIGURES = {
    "detector_auc": ("Detector", 3),
    "paired_auc": ("Detector, given differences", 3),
    "pair_error_pct": ("Pairs, %", 2),
    "utility": ("Utility", 3),
    "membership_auc": ("Membership", 3),
}


def paired_auc(train: pd.DataFrame, holdout: pd.DataFrame, synthetic: pd.DataFrame) -> float:
    """The judge's detector, also given the rank differences of the most correlated amounts, which trees cannot form."""
    real, *others = (judge().as_numbers(train, rows) for rows in (train, holdout, synthetic))
    numeric = np.array([train[name].dtype.kind in "if" for name in train])
    amounts = [j for j in np.flatnonzero(numeric) if len(np.unique(real[:, j])) > 100]
    ranks = [{j: np.searchsorted(np.sort(real[:, j]), rows[:, j]) for j in amounts} for rows in (real, *others)]
    pairs = sorted(itertools.combinations(amounts, 2), key=lambda p: -np.corrcoef(*map(ranks[0].get, p))[0, 1])[:PAIRS]
    wider = [
        np.column_stack([rows, *(r[a] - r[b] for a, b in pairs)]) for rows, r in zip(others, ranks[1:], strict=True)
    ]
    return judge().detector_auc(*wider, np.r_[numeric, np.ones(len(pairs), dtype=bool)])


def run(table: str, size: int | None, seed: int) -> list[dict[str, float]]:
    train, holdout, target = judge().load(table)
    train, holdout = train[:size], holdout[:size]
    with tempfile.TemporaryDirectory() as folder:
        Synthesizer(seed=seed).fit(train).save(folder)
        played = Synthesizer.load(folder, seed=seed).sample(len(train)).to_pandas()
        with mock.patch("dbt_understudy.engines.gan.network.refine"):
            unplayed = Synthesizer.load(folder, seed=seed).sample(len(train)).to_pandas()
    return [
        judge().score(train, holdout, rows, target) | {"paired_auc": paired_auc(train, holdout, rows)}
        for rows in (unplayed, played)
    ]


def main() -> None:
    rows = []
    for table, size in [*((table, None) for table in TABLES), ("credit", SMALL_ROWS), ("housing", SMALL_ROWS)]:
        unplayed, played = map(pd.DataFrame, zip(*(run(table, size, seed) for seed in range(SEEDS)), strict=True))
        change = played - unplayed
        cells = [
            f"{unplayed[f].mean():.{n}f} {change[f].mean():+.{n}f} ± {change[f].sem():.{n}f}"
            for f, (_, n) in FIGURES.items()
        ]
        rows.append([f"{table}, {size:,} rows" if size else table, *cells])
    print_table(["Table", *(title for title, _ in FIGURES.values())], rows)


if __name__ == "__main__":
    main()
