"""What the adversarial stage adds: each fit is sampled with and without its discriminator.

python benchmarks/ablation.py
"""

import copy
from unittest import mock

import pandas as pd
from common import TABLES, judge, print_table, scores

from dbt_understudy import Synthesizer

SEEDS = 5
FIGURES = {
    "detector_auc": ("Detector", 3),
    "sharp_auc": ("Sharp detector", 3),
    "pair_error_pct": ("Pairs, %", 2),
    "utility": ("Utility", 3),
    "membership_auc": ("Membership", 3),
}


def run(table: str, seed: int) -> list[dict[str, float]]:
    """Where the discriminator is not used, both samples are the same."""
    train, holdout, target = judge().load(table)
    selected = Synthesizer(seed=seed).fit(train)
    unselected = copy.deepcopy(selected)
    with mock.patch("dbt_understudy.engines.gan.network.Gan.chances", return_value=None):
        samples = [unselected.sample(len(train))]
    samples.append(selected.sample(len(train)))
    return [scores(train, holdout, rows.to_pandas(), target) for rows in samples]


def main() -> None:
    rows = []
    for table in TABLES:
        without, with_it = map(pd.DataFrame, zip(*(run(table, seed) for seed in range(SEEDS)), strict=True))
        change = with_it - without
        cells = [
            f"{without[f].mean():.{n}f} ({change[f].mean():+.{n}f} ± {change[f].sem():.{n}f})"
            for f, (_, n) in FIGURES.items()
        ]
        rows.append([table, *cells])
    print_table(["Table", *(title for title, _ in FIGURES.values())], rows)


if __name__ == "__main__":
    main()
