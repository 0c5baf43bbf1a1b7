"""What a passing build releases, and what a rebuild does."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dbt_understudy.storage.secret import Secret
from support.people import EXTREME_INCOME, PRIVATE, people
from support.project import PRIVATE_SCHEMA, SECRET, Project

DATA = "release/synthetic_people/data.parquet"


def test_the_release_has_the_sources_shape_and_nothing_private(project):
    real, made = people(), pq.read_table(project.root / DATA)
    assert made.schema.remove_metadata() == real.schema
    assert len(made) == len(real) == len(set(made["person_id"].to_pylist()))
    assert not set(made["person_id"].to_pylist()) & set(real["person_id"].to_pylist())
    assert set(made["diagnosis"].to_pylist()) == {"none", "asthma", "gout"}
    assert max(made["income"].to_pylist()) <= sorted(real["income"].to_pylist())[-10] < EXTREME_INCOME
    assert project.consumer("show tables") == [("synthetic_people",)]
    assert project.consumer("from synthetic_people") == [tuple(row.values()) for row in made.to_pylist()]
    files = ["data.parquet", "receipt.json", "datacontract.yaml", "report.html"]
    assert set(project.files("release")) == {
        "release/marts.duckdb",
        *(f"release/synthetic_people/{name}" for name in files),
    }


def test_training_logs_its_progress(project):
    assert "people: training modes: step 40 of 400" in project.read("logs/dbt.log")
    assert "released 1,200 rows in release/synthetic_people" in project.read("first_build.txt")


@pytest.mark.parametrize("fresh_warehouse", [False, True])
def test_an_unchanged_rebuild_reuses_everything(project, fresh_warehouse):
    before = project.published()
    if fresh_warehouse:
        (project.root / "warehouse.duckdb").unlink()
    result = project.dbt("build --log-format json").ok()
    messages = "\n".join(json.loads(line)["info"]["msg"] for line in result.output.splitlines())
    for phrase in ("the generator is reused", "the candidate is reused", "the audit is reused", "kept the same"):
        assert phrase in messages
    assert "training" not in messages
    assert project.published() == before
    assert project.mentions([*PRIVATE, SECRET, Secret(SECRET).derive("split")], result) == []


def test_the_same_inputs_give_the_same_rows_in_any_order(project, tmp_path):
    other = Project.existing(tmp_path / "other", people().take(list(reversed(range(1200)))))
    other.environment["TZ"], other.is_forked = "Asia/Kolkata", False
    other.understudy("init").ok()
    other.understudy("sync").ok()
    assert "training" in other.dbt("build --threads 1").ok().output
    assert (other.root / DATA).read_bytes() == (project.root / DATA).read_bytes()


def test_another_secret_gives_another_split_and_other_rows(project):
    held_out = f"select person_id from {PRIVATE_SCHEMA}.people__prepared where _understudy_split = 'holdout' order by 1"
    before = project.sql(held_out), project.consumer("from synthetic_people")
    project.environment["UNDERSTUDY_SECRET"] = "some other secret altogether"
    project.dbt("build").ok()
    assert project.sql(held_out) != before[0]
    assert not set(project.consumer("from synthetic_people")) & set(before[1])


def test_rows_resamples_without_a_sync_or_retraining(project):
    project.configure({"rows": 3000})
    assert "the generator is reused" in project.dbt("build").ok().output
    assert project.consumer("select count(*), count(distinct person_id) from synthetic_people") == [(3000, 3000)]


def test_the_profile_counts_without_quoting(project):
    profile = f'select * exclude ("column") from {PRIVATE_SCHEMA}.people__profile where "column" = \'diagnosis\''
    assert project.sql(profile) == [(1200, 1200, 4, 1)]


def test_a_build_from_another_folder_and_the_docs(project, tmp_path):
    project.replace("models/stg_people.sql", "people.parquet", str(project.root / "people.parquet"))
    project.configure({"rows": 600})
    folders = ("--project-dir", project.root, "--profiles-dir", project.root)
    project.run("dbt", "docs", "generate", *folders, cwd=tmp_path).ok()
    project.run("dbt", "build", *folders, cwd=tmp_path).ok()
    assert project.consumer("select count(*) from synthetic_people") == [(600,)]
    assert not (tmp_path / "release").exists()


def test_a_build_killed_at_each_step_leaves_the_release_whole_and_recovers(project):
    before = project.files("release")
    project.load(people(count=900, seed=1))
    steps = ["people__prepared ", "training modes", "people__candidate ", "people__audit ", "main.synthetic_people "]
    for step in [*steps, "people__export "]:
        with project.start("dbt", "build") as build:
            assert any(step in line for line in build.stdout)
            build.kill()
        # The export may have finished in the instant before the signal arrived.
        if step in steps:
            assert project.files("release") == before
        assert project.consumer("select count(*) from synthetic_people") == [
            (pq.read_metadata(project.root / DATA).num_rows,)
        ]
        project.understudy("verify release/synthetic_people").ok()
        assert step not in steps or "stale" in project.understudy("status").ok().output
    project.dbt("build").ok()
    assert project.consumer("select count(*) from synthetic_people") == [(900,)]


def test_a_very_wide_model_keeps_its_column_order(tmp_path):
    """Past 2,048 columns DuckDB describes a table in several chunks, which can arrive in any order."""
    names = [f"c{number}" for number in range(2_100)]
    project = Project.existing(tmp_path, pa.table({name: [1, 2] for name in names}))
    project.write("models/schema.yml", "models: [{name: people, config: {meta: {understudy: {}}}}]")
    project.understudy("init").ok()
    project.understudy("sync").ok()
    project.dbt("build --select +people__spec").ok()
    spec = project.read("target/compiled/clinic/models/understudy/people/people__spec.sql")
    for _ in range(10):
        assert [name for name, _ in json.loads(project.sql(f"select spec from ({spec})")[0][0])["columns"]] == names
