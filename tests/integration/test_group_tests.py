"""The generic tests `k_anonymity`, `l_diversity` and `t_closeness`, on ordinary models."""

import json

import pytest

MODEL = """
select
    range % 4 as band,
    ['a', 'b', 'c'][range * range % 7 % 3 + 1] as "Zone name",
    range * 37 % 23 * (1 + range % 4) - 20 as pay,
    ['w', 'x', 'y', 'z'][(range * range // 5 + range % 4 * (range % 3)) % 4 + 1] as illness,
    range // 8 as owner,
    if(range % 4 = 0, null, 1) as sparse
from range(240)
"""
ONE, TWO = ["band"], ["band", "Zone name"]
# What pycanon 1.3.6 gives for these rows.
KNOWN = [
    ("k_anonymity", ONE, None, 60),
    ("k_anonymity", TWO, None, 8),
    ("l_diversity", ONE, "pay", 23),
    ("l_diversity", TWO, "pay", 8),
    ("l_diversity", TWO, "illness", 2),
    ("t_closeness", ONE, "pay", 0.218868),
    ("t_closeness", TWO, "pay", 0.35),
    ("t_closeness", ONE, "illness", 0.333333),
    ("t_closeness", TWO, "illness", 0.361111),
]


def run(project, cases):
    """Each case is a test's name, its arguments and its column. Returns the result and each one's status."""
    tests = [
        {
            f"understudy.{test}": {
                "name": f"case_{n}_",
                "arguments": arguments | ({"column_name": column} if column else {}),
            }
        }
        for n, (test, arguments, column) in enumerate(cases)
    ]
    project.write("models/staff.sql", MODEL)
    project.write("models/staff.yml", json.dumps({"version": 2, "models": [{"name": "staff", "data_tests": tests}]}))
    result = project.dbt("build --select staff")
    return result, [
        status for n in range(len(cases)) for node, status in result.statuses.items() if f"case_{n}_" in node
    ]


def test_each_passes_at_its_known_value_and_fails_just_past_it(project):
    cases = []
    for test, quasi, column, value in KNOWN:
        limits = (value + 1e-6, value - 1e-6) if test == "t_closeness" else (value, value + 1)
        cases += [(test, {"quasi_identifiers": quasi, test[0]: limit}, column) for limit in limits]
    assert run(project, cases)[1] == ["pass", "fail"] * len(KNOWN)


def test_individuals_nulls_and_small_classes(project):
    cases = [
        ("k_anonymity", {"quasi_identifiers": ONE, "k": 30, "individual": "owner"}, None),
        ("k_anonymity", {"quasi_identifiers": ONE, "k": 31, "individual": "owner"}, None),
        ("k_anonymity", {"quasi_identifiers": ["sparse"], "k": 61}, None),
        ("l_diversity", {"quasi_identifiers": ONE, "l": 1}, "sparse"),
        ("t_closeness", {"quasi_identifiers": ONE, "t": 0}, "sparse"),
        ("t_closeness", {"quasi_identifiers": TWO, "t": 0, "min_class_rows": 61}, "pay"),
    ]
    assert run(project, cases)[1] == ["pass", "fail", "fail", "pass", "pass", "pass"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"quasi_identifiers": "band", "k": 5}, "must be a list"),
        ({"quasi_identifiers": ONE, "k": "5 or true"}, "`k` must be a number"),
    ],
)
def test_bad_arguments(project, arguments, message):
    run(project, [("k_anonymity", arguments, None)])[0].refused("models/staff.yml", message)
