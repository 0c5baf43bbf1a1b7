"""The `dp_gan` engine: what it learns, and that one individual changes only noisy counts and clipped gradients."""

import numpy as np
import pyarrow as pa
import pytest
import torch

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.engines.dp_gan import budget, training
from support.people import people
from support.sources import relation

RNG = np.random.default_rng(0)
BASE = {"amount": RNG.normal(500, 60, 1500).round(1).tolist(), "label": RNG.choice(["a", "b"], 1500).tolist()}


def private(table, **options):
    return Synthesizer(engine="dp_gan", **{"epsilon": 3.0} | options).fit(table)


@pytest.fixture
def looks(monkeypatch):
    """Takes the noise away, and records each vector of counts and each summed gradient that it would have hidden."""
    seen = {"counts": [], "gradients": []}

    def noisy(self, item, share, counts):
        seen["counts"].append(np.array(counts, dtype=float))
        # A neighbour is answered as the first table was, so both ask the same questions.
        return seen.get("answers", seen["counts"])[len(seen["counts"]) - 1].copy()

    def with_noise(gradient, clip, noise_multiplier):
        seen["gradients"].append((gradient, clip))
        return torch.zeros_like(gradient)

    def labels(self, item, share, found, minimum):
        return {name: 750 for name, count in found.items() if count > 100}

    monkeypatch.setattr(budget.Budget, "noisy", noisy)
    monkeypatch.setattr(budget.Budget, "labels", labels)
    monkeypatch.setattr(training, "with_noise", with_noise)
    monkeypatch.setattr(training, "SAMPLE_RATE", 1.0)
    monkeypatch.setattr(training, "STEPS", 2)
    return seen


@pytest.mark.parametrize(
    "row", [(1e300, "a"), (-7.123456789, "b"), (500.0, "only mine"), (float("nan"), "a"), (float("inf"), None)]
)
def test_one_more_person_moves_each_look_by_no_more_than_is_paid_for(looks, row):
    first = private(pa.table(BASE))._fitted()
    counts, gradients = looks["counts"], looks["gradients"]
    looks.update(answers=counts, counts=[], gradients=[])
    second = private(pa.table({name: [*BASE[name], cell] for name, cell in zip(BASE, row, strict=True)}))._fitted()
    assert second.spec.model_dump() == first.spec.model_dump()
    assert max(np.abs(a - b).sum() for a, b in zip(counts, looks["counts"], strict=True)) == 1
    for (a, clip), (b, _) in zip(gradients, looks["gradients"], strict=True):
        assert torch.linalg.norm(a - b) <= clip + 1e-3


def test_a_person_with_many_rows_counts_for_no_more_than_the_cap(looks):
    table = {"person_id": list(range(1500)), **BASE}
    private(pa.table(table), rows_each=3, individual="person_id")
    counts = looks["counts"]
    looks.update(answers=counts, counts=[])
    private(
        pa.table({name: cells + cells[-1:] * 900 for name, cells in table.items()}), rows_each=3, individual="person_id"
    )
    assert max(np.abs(a - b).sum() for a, b in zip(counts, looks["counts"], strict=True)) == 2


def test_with_nothing_declared_it_keeps_the_shape_and_shows_nobody(tmp_path):
    real = people(16_000)
    private(real).save(tmp_path)
    loaded = Synthesizer.load(tmp_path)
    rows = loaded.sample(4000)
    assert rows.schema == real.schema
    [(linked, top, labels, keys)] = (
        relation(rows)
        .aggregate("corr(age, income), max(income), count(distinct diagnosis), count(distinct person_id)")
        .fetchall()
    )
    assert (linked > 0.4, top < 1e6, labels, keys) == (True, True, 3, 4000)
    assert not set(rows["person_id"].to_pylist()) & set(real["person_id"].to_pylist())
    assert 2.95 < sum(spend.epsilon for spend in loaded.privacy.spent) <= 3
    assert loaded.privacy.rows == pytest.approx(16_000, abs=150)
    assert set(loaded.sample(50, where="region = 'west'")["region"].to_pylist()) == {"west"}


def test_the_seed_does_not_reach_the_noise():
    first, second = (private(pa.table(BASE), seed=0)._fitted() for _ in range(2))
    assert first.spec.codecs != second.spec.codecs
    assert not np.array_equal(first.weights["pulls"], second.weights["pulls"])


def test_every_type_and_a_tiny_table_go_through():
    kinds = "tinyint, ubigint, hugeint, float, decimal(4, 2), boolean, varchar".replace("4, 2", "4,2").split(", ")
    cells = ", ".join(f"(range % 2)::{kind} as c{n}" for n, kind in enumerate(kinds))
    times = (
        "date '2020-01-01' + (range % 400)::int as d, to_timestamp(1e9 + range) as z, "
        "time '10:00' + to_minutes(range % 60) as t, to_days((range % 3)::int) as i, [range] as l"
    )
    rows = private(relation(f"select {cells}, {times} from range(6000)"), epsilon=20.0).sample(500)
    assert [name for name in rows.column_names if rows[name].null_count] == ["l"]
    assert sorted(rows["d"].to_pylist())[250].year == 2020
    assert len(private(pa.table({"x": [1.5], "y": ["a"]}), epsilon=0.1).sample(3)) == 3


def test_declared_ranges_and_values_are_used_and_hold():
    columns = [
        {"name": "amount", "meta": {"understudy": {"range": [450, 550]}}, "data_tests": ["not_null"]},
        {"name": "label", "data_tests": [{"accepted_values": {"arguments": {"values": ["a", "b", "c"]}}}]},
    ]
    rows = private(pa.table(BASE), schema={"columns": columns}).sample(500)
    assert 450 <= min(rows["amount"].to_pylist()) < max(rows["amount"].to_pylist()) <= 550


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "dp_gan"}, "needs an `epsilon`"),
        ({"epsilon": 1.0}, "does not apply to the `gan`"),
        ({"engine": "dp_gan", "epsilon": 0}, "not valid"),
    ],
)
def test_settings_that_would_give_no_guarantee_are_refused(options, message):
    with pytest.raises(UnderstudyError, match=message):
        Synthesizer(**options)


def test_too_many_columns_and_an_overdrawn_share_are_refused():
    with pytest.raises(UnderstudyError, match="up to 150 columns"):
        private(pa.table({f"c{n}": [1] for n in range(151)}))
    with pytest.raises(RuntimeError, match="more than its share"):
        budget.Budget(1.0, 1e-6, 1, {"one": 1}, 0).counts("one", 2, np.zeros(1, dtype=int), 1)


def test_an_argument_outranks_the_schema_even_where_it_is_the_default():
    schema = {"meta": {"understudy": {"delta": 1e-3}}}
    assert [private(pa.table(BASE), schema=schema, **given).privacy.delta for given in ({"delta": 1e-6}, {})] == [
        1e-6,
        1e-3,
    ]


def test_a_test_that_only_warns_is_not_kept_and_negative_tiny_numbers_are():
    listed = {"accepted_values": {"arguments": {"values": ["a"]}, "config": {"severity": "warn"}}}
    table = pa.table({"label": BASE["label"] * 3, "change": pa.array(RNG.integers(-60, 20, 4500), pa.int8())})
    rows = private(table, schema={"columns": [{"name": "label", "data_tests": [listed]}]}).sample(500).to_pandas()
    assert (set(rows["label"]), (rows["change"] < 0).mean()) == ({"a", "b"}, pytest.approx(0.75, abs=0.1))


def test_people_who_repeat_must_be_declared_and_are_the_unit():
    table = pa.table({"c1": [f"E{n % 900:05}" for n in range(1500)], **BASE})
    with pytest.raises(UnderstudyError, match='individual: "c1"'):
        private(table)
    assert private(table, individual="c1").privacy.unit == 'all rows with one value of "c1"'
    assert private(pa.table(BASE)).privacy.unit == "one row"


def test_the_gradients_noise_has_its_size_and_owes_nothing_to_torchs_seed():
    draws = []
    for _ in range(2):
        torch.manual_seed(0)
        draws.append(training.with_noise(torch.zeros(300, 300), 2.0, 3.0))
    assert float(draws[0].std()) == pytest.approx(6, rel=0.02)
    assert abs(float(torch.corrcoef(torch.stack(draws).flatten(1))[0, 1])) < 0.03
