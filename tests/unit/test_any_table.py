"""What a warehouse table can hold comes out right. Each fixture is one fit, and each test reads one property of it."""

import datetime
import logging
import re
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer
from support.people import EXTREME_INCOME, PRIVATE, people
from support.sources import relation

ROWS = 4_000


def synthesise(table, rows=ROWS, **options):
    return Synthesizer(seed=0, **options).fit(table).sample(rows)


def ks(real, synthetic):
    real, synthetic = np.sort(real), np.sort(synthetic)
    return np.abs(
        np.searchsorted(real, real, "right") / len(real) - np.searchsorted(synthetic, real, "right") / len(synthetic)
    ).max()


@pytest.fixture(scope="module")
def shop():
    rng = np.random.default_rng(0)
    channel = rng.choice(["web", "shop", "phone"], ROWS, p=[0.6, 0.39, 0.01])
    town, items = rng.integers(400, size=ROWS), rng.poisson(2, ROWS)
    products, zipf = rng.choice(90_000, 300, replace=False), 1 / np.arange(1, 301)
    product = rng.choice(products, ROWS, p=zipf / zipf.sum())
    real = pd.DataFrame(
        {
            "channel": channel,
            "postage": np.where(channel == "shop", np.nan, np.round(rng.gamma(2, 3, ROWS), 2)),
            "items": items,
            "first_aisle": np.where(items == 0, None, rng.choice(list("abcdef"), ROWS)),
            "nothing": pd.array([None] * ROWS, "Int64"),
            "always": "same",
            "wrapping": rng.choice(np.array(["", None, "gift"], dtype=object), ROWS, p=[0.3, 0.2, 0.5]),
            "ratio": rng.random(ROWS) * 3,
            "refund": np.round(rng.lognormal(3, 2, ROWS), 2) * (rng.random(ROWS) < 0.3),
            "product": product,
            "product_kind": [f"kind {code}" for code in product],
            "status": rng.choice([10, 20, 31, 32, 47, 55, 70, 99], ROWS, p=[0.5, 0.3, *[0.0008] * 5, 0.196]),
            "town": [f"t{n}" for n in town],
            "region": [f"r{n % 40}" for n in town],
            "country": [f"c{n % 8}" for n in town],
        }
    )
    return real, synthesise(real, 3 * ROWS).to_pandas()


def test_a_null_that_follows_another_column_still_does(shop):
    _, synthetic = shop
    assert (synthetic["postage"].isna() == (synthetic["channel"] == "shop")).mean() >= 0.999
    assert (synthetic["first_aisle"].isna() == (synthetic["items"] == 0)).mean() >= 0.999


def test_nulls_appear_only_where_there_were_some(shop):
    real, synthetic = shop
    assert synthetic.isna().any().to_dict() == real.isna().any().to_dict()


def test_all_null_and_constant_columns_survive(shop):
    _, synthetic = shop
    assert synthetic["nothing"].isna().all()
    assert set(synthetic["always"]) == {"same"}


def test_the_empty_string_is_not_null(shop):
    _, synthetic = shop
    assert (synthetic["wrapping"] == "").mean() == pytest.approx(0.3, abs=0.03)
    assert synthetic["wrapping"].isna().mean() == pytest.approx(0.2, abs=0.03)


def test_money_keeps_its_decimals_and_floats_keep_theirs(shop):
    _, synthetic = shop
    postage = synthetic["postage"].dropna()
    assert (postage.round(2) == postage).all()
    assert (postage.round(1) != postage).mean() > 0.8
    assert (synthetic["ratio"].round(6) != synthetic["ratio"]).mean() > 0.99


@pytest.mark.parametrize("column", ["product", "status"])
def test_integer_codes_gain_no_new_codes(shop, column):
    real, synthetic = shop
    counts = real[column].value_counts()
    assert set(synthetic[column]) <= set(counts.index[counts >= 5])


def test_a_zero_inflated_heavy_tail_keeps_its_shape(shop):
    real, synthetic = (table["refund"] for table in shop)
    assert (synthetic == 0).mean() == pytest.approx((real == 0).mean(), abs=0.015)
    assert ks(real[real > 0], synthetic[synthetic > 0]) < 0.04
    assert synthetic.quantile(0.99) == pytest.approx(real.quantile(0.99), rel=0.25)


def test_a_class_of_one_percent_keeps_its_share(shop):
    real, synthetic = ((table["channel"] == "phone").mean() for table in shop)
    assert synthetic == pytest.approx(real, abs=0.003)


@pytest.mark.parametrize("pair", [["product", "product_kind"], ["town", "region"], ["region", "country"]])
def test_a_determined_column_stays_consistent(shop, pair):
    real, synthetic = ({*map(tuple, table[pair].to_numpy())} for table in shop)
    known = {value for value, _ in real}
    assert {one for one in synthetic if one[0] in known} <= real
    assert len({value for value, _ in synthetic}) == len(synthetic)
    assert len(synthetic) > 0.35 * len(real)


def test_a_rule_holds_where_it_can_and_hides_its_rare_exceptions():
    rng = np.random.default_rng(0)
    region, country = rng.integers(30, size=2000), rng.integers(2, size=2000)
    country = np.where(region < 2, country, region % 2)
    country[np.flatnonzero(region == 10)[0]] = 1
    synthetic = synthesise(pa.table({"area": region.astype(str), "nation": country.astype(str)}), 20_000).to_pandas()
    nations = synthetic.groupby("area")["nation"].nunique()
    assert set(nations.index[nations > 1]) == {"0", "1"}


TYPED = """
    select
        9007199254740993 + range % 7 * 2 as few_big,
        1152921504606846976 + (hash(range, 1) % 900)::bigint as close_big,
        ('12.' || hash(range, 2) % 10000000000)::decimal(38,10) as tiny,
        10000000000000000000000000.0::decimal(38,10) + (hash(range, 3) % 5000)::decimal(8,2) * 0.01 as wide_amount,
        (hash(range, 4) % 800)::hugeint * 1000000000000000000000000000::hugeint as huge,
        md5(range::varchar)::uuid as token,
        (case when range = 0 then 'secret' when range % 3 = 0 then 'a' else 'b' end)::enum('a', 'b', 'secret') as grade,
        [true, false, null][range % 3 + 1] as flag,
        if(range % 5 = 0, date '9999-12-31', date '1555-01-01' + (hash(range, 5) % 170000)::int) as valid_to,
        time '08:00' + to_seconds(hash(range, 6) % 28800) as opens,
        to_minutes((hash(range, 7) % 5000)::bigint) as waited,
        timestamptz '2024-01-01 00:00+00' + to_days((hash(range, 8) % 100 * 7 + hash(range, 9) % 5)::int)
            + to_seconds(9 * 3600 + hash(range, 10) % 28800) as seen,
        date '2001-01-07' + (hash(range, 11) % 1200 * 7)::int as sunday,
        ['nan'::double, 'inf', '-inf', hash(range, 12) % 99991 / 7][least(range % 10, 3) + 1] as reading,
        [range] as list, {'a': range} as struct, map {range: 1} as map, to_json(range) as json, 'x'::blob as blob
    from range(2000)
"""


@pytest.fixture(scope="module")
def typed():
    warnings = []
    handler, logger = logging.Handler(logging.WARNING), logging.getLogger("dbt_understudy")
    handler.emit = lambda record: warnings.append(record.getMessage())
    logger.addHandler(handler)
    synthetic = synthesise(relation(TYPED))
    logger.removeHandler(handler)
    return relation(TYPED).to_arrow_table(), synthetic, warnings


def values(table, name):
    return table[name].to_pylist()


def test_every_type_comes_back(typed):
    real, synthetic, _ = typed
    assert synthetic.schema == real.schema.set(6, pa.field("grade", pa.string()))


def test_integers_past_a_doubles_reach_stay_exact(typed):
    real, synthetic, _ = typed
    assert set(values(synthetic, "few_big")) == set(values(real, "few_big"))
    offsets = np.array([value - 2**60 for value in values(synthetic, "close_big")], dtype=int)
    assert ks(np.arange(900), offsets) < 0.05
    assert 0 <= offsets.min() < offsets.max() < 900
    assert len(set(offsets)) > 700


def test_wide_decimals_and_hugeints_keep_their_range_and_digits(typed):
    real, synthetic, _ = typed
    for name in ("tiny", "wide_amount", "huge"):
        assert (
            min(values(real, name))
            <= min(values(synthetic, name))
            < max(values(synthetic, name))
            <= max(values(real, name))
        )
        assert len(set(values(synthetic, name))) > 500
    assert np.mean([value % Decimal("1e-9") != 0 for value in values(synthetic, "tiny")]) > 0.8
    assert all(value % Decimal("0.01") == 0 for value in values(synthetic, "wide_amount"))


def test_uuids_enums_and_booleans(typed):
    real, synthetic, _ = typed
    assert (
        len({uuid.UUID(token) for token in values(synthetic, "token")} - {*map(uuid.UUID, values(real, "token"))})
        == ROWS
    )
    assert set(values(synthetic, "grade")) == {"a", "b"}
    assert [values(synthetic, "flag").count(v) / ROWS for v in (True, False, None)] == pytest.approx(
        [1 / 3] * 3, abs=0.03
    )


def test_dates_run_from_1555_to_a_sentinel(typed):
    days = values(typed[1], "valid_to")
    assert days.count(datetime.date.max) / ROWS == pytest.approx(0.2, abs=0.03)
    years = [day.year for day in days if day != datetime.date.max]
    assert 1555 <= min(years) < 1570 and 2005 < max(years) <= 2020


def test_times_and_intervals(typed):
    _, synthetic, _ = typed
    assert {time.hour for time in values(synthetic, "opens")} == set(range(8, 16))
    minutes = [span.days * 1440 + span.nanoseconds / 60e9 for span in values(synthetic, "waited")]
    assert all(minute.is_integer() for minute in minutes)
    assert ks(np.arange(5000), minutes) < 0.05


def test_timestamps_and_dates_keep_their_weekdays_and_hours(typed):
    _, synthetic, _ = typed
    seen = synthetic["seen"].to_pandas()
    assert (seen.dt.day_of_week.lt(5) & seen.dt.hour.between(9, 16)).mean() > 0.995
    assert seen.dt.hour.value_counts(normalize=True)[range(9, 17)].tolist() == pytest.approx([1 / 8] * 8, abs=0.035)
    assert np.mean([day.weekday() == 6 for day in values(synthetic, "sunday")]) > 0.995


def test_nan_and_infinities_keep_their_shares(typed):
    reading = typed[1]["reading"]
    assert reading.null_count == 0
    shares = [test(reading.to_numpy()).mean() for test in (np.isnan, np.isposinf, np.isneginf)]
    assert shares == pytest.approx([0.1] * 3, abs=0.025)


@pytest.mark.parametrize("name", ["map", "json", "blob"])
def test_columns_that_have_no_common_fields_become_null_and_the_user_is_told(typed, name):
    _, synthetic, warnings = typed
    assert synthetic[name].null_count == ROWS
    assert any(warning.startswith(f'"{name}" will be NULL') for warning in warnings)


def test_one_notice_for_many_columns_does_not_flood_the_log(caplog):
    lists = ", ".join(f"map([range], [1]) as list_{n}" for n in range(50))
    Synthesizer(seed=0).fit(relation(f"select range % 3 as kind, {lists} from range(200)"))
    warnings = [record.message for record in caplog.records if record.levelno == logging.WARNING]
    assert (len(warnings), warnings[-1]) == (21, "The same holds for 50 columns in all.")


def test_odd_column_names():
    names = ["two words", 'say "hi"', "it's", "{{ x }}", "UPPER", "select", "x", "a.b", "größe"]
    real = pa.table({name: [f"{n}{row % 3}" for row in range(300)] for n, name in enumerate(names)})
    synthesizer = Synthesizer(seed=0).fit(real)
    synthetic = synthesizer.sample(200, where='"say ""hi""" = \'11\' and "select" != \'50\'')
    assert synthetic.to_pylist() == [real.to_pylist()[1]] * 200


def test_300_000_distinct_strings_are_not_stored(tmp_path):
    rows = relation("select if(range < 300000, md5(range::varchar), 'k' || range % 3) as kind from range(610000)")
    label = {"name": "kind", "meta": {"understudy": {"role": "insensitive", "reason": "Most rows have a plain label"}}}
    synthesizer = Synthesizer(seed=0, schema={"columns": [label]}).fit(rows)
    synthesizer.save(tmp_path)
    assert set(values(synthesizer.sample(1000), "kind")) & set(values(rows.to_arrow_table(), "kind")) == {
        "k0",
        "k1",
        "k2",
    }
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 2_000_000


def test_identifiers_look_right_and_none_is_real():
    count, rng = 1500, np.random.default_rng(0)
    real = people(count).select(["person_id", "full_name", "age"]).to_pandas()
    real["email"] = [f"user{n}@farm.org" for n in range(count)]
    real["phone"] = [f"+254 7{n // 10**6:02d} {n % 10**6:06d}" for n in rng.choice(10**8, count, replace=False)]
    real["device_id"] = [f"{n:012x}" for n in rng.choice(2**48, 300)] * 5
    real["comment"] = [f"the farmer at plot {n} said the rain came late" for n in range(count)]
    synthetic = synthesise(real, count).to_pandas()
    patterns = {
        "person_id": r"PX-\d{6}",
        "full_name": r"[A-Z]\w+ [A-Z]\. [A-Z]\w+",
        "email": r"[a-z]+\.[a-z]+\d+@synthetic\.example",
        "phone": r"\+254 7\d\d \d{6}",
        "device_id": r"[0-9a-f]{12}",
        "comment": r"syn_\d+ \(text withheld\)",
    }
    for name, pattern in patterns.items():
        assert synthetic[name].str.fullmatch(pattern).all(), name
        assert synthetic[name].nunique() == real[name].nunique(), name
        assert not set(synthetic[name]) & set(real[name]), name


def test_one_person_with_many_rows_shows_in_neither_the_rows_nor_the_stored_generator(tmp_path):
    real = people()
    synthesizer = Synthesizer(seed=0).fit(pa.concat_tables([real, *[real[:1]] * 49]))
    synthesizer.save(tmp_path)
    synthetic = synthesizer.sample(20_000).to_pandas()
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not [word for word in PRIVATE if word in synthetic.to_csv() or word.encode() in stored]
    assert not [name for name in values(real, "full_name") if name.encode() in stored]

    incomes = np.sort(real["income"].to_numpy())
    assert incomes[-1] == EXTREME_INCOME
    assert incomes[4] <= synthetic["income"].min() < synthetic["income"].max() <= incomes[-5]
    numbers = {float(number) for number in re.findall(rb"\d+\.\d+", (tmp_path / "generator.json").read_bytes())}
    assert not numbers & {*incomes[:4], *incomes[-4:]}


@pytest.mark.parametrize("sizes", [(60, 50), (60, 20, 8)])
def test_a_narrow_table_gives_its_own_rows_back_hardly_more_than_other_peoples(sizes):
    rng = np.random.default_rng(0)
    seen, holdout = (pd.DataFrame({f"m{j}": rng.integers(n, size=1500) for j, n in enumerate(sizes)}) for _ in range(2))
    synthetic = synthesise(seen, 20_000).to_pandas()
    members, others = (len(synthetic.merge(part.drop_duplicates())) for part in (seen, holdout))
    assert members / others < 1.25
