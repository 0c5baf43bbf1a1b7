"""A GPU beside the CPU of the same machine: fitting, the judge's scores, and sampling.

python benchmarks/gpu.py [fitting] [sampling]
"""

import logging
import os
import sys
import tempfile
import time

import pandas as pd
import torch
from common import SHARED, TABLES, judge, print_table

from dbt_understudy import Synthesizer

DEVICES = ("cpu", "cuda")


def tables() -> dict[str, pd.DataFrame]:
    households = pd.read_csv(SHARED / "data/tanzania/households.csv", low_memory=False)
    return {name: judge().load(name)[0] for name in TABLES} | {"Tanzania, 1 column in 4": households.iloc[:, ::4]}


def fitting() -> None:
    rows, start = [], time.perf_counter()
    Synthesizer(device="cuda").fit(judge().load("housing")[0][:500])
    print(f"A first small fit on {torch.cuda.get_device_name()} took {time.perf_counter() - start:.1f} s.")
    for name, table in tables().items():
        seconds, scores = [], []
        for device in DEVICES:
            start = time.perf_counter()
            fitted = Synthesizer(seed=0, device=device).fit(table)
            seconds.append(f"{time.perf_counter() - start:.1f}")
            if name in TABLES:
                train, holdout, target = judge().load(name)
                scores.append(judge().score(train, holdout, fitted.sample(len(train)).to_pandas(), target))
        figures = ("detector_auc", "utility", "membership_auc")
        cells = [seconds, *([f"{figures[figure]:.3f}" for figures in scores] for figure in figures)]
        rows.append([name, f"{table.shape[1]:,}", *map(" / ".join, cells)])
        print(rows[-1], file=sys.stderr)
    print_table(["CPU / GPU", "Columns", "Fit, s", "Detector", "Utility", "Membership"], rows)


def sampling() -> None:
    cores, rows = sorted(os.sched_getaffinity(0)), []
    with tempfile.TemporaryDirectory() as folder:
        for name, size in (("adult", 3_000_000), ("Tanzania, 1 column in 4", 100_000)):
            Synthesizer(seed=0, device="cuda").fit(tables()[name]).save(folder)
            rates = []
            for device, used in (("cuda", 1), ("cpu", 1), ("cpu", 4), ("cpu", len(cores))):
                os.sched_setaffinity(0, cores[:used])
                loaded, start = Synthesizer.load(folder, device=device), time.perf_counter()
                rates.append(sum(map(len, loaded.batches(size))) / (time.perf_counter() - start))
            rows.append([name, f"{size:,}", *(f"{rate:,.0f}" for rate in rates)])
    print_table(["Rows a second", "Rows", "GPU", "1 core", "4 cores", f"{len(cores)} cores"], rows)


if __name__ == "__main__":
    if not torch.cuda.is_available():
        sys.exit("torch finds no GPU.")
    logging.getLogger("dbt_understudy").setLevel(logging.ERROR)
    for part in (fitting, sampling):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
