"""The values decide whose row it is, which groups count for rarity, and what is an identifier."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy import Synthesizer, UnderstudyError
from support import repeats
from support.repeats import CODES, nameless
from support.sources import decision

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 10**6)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def read(rows, **policy):
    """The individual's columns, each column's decision, and the groups."""
    decided = decision(pa.Table.from_pandas(rows, preserve_index=False), **policy)
    columns, people = decided.with_groups()
    whose = decided.finder.individual
    return whose and set(whose.key), {column.column: column for column in columns}, people.groups


def counted(columns):
    return {name for name, column in columns.items() if column.counted_by}


@pytest.mark.parametrize("spelling", CODES)
@pytest.mark.parametrize("count", [130, 900])
def test_a_repeating_code_is_the_individual_however_it_is_spelt(rng, spelling, count):
    rows = nameless(repeats.visits(rng, spelling, count))
    rows["c0"] = rows["c0"].where(rows.index != 7)
    whose, columns, _ = read(rows, keys=["c3"])
    assert (whose, columns["c0"].treatment) == ({"c0"}, "fake_code")


@quick
@given(seeds, st.sampled_from([14, 30, 90, 600]), st.sampled_from([str, int, None]))
def test_staff_are_found_with_or_without_their_code(seed, count, spelt):
    rows = repeats.payroll(np.random.default_rng(seed), count)
    if spelt:
        rows["born"] = pd.to_datetime(rows["born"]).dt.strftime("%d/%m/%Y" if spelt is str else "%Y%m%d").map(spelt)
    assert read(nameless(rows))[0] == {"c0"}
    assert read(nameless(rows.drop(columns="who")))[0] == {"c0", "c1"}


@quick
@given(seeds, st.sampled_from([200, 700, 3000]), st.sampled_from([2, -2]))
def test_a_block_of_values_is_a_person_even_where_each_value_is_shared(seed, count, decimals):
    rows = repeats.joined(np.random.default_rng(seed), count)
    assert read(nameless(rows.assign(spend=rows["spend"].round(decimals))))[0] >= {"c0", "c1"}


@quick
@given(seeds, st.sampled_from(["pay_scale", "calendar", "districts", "diagnoses", "formulas"]))
def test_grids_dates_places_labels_and_formulas_are_not_people(seed, table):
    rows = getattr(repeats, table)(np.random.default_rng(seed))
    for spelt in (rows, nameless(rows)):
        whose, columns, _ = read(spelt)
        assert (whose, counted(columns), [name for name, cells in columns.items() if cells.is_replaced]) == (
            None,
            set(),
            [],
        )


def test_the_order_of_rows_changes_nothing(rng):
    rows = repeats.clinic(rng)
    assert read(rows) == read(rows.sample(frac=1, random_state=1))


def test_a_home_and_a_doctor_count_in_what_they_determine_and_nowhere_else(rng):
    whose, columns, _ = read(repeats.homes(rng))
    assert (whose, counted(columns), columns["home"].is_replaced) == ({"person_id"}, {"takings"}, True)
    whose, columns, _ = read(repeats.clinic(rng))
    assert (whose, counted(columns), columns["rate"].counted_by) == ({"patient_id"}, {"rate"}, "doctor_id")


def test_a_few_repeated_people_among_single_rows_count_as_a_group(rng):
    rows = repeats.fan_out(
        rng, pd.DataFrame({"a": repeats.pay(rng, 2000), "b": repeats.born(rng, 2000)}), [40] + [1] * 1999
    )
    whose, columns, _ = read(rows)
    assert (whose, counted(columns)) == (None, {"a", "b"})


def test_the_wider_of_two_nested_codes_is_the_individual(rng):
    rows = repeats.visits(rng, count=2400)
    rows["home"] = rows["who"].map(dict(zip(rows["who"].unique(), CODES["hexadecimal"](rng, 800) * 3, strict=True)))
    assert read(nameless(rows))[0] == {"c4"}


def test_many_guests_are_not_one_busy_person(rng):
    rows = repeats.visits(rng, "sparse", 2000)
    rows.loc[rows.index % 3 == 0, "who"] = 0
    whose, columns, _ = read(rows)
    assert (whose, columns["who"].is_replaced, counted(columns)) == (None, True, {"ailment"})


def test_stores_and_two_staff_empty_nothing(rng):
    rows = repeats.sales(rng)
    whose, columns, _ = read(rows, keys=["sale_id"])
    assert (whose, counted(columns)) == ({"sale_id"}, set())
    assert [name for name, column in columns.items() if column.is_replaced] == ["sale_id"]
    assert counted(read(rows.assign(wage=rows["staff_id"] * 12.34), keys=["sale_id"])[1]) == {"wage"}


def test_a_code_can_be_declared_a_group_or_a_thing_with_a_reason(rng):
    rows = repeats.payroll(rng)
    with pytest.raises(UnderstudyError, match="`identifies` loosens the policy"):
        read(rows, overrides={"who": {"identifies": "thing"}})
    for kind, expected in (("group", {"born", "pay"}), ("thing", set())):
        whose, columns, _ = read(rows, overrides={"who": {"identifies": kind, "reason": "So"}})
        assert (whose, counted(columns), columns["who"].is_replaced) == (None, expected, True)


@quick
@given(seeds, st.sampled_from([300, 5000]))
def test_identifiers_and_amounts_are_told_apart_without_names(seed, count):
    rng = np.random.default_rng(seed)
    age, seconds = rng.integers(18, 90, count), rng.integers(1_600_000_000, 1_700_000_000, count)
    amounts = [
        rng.lognormal(12, 0.6, count).astype(int),
        rng.lognormal(8, 1, count).astype(int) * (rng.random(count) < 0.7),
        rng.normal(60_000, 9_000, count).astype(int),
        rng.integers(100, 1000, count) * 500,
        age * 1000 + rng.integers(20_000, size=count),
        seconds,
        seconds * 1000 + rng.integers(1000, size=count),
        age,
    ]
    codes = [CODES[name](rng, count) for name in ("sparse", "sparse as a double", "checked", "serial from high up")]
    columns = read(nameless(pd.DataFrame(dict(enumerate([*amounts, *codes])))))[1]
    assert [column.is_replaced for column in columns.values()] == [False] * len(amounts) + [True] * len(codes)


def test_a_tall_table_is_searched_in_a_sample():
    table = (
        "select hash(who) % 100000000 as a, hash(who, 1) % 9000000 / 100 as b, hash(range) % 50 as c, range as d, "
        "'H' || hash(who // 2, 2) % 100000000 as e from (select range, range // 3 as who from range(600000))"
    )
    assert decision(table).finder.individual.key == ("e",)


def test_the_synthesizer_keeps_one_persons_and_one_homes_values_out(rng):
    synthetic = Synthesizer(seed=0).fit(nameless(repeats.visits(rng))).sample(3000)
    assert set(synthetic["c1"].to_pylist()) == set(repeats.AILMENTS)
    rows = repeats.homes(rng)
    synthetic = Synthesizer(seed=0).fit(rows).sample(3000).to_pandas()
    assert rows["takings"].mode()[0] not in set(synthetic["takings"])
    assert synthetic["takings"].median() == pytest.approx(rows["takings"].median(), rel=0.1)


def test_a_block_of_ages_and_labels_counts_for_rarity(rng):
    people = {
        "age": rng.integers(18, 90, 300),
        "job": rng.choice(list("abcdefgh"), 300),
        "town": rng.choice(list("pqrstu"), 300),
    }
    rows = repeats.fan_out(rng, pd.DataFrame(people | {"ailment": ["kuru", *rng.choice(repeats.AILMENTS, 299)]}), 25)
    assert "c3" in counted(read(nameless(rows))[1])


def test_birth_dates_that_fill_the_calendar_still_lead_to_people(rng):
    people = pd.DataFrame({"born": repeats.born(rng, 30_000), "pay": repeats.pay(rng, 30_000)})
    assert read(nameless(repeats.fan_out(rng, people, 3)))[0] == {"c0", "c1"}


def test_a_serial_that_determines_nothing_is_told_from_a_count(rng):
    level = rng.normal(size=700).repeat(8)
    panel = pd.DataFrame({"c0": np.arange(700).repeat(8) + 1, "c1": level + rng.normal(0, 0.5, 5600)})
    assert read(panel)[0] == {"c0"}
    gapless = pd.DataFrame({"c0": np.arange(1500).repeat(rng.integers(1, 4, 1500)) + 1}).assign(c1=1.5)
    assert read(gapless)[0] == {"c0"}
    for rows in (1500, 9000):
        assert read(pd.DataFrame({"c0": rng.integers(1000, size=rows), "c1": rng.normal(size=rows)}))[0] is None


def test_a_blocked_pair_of_amounts_can_be_declared_a_thing(rng):
    rates = pd.DataFrame({"boat": repeats.pay(rng, 80), "pier": repeats.pay(rng, 80)})
    rows = repeats.beside(rng, repeats.joined(rng), rates)
    assert counted(read(rows)[1]) == {"boat", "pier"}
    whose, columns, groups = read(rows, overrides={"boat": {"identifies": "thing", "reason": "A fishing ground"}})
    assert ("spend" in whose, counted(columns), [group.key for group in groups]) == (True, set(), [("boat", "pier")])


@quick
@given(seeds)
def test_an_id_that_looks_like_an_amount_is_counted_where_it_hides_a_rare_label(seed):
    rng = np.random.default_rng(seed)
    rows = nameless(repeats.visits(rng, "serial"))
    rows["c0"] = rng.lognormal(15, 1, 901).astype(int)[rows["c0"]]
    assert "c1" in counted(read(rows)[1])


def test_a_serial_is_an_identifier_even_when_saved_with_a_point(rng):
    rows = pd.DataFrame({"c0": np.arange(800) + 1.0, "c1": rng.lognormal(9, 1, 800).round()})
    assert [column.treatment for column in read(rows)[1].values()] == ["fake_code", "synthesise"]
