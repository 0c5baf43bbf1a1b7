"""The audit on known cases, with no generator involved."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy.audit.finding import excess, rate
from dbt_understudy.audit.matches import RealRows
from dbt_understudy.audit.neighbours import FAR, guess
from dbt_understudy.audit.run import run_audit
from support.people import people
from support.sources import make_source

# An independent real sample has its own extremes and ids, so these cases leave that check to one side.
STATISTICAL = {"ks_within_bound", "dependence_kept", "no_exact_matches", "attack_accuracy_below"}


def audit(source, rows, as_drawn=None):
    as_drawn = rows if as_drawn is None else as_drawn
    return run_audit(source=source, candidate=rows, as_drawn=as_drawn, rng=np.random.default_rng(0))


def blocked(findings):
    return {(f.check, f.measure) for f in findings if f.status != "pass" and f.check in STATISTICAL}


def fresh(count=1200, seed=99):
    return make_source(people(count, seed)).rows


def coarse(seed, count=4000, levels=6):
    """Few enough possible rows that many unseen people equal a member by chance."""
    rng = np.random.default_rng(seed)
    return {name: rng.integers(levels, size=count) for name in "abcde"}


@pytest.mark.parametrize("count", [500, 3000])
def test_independent_real_samples_pass(count):
    results = [audit(make_source(people(count, seed), seed=seed), fresh(count, 100 + seed)) for seed in range(12)]
    assert [blocked(findings) for findings in results] == [set()] * 12


def test_a_copy_is_faithful_and_blocked():
    source = make_source(people())
    found = blocked(audit(source, source.rows.filter(source.training)))
    assert {check for check, _ in found} == {"no_exact_matches", "attack_accuracy_below"}


def test_a_nudged_copy_has_no_exact_match_and_is_still_blocked():
    source, real = make_source(people()), people()
    nudged = real.set_column(4, "income", pa.array(real["income"].to_numpy() + 0.01)).filter(source.training)
    assert blocked(audit(source, make_source(nudged).rows)) == {
        ("attack_accuracy_below", "excess"),
        ("attack_accuracy_below", "mean_excess"),
    }


def test_one_copied_row_is_enough_where_chance_matches_are_rare():
    source = make_source(people())
    assert blocked(audit(source, pa.concat_tables([fresh(), source.rows[5:6]]))) == {
        ("no_exact_matches", "rows_in_mart")
    }


def test_filtering_does_not_hide_a_generator_that_copies():
    source = make_source(people())
    findings = audit(source, fresh(), as_drawn=source.rows.filter(source.training))
    assert blocked(findings) == {("no_exact_matches", "excess_as_drawn")}


def test_chance_matches_pass_and_copies_among_them_do_not():
    source = make_source(coarse(0))
    assert not RealRows(source).demands_zero
    assert blocked(audit(source, make_source(coarse(1)).rows)) == set()
    assert ("no_exact_matches", "excess_in_mart") in blocked(audit(source, source.rows.filter(source.training)))
    assert ("no_exact_matches", "excess_on_holdout") in blocked(audit(source, source.rows))


def test_a_table_where_everyone_has_many_twins_passes():
    assert blocked(audit(make_source(coarse(0, levels=2)), make_source(coarse(1, levels=2)).rows)) == set()


def test_null_matches_null_and_nothing_else():
    source = make_source({"a": [None, "", "x"] * 200, "b": ["", "x", None] * 200})
    rows = pa.table({"a": [None, "", None, "x"], "b": ["", None, None, None]})
    assert RealRows(source).matches(rows).tolist() == [True, False, False, True]


def test_too_few_people_is_inconclusive():
    [finding] = [f for f in audit(make_source(people(150)), fresh(150)) if f.measure == "half_width"]
    assert finding.status == "inconclusive"


def test_an_attack_that_misses_the_planted_copy_is_inconclusive():
    lax = {"max_attack_excess": 1.0, "reason": "a test"}
    source = make_source(people(), overrides=dict.fromkeys(people().column_names, lax))
    [finding] = [f for f in audit(source, fresh()) if f.status == "inconclusive"]
    assert "did not catch a planted copy" in finding.message


def test_a_wrong_null_rate_fails():
    rows = fresh()
    rows = rows.set_column(
        3, "region", pa.array([None if i % 4 == 0 else v for i, v in enumerate(rows["region"].to_pylist())])
    )
    [finding] = [f for f in audit(make_source(people()), rows) if f.check == "ks_within_bound" and f.status == "fail"]
    assert finding.column == "region"
    assert finding.estimate.value == pytest.approx(0.25, abs=0.02)


def test_fidelity_allows_for_suppressed_categories_and_reports_the_cost():
    source = make_source({"town": ["big"] * 700 + [f"t{n // 5}" for n in range(300)]})
    findings = audit(source, pa.table({"town": ["big"] * 1000}))
    assert {f.status for f in findings} == {"pass"}
    assert findings[0].protection_cost == pytest.approx(0.3, abs=0.03) == findings[0].estimate.value


def test_private_values_are_counted_and_never_quoted():
    source = make_source(people())
    findings = [f for f in audit(source, source.rows[:1]) if f.check == "no_private_values" and f.status == "fail"]
    assert {"person_id", "income", "diagnosis"} <= {f.column for f in findings}
    assert not any("xq_syndrome" in f.message or "98765432" in f.message for f in findings)


def test_intervals_match_newcombes_worked_example():
    difference = excess(rate(56, 70, 0.025), rate(48, 80, 0.025))
    assert (round(difference.lower, 4), round(difference.upper, 4)) == (0.0524, 0.3339)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), columns=st.integers(2, 6), spread=st.sampled_from([3, 300, 70_000]))
def test_the_pruned_search_finds_what_a_full_one_does(seed, columns, spread):
    rng = np.random.default_rng(seed)
    targets, synthetic = (rng.integers(spread, size=(columns, size), dtype=np.int32) for size in (20, 80))
    gaps = np.minimum(np.abs(targets[:, :, None] - synthetic[:, None, :]), FAR)
    nearest = (gaps.sum(axis=0) - gaps).argmin(axis=2)
    assert (guess(targets, synthetic) == np.take_along_axis(synthetic, nearest, axis=1)).all()
