"""Sampling under `where` and `rebalance`."""

import datetime

import numpy as np
import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from support.people import RARE_DIAGNOSIS, people


@pytest.fixture(scope="module")
def real():
    table, rng = people(5000).to_pandas(), np.random.default_rng(1)
    table["fraud"] = rng.random(5000) < np.where(table["region"] == "west", 0.1, 0.002)
    table["town"] = table["region"] + rng.integers(80, size=5000).astype(str)
    return table


@pytest.fixture(scope="module")
def sample(real):
    synthesizer = Synthesizer(seed=0).fit(real)
    return lambda rows=3000, **request: synthesizer.sample(rows, **request).to_pandas()


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("region = 'north'", lambda t: t["region"] == "north"),
        ("REGION in ('east', 'west') AND age >= 65", lambda t: t["region"].isin(["east", "west"]) & (t["age"] >= 65)),
        ("income between 20000.5 and 21000", lambda t: t["income"].between(20000.5, 21000)),
        ("(age < 20 or age > 77.5) and not fraud", lambda t: ((t["age"] < 20) | (t["age"] > 77)) & ~t["fraud"]),
        ("pension is not null", lambda t: t["pension"].notna()),
        ("joined >= date '2020-01-01' -- recent", lambda t: t["joined"] >= datetime.date(2020, 1, 1)),
        ("town = 'north7'", lambda t: t["town"] == "north7"),
    ],
)
def test_every_row_meets_the_condition_and_the_rest_follows_it(real, sample, where, holds):
    synthetic, group = sample(where=where), real[holds(real)]
    assert len(synthetic) == synthetic["person_id"].nunique() == 3000
    assert holds(synthetic).all()
    noise = 2 / len(group) ** 0.5
    assert synthetic["age"].mean() == pytest.approx(group["age"].mean(), abs=1.5 + 18 * noise)
    assert (synthetic["region"] == "north").mean() == pytest.approx(
        (group["region"] == "north").mean(), abs=0.08 + noise
    )


def test_rebalancing_a_rare_class_keeps_what_goes_with_it(real, sample):
    synthetic = sample(rebalance="fraud")
    assert synthetic["fraud"].sum() == 1500
    assert synthetic["fraud"][:300].mean() == pytest.approx(0.5, abs=0.1)
    west = [(table["region"] == "west").groupby(table["fraud"]).mean().tolist() for table in (synthetic, real)]
    assert west[0] == pytest.approx(west[1], abs=0.12)


def test_shares_are_exact_and_the_rest_keeps_its_proportions(sample):
    counts = sample(rebalance={"region = 'west'": 0.4}, where="age < 50")["region"].value_counts()
    assert counts["west"] == 1200
    assert counts["north"] / counts["east"] == pytest.approx(2, rel=0.25)


def test_ranges_can_be_rebalanced(sample):
    age = sample(10, rebalance={"age >= 70": 0.2, "age >= 30 and age < 70": 0.5})["age"]
    assert np.histogram(age, [0, 30, 70, 200])[0].tolist() == [3, 5, 2]


def test_where_narrows_the_classes_to_rebalance(sample):
    synthetic = sample(100, where="region != 'north' and region != 'south'", rebalance="region")
    assert synthetic["region"].value_counts().to_dict() == {"east": 50, "west": 50}


def test_a_rare_value_and_an_absent_one_get_the_same_refusal(sample):
    messages = set()
    for test in (f"= '{RARE_DIAGNOSIS}'", "= 'nobody'", f"in ('gout', '{RARE_DIAGNOSIS}')", f"!= '{RARE_DIAGNOSIS}'"):
        with pytest.raises(UnderstudyError, match='on "diagnosis" asks for values that fewer than 5') as refusal:
            sample(where=f"diagnosis {test}")
        messages.add(str(refusal.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"where": "income > 5000000"}, "fewer than 5 individuals"),
        ({"where": "income = 20000"}, "fewer than 5 individuals"),
        ({"where": "age is null"}, "fewer than 5 individuals"),
        ({"where": "region = 'west' and town = 'north7'"}, "as a whole"),
        ({"where": "age < 30 and pension > 500"}, "as a whole"),
        ({"rebalance": {f"diagnosis = '{RARE_DIAGNOSIS}'": 0.5}}, "fewer than 5 individuals"),
        ({"where": "regoin = 'north'"}, 'Did you mean "region"'),
        ({"where": "region = north"}, "Put text in single quotes"),
        ({"where": "region = 'north' or age > 3"}, "must name one column"),
        ({"where": "age = 'old'"}, "a constant of another type"),
        ({"where": "person_id = 'PX-000001'"}, "is replaced or withheld"),
        ({"where": "region = 'north"}, "cannot be read"),
        ({"where": ""}, "cannot be read"),
        ({"where": "age > 1; copy (select 1) to 'x'"}, "cannot be read"),
        ({"where": "age > (select 1)"}, "cannot be read"),
        ({"where": "region = getenv('HOME')"}, "cannot be read"),
        ({"where": {"region": "north"}}, "`where` is not valid"),
        ({"rebalance": "income"}, "holds amounts"),
        ({"rebalance": "region", "where": "region > 'z'"}, "has no class to show"),
        ({"rebalance": {"age > 50": 0.7, "age < 30": 0.7}}, "add up to 1 or less"),
        ({"rebalance": {"age > 50": 0.2, "fraud": 0.2}}, "conditions on one column"),
        ({"rebalance": {"age > 50": 0.2, "age > 60": 0.2}}, "meets two conditions"),
        ({"rebalance": {"fraud": 50}}, "less than or equal to 1"),
    ],
)
def test_refusals(sample, request_, message):
    with pytest.raises(UnderstudyError, match=message) as refusal:
        sample(**request_)
    assert RARE_DIAGNOSIS not in str(refusal.value)
