"""A candidate is attacked together with the project's other marts of the same people."""

import pyarrow as pa
import pyarrow.parquet as pq

from support.people import people
from support.project import PRIVATE_SCHEMA, Project

MARKED = "{{ config(meta={'understudy': {}}) }}\n"


def pooled(project, model):
    query = f"select message from {PRIVATE_SCHEMA}.{model}__audit where measure = 'across_marts_auc'"
    return "".join(message for (message,) in project.sql(query))


def test_a_leak_in_one_mart_blocks_another_until_the_first_is_mended(project):
    project.write("models/incomes.sql", MARKED + "select person_id, income, joined from {{ ref('stg_people') }}")
    project.understudy("sync").ok()
    path = project.root / ".understudy/scores/people.parquet"
    sound = path.read_bytes()
    scores = pq.read_table(path)
    telling = pa.array([3.0 * (place < len(scores) // 2) for place in range(len(scores))])
    pq.write_table(scores.set_column(1, scores.field(1), telling), path)
    project.dbt("build --select +synthetic_incomes").refused("pooled with the marts of people", "fewer columns")
    assert not path.with_stem("incomes").exists()

    project.replace("models/incomes.sql", ", joined", "")
    project.understudy("sync").ok()
    path.write_bytes(sound[:100])
    project.dbt("build").refused("scores/people.parquet: it is damaged")
    pq.write_table(scores.replace_schema_metadata({"format": "2"}), path)
    project.dbt("build").refused("scores/people.parquet: a later version wrote it")
    path.write_bytes(sound)
    project.dbt("build").ok()
    assert "pooled with the marts of people" in pooled(project, "incomes")


def test_whole_numbers_are_the_same_people_only_under_one_name(tmp_path):
    for name, key in {"pay": "staff_id", "ages": "staff_id", "buyers": "customer_id"}.items():
        column = people(700, seed=int(name == "buyers")).column("age" if name == "ages" else "income")
        pq.write_table(pa.table({key: range(700), "amount": column}), tmp_path / f"{name}.parquet")
    project = Project(tmp_path / "new")
    project.init_from(*sorted(tmp_path.glob("*.parquet"))).ok()
    project.dbt("build").ok()
    assert (pooled(project, "pay") + pooled(project, "ages")).count("pooled with the marts of") == 1
    assert "buyers" not in pooled(project, "pay") + pooled(project, "ages") + pooled(project, "buyers")
