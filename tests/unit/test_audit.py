"""The audit on known cases, with no generator involved."""

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy.audit.finding import judge
from dbt_understudy.audit.privacy.exact_matches import RealRows
from dbt_understudy.audit.statistics import auc, counted, excess, rate
from support.people import people
from support.sources import audit_rows, make_source

# An independent real sample has its own extremes and ids, so these cases leave that check to one side.
OWN_PROMISE = "no_private_values"


def audit(source, rows, as_drawn=None, **options):
    as_drawn = rows if as_drawn is None else as_drawn
    return audit_rows(source, rows, as_drawn, **options)


def blocked(findings):
    return {(f.check, f.measure) for f in findings if f.status != "pass" and f.check != OWN_PROMISE}


def fresh(count=1200, seed=99):
    return make_source(people(count, seed)).rows


def coarse(seed, count=4000, levels=6):
    """Few enough possible rows that many unseen people equal a member by chance."""
    rng = np.random.default_rng(seed)
    return {name: rng.integers(levels, size=count) for name in "abcde"}


@pytest.mark.parametrize("count", [500, 3000])
def test_independent_real_samples_pass(count):
    results = [audit(make_source(people(count, seed), seed=seed), fresh(count, 100 + seed)) for seed in range(6)]
    assert [blocked(findings) for findings in results] == [set()] * 6


def test_a_copy_is_faithful_and_blocked():
    source = make_source(people())
    found = blocked(audit(source, source.rows.filter(source.training)))
    assert {check for check, _ in found} == {
        "no_exact_matches",
        "no_near_matches",
        "not_nearer_to_members",
        "attack_accuracy_below",
        "background_knowledge_below",
        "de_finetti_below",
        "linkage_below",
        "singling_out_below",
        "membership_below",
    }


def test_a_nudged_copy_has_no_exact_match_and_is_still_blocked():
    source, real = make_source(people()), people()
    nudged = real.set_column(4, "income", pa.array(real["income"].to_numpy() + 0.01)).filter(source.training)
    found = blocked(audit(source, make_source(nudged).rows))
    assert {("no_near_matches", "all_columns"), ("attack_accuracy_below", "learned_excess")} <= found
    assert "no_exact_matches" not in {check for check, _ in found}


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
    assert (RealRows(source).find(rows) >= 0).tolist() == [True, False, False, True]


def test_too_few_people_is_inconclusive():
    [finding] = [f for f in audit(make_source(people(150)), fresh(150)) if f.measure == "half_width"]
    assert finding.status == "inconclusive"


def test_an_attack_that_misses_the_planted_copy_is_inconclusive():
    lax = {"max_attack_excess": 1.0, "reason": "a test"}
    source = make_source(people(), overrides=dict.fromkeys(people().column_names, lax))
    missed = [f for f in audit(source, fresh()) if f.status == "inconclusive"]
    assert {"planted_neighbour", "planted_model", "planted_linkage", "planted_singling_out"} <= {
        f.measure for f in missed
    }
    assert all("did not catch a planted" in finding.message for finding in missed)


def test_a_wrong_null_rate_fails():
    rows = fresh()
    rows = rows.set_column(
        3, "region", pa.array([None if i % 4 == 0 else v for i, v in enumerate(rows["region"].to_pylist())])
    )
    failed = [f for f in audit(make_source(people()), rows) if f.check == "ks_within_bound" and f.status == "fail"]
    assert [(f.column, f.measure) for f in failed] == [("region", "total_variation"), ("region", "null_rate")]
    assert [f.estimate.value for f in failed] == pytest.approx([0.25, 0.25], abs=0.02)


def test_the_earth_movers_distance_is_the_shift_as_a_share_of_the_range():
    source = make_source({"x": np.arange(-1000, 1000) / 7})
    findings = audit(source, make_source({"x": np.arange(-600, 1400) / 7}).rows)
    [finding] = [f for f in findings if f.measure == "emd"]
    assert finding.status == "fail"
    assert finding.estimate.value == pytest.approx(0.2 - 0.2**2 / 2, abs=0.02)


def test_the_detector_sees_a_fault_that_no_pair_shows():
    def parity(seed, flipped):
        a, b = np.random.default_rng(seed).integers(2, size=(2, 3000))
        return make_source({"a": a, "b": b, "c": a ^ b ^ flipped})

    assert blocked(audit(parity(0, 0), parity(1, 1).rows)) == {("detector_below", "auc")}


@pytest.mark.parametrize(("target", "first", "floor"), [("region", "logistic", 0.5), ("income", "linear", 0.6)])
def test_utility_by_four_models_and_its_floor(target, first, floor):
    source, rows = make_source(people(3001)[1:]), fresh(3001)[1:]
    useless = rows.set_column(rows.column_names.index(target), target, rows[target][::-1])
    good, bad = (
        {f.measure: f for f in audit(source, table, target=target, min_utility=floor) if f.check == "utility_above"}
        for table in (rows, useless)
    )
    assert list(good) == [f"{first}_regression", "decision_tree", "random_forest", "gradient_boosting", "mean"]
    assert (good["mean"].status, bad["mean"].status) == ("pass", "fail")
    assert good["mean"].estimate.value == pytest.approx(good["mean"].baseline, abs=0.04)
    assert "Lower `min_utility`" in bad["mean"].message


def test_a_floor_that_cannot_be_measured_is_inconclusive():
    rows = fresh().set_column(6, "pension", pa.nulls(1200, pa.string()))
    findings = audit(make_source(people()), rows, target="pension", min_utility=0.1)
    assert [f.status for f in findings if f.check == "utility_above"] == ["inconclusive"]


def test_fidelity_allows_for_suppressed_categories_and_reports_the_cost():
    source = make_source({"town": ["big"] * 700 + [f"t{n // 5}" for n in range(300)]})
    findings = audit(source, pa.table({"town": ["big"] * 1000}))
    assert {f.status for f in findings} == {"pass"}
    [distance] = [finding for finding in findings if finding.measure == "total_variation"]
    assert distance.protection_cost == pytest.approx(0.3, abs=0.03) == distance.estimate.value


def test_private_values_are_counted_and_never_quoted():
    source = make_source(people())
    findings = [f for f in audit(source, source.rows[:1]) if f.check == "no_private_values" and f.status == "fail"]
    assert {"person_id", "income", "diagnosis"} <= {f.column for f in findings}
    assert not any("xq_syndrome" in f.message or "98765432" in f.message for f in findings)


def test_intervals_match_newcombes_worked_example():
    difference = excess(rate(56, 70, 0.025), rate(48, 80, 0.025))
    assert (round(difference.lower, 4), round(difference.upper, 4)) == (0.0524, 0.3339)


def test_auc_counts_ties_as_half():
    assert auc(np.array([[3, 2, 2, 0], [2, 1, 0, -1]]), 0.025).value == (4 + 3.5 + 3.5 + 1.5) / 16


def test_a_figure_that_could_not_be_computed_never_passes():
    assert judge("check", None, "measure", counted(float("nan")), 1, figure="", fix="").status == "fail"
