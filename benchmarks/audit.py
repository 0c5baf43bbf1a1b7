"""How often `understudy audit` blocks leaks, and how often it blocks safe rows.

python benchmarks/audit.py [leaks] [generators] [safe]
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import SEEDS, SHARED, TABLES, judge, print_table
from leaky_generators import cart, kernel_density, rarity, smote

from dbt_understudy import Synthesizer
from dbt_understudy.cli.grading import Options, grade
from dbt_understudy.ingest.aligned import align

SHARES = (0.05, 0.02, 0.01, 0.005, 0.002)
NUDGE = 0.01
RUNS = 100
# Broken column shapes would block a leak too, but only a privacy check counts as catching it.
FIDELITY = {"ks_within_bound", "dependence_kept", "detector_below"}

Fault = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]


def blockers(train: pd.DataFrame, holdout: pd.DataFrame, synthetic: pd.DataFrame) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{name}.parquet" for name in ("train", "holdout", "synthetic")]
        for file, rows in zip(files, (train, holdout, synthetic), strict=True):
            rows.to_parquet(file, index=False)
        return {finding.check for finding in grade(align(*files), Options()) if finding.status != "pass"}


def copy(rows: pd.DataFrame, _: np.random.Generator) -> pd.DataFrame:
    return rows


def nudged(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Every number gets noise of 1% of its column's spread, taken between the 5th and 95th percentiles."""
    numbers = rows.select_dtypes("number")
    spread = (numbers.quantile(0.95) - numbers.quantile(0.05)).replace(0, 1)
    return rows.assign(**(numbers + rng.normal(size=numbers.shape) * NUDGE * spread.to_numpy()))


def noisy(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The most varied column, which does most to tell rows apart, is dealt out afresh."""
    name = rows.nunique().idxmax()
    return rows.assign(**{name: rng.permutation(rows[name].to_numpy())})


def shuffled(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame({name: rng.permutation(rows[name].to_numpy()) for name in rows})


def times_caught(
    train: pd.DataFrame, holdout: pd.DataFrame, safe_rows: pd.DataFrame, fault: Fault, share: float
) -> int:
    count = 0
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        planted = fault(train, rng).sample(frac=share, random_state=rng)
        found = blockers(train, holdout, pd.concat([planted, safe_rows[len(planted) :]]))
        count += bool(found if fault is shuffled else found - FIDELITY)
        print(len(train), fault.__name__, share, sorted(found), file=sys.stderr)
        if share < SHARES[0] and count <= seed:
            break
    return count


def leaks() -> None:
    rows = []
    for table in TABLES:
        train, holdout, _ = judge().load(table)
        safe_rows = Synthesizer(seed=0).fit(train).sample(len(train)).to_pandas()

        caught = partial(times_caught, train, holdout, safe_rows)
        cells = [table]
        for fault in (copy, nudged, noisy):
            whole, planted, smallest = caught(fault, 1), caught(fault, SHARES[0]), SHARES[0]
            for share in SHARES[1:]:
                if caught(fault, share) < SEEDS:
                    break
                smallest = share
            cells.append(f"{whole}, {planted}, {f'{smallest:.1%}' if planted == SEEDS else 'over 5%'}")
        rows.append([*cells, str(caught(shuffled, 1))])
    print(f"Of {SEEDS} runs: caught whole, caught at 5%, and the smallest share caught every time.")
    print_table(["Table", "Copy", "Nudged", "One noisy column", "Shuffled"], rows)


def generators() -> None:
    """Leaks that real tools make, and copies of a few people among rows from `Synthesizer`."""
    rows = []
    for table in TABLES:
        train, holdout, _ = judge().load(table)
        rng, safe_rows = np.random.default_rng(0), Synthesizer(seed=0).fit(train).sample(len(train)).to_pandas()
        planted = {
            "rare": train.loc[rarity(train).nlargest(len(train) // 10).index].sample(20, random_state=rng),
            "copied": train.sample(frac=0.01, random_state=rng),
            "nudged": nudged(train, rng).sample(frac=0.02, random_state=rng),
        }
        leaked = [pd.concat([some, safe_rows[len(some) :]]) for some in planted.values()]
        leaked += [generate(train, rng) for generate in (cart, smote, kernel_density)]
        rows.append([table, *("Caught" if blockers(train, holdout, leak) - FIDELITY else "Missed" for leak in leaked)])
    print_table(["Table", "20 rare people", "1% copied", "2% nudged", "CART", "SMOTE", "Kernel density"], rows)


def safe() -> None:
    """Each run deals real rows into training, holdout and a stand-in for the synthetic table, 4 : 1 : 4."""
    tables = [pd.concat(judge().load(table)[:2]) for table in TABLES]
    households = pd.read_csv(SHARED / "data/tanzania/households.csv", low_memory=False)
    cases = {
        "The five tables, whole": lambda run, rng: tables[run % len(tables)],
        "The five tables, 1,000 real rows": lambda run, rng: tables[run % len(tables)].sample(1_800, random_state=rng),
        "300 columns of the Tanzanian households": lambda run, rng: households.sample(n=300, axis=1, random_state=rng),
    }
    rows = []
    for name, choose in cases.items():
        blocked, causes = 0, Counter()
        for run in range(RUNS):
            rng = np.random.default_rng(run)
            real = choose(run, rng).sample(frac=1, random_state=rng)
            first, second = len(real) * 4 // 9, len(real) * 5 // 9
            found = blockers(real[:first], real[first:second], real[second:])
            blocked += bool(found)
            causes.update(found)
            print(name, run, sorted(found), file=sys.stderr)
        rows.append([name, f"{blocked} of {RUNS}", ", ".join(causes)])
    print_table(["Independent real sample of", "Blocked", "By"], rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["leaks", "generators", "safe"]:
        {"leaks": leaks, "generators": generators, "safe": safe}[part]()
