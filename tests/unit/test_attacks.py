"""Each attack on a leak that it should catch, and the parts that they share."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy.audit.attack_setup import new_attack_setup, scale
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.neighbours import FAR, NEAR, search
from dbt_understudy.audit.run import new_context
from support.sources import audit_rows, make_source


def ledger(seed, count=5000, sign=1):
    rng = np.random.default_rng(seed)
    table = {f"m{n}": sign * np.round(rng.gamma(2, 20, count), 2) for n in range(5)}
    table["m5"] = pa.array(sign * np.round(rng.gamma(2, 20, count), 2), mask=rng.random(count) < 0.4)
    return pa.table(table | {"kind": rng.choice(list("abc"), count)})


def audit(source, rows):
    findings = audit_rows(source, make_source(rows).rows, None)
    return {(f.check, f.measure): f for f in findings if f.column is None}


def failed(findings):
    return {key for key, finding in findings.items() if finding.status != "pass"}


def nudged(rows, names, by=0.05):
    return pa.table(
        {name: pa.compute.add(rows[name], by) if name in names else rows[name] for name in rows.column_names}
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_five_percent_of_nudged_copies_are_caught_with_negative_numbers_and_nulls(sign):
    real = ledger(0, sign=sign)
    source = make_source(real)
    planted = nudged(real.filter(source.training)[:200], real.column_names[:6])
    findings = audit(source, pa.concat_tables([planted, ledger(1, 3800, sign)]))
    assert {("no_near_matches", "all_columns"), ("membership_below", "caught")} <= failed(findings)
    assert findings["no_near_matches", "all_columns"].estimate.value == pytest.approx(0.05, abs=0.015)
    assert ("no_exact_matches", "excess_in_mart") not in failed(findings)


def test_copies_with_one_noisy_column_are_caught():
    source = make_source(ledger(0))
    planted = ledger(0).filter(source.training)[:200].set_column(0, "m0", ledger(2, 200)["m0"])
    found = failed(audit(source, pa.concat_tables([planted, ledger(1, 3800)])))
    assert ("no_near_matches", "all_but_one") in found
    assert ("no_near_matches", "all_columns") not in found


def test_a_leak_of_the_rarest_people_alone_is_caught():
    real = ledger(0)
    source = make_source(real)
    members = real.filter(source.training)
    outliers = members.take(np.argsort(sum(members[f"m{n}"].to_numpy() ** 2 for n in range(5)))[-250:])
    findings = audit(source, pa.concat_tables([nudged(outliers, real.column_names[:6]), ledger(1, 3750)]))
    assert ("membership_below", "caught_rarest") in failed(findings)
    rarest, everyone = (findings["membership_below", name].estimate.value for name in ("caught_rarest", "caught"))
    assert rarest > 2.5 * everyone


def test_a_leak_of_the_people_who_meet_a_condition_is_caught_among_them():
    real = ledger(0)
    whole, focus = make_source(real), real["m0"].to_numpy() > 100
    source = replace(whole, focus=focus)
    findings = audit(source, nudged(real.filter(source.training & focus), ["m1"]))
    assert findings["membership_below", "auc_in_focus"].estimate.value > 0.95
    assert findings["membership_below", "auc"].estimate.value < 0.6


def test_sampling_a_tall_table_keeps_the_leak_and_says_so(monkeypatch):
    monkeypatch.setattr("dbt_understudy.audit.attack_setup.MAX_COMPARISONS", 10**7)
    source = make_source(ledger(0))
    planted = nudged(ledger(0).filter(source.training)[:200], ["m0", "m1"])
    rows = make_source(pa.concat_tables([planted, ledger(1, 60_000)])).rows
    audits = (audit_rows(source, rows, None, np.random.default_rng(seed)) for seed in range(3))
    found = [finding for findings in audits for finding in findings if finding.measure == "all_columns"]
    assert np.mean([finding.estimate.value for finding in found]) == pytest.approx(0.05, abs=0.015)
    assert "of 60,200 synthetic rows likeliest to be copies" in found[0].sampled


def test_the_unit_is_the_individual_and_the_sides_are_equal():
    real = pa.concat_tables([ledger(0, 600)] * 8).append_column("person_id", pa.array([*range(600)] * 8))
    source = make_source(real)
    holdout = len(set(source.person[source.holdout]))
    findings = audit(source, ledger(1, 600).append_column("person_id", pa.array(range(1000, 1600))))
    assert findings["linkage_below", "excess"].sampled.startswith(f"{holdout} members and {holdout} held-out people")
    assert failed(findings) == set()


def test_members_are_attacked_whatever_their_number_of_rows():
    person = np.arange(1000).repeat(np.tile([1, 20], 500))
    source = make_source(ledger(0, len(person)).append_column("person_id", pa.array(person)))
    columns = [compare(source, source.rows, column) for column in source.columns if not column.is_replaced]
    trial = new_attack_setup(columns, source, new_context(len(columns), is_ours=True), np.random.default_rng(0))
    assert (person[trial.rows] % 2).reshape(2, -1).mean(1) == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize("names", [["kind"], ["m0"], ["m0", "kind"], ["m0", "m5"], ["m0", "m1", "kind"]])
@pytest.mark.parametrize("count", [600, 3000])
def test_narrow_tables_are_not_left_inconclusive(names, count):
    assert failed(audit(make_source(ledger(0, count).select(names)), ledger(1, count).select(names))) == set()


def test_null_is_near_no_number_and_a_nudged_zero_is_near_zero():
    source = make_source({"x": [None] * 200 + [0.0] * 500 + [n - 150.5 for n in range(300)]})
    column = compare(source, pa.table({"x": [None, "0.0", "0.4", "-150.5"]}), source.columns[0])
    null, zero, nudge, lowest = scale(column)[column.synthetic].tolist()
    assert abs(zero - nudge) <= NEAR * FAR
    assert (lowest, zero) == (0, pytest.approx(FAR / 2, abs=2))
    assert null >= 2 * FAR


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 10**6), columns=st.sampled_from([2, 3, 6, 170]), spread=st.sampled_from([3, 300, 30_000]))
def test_the_pruned_search_finds_what_a_full_one_does(seed, columns, spread):
    rng = np.random.default_rng(seed)
    targets, synthetic = (rng.integers(spread, size=(columns, size), dtype=np.int16) for size in (20, 80))
    gaps = np.minimum(np.abs(targets[:, :, None] - synthetic[:, None, :]), FAR).astype(int)
    found, total = search(targets, synthetic, np.arange(columns) < 1), gaps.sum(axis=0)
    assert (found.guesses == np.take_along_axis(synthetic, (total - gaps).argmin(axis=2), axis=1)).all()
    assert (found.distances == np.sort(total)[:, :10].T).all()
    assert (found.trimmed == np.sort(total - gaps.max(axis=0))[:, :10].T).all()
    nearest = [half == half.min(axis=1, keepdims=True) for half in (gaps[0], total - gaps[0])]
    assert (found.linked == (nearest[0] & nearest[1]).any(axis=1)).all()


def test_inference_is_not_inconclusive_where_even_a_copy_gives_no_value_away():
    real, other = (
        {"a": rng.integers(70, size=5000), "b": rng.integers(100, size=5000)}
        for rng in map(np.random.default_rng, (0, 1))
    )
    narrow, wide = audit(make_source(real), other), audit(make_source(ledger(0, 1000)), ledger(1, 1000))
    assert [table["attack_accuracy_below", "planted_neighbour"].threshold for table in (narrow, wide)] == [None, 0]


@pytest.mark.parametrize("is_one_fee", [True, False])
def test_a_clusters_pair_of_values_is_caught_unless_it_is_one_fee_twice(is_one_fee):
    def bills(seed):
        rows, fees = ledger(seed), 500.5 + 7 * np.arange(15)
        paid = fees if is_one_fee else np.random.default_rng(0).permutation(fees) + 0.25
        for place, amounts in enumerate((fees, paid)):
            values = np.r_[np.repeat(amounts, 15), rows[f"m{place}"].to_numpy()[225:]]
            rows = rows.set_column(place, f"m{place}", pa.array(values))
        return rows

    source = replace(make_source(bills(0)), groups={})
    assert (("people_separated", "clusters") in failed(audit(source, bills(1)))) != is_one_fee
