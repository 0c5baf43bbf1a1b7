"""How much of `understudy sync` goes to finding the people, on a wide table and on a tall one.

python benchmarks/people.py [ROWS]
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest.mock import patch

from common import SEEDS, SHARED, print_table, timed
from scale import PROGRAMS, write_customers

from dbt_understudy.cli.commands import main
from dbt_understudy.structure.people.finder import PeopleFinder


def sync_with_a_stopwatch() -> None:
    """Runs the command, and leaves the seconds of each call to the finder in finder.json."""
    spent: list[float] = []

    def watched(method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object) -> object:
            start, result = time.perf_counter(), method(*arguments)
            spent.append(time.perf_counter() - start)
            return result

        return call

    with patch.multiple(PeopleFinder, __init__=watched(PeopleFinder.__init__), groups=watched(PeopleFinder.groups)):
        main(["sync"], standalone_mode=False)
    Path("finder.json").write_text(json.dumps(spent))


def measure(name: str, file: Path, folder: Path) -> list[str]:
    timed(PROGRAMS / "understudy", "init", file.stem, "--from", file, cwd=folder)
    project, runs = folder / file.stem, []
    for _ in range(SEEDS):
        whole, _ = timed(sys.executable, Path(__file__).resolve(), "sync", cwd=project)
        runs.append((whole, sum(json.loads((project / "finder.json").read_text()))))
    whole, finding = map(median, zip(*runs, strict=True))
    return [name, f"{whole:.1f}", f"{finding:.2f}", f"{finding / (whole - finding):.1%}"]


if __name__ == "__main__":
    if sys.argv[1:] == ["sync"]:
        sync_with_a_stopwatch()
        sys.exit()
    rows, data = int(sys.argv[1]) if sys.argv[1:] else 10_000_000, SHARED / "data"
    with tempfile.TemporaryDirectory() as scratch:
        files = {
            "Farm households, all": data / "farm_households_all.csv",
            "Tanzanian households": data / "tanzania" / "households.csv",
            f"{rows:,} customers": write_customers(rows, Path(scratch)),
        }
        results = [measure(name, file, Path(scratch)) for name, file in files.items()]
    print_table(["Table", "`sync`, s", "Finding the people, s", "Added"], results)
