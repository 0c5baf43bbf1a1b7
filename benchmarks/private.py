"""`dp_gan`, with nothing declared: its curve, and an attack that tries to show a larger epsilon than it claims.

python benchmarks/private.py [curve] [attack]
"""

import sys
import time
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pyarrow as pa
from common import SEEDS, judge, print_table
from scipy.stats import beta

from dbt_understudy import Synthesizer
from dbt_understudy.engines.dp_gan.budget import Budget

EPSILONS = (0.5, 1, 3, 10)
FIGURES = {
    "shape_error_pct": ".1f",
    "pair_error_pct": ".1f",
    "detector_auc": ".2f",
    "utility": ".3f",
    "membership_auc": ".3f",
}
RUNS, DELTA = 100, 1e-6


def curve() -> None:
    rows = []
    for table in ("adult", "farm"):
        train, holdout, target = judge().load(table)
        for epsilon in EPSILONS:
            runs = []
            for _ in range(SEEDS):
                start = time.perf_counter()
                synthetic = Synthesizer(engine="dp_gan", epsilon=epsilon).fit(train).sample(len(train))
                runs.append(
                    {"seconds": time.perf_counter() - start}
                    | judge().score(train, holdout, synthetic.to_pandas(), target)
                )
            means = (
                f"{np.mean([run[name] for run in runs]):{form}}"
                for name, form in ({"seconds": ".1f"} | FIGURES).items()
            )
            rows.append([table, f"{epsilon:g}", *means])
    print_table(
        ["Table", "Epsilon", "Fit and sample, s", "Shape, %", "Pairs, %", "Detector", "Utility", "Membership"], rows
    )


def observe(has_canary: bool) -> tuple[float, float]:
    """The attacker knows every other row, and reads the stored generator. The canary alone has a = "y" with b = "x"."""
    a, b = ["x"] * 300 + ["y"] * 300, ["x"] * 300 + ["y"] * 300
    columns = [{"name": name, "meta": {"understudy": {"values": ["x", "y"]}}} for name in "ab"]
    table = pa.table({"a": a + (["y"] if has_canary else []), "b": b + (["x"] if has_canary else [])})
    generator = Synthesizer(engine="dp_gan", epsilon=1.0, schema={"columns": columns}).fit(table)._fitted()
    counts = [dict(zip(codec.labels, codec.rows, strict=True)) for codec in generator.spec.codecs]
    places = [{label: 2 * j + n for n, label in enumerate(cell_counts)} for j, cell_counts in enumerate(counts)]
    pulls = generator.weights["pulls"][places[0]["y"]]
    return counts[0]["y"] + counts[1]["x"] + generator.spec.privacy.rows, pulls[places[1]["x"]] - pulls[places[1]["y"]]


def lower_bound(absent: np.ndarray, present: np.ndarray) -> float:
    """A fifth of the runs choose the threshold. The rest give Clopper and Pearson's bounds on its errors, at 95%."""

    def bound(absent: np.ndarray, present: np.ndarray, threshold: float) -> float:
        hits, alarms = (present > threshold).sum(), (absent > threshold).sum()
        found = beta.ppf(0.025, hits, len(present) - hits + 1) if hits else 0
        wrong = beta.ppf(0.975, alarms + 1, len(absent) - alarms) if alarms < len(absent) else 1
        return float(np.log(max(found - DELTA, 1e-9) / wrong))

    cut = len(absent) // 5
    tried = np.sort(np.r_[absent[:cut], present[:cut]])
    best = max((tried[1:] + tried[:-1]) / 2, key=lambda threshold: bound(absent[:cut], present[:cut], threshold))
    return max(bound(absent[cut:], present[cut:], best), 0)


def attack() -> None:
    def no_noise(self: Budget, *arguments: object, start=Budget.__init__) -> None:
        start(self, *arguments)
        self.noise_multiplier, self._unit = 1e-9, 1e9

    rows = []
    for name, patch in (
        ("As released", nullcontext()),
        ("Noise removed", mock.patch.object(Budget, "__init__", no_noise)),
    ):
        with patch, mock.patch.object(Budget, "itemised", lambda *_: ()):
            absent, present = (np.array([observe(side) for _ in range(RUNS)]) for side in (False, True))
        rows.append([name, *(f"{lower_bound(absent[:, n], present[:, n]):.2f}" for n in range(2))])
    print_table(["Claimed epsilon 1", "Lower bound from the counts", "From the weights"], rows)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ("curve", "attack"):
        {"curve": curve, "attack": attack}[chosen]()
