"""The CPU time of `dbt parse` with 200 marked models, and what `init --from` commits for seven tables."""

import resource
import subprocess
import tempfile
from pathlib import Path

import duckdb
from common import SHARED

MODELS, RUNS = 200, 3


def run(folder: Path, *command: object) -> str:
    return subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True, text=True).stdout


def cpu_seconds(folder: Path, *command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(folder, *command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def parse_time(folder: Path) -> None:
    table = folder / "people_0.parquet"
    duckdb.read_csv(str(SHARED / "data" / "adult.csv")).limit(600).to_parquet(str(table))
    run(folder, "understudy", "init", "project", "--from", table)
    models = folder / "project" / "models"
    for number in range(1, MODELS):
        (models / f"people_{number}.sql").write_text((models / "people_0.sql").read_text())
        properties = (models / "people_0.yml").read_text()
        (models / f"people_{number}.yml").write_text(properties.replace("people_0", f"people_{number}"))
    run(models.parent, "understudy", "sync")
    for name, flags in {"from scratch": ["--no-partial-parse"], "with nothing changed": []}.items():
        seconds = min(cpu_seconds(models.parent, "dbt", "parse", *flags) for _ in range(RUNS))
        print(f"dbt parse of {MODELS} marked models, {name}: {seconds:.1f} CPU seconds")


def committed_size(folder: Path) -> None:
    run(folder, "understudy", "init", "bank", "--from", *sorted((SHARED / "data" / "berka").glob("*.parquet")))
    run(folder / "bank", "git", "init")
    files = run(folder / "bank", "git", "ls-files", "--others", "--exclude-standard").splitlines()
    lines = sum((folder / "bank" / name).read_text().count("\n") for name in files)
    print(f"init --from on seven tables commits {len(files)} files and {lines:,} lines")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        committed_size(Path(scratch))
        parse_time(Path(scratch))
