"""What the benchmarks share: the judge and its data in ../shared, and timing a process."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from types import ModuleType

import pandas as pd

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[1] / "shared"
TABLES = ["adult", "shoppers", "credit", "housing", "farm"]
SEEDS = 3


@cache
def judge(name: str = "score") -> ModuleType:
    if not (SHARED / "judge" / f"{name}.py").exists():
        sys.exit(f"The judge is not at ../shared/judge/{name}.py.")
    sys.dont_write_bytecode = True
    sys.path.append(str(SHARED / "judge"))
    return importlib.import_module(name)


def scores(train: pd.DataFrame, holdout: pd.DataFrame, rows: pd.DataFrame, target: str) -> dict[str, float]:
    return judge().score(train, holdout, rows, target) | {"sharp_auc": judge("sharp").sharp_auc(train, holdout, rows)}


def timed(*command: object, cwd: Path) -> tuple[float, float]:
    """Wall-clock seconds and peak memory in MB."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([str(part) for part in command], cwd=cwd, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read())
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def fit_one(generator: str, folder: Path, seed: int, python: object = sys.executable) -> dict[str, float]:
    """Reads train.parquet in the folder, and leaves synthetic.parquet there."""
    _, memory = timed(python, HERE / "fit_one.py", generator, "train.parquet", "synthetic.parquet", seed, cwd=folder)
    return json.loads((folder / "synthetic.json").read_text()) | {"peak_mb": memory}


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for line in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(line)} |", flush=True)
    print()
