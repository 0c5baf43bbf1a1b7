"""The codec keeps a column's shape, and holds nobody's value."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy.synthesis.encoding.binning import roundest
from dbt_understudy.synthesis.encoding.encoder import encode_text
from dbt_understudy.tabular.sql import as_text, as_typed, column_types, connect
from support.sources import decided, relation

POLICY = decided({"x": [1.5]})["x"]
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def round_trip(table, person=None, minimum=20, name="x"):
    """The codec of the table's one column, and the real rows after encoding and decoding."""
    rows = relation(table)
    types = column_types(rows)
    text = as_text(rows, types)["x"]
    person = np.arange(len(text)) if person is None else np.asarray(person)
    policy = POLICY.model_copy(
        update={"column": name, "max_ks": 0.1, "data_type": types["x"], "min_individuals": minimum}
    )
    encoded = encode_text(text, person, policy, np.random.default_rng(0))
    kept = encoded.modes < encoded.codec.modes
    decoded = pa.table({"x": encoded.codec.text(*encoded.codec.locate(encoded.modes[kept], encoded.positions[kept]))})
    return encoded.codec, [value for (value,) in as_typed(connect(), decoded, types).fetchall()]


@quick
@given(seed=st.integers(0, 10**6), minimum=st.sampled_from([5, 10, 20]), decimals=st.integers(-1, 4))
def test_nothing_lies_beyond_what_enough_individuals_reach(seed, minimum, decimals):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(30, 900))
    values = np.round(rng.standard_cauchy(count) * 100, decimals) * (rng.random(count) < rng.random() * 2) + 0.0
    person = rng.integers(0, int(rng.integers(25, 900)), count)
    _, decoded = round_trip({"x": values}, person, minimum)
    for extreme in {pick(shown) for shown in [[v for v in decoded if v is not None]] if shown for pick in (min, max)}:
        assert len(set(person[values >= extreme])) >= minimum
        assert len(set(person[values <= extreme])) >= minimum


@quick
@given(seed=st.integers(0, 10**6))
def test_no_knot_is_a_real_value(seed):
    values = np.random.default_rng(seed).lognormal(8, 2, 600)
    codec, decoded = round_trip({"x": values})
    assert not set(values) & {*np.ravel(codec.spans), *codec.bounds, *decoded}
    assert abs(np.mean(np.array(decoded) < np.median(values)) - 0.5) < 0.03


@quick
@given(low=st.floats(-1e15, 1e15), width=st.floats(0, 1e9), step=st.sampled_from([0, 0.01, 1, 86_400e6]))
def test_the_roundest_number_is_in_its_window(low, width, step):
    assert low <= roundest(low, low + width, step) <= low + width


def test_no_knot_marks_where_one_busy_individuals_values_lie():
    rng = np.random.default_rng(0)
    values = np.r_[rng.uniform(0, 100, 300), rng.uniform(5123, 5124, 50), rng.uniform(9000, 9100, 300)]
    codec, _ = round_trip({"x": values}, [*range(300), *[300] * 50, *range(301, 601)], minimum=5)
    assert not [knot for knot in np.ravel(codec.spans) if 5123 <= knot <= 5124]


def test_a_count_keeps_its_tail_and_a_column_named_as_a_code_does_not_gain_one():
    counts = np.random.default_rng(0).geometric(0.03, 3000)
    _, decoded = round_trip({"x": counts}, minimum=5)
    assert max(decoded) >= np.sort(counts)[-10]
    _, decoded = round_trip({"x": counts}, minimum=5, name="crop_code")
    assert min(np.bincount(counts)[decoded]) >= 5


def test_the_roundest_number():
    assert [roundest(*window, 1) for window in [(1234, 2345), (1234, 1299), (-7, 3), (41, 41)]] == [2000, 1270, 0, 41]


def test_rarity_counts_individuals_not_rows():
    codec, decoded = round_trip({"x": ["flu"] * 100 + ["unique"] * 50}, [*range(100), *[100] * 50])
    assert set(decoded) == {"flu"}
    assert "unique" not in codec.model_dump_json()


@pytest.mark.parametrize("minimum", [5, 10, 20])
def test_each_level_has_its_own_bar(minimum):
    labels = ["a"] * 90 + ["b"] * 2 * minimum + ["c"] * (minimum - 1)
    assert set(round_trip({"x": labels}, minimum=minimum)[1]) == {"a", "b"}


def test_a_column_that_too_few_hold_becomes_null():
    assert round_trip({"x": [float(n) for n in range(59)] + [None] * 500})[1] == [None] * 559


def test_a_sentinel_does_not_stretch_the_dates_before_it():
    _, decoded = round_trip(
        "select if(range % 5 = 0, date '9999-12-31', date '1555-01-01' + range::int) x from range(900)"
    )
    assert {day.year for day in decoded} == {1555, 1556, 1557, 9999}


def test_money_keeps_its_decimals_and_zeros():
    _, decoded = round_trip("select if(range % 2 = 0, 0, round(range * 1.37, 2))::double as x from range(1000)")
    assert decoded.count(0) == 500
    assert all(round(value, 2) == value for value in decoded)
    assert sum(value != int(value) for value in decoded) > 450


@pytest.mark.parametrize(
    "value",
    [
        "9007199254740993",
        "170141183460469231731687303715884105727",
        "1.0000000001::decimal(38,10)",
        "'inf'::double",
        "''",
    ],
)
def test_common_values_come_back_exactly(value):
    table = f"select if(range < 50, {value}, null) as x from range(100)"
    assert round_trip(table)[1] == [row[0] for row in relation(table).fetchall()]


def test_categories_past_the_cap_share_a_mode_but_keep_their_labels():
    codec, decoded = round_trip("select 'c' || range % 400 as x from range(4000)", minimum=5)
    assert codec.modes == 250
    assert len(set(decoded)) == 400


@pytest.mark.parametrize("spelt", [str, int])
def test_a_values_chance_of_appearing_rises_evenly_from_its_bar_to_twice_that(spelt):
    # Each of 300 rare values lies between two common ones, so as a number it could come back as a span.
    chances = []
    for held in (9, 10, 15, 20):
        cells = [spelt(n) for n in range(601) for _ in range(held if n % 2 else 20)]
        chances.append(len({int(value) for value in round_trip({"x": cells}, minimum=10)[1] if int(value) % 2}) / 300)
    assert chances == [0, pytest.approx(1 / 11, abs=0.06), pytest.approx(6 / 11, abs=0.1), 1]


@quick
@given(st.integers(0, 10**6), st.sampled_from([5, 10]))
def test_nothing_is_shown_that_too_few_of_any_group_hold(seed, minimum):
    rng = np.random.default_rng(seed)
    doctor = rng.zipf(1.3, 900) % 150
    wage, patient = rng.lognormal(4, 0.4, 150).round(2)[doctor], rng.integers(300, size=900)
    codec, decoded = round_trip({"x": wage}, [patient, doctor], minimum)
    assert not any(codec.labels)
    for holder in (patient, doctor):
        assert len(set(holder[wage >= max(decoded)])) >= minimum <= len(set(holder[wage <= min(decoded)]))
