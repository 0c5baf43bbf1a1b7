"""Background knowledge, de Finetti, minimality, the exact and group self-checks, and pooling across marts."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy.audit.attack_setup import new_attack_setup
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.membership_attackers import ATTACKERS
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.other_marts import INDIVIDUAL, MartScores
from dbt_understudy.audit.run import new_context
from support.people import people
from support.sources import audit_rows, make_source


def answers(seed, count=5000, columns=10, levels=8):
    rng = np.random.default_rng(seed)
    return pa.table({f"q{n}": rng.integers(levels, size=count).astype(str) for n in range(columns)})


def statuses(source, rows):
    return {(f.check, f.measure): f.status for f in audit_rows(source, rows, None) if f.column is None}


@pytest.mark.parametrize("check", ["background_knowledge_below", "de_finetti_below"])
def test_half_of_a_members_values_give_away_the_rest_only_where_rows_were_copied(check):
    source, fresh = make_source(answers(0)), make_source(answers(1)).rows
    leaking = pa.concat_tables([source.rows.filter(source.training)[:2000], fresh[:2000]])
    assert [statuses(source, rows)[check, "excess"] for rows in (fresh, leaking)] == ["pass", "fail"]


def test_dropping_the_rows_that_equal_a_members_leaves_holes_that_name_them():
    source, drawn = make_source(answers(0, 2500, columns=4)), make_source(answers(1, 8000, columns=4)).rows
    members = {tuple(row.values()) for row in source.rows.filter(source.training).to_pylist()}
    filtered = drawn.filter([tuple(row.values()) not in members for row in drawn.to_pylist()])
    assert [statuses(source, rows)["minimality_below", "excess"] for rows in (drawn, filtered)] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("attack", "broken", "stand_in"),
    [
        ("exact_match", "exact_matches.RealRows.find", lambda _, rows: np.full(len(rows), -1)),
        ("group", "group_disclosure.PLANTED_LABELS", 1),
        ("minimality", "minimality.replace", lambda found, **_: found),
        ("background_knowledge", "partial_knowledge._group", lambda keys, _, size: np.zeros((size, len(keys)), int)),
        ("de_finetti", "partial_knowledge._group", lambda keys, _, size: np.zeros((size, len(keys)), int)),
    ],
)
def test_an_attack_that_is_broken_misses_its_plant(monkeypatch, attack, broken, stand_in):
    source, rows = make_source(people()), make_source(people(seed=1)).rows

    def control():
        return next(f for f in audit_rows(source, rows, None) if f.measure == f"planted_{attack}")

    assert (control().estimate.value, control().threshold) == (0, 0)
    monkeypatch.setattr(f"dbt_understudy.audit.privacy.{broken}", stand_in)
    assert control().status == "inconclusive"


def mart(seed, lead, first=0):
    rng, people = np.random.default_rng(seed), np.arange(first, first + 4000, dtype=np.uint64)
    scores = rng.normal(size=4000) + lead * (np.arange(4000) < 2000)
    return pa.table({INDIVIDUAL: people, **dict.fromkeys(ATTACKERS, scores)})


def test_faint_leaks_in_several_marts_of_the_same_people_add_up():
    scores = MartScores(mart(0, 0.12), pa.table({}), MembershipLimits(0.02, 8000), new_context(5, is_ours=True))
    few, many = (scores.pooled_with({f"m{n}": mart(n, 0.12) for n in range(1, count)})[1] for count in (2, 12))
    assert (few.measure, few.status, many.status) == ("across_marts_auc", "pass", "fail")
    assert many.estimate.value == pytest.approx(0.615, abs=0.02)
    assert scores.pooled_with({"strangers": mart(1, 3, first=10_000)}) == []


def test_marts_with_no_id_in_common_are_pooled_by_the_columns_that_single_people_out():
    def scored(seed, births):
        cells = pa.table({"Born": births.astype(str), f"own{seed}": np.arange(4000).astype(str)})
        rows = mart(seed, 0.5, first=10_000 * seed)
        return MartScores(rows, cells, MembershipLimits(0.02, 8000), new_context(5, is_ours=True)).keyed("key")

    rng = np.random.default_rng(0)
    births = rng.permutation(10**6)[:4000]
    found = scored(0, births).pooled_with({"other": scored(1, rng.permutation(births)).rows})[1]
    assert found.estimate.value == pytest.approx(0.691, abs=0.03)
    assert not any(str(births[0]) == str(cell) for cell in scored(0, births).rows["cell:born"])
    strangers = [scored(seed, rng.integers(6000, size=4000)) for seed in (0, 1)]
    assert strangers[0].pooled_with({"other": strangers[1].rows}) == []


def test_marts_of_the_same_people_attack_the_same_targets():
    hashes = np.random.default_rng(0).integers(2**63, size=5000, dtype=np.uint64)
    source, context = replace(make_source(answers(0)), person_hashes=hashes), new_context(10, is_ours=True)
    columns = [compare(source, source.rows, column) for column in source.columns]
    first, second = (new_attack_setup(columns, source, context, np.random.default_rng(seed)) for seed in (1, 2))
    assert first.rows.tolist() == second.rows.tolist()
