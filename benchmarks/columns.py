"""Measures column classification on the labels and tables in ../shared."""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import SHARED
from ruamel.yaml import YAML

from dbt_understudy.policy.classify import UNCLASSIFIED, classify
from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.taxonomy import groups
from dbt_understudy.tabular.values import Counts

UNDERSTUDY = Path(sys.executable).parent / "understudy"
KINDS = {
    "PERSON_NAME": {"full_name", "first_name", "last_name", "user_name"},
    "EMAIL_ADDRESS": {"email"},
    "PHONE_NUMBER": {"phone"},
    "STREET_ADDRESS": {"address"},
}
TABLES = ["farm_households", "adult", "tanzania/households", "tanzania/plots", "tanzania/individuals"]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def category_of_name(name: str) -> str:
    """With nothing but a name to go on, the values are taken to be varied text."""
    return classify(ColumnProfile(name, "VARCHAR", Counts(rows=10_000, present=10_000, distinct=1_000))).category


def names_alone() -> None:
    rows = read(SHARED / "labels" / "gittables_columns.csv")
    tables = list(dict.fromkeys(row["table"] for row in rows))
    # The taxonomy was written with the first two tables, and every second one, in view.
    tuned_on = {*tables[:2], *tables[::2]}
    rows = [row | {"found": category_of_name(row["column"])} for row in rows if row["table"] not in tuned_on]
    print(f"{len(rows)} columns of {len(tables) - len(tuned_on)} held-out tables")
    for label, kinds in [*(([kind], [kind]) for kind in KINDS), (["all four"], list(KINDS))]:
        actual = sum(row["pii_gt"] in kinds for row in rows)
        claimed = sum(row["found"] in KINDS[kind] for row in rows for kind in kinds)
        hits = sum(row["pii_gt"] == kind and row["found"] in KINDS[kind] for row in rows for kind in kinds)
        print(f"  {label[0]}: recall {hits}/{actual} = {hits / actual:.3f}, precision {hits / claimed:.3f}")
    replaced = [row["found"] in groups()["identifier"] for row in rows if row["pii_gt"] in KINDS]
    print(f"  taken for an identifier of any kind, and so replaced: {sum(replaced)}/{len(replaced)}")


def unmatched(table: str, project: Path) -> None:
    name = Path(table).name
    run = {"check": True, "stdout": subprocess.DEVNULL}
    subprocess.run([UNDERSTUDY, "init", project, "--from", SHARED / "data" / f"{table}.csv"], **run)
    if (codebook := SHARED / "data" / f"{table}_codebook.csv").exists():
        path, yaml = project / "models" / f"{name}.yml", YAML()
        schema = yaml.load(path)
        declared = {column["name"]: column for column in schema["models"][0].get("columns", [])}
        schema["models"][0]["columns"] = [
            dict(declared.get(r["column"], {"name": r["column"]}), description=r["description"]) for r in read(codebook)
        ]
        yaml.dump(schema, path)
    start = time.perf_counter()
    subprocess.run([UNDERSTUDY, "sync"], cwd=project, **run)
    seconds = time.perf_counter() - start
    seed = read(project / "seeds/understudy/column_sensitivities.csv")
    shares = {
        "no category": sum(row["category"] == UNCLASSIFIED for row in seed),
        "no gdpr rule": sum(not row["rule_id"] for row in seed),
        "high": sum(row["sensitivity"] == "high" for row in seed),
    }
    print(
        f"{table}: {len(seed)} columns, sync {seconds:.1f} s,",
        ", ".join(f"{k} {n / len(seed):.1%}" for k, n in shares.items()),
    )


if __name__ == "__main__":
    names_alone()
    for table in TABLES:
        with tempfile.TemporaryDirectory() as folder:
            unmatched(table, Path(folder) / "project")
