"""Each dbt test fires, and says which column, by how much, and what to do."""

import re

import pytest

from support.project import PRIVATE_SCHEMA

PRIVACY = ["no_near_matches", "not_nearer_to_members", "linkage_below", "singling_out_below", "membership_below"]


def test_a_shifted_column_fails_its_ks_bound(project):
    project.swap_candidate("select * replace (least(age + 15, 70) as age) from drawn")
    result = project.dbt("build").refused("raise its `max_ks`")
    assert result.failed("ks_within_bound")
    assert re.search(
        r'column "age": the KS distance from the real column is 0\.2\d+.*the limit is 0\.[12]\d+', result.output
    )


def test_shuffled_columns_fail_the_joint_check(project):
    parts = [f"(select {c} from drawn order by hash(person_id, '{c}'))" for c in ("age", "region", "income", "pension")]
    project.swap_candidate(
        "select person_id, full_name, age, region, income, diagnosis, pension, joined from "
        "(select person_id, full_name, diagnosis, joined from drawn) positional join " + " positional join ".join(parts)
    )
    result = project.dbt("build").refused("of the dependence between columns")
    assert result.failed("dependence_kept")
    assert not result.failed("ks_within_bound")


@pytest.mark.parametrize("check", PRIVACY)
def test_a_copy_fails_each_attack_and_the_refusal_names_a_setting(blocked, check):
    output = blocked.read("blocked_build.txt")
    assert re.search(r"FAIL \d+ understudy_audit_passes_", output)
    assert re.search(f"fails {check}, .*raise `regularisation`", output)


def test_a_class_that_gives_its_diagnosis_away_fails(project):
    project.swap_candidate("select * replace (if(region = 'west', 'gout', diagnosis) as diagnosis) from drawn")
    result = project.dbt("build").refused('in one class by "region"', "raise its `max_t`")
    assert result.failed("no_group_disclosure")


def test_rows_that_a_model_can_tell_apart_fail_the_detector(project):
    project.swap_candidate("select * replace (45::bigint as age) from drawn")
    assert project.dbt("build").refused("a model tells synthetic rows from real ones").failed("detector_below")


def test_a_target_is_scored(project):
    project.configure({"target": "Region", "min_utility": 0.4, "regularisation": 1})
    project.dbt("build").ok()
    assert re.search("trained for [12]00 steps", project.read("release/synthetic_people/report.html"))
    assert project.sql(f"select count(*) from {PRIVATE_SCHEMA}.people__audit where \"check\" = 'utility_above'") == [
        (5,)
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"target": "person_id"}, "nothing can predict it"), ({"min_utility": 0.5}, "needs a `target`")],
)
def test_a_target_that_cannot_be_used(project, settings, message):
    project.configure(settings)
    project.dbt("build").refused(message)


def test_an_absolute_attack_ceiling(project):
    before = project.published()
    project.configure(diagnosis={"max_attack_accuracy": 0.2})
    project.understudy("sync").ok()
    result = project.dbt("build").refused("raise its `max_attack_accuracy`")
    assert result.failed("attack_accuracy_below")
    assert re.search(
        r'column "diagnosis": an attacker guesses it with an accuracy of 0\.\d+.*limit is 0\.[23]', result.output
    )
    assert project.published() == before
