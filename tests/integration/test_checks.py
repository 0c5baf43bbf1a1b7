"""Each dbt test fires, and says which column, by how much, and what to do."""

import re


def test_a_shifted_column_fails_its_ks_bound(project):
    project.swap_candidate("select * replace (least(age + 15, 70) as age) from drawn")
    result = project.dbt("build").refused("raise its `max_ks`")
    assert result.failed("ks_within_bound")
    assert re.search(
        r'column "age": the KS distance from the real column is 0\.2\d+.*the limit is 0\.05', result.output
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


def test_an_absolute_attack_ceiling(project):
    before = project.published()
    project.configure(diagnosis={"max_attack_accuracy": 0.2})
    project.understudy("sync").ok()
    result = project.dbt("build").refused("raise its `max_attack_accuracy`")
    assert result.failed("attack_accuracy_below")
    assert re.search(
        r'column "diagnosis": an attacker guesses it with an accuracy of 0\.\d+.*limit is 0\.2', result.output
    )
    assert project.published() == before
