"""Our verdict beside Anonymeter's risks, on three releases and on the same with copies of members among their rows.

python benchmarks/second_opinion.py PYTHON_WITH_ANONYMETER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from audit import FIDELITY, blockers
from common import HERE, judge, print_table, timed

TABLES, ROWS, COPIED = ("adult", "credit", "farm"), 5_000, (0, 0.02, 0.2)
PROGRAMS = Path(sys.executable).parent


def compare(table: str, folder: Path) -> list[list[str]]:
    train, holdout = (rows[:ROWS] for rows in judge().load(table)[:2])
    train.to_parquet(folder / "train.parquet", index=False)
    holdout.to_parquet(folder / "holdout.parquet", index=False)
    timed(PROGRAMS / "understudy", "init", "project", "--from", "train.parquet", cwd=folder)
    timed(PROGRAMS / "dbt", "build", cwd=folder / "project")
    release, lines = pd.read_parquet(folder / "project/release/synthetic_train/data.parquet"), []
    for share in COPIED:
        copies = train.sample(frac=share, random_state=1)
        rows = pd.concat([copies, release[len(copies) :]])
        rows.to_parquet(folder / "synthetic.parquet", index=False)
        done = subprocess.run(
            [sys.argv[1], HERE / "anonymeter_risks.py"], cwd=folder, check=True, stdout=subprocess.PIPE
        )
        risks = [f"{value:.3f}{'*' if lower > 0 else ''}" for value, lower in json.loads(done.stdout.splitlines()[-1])]
        lines.append(
            [table, f"{share:.0%}", "Blocked" if blockers(train, holdout, rows) - FIDELITY else "Passed", *risks]
        )
    return lines


def main() -> None:
    lines = []
    for table in TABLES:
        with tempfile.TemporaryDirectory() as folder:
            lines += compare(table, Path(folder))
    print_table(["Release", "Copies", "`understudy audit`", "Singling out", "Linkability", "Inference"], lines)


if __name__ == "__main__":
    main()
