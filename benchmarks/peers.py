"""Scores Understudy, a default `dbt build`, three peers and two controls on the judge's tables.

    python benchmarks/peers.py [--only NAME ...] [--ctgan TABLE ...] [--resume]

Peers are installed from PyPI into environments of their own, under benchmarks/.work. Every fit is a new process on
one core, and the generators take turns. `--only` reruns some rows and keeps the last results for the others.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import HERE, SEEDS, TABLES, fit_one, judge, print_table, scores, timed
from leaky_generators import cart
from plot import plot

WORK = HERE / ".work"
PEERS = {"argn": "mostlyai-engine==2.7.3", "ctgan": "sdv==2.0.0"}
NAMES = {
    "understudy": "Understudy",
    "build": "`dbt build`",
    "argn": "TabularARGN",
    "ctgan": "CTGAN",
    "cart": "CART",
    "shuffled": "Shuffled columns",
    "real": "Real against real",
}
FIGURES = {
    "fit_s": ("Fit, s", ".1f"),
    "sample_s": ("Sample, s", ".2f"),
    "shape_error_pct": ("Shape, %", ".2f"),
    "pair_error_pct": ("Pairs, %", ".2f"),
    "detector_auc": ("Detector", ".3f"),
    "sharp_auc": ("Sharp", ".3f"),
    "utility": ("Utility", ".3f"),
    "utility_real": ("Real utility", ".3f"),
    "membership_auc": ("Membership", ".3f"),
}


def environment(peer: str) -> Path:
    python, done = WORK / peer / "bin/python", WORK / peer / PEERS[peer]
    if not done.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / peer], check=True)
        pinned = ("--constraint", HERE.parent / "constraints.txt")
        timed(python, "-m", "pip", "install", *pinned, "torch", PEERS[peer], "pyarrow", cwd=WORK)
        # The torchvision that TabularARGN pulls in does not load beside the CPU build of torch, and is not used.
        timed(python, "-m", "pip", "uninstall", "--yes", "torchvision", cwd=WORK)
        done.touch()
    return python


def build(folder: Path) -> dict[str, float]:
    """A new project has a new secret. The whole build, audit and dbt's start-up included, counts as the fit."""
    programs = Path(sys.executable).parent
    timed(programs / "understudy", "init", "project", "--from", "train.parquet", cwd=folder)
    seconds, memory = timed(programs / "dbt", "build", cwd=folder / "project")
    rebuild, _ = timed(programs / "dbt", "build", cwd=folder / "project")
    (folder / "project/release/synthetic_train/data.parquet").rename(folder / "synthetic.parquet")
    return {"fit_s": seconds, "rebuild_s": rebuild, "peak_mb": memory}


def run(name: str, table: str, seed: int) -> dict[str, float]:
    train, holdout, target = judge().load(table)
    rng, times = np.random.default_rng(seed), {}
    if name == "shuffled":
        rows = pd.DataFrame({column: rng.permutation(train[column].to_numpy()) for column in train})
    elif name == "cart":
        start = time.perf_counter()
        rows = cart(train, rng)
        times = {"fit_s": time.perf_counter() - start}
    elif name == "real":
        half = rng.permutation(len(train)) % 2 == 0
        train, rows = train[half], train[~half]
    else:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            train.to_parquet(folder / "train.parquet", index=False)
            python = environment(name) if name in PEERS else sys.executable
            times = build(folder) if name == "build" else fit_one(name, folder, seed, python)
            rows = pd.read_parquet(folder / "synthetic.parquet")
    return times | scores(train, holdout, rows, target)


def report(results: dict[str, dict[str, float]]) -> None:
    means = pd.DataFrame(results).T.groupby(lambda key: tuple(key.split()[:2])).mean().T
    means = {key: means[key].dropna().to_dict() for key in means}
    rows = [
        [table, NAMES[name], *(format(mean[f], spec) if f in mean else "" for f, (_, spec) in FIGURES.items())]
        for table in TABLES
        for name in NAMES
        if (mean := means.get((table, name)))
    ]
    print_table(["Table", "Generator", *(title for title, _ in FIGURES.values())], rows)
    for table in TABLES:
        if mean := means.get((table, "build")):
            print(f"{table}: rebuild {mean['rebuild_s']:.1f} s, {mean['peak_mb']:.0f} MB")
    if all((table, name) in means for table in TABLES for name in ("argn", "understudy")):
        for figure in ("fit_s", "sample_s"):
            ratios = [means[table, "argn"][figure] / means[table, "understudy"][figure] for table in TABLES]
            print(f"{figure}: {statistics.geometric_mean(ratios):.1f} times as fast; by table", np.round(ratios, 1))
    plot(means, NAMES, HERE.parent / "docs" / "peers.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="*", choices=NAMES, default=list(NAMES))
    parser.add_argument("--ctgan", nargs="+", choices=TABLES, default=["farm"], help="CTGAN runs on these.")
    parser.add_argument("--resume", action="store_true", help="Go on with a run that was interrupted.")
    options = parser.parse_args()
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    os.environ |= {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    WORK.mkdir(exist_ok=True)
    stored = WORK / "results.json"
    results = json.loads(stored.read_text()) if stored.exists() else {}
    results = {key: figures for key, figures in results.items() if options.resume or key.split()[1] not in options.only}
    for seed in range(SEEDS):
        for table in TABLES:
            for name in options.only:
                key = f"{table} {name} {seed}"
                is_wanted = (seed == 0 or name not in PEERS) and (name != "ctgan" or table in options.ctgan)
                if key not in results and is_wanted:
                    results[key] = figures = run(name, table, seed)
                    print(key, json.dumps(figures), file=sys.stderr)
                    stored.write_text(json.dumps(results))
    report(results)


if __name__ == "__main__":
    main()
