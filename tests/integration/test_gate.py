"""Every known way around dbt tests. Each must exit non-zero, publish nothing and leave the last release whole."""

from contextlib import contextmanager

import pytest

from support.people import PRIVATE, people
from support.project import PRIVATE_SCHEMA

MART = "models/understudy/people/synthetic_people.sql"
AUDIT = f"{PRIVATE_SCHEMA}.people__audit"
REFUSAL = "refuses to publish synthetic_people"
NOT_AUDITED = "not the rows that were audited"


@contextmanager
def nothing_published(project):
    before = project.published()
    yield
    assert project.published() == before


@pytest.mark.parametrize(
    "command",
    [
        "run",
        "run --select synthetic_people+",
        "build --select synthetic_people+ --full-refresh",
        "build --exclude-resource-type test",
    ],
)
def test_skipping_the_tests(leaking, command):
    with nothing_published(leaking):
        leaking.dbt(command).refused(REFUSAL, "attack_accuracy_below")


def test_tests_downgraded_to_warnings(leaking):
    leaking.append("dbt_project.yml", "data_tests:\n  +severity: warn\n")
    with nothing_published(leaking):
        result = leaking.dbt("build").refused(REFUSAL)
    assert "warn" in result.statuses.values()


def test_a_test_that_no_longer_guards_the_mart(leaking):
    """dbt holds a model back for a failing test only if all the test's refs are the model's ancestors."""
    leaking.write("models/unrelated.sql", "select 1 as one")
    leaking.write(
        "tests/sideways.sql", "-- {{ ref('unrelated') }}\nfrom {{ ref('people__audit') }} where status != 'pass'"
    )
    with nothing_published(leaking):
        result = leaking.dbt("build --exclude test_type:generic").refused(REFUSAL)
    assert result.failed("sideways")


def test_a_candidate_rebuilt_after_its_audit(project):
    project.swap_candidate("from drawn where age > 18 union all (from real limit 1)")
    with nothing_published(project):
        project.dbt("build --select people__candidate synthetic_people+").refused(NOT_AUDITED)


def test_deferring_to_another_runs_audit(project):
    (project.root / "target").rename(project.root / "prod")
    project.swap_candidate("from real")
    with nothing_published(project):
        command = "build --target ci --defer --state prod --select people__candidate synthetic_people+"
        project.dbt(command).refused(NOT_AUDITED)
    assert project.sql("select table_name from duckdb_tables() where schema_name = 'ci'") == []


def test_a_mart_turned_into_a_view(project):
    project.append(MART, "{{ config(materialized='view') }}")
    with nothing_published(project):
        project.dbt("build --select synthetic_people+").refused("must be a table")


def test_project_config_cannot_make_the_mart_a_view(leaking):
    leaking.append("dbt_project.yml", "models:\n  +materialized: view\n")
    with nothing_published(leaking):
        leaking.dbt("run --select synthetic_people+").refused(REFUSAL)


@pytest.mark.parametrize(
    "command",
    [
        "build --empty --exclude stg_people people",
        "run --empty --select synthetic_people",
        "run --empty --select people__export",
        "run --sample=3days --select synthetic_people",
    ],
)
def test_empty_and_sample(project, command):
    with nothing_published(project):
        result = project.run("dbt", *(part.replace("3days", "3 days") for part in command.split()))
    assert "training" not in result.refused("cannot build a synthetic mart").output


def test_rows_added_inside_the_mart_are_rolled_back(project):
    project.append(MART, "union all (from {{ ref('people') }} limit 1)")
    with nothing_published(project):
        project.dbt("build --select synthetic_people+").refused(NOT_AUDITED)


def test_a_mart_changed_in_the_warehouse_is_not_exported(project):
    project.sql("insert into synthetic_people from 'people.parquet' limit 1")
    with nothing_published(project):
        project.dbt("run --select people__export").refused(NOT_AUDITED)


def test_an_export_without_its_hook(project):
    project.replace(
        "models/understudy/people/people__export.py",
        "understudy.gate('people', ref('synthetic_people'), [], True)",
        "''",
    )
    with nothing_published(project):
        project.dbt("run --select people__export").refused("ran without its gate")


@pytest.mark.parametrize("lost", ["\"check\" = 'no_exact_matches'", "\"column\" = 'income'", "true"])
def test_missing_findings(project, lost):
    project.sql(f"delete from {AUDIT} where {lost}")
    with nothing_published(project):
        project.dbt("run --select synthetic_people+").refused("has no result for")


def test_a_missing_check_fails_its_test_too(project):
    project.sql(f"delete from {AUDIT} where \"check\" = 'ks_within_bound'")
    assert project.dbt("test --select people__audit").refused("no result").failed("ks_within_bound")


def test_an_inconclusive_finding(project):
    project.sql(f"update {AUDIT} set status = 'inconclusive' where measure = 'half_width'")
    with nothing_published(project):
        project.dbt("run --select synthetic_people+").refused(REFUSAL)


CHANGES = {
    "config": lambda p: p.configure(income={"max_attack_accuracy": 0.01}),
    "policy": lambda p: p.write("policy_rules/ours.yml", "format: 1\nrules: []\n"),
    "seed": lambda p: p.replace("seeds/understudy/column_sensitivities.csv", "medium", "high"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_audit_made_under_other_rules(project, change):
    CHANGES[change](project)
    with nothing_published(project):
        project.dbt("run --select synthetic_people+").refused("changed after the audit")


def test_a_candidate_audited_against_other_people(leaking):
    """The copy of the old rows matches nobody in the new ones, so only its provenance can give it away."""
    leaking.load(people(seed=1))
    with nothing_published(leaking):
        leaking.dbt("run --exclude people__candidate").refused(REFUSAL, "drawn_by_generator")


@pytest.mark.parametrize(("skipped", "stale"), [("people__generator", "generator"), ("people__prepared", "prepared")])
def test_a_step_left_over_from_other_inputs(project, skipped, stale):
    project.load(people(seed=1))
    project.configure({"rows": 700})
    with nothing_published(project):
        project.dbt(f"run --exclude {skipped}").refused(f"people__{stale} was built from other data")


def test_a_candidate_with_other_columns(project):
    project.sql(f"alter table {PRIVATE_SCHEMA}.people__candidate add column extra int")
    project.dbt("run --select people__audit+").refused("lacks the model's columns")


def test_the_sync_var_builds_nothing(project):
    with nothing_published(project):
        project.run("dbt", "build", "--vars", "{understudy_syncing: true}").refused("for `understudy sync` alone")


def test_a_blocked_build_names_each_failure_and_leaks_nothing(leaking):
    with nothing_published(leaking):
        result = leaking.dbt("build --store-failures")
    result.refused(" synthetic rows equal a real row; the limit is 0.", "gives it away for")
    for test in ("no_exact_matches", "attack_accuracy_below", "no_private_values", "drawn_by_generator"):
        assert result.failed(test)
    assert not result.failed("ks_within_bound"), "a copy is perfectly faithful"
    assert leaking.mentions(PRIVATE, result) == []
    stored = leaking.sql("select table_name from duckdb_tables() where schema_name = 'main_dbt_test__audit'")
    assert stored == [("unique_people_person_id",)], "only the user's own test stores its failures"
