"""How often a default `dbt build` of a small, harmless table is blocked.

Each run takes 600 to 5,000 rows and some of the columns of a public table or, one time in four, of a made-up one.

python benchmarks/small_builds.py [FIRST LAST]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED, TABLES, judge

RUNS, WORKERS = 100, 2
COMMANDS = Path(sys.executable).parent


def build(rows: pd.DataFrame) -> tuple[list[dict], float, str]:
    """The findings, the build's seconds, and what it printed."""
    with tempfile.TemporaryDirectory() as name:
        rows.to_parquet(Path(name, "people.parquet"), index=False)
        init = [COMMANDS / "understudy", "init", "project", "--from", "people.parquet"]
        if (done := subprocess.run(init, cwd=name, capture_output=True, text=True, check=False)).returncode:
            return [], 0, done.stderr
        project, start = Path(name, "project"), time.perf_counter()
        done = subprocess.run([COMMANDS / "dbt", "build"], cwd=project, capture_output=True, text=True, check=False)
        audit = project / ".understudy/audits/people.json"
        findings = json.loads(audit.read_text())["findings"] if audit.exists() else []
        return findings, time.perf_counter() - start, done.stdout


def made_up(rng: np.random.Generator, *, is_related: bool) -> pd.DataFrame:
    """Mostly evenly filled labels, which give more away than the skewed columns of real tables do."""
    traits, columns = rng.normal(size=(6_000, 3)), {}
    for number in range(30):
        x = 0.6 * is_related * traits @ rng.normal(size=3) + rng.normal(size=len(traits))
        labels = np.char.add("v", pd.qcut(x, int(rng.integers(2, 12)), labels=False).astype(str))
        columns[f"c{number}"] = labels if number % 4 else np.round(1_000 * np.exp(x / 2), 2)
    return pd.DataFrame(columns)


def is_released(number: int, tables: dict[str, pd.DataFrame]) -> bool:
    rng, name = np.random.default_rng(number), list(tables)[number % len(tables)]
    table, size = tables[name], int(600 * (5_000 / 600) ** rng.random())
    width = int(rng.integers(4, min(table.shape[1], 40) + 1))
    findings, seconds, printed = build(table.sample(size, random_state=rng).sample(width, axis=1, random_state=rng))
    figures = {f["measure"]: f"{f['value']:.3f}/{f['threshold']}" for f in findings if f["check"] == "membership_below"}
    shown = [figures.get(f"cross_fitted_{figure}", figures.get(figure)) for figure in ("caught", "auc")]
    blocking = [f["message"] for f in findings if f["status"] != "pass"] if findings else [printed[-400:]]
    noise = "".join(re.findall(r"noise of ([\d.]+)", printed)[:1]) or "0"
    print(number, name, size, width, f"{seconds:.0f} s", *shown, f"noise {noise}", *blocking, flush=True)
    return not blocking


def main(first: int = 0, last: int = RUNS) -> None:
    tables = {name: pd.concat(judge().load(name)[:2]) for name in TABLES}
    households = pd.read_csv(SHARED / "data/farm_households_all.csv", low_memory=False)
    tables["farm, all"] = households.drop_duplicates("id_unique").drop(columns="id_unique")
    for name, is_related in {"made up": True, "made up, unrelated": False}.items():
        tables[name] = made_up(np.random.default_rng(0), is_related=is_related)
    with ThreadPoolExecutor(WORKERS) as pool:
        released = list(pool.map(lambda number: is_released(number, tables), range(first, last)))
    print(f"{released.count(False)} of {len(released)} were blocked.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
