"""Whether a default `dbt build` releases each table under each pack, and how long it and its audit take.

python benchmarks/releases.py [TABLE ...]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import SHARED, TABLES, judge, print_table, timed

PACKS = ("gdpr", "eu_agri_code")
FILES = {"farm, all": "farm_households_all.csv", "Tanzanian households": "tanzania/households.csv"}
PROGRAMS = Path(sys.executable).parent


def build(table: str, pack: str, folder: Path) -> str:
    file = SHARED / "data" / FILES[table] if table in FILES else folder / "train.parquet"
    if table not in FILES:
        judge().load(table)[0].to_parquet(file, index=False)
    timed(PROGRAMS / "understudy", "init", "project", "--from", file, "--policy", pack, cwd=folder)
    start = time.perf_counter()
    blocked = subprocess.run([PROGRAMS / "dbt", "build"], cwd=folder / "project", stdout=sys.stderr).returncode
    seconds = time.perf_counter() - start
    nodes = json.loads((folder / "project/target/run_results.json").read_text())["results"]
    [audit] = [
        n["execution_time"] for n in nodes if n["unique_id"].startswith("model") and n["unique_id"].endswith("__audit")
    ]
    return f"{'Blocked' if blocked else 'Released'}, {seconds:.0f} s ({audit:.0f} s)"


def main() -> None:
    rows = []
    for table in sys.argv[1:] or [*TABLES, *FILES]:
        rows.append([table])
        for pack in PACKS:
            with tempfile.TemporaryDirectory() as folder:
                rows[-1].append(build(table, pack, Path(folder)))
    print_table(["Table", *(f"`{pack}`: build (audit)" for pack in PACKS)], rows)


if __name__ == "__main__":
    main()
