"""`understudy init` and `understudy sync` in a project that already exists."""

import csv
import io
import json
import shutil

import duckdb
import pytest

from support.people import PRIVATE, people
from support.project import FILES, PRIVATE_SCHEMA, Project, needs_quoted_names

SEED = "seeds/understudy/column_sensitivities.csv"


def seed(project):
    return {row["column"]: row for row in csv.DictReader(io.StringIO(project.read(SEED)))}


def test_the_users_files_are_untouched(project):
    assert {name: project.read(name) for name in FILES} == FILES


def test_the_seed_cites_the_gdpr(project):
    decided = {name: (row["role"], row["sensitivity"], row["rule_id"]) for name, row in seed(project).items()}
    assert decided["diagnosis"] == ("sensitive", "high", "gdpr-9-1")
    assert decided["age"] == ("quasi_identifier", "medium", "gdpr-4-1-factors")
    assert decided["full_name"] == ("identifier", "high", "gdpr-4-1-identifiers")
    assert decided["joined"] == ("quasi_identifier", "medium", "gdpr-4-1-factors")


def test_check_reports_drift_and_writes_nothing(project):
    assert "Building" not in project.understudy("sync --check").ok().output
    before = project.files("models/understudy", "seeds")
    project.replace("models/stg_people.sql", "select *", "select *, 7 as lucky")
    assert project.understudy("sync --check").refused(SEED).code == 1
    assert project.files("models/understudy", "seeds") == before
    project.understudy("sync").ok()
    assert [seed(project)["lucky"][field] for field in ("sensitivity", "rule_id")] == ["high", ""]


def test_sync_tidies_up_after_a_renamed_model(project):
    (project.root / "models/people.sql").rename(project.root / "models/patients.sql")
    project.replace("models/schema.yml", "name: people", "name: patients")
    project.understudy("sync").ok()
    assert [path.name for path in (project.root / "models/understudy").glob("[a-z]*")] == ["patients"]
    project.dbt("parse --warn-error").ok()


def test_any_dbt_command_restores_the_package(project):
    gate = "dbt_packages/understudy/macros/gate/gate.sql"
    project.append(gate, "{# edited #}")
    project.write("dbt_packages/understudy/macros/stale.sql", "{% macro gate() %}{% endmacro %}")
    project.dbt("parse").ok()
    assert "edited" not in project.read(gate)
    for folder in ("vendor", "dbt_packages"):
        shutil.rmtree(project.root / folder)
    project.dbt("deps").ok()
    project.dbt("parse").ok()


def test_a_project_without_understudy_is_left_alone(tmp_path):
    project = Project.existing(tmp_path, people())
    assert "understudy" not in project.dbt("build").ok().output
    assert not (tmp_path / "dbt_packages/understudy").exists()


def test_sync_reports_all_its_errors_at_once(project):
    project.configure({"individual": "persn_id"}, age={"max_k": 0.1}, income={"sensitivity": "low"})
    marked = "{{ config(meta={'understudy': %s}) }} from {{ ref('stg_people') }}"
    project.write("models/second.sql", marked % "{'epsilon': 1, 'row': 3}")
    project.write("models/third.sql", marked % "{}" + " where nothing")
    project.write("models/understudy/mine.sql", "select 1")
    before = project.files("models", "seeds")
    project.understudy("sync").refused(
        'Did you mean "person_id"',
        'Did you mean "max_ks"',
        "people.income: setting `sensitivity` loosens the policy",
        "second: `epsilon` does not apply",
        'Did you mean "rows"',
        "models/third.sql: dbt could not build this",
        "mine.sql: `understudy sync` did not write this",
    )
    assert project.files("models", "seeds") == before


@pytest.mark.parametrize("settings", [{"engine": "dp_gan", "epsilon": "one"}, {"individual": "person_id", "row": 1}])
def test_one_mistake_gives_one_error(project, settings):
    project.configure(settings)
    assert len(project.understudy("sync").refused().output.splitlines()) == 1


def test_a_change_to_meta_alone_builds_nothing(project):
    project.configure(age={"sensitivity": "high"})
    project.append("models/people.sql", "{{ config(meta={'owner': 'research'}) }}")
    assert "Building" not in project.understudy("sync").ok().output
    project.append("models/people.sql", " where true")
    assert "Building people" in project.understudy("sync").ok().output


def test_only_the_mart_shows_in_dbt_docs(project):
    nodes = json.loads(project.read("target/manifest.json"))["nodes"].values()
    ours = [node for node in nodes if node["resource_type"] == "model" and "understudy" in node["tags"]]
    assert [node["name"] for node in ours if node["docs"]["show"]] == ["synthetic_people"]


CASES = {
    "misspelt setting": (
        lambda p: p.configure(age={"max_k": 0.1}),
        'people.age: `max_k` is not a setting. Did you mean "max_ks"',
    ),
    "empty table": (lambda p: p.load(people()[:0]), "the table is empty"),
    "ephemeral": (lambda p: p.append("models/people.sql", "{{ config(materialized='ephemeral') }}"), "ephemeral"),
    "own file": (lambda p: p.write("models/understudy/mine.sql", "select 1"), "did not write this"),
    "reserved name": (lambda p: p.replace("models/people.sql", "*", "*, 1 as _understudy_row"), "is reserved"),
    "no package": (lambda p: shutil.rmtree(p.root / "seeds"), "Run `understudy init` first"),
    "odd model name": (
        lambda p: p.write("models/a-b.sql", "{{ config(meta={'understudy': {}}) }} select 1"),
        "only letters, digits and _",
    ),
    "unknown upstream column": (
        lambda p: p.write(
            "models/up.yml", "models: [{name: stg_people, columns: [{name: agee, meta: {understudy: {}}}]}]"
        ),
        'stg_people: "agee" has settings but is not a column',
    ),
    "failing query in an ancestor": (
        lambda p: p.append(
            "models/stg_people.sql",
            "{% if execute and flags.WHICH == 'compile' %}"
            "{% do run_query(\"select max(full_name)::int from 'people.parquet'\") %}{% endif %}",
        ),
        "`dbt compile` failed",
    ),
    "broken yaml": (lambda p: p.append("models/schema.yml", "  - ["), "`dbt parse` failed"),
    "only columns marked": (
        lambda p: (
            p.configure(age={}),
            p.write("models/schema.yml", p.read("models/schema.yml").replace("understudy", "a", 1)),
        ),
        "the model is not marked",
    ),
    "broken model": (
        lambda p: p.write(
            "models/people.sql", "{{ config(materialized='table') }} select full_name::int from 'people.parquet'"
        ),
        "models/people.sql: dbt could not build this",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_refused_sync_changes_nothing(project, case):
    spoil, message = CASES[case]
    spoil(project)
    before = project.files("models", "seeds")
    result = project.understudy("sync").refused(message)
    assert result.code == 2
    assert project.files("models", "seeds") == before
    assert project.mentions(PRIVATE, result) == []


VISITS = """
select row_number() over (order by person_id, visit) as visit_id, person_id as patient_id, region, diagnosis,
    round(income / 100 + hash(person_id, visit) % 50, 2) as amount
from {{ ref('stg_people') }}, range(60) as visits(visit)
where visit < if(person_id = 'PX-000001', 60, 1 + age % 3)
"""
ODD = """
select
    age as "Select", age // 10 as "a ""b"" c", region as "it's {{ '{{ 1 }}' }}", age > 40 as "no", age % 2 as "=1+1",
    age % 3 as "null", income::decimal(38, 10) as exact, (age::hugeint << 100) as huge, to_days(age::int) as span,
    md5(person_id)::uuid as token, joined + to_hours(age) as stamp, (joined + to_hours(age))::timestamptz as zoned,
    (joined + to_hours(age))::timestamp_ms as milli, time '00:00' + to_minutes(age * 7) as clock,
    diagnosis::enum('none', 'asthma', 'gout', 'xq_syndrome') as label,
    [full_name] as list, {'who': full_name} as struct, to_json(full_name) as json,
    encode(full_name) as blob, null::int as nothing, '' as blank
from {{ ref('stg_people') }}
"""


@needs_quoted_names
def test_several_models_build_together_in_a_project_with_its_own_ways(tmp_path):
    project = Project.existing(tmp_path / "it's [a] clinic", people())
    project.append(
        "dbt_project.yml",
        "model-paths: [models]\nseed-paths: [reference]\npackages-install-path: third_party\n"
        "models:\n  +pre-hook: select 1\n  +materialized: table\n",
    )
    project.write("models/visits.sql", VISITS)
    project.write("models/odd.sql", ODD)
    project.append(
        "models/schema.yml",
        "  - name: odd\n    config: {meta: {understudy: true}}\n"
        "  - name: visits\n    config: {meta: {understudy: {}}}\n"
        "    columns: [{name: visit_id, data_tests: [unique]}]\n",
    )
    project.write("models/report.sql", "select 1 as one")
    project.understudy("init").ok()
    assert "individual: patient_id" in project.understudy("sync").ok().output
    assert project.sql("from duckdb_tables() where table_name = 'report'") == [], "sync builds only what it needs"
    result = project.dbt("build").ok()

    assert project.consumer("show tables") == [("synthetic_odd",), ("synthetic_people",), ("synthetic_visits",)]
    expected = [(name, "VARCHAR" if name == "label" else kind) for name, kind, *_ in project.sql("describe odd")]
    assert [row[:2] for row in project.consumer("describe synthetic_odd")] == expected
    assert project.consumer("from synthetic_odd") == project.sql("from synthetic_odd")
    counts = "select count(json) + count(blob) + count(nothing), count(list), count(struct), count(blank)"
    assert project.consumer(f"{counts} from synthetic_odd") == [(0, 1200, 1200, 1200)]
    assert '"blob" will be NULL' in result.output

    # One person has sixty rows with a unique diagnosis and a huge amount.
    [(labels, largest)] = project.consumer("select count(distinct diagnosis), max(amount) from synthetic_visits")
    assert labels == 3
    assert largest < 2_000
    prepared = f"{PRIVATE_SCHEMA}.visits__prepared"
    sides = f"select count(distinct _understudy_split) as n from {prepared} where _understudy_split != 'surplus'"
    assert project.sql(f"select max(n) from ({sides} group by patient_id)") == [(1,)]
    assert project.sql(f"select count(*) from {prepared} where _understudy_split = 'surplus'") == [(57,)]
    stored = project.sql(f"select spec from {PRIVATE_SCHEMA}.visits__generator")[0][0]
    assert [word for word in (*PRIVATE, "98765") if word in stored] == []


def test_a_project_builds_before_its_first_sync_and_with_no_warehouse_file(tmp_path):
    project = Project.existing(tmp_path, people())
    project.replace("profiles.yml", "path: warehouse.duckdb", "path: ':memory:'")
    project.understudy("init").ok()
    project.dbt("build").ok()
    assert not (project.root / "release").exists()
    project.understudy("sync").ok()
    project.dbt("build --warn-error").ok()
    assert project.consumer("select count(*) from synthetic_people") == [(1200,)]


def test_bad_vars_and_a_warehouse_in_use(project):
    project.understudy("sync --vars [").refused("write a YAML mapping")
    with duckdb.connect(project.root / "warehouse.duckdb"):
        project.understudy("sync").refused("Close any program that holds it")
