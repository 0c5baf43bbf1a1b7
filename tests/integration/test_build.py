"""What a passing build releases, and what a rebuild does."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dbt_understudy.storage.secret import Secret
from support.people import EXTREME_INCOME, PRIVATE, people
from support.project import PRIVATE_SCHEMA, SECRET, Project

DATA = "release/synthetic_people/data.parquet"


def test_the_release_has_the_sources_shape_and_nothing_private(project):
    real, synthetic = people(), pq.read_table(project.root / DATA)
    assert synthetic.schema.remove_metadata() == real.schema
    assert len(synthetic) == len(real) == len(set(synthetic["person_id"].to_pylist()))
    assert not set(synthetic["person_id"].to_pylist()) & set(real["person_id"].to_pylist())
    assert set(synthetic["diagnosis"].to_pylist()) == {"none", "asthma", "gout"}
    assert max(synthetic["income"].to_pylist()) <= sorted(real["income"].to_pylist())[-10] < EXTREME_INCOME
    assert project.consumer("show tables") == [("synthetic_people",)]
    assert project.consumer("from synthetic_people") == [tuple(row.values()) for row in synthetic.to_pylist()]
    files = ["data.parquet", "receipt.json", "datacontract.yaml", "report.html"]
    assert set(project.files("release")) == {
        "release/marts.duckdb",
        *(f"release/synthetic_people/{name}" for name in files),
    }


def test_a_build_is_brief_and_ends_with_what_it_released(project):
    lines = project.read("first_build.txt").splitlines()
    assert lines[-2] == "  synthetic_people is released: 1,200 rows in release/synthetic_people/."
    assert "release/marts.duckdb" in lines[-1]
    assert sum("people: " in line for line in lines) <= 6


def test_a_blocked_build_ends_with_why_and_what_to_do(blocked):
    heading, *reasons, report = blocked.read("blocked_build.txt").rpartition("understudy:\n")[2].splitlines()
    assert heading == "  synthetic_people was not released. Its last release stands."
    assert reasons[0].startswith("    It fails no_exact_matches, ")
    assert "raise `regularisation`" in reasons[1]
    assert len(reasons) == 4
    assert report == "    Every finding is in .understudy/reports/people.html."


def test_the_summary_names_a_failure_upstream_and_an_export_that_was_not_selected(project):
    assert project.dbt("run --select people__plan").ok().output.endswith("`dbt build --select +people__export`.\n")
    project.write("models/stg_people.sql", "select * from 'nowhere.parquet'")
    assert project.dbt("build").refused().output.endswith("Correct what failed in this run: stg_people.\n")


@pytest.mark.parametrize("fresh_warehouse", [False, True])
def test_an_unchanged_rebuild_reuses_everything(project, fresh_warehouse):
    before = project.published()
    if fresh_warehouse:
        (project.root / "warehouse.duckdb").unlink()
    result = project.dbt("build --log-format json").ok()
    messages = "\n".join(json.loads(line)["info"]["msg"] for line in result.output.splitlines())
    for phrase in ("the generator is reused", "the candidate is reused", "the audit is reused", "is unchanged"):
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
    steps = ["people__prepared ", "training on", "people__candidate ", "people__audit ", "main.synthetic_people "]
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
    project.write(
        "macros/show.sql",
        "{% macro show() %}{{ print(understudy.current_spec('people')) }}{% endmacro %}",
    )
    project.dbt("build --select +people understudy_column_policy column_sensitivities").ok()
    spec = project.dbt("run-operation show --quiet").ok().output
    for _ in range(10):
        assert [name for name, _ in json.loads(project.sql(f"select {spec}")[0][0])["columns"]] == names


def test_a_project_is_cloned_without_these_nodes_and_defers_to_the_mart(project):
    project.write("models/counted.sql", "select count(*) as n from {{ ref('synthetic_people') }}")
    project.dbt("run --select counted").ok()
    shutil.copytree(project.root / "target", project.root / "prod")
    project.dbt("clone --state prod --target ci --exclude tag:understudy package:understudy").ok()
    project.dbt("run --select counted --defer --state prod --target ci").ok()
    assert project.sql("from ci.counted") == [(1200,)]
    project.dbt("clone --state prod --target ci").refused("its nodes cannot be cloned. Add `--exclude")
