"""`where` and `rebalance` in `meta`. The audit compares the mart with the real rows that it is meant to resemble."""

from support.people import RARE_DIAGNOSIS


def test_a_condition_and_shares_need_neither_a_sync_nor_a_new_generator(project):
    project.configure({"where": "age >= 50", "rebalance": {"region = 'west'": 0.5}, "rows": 1000})
    assert "the generator is reused" in project.dbt("build").ok().output
    assert project.consumer("select count(*), min(age), countif(region = 'west') from synthetic_people") == [
        (1000, 50, 500)
    ]


def test_rows_that_ignore_the_condition_fail_the_audit(project):
    project.configure({"rebalance": "region"})
    project.swap_candidate("from drawn where region != 'west'")
    assert project.dbt("build").refused('column "region"').failed("ks_within_bound")


def test_a_condition_on_a_rare_value_is_refused(project):
    before = project.published()
    project.configure({"where": f"diagnosis = '{RARE_DIAGNOSIS}'"})
    result = project.dbt("build").refused('`where`: the condition on "diagnosis" asks for values that fewer than 20')
    assert RARE_DIAGNOSIS not in result.output
    assert project.published() == before
