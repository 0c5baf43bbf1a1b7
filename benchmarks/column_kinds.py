"""Scores which columns are taken for special categories and for identifiers, on model-labelled lists.

python benchmarks/column_kinds.py [FILE.csv ...] [--show]
"""

import csv
import random
import string
import sys
import uuid
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pyarrow as pa
from faker import Faker

from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.policy.taxonomy import groups

CASES, ROWS = Path(__file__).resolve().parent / "cases", 1_000


def cells(values: str, rng: random.Random, fake: Faker) -> list[object]:
    """`values` is a list with bars between, or the name of a generator."""

    def code() -> str:
        alphabets = {"#": string.digits, "?": string.ascii_uppercase}
        return "".join(rng.choice(alphabets.get(mark, mark)) for mark in values.partition(":")[2])

    fresh: dict[str, Callable[[], object]] = {
        "@integer": lambda: rng.randint(0, 60),
        "@money": lambda: round(rng.lognormvariate(5, 1), 2),
        "@number": lambda: round(rng.uniform(0, 100), 1),
        "@date": lambda: date(2015, 1, 1) + timedelta(rng.randrange(3_000)),
        "@boolean": lambda: rng.random() < 0.3,
        "@uuid": lambda: str(uuid.UUID(int=rng.getrandbits(128))),
        "@full_name": fake.name,
        "@first_name": fake.first_name,
        "@last_name": fake.last_name,
        "@email": fake.email,
        "@phone": fake.phone_number,
        "@street": fake.street_address,
        "@ip": fake.ipv4,
        "@pattern": code,
    }
    pooled = {
        "@company": fake.company,
        "@city": fake.city,
        "@words": lambda: " ".join(fake.words(rng.randint(2, 3))).title(),
        "@codes": code,
    }
    kind = values.partition(":")[0]
    if kind == "@serial":
        return list(range(10_001, 10_001 + ROWS))
    if kind in fresh:
        return [fresh[kind]() for _ in range(ROWS)]
    pool = [pooled[kind]() for _ in range(40 if kind == "@codes" else 150)] if kind in pooled else values.split("|")
    return rng.choices(pool, k=ROWS)


def score(file: Path, *, shows: bool) -> None:
    rng, fake, judge = random.Random(0), Faker(), Judge(read_pack(find_policy("gdpr")))
    fake.seed_instance(0)
    totals, hits, lowered = Counter(), Counter(), 0
    with file.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            table = pa.table({"row_key": range(ROWS), row["column"]: cells(row["values"], rng, fake)})
            config = ModelConfig(model=row["table"], place="", settings=parse_settings({}, ""))
            column = decide(config, duckdb.from_arrow(table), Declared(keys=["row_key"]), judge).columns[1]
            is_hit = column.category in groups()["special"] if row["label"] == "special" else column.is_replaced
            totals[row["label"]] += 1
            hits[row["label"]] += is_hit
            lowered += row["label"] == "special" and column.sensitivity != "high"
            if shows and is_hit == (row["label"] == "harmless"):
                print(" ", *row.values(), "->", column.category, column.sensitivity, column.basis)
    print(
        f"{file.name}: {hits['special']}/{totals['special']} special categories recognised ({lowered} below high), "
        f"{hits['identifier']}/{totals['identifier']} identifiers replaced, "
        f"{hits['harmless']}/{totals['harmless']} harmless columns replaced"
    )


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:] if name != "--show"]
    for file in files or sorted(CASES.glob("columns_*.csv")):
        score(file, shows="--show" in sys.argv)
