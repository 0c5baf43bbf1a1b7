"""t-closeness as the sampler enforces it and the audit checks it, and the attacks on small and uniform classes."""

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy.tabular.t_closeness import distances
from support.sources import audit_rows, fit_generator, make_source


def clinic(seed=0, count=3000):
    """The island's diagnosis is nearly certain. Only those with gout have a dose, and only the insured a diagnosis."""
    rng = np.random.default_rng(seed)
    region = rng.choice(["coast", "hills", "island"], count, p=[0.45, 0.45, 0.1])
    diagnosis = np.where(rng.random(count) < np.where(region == "island", 0.95, 0.1), "gout", "flu")
    insured = rng.random(count) < 0.8
    return pa.table(
        {
            "region": region,
            "covered": insured,
            "diagnosis": pa.array(diagnosis, mask=~insured),
            "label": pa.array(np.char.upper(diagnosis), mask=~insured),
            "dose": pa.array(rng.gamma(2, 5, count).round(1), mask=~insured | (diagnosis != "gout")),
            "visits": rng.poisson(5, count),
        }
    )


def audit(source, rows, as_drawn):
    return audit_rows(source, rows, as_drawn)


@pytest.fixture(scope="module")
def fitted():
    source = make_source(
        clinic(), overrides={name: {"role": "insensitive", "reason": "a test"} for name in ("dose", "label")}
    )
    return source, fit_generator(source, np.random.default_rng(0))


def sample(generator, **options):
    return pa.Table.from_batches(generator.sample(6000, np.random.default_rng(1), **options))


def gout_shares(rows):
    frame = rows.to_pandas().dropna(subset="diagnosis")
    return (frame["diagnosis"] == "gout").groupby(frame["region"]).mean(), (frame["diagnosis"] == "gout").mean()


def test_the_distance_of_the_papers_salary_example():
    found = distances(np.repeat([0, 1, 2], 3), np.array([3, 4, 5, 6, 11, 8, 7, 9, 10]) - 3, is_ordered=True)
    assert found.distance[:2] == pytest.approx([0.375, 0.167], abs=1e-3)


def test_a_class_is_moved_to_its_limit_and_no_further(fitted):
    source, generator = fitted
    by_region, overall = gout_shares(sample(generator))
    assert by_region["island"] - overall == pytest.approx(0.3, abs=0.03)
    assert overall == pytest.approx(gout_shares(source.rows)[1], abs=0.02)


def test_null_patterns_and_links_outlast_the_move(fitted):
    synthetic = sample(fitted[1]).to_pandas()
    assert (synthetic["diagnosis"].isna() == (synthetic["covered"] == "false")).all()
    assert (synthetic["dose"].notna() == (synthetic["diagnosis"] == "gout")).all()
    assert synthetic["label"].str.lower().equals(synthetic["diagnosis"])


def test_a_trade_never_leaves_a_rejected_row(fitted):
    def reject(rows):
        return rows.to_pandas().eval("region == 'island' and diagnosis == 'flu' and visits == '5'").to_numpy()

    assert not reject(sample(fitted[1], reject=reject)).any()


def test_moved_rows_pass_with_their_cost_reported_and_unmoved_ones_fail(fitted):
    source, generator = fitted
    drawn = generator.draw(6000, np.random.default_rng(1))
    moved, unmoved = (audit(source, rows, drawn) for rows in (sample(generator), drawn))
    assert [f.message for f in moved if f.status != "pass"] == []
    [finding] = [f for f in unmoved if f.status != "pass"]
    assert (finding.measure, finding.column) == ("t_closeness", "diagnosis")
    assert finding.baseline == pytest.approx(0.76, abs=0.05)
    assert finding.protection_cost == pytest.approx(0.08 * (1 - 0.3 / 0.76), abs=0.015)


def test_low_columns_are_left_alone():
    low = {"sensitivity": "low", "reason": "a test"}
    source = make_source(clinic().select(["region", "diagnosis"]), overrides={"diagnosis": low})
    assert gout_shares(sample(fit_generator(source, np.random.default_rng(0))))[0]["island"] > 0.85


def test_small_classes_are_allowed_their_noise():
    def table(seed):
        rng = np.random.default_rng(seed)
        return make_source(
            {"town": rng.integers(60, size=1500).astype(str), "diagnosis": rng.integers(15, size=1500).astype(str)}
        )

    [finding] = [f for f in audit(table(0), table(1).rows, None) if f.measure == "t_closeness"]
    assert finding.threshold > finding.margin + 0.1
    assert finding.status == "pass"


def test_copies_of_small_and_uniform_classes_fail_k_and_l():
    rng = np.random.default_rng(0)
    shares = [0.83, *[0.17 / 7] * 7]
    quasi = {name: rng.choice(list("abcdefgh"), 8000, p=shares) for name in "pqrstuv"}
    roles = {name: {"role": "quasi_identifier"} for name in quasi}
    source = make_source(quasi | {"diagnosis": rng.integers(9, size=8000).astype(str)}, overrides=roles)
    findings = audit(source, source.rows.filter(source.training), None)
    assert {f.measure for f in findings if f.check == "no_group_disclosure" and f.status == "fail"} == {
        "k_anonymity",
        "l_diversity",
    }
