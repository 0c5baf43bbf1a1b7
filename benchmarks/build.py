"""Times a default `dbt build` on the judge's tables, and scores each release with the judge.

    python benchmarks/build.py [TABLE ...]

The judge and its data are read from ../shared. Each run is a new project, so it has a new secret.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JUDGE = Path(__file__).resolve().parents[2] / "shared" / "judge" / "score.py"
PROGRAMS = Path(sys.executable).parent
RUNS = 3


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


def run(table: str, folder: Path) -> dict[str, float]:
    timed(sys.executable, JUDGE, "split", table, folder, cwd=folder)
    timed(PROGRAMS / "understudy", "init", "project", "--from", "train.parquet", cwd=folder)
    build, memory = timed(PROGRAMS / "dbt", "build", cwd=folder / "project")
    rebuild, _ = timed(PROGRAMS / "dbt", "build", cwd=folder / "project")
    released = folder / "project/release/synthetic_train/data.parquet"
    scores = json.loads(subprocess.check_output([sys.executable, JUDGE, "score", table, released]))
    return {"build_s": build, "rebuild_s": rebuild, "peak_mb": memory, **scores}


def main() -> None:
    if not JUDGE.exists():
        sys.exit("The judge is not at ../shared/judge/score.py.")
    for table in sys.argv[1:] or ["farm", "adult"]:
        runs = []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(run(table, Path(folder)))
        print(
            table, json.dumps({name: round(statistics.mean(r[name] for r in runs), 3) for name in runs[0]}), flush=True
        )


if __name__ == "__main__":
    main()
