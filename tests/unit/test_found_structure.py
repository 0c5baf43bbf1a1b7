"""Formats, formulas, calendar effects and impossible pairs, each found with nothing declared."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer
from dbt_understudy.structure.learning import learn_structure
from dbt_understudy.synthesis.encoding.encoder import encode_text
from dbt_understudy.synthesis.encoding.exclusions import find_exclusions
from support.sources import audit_rows, make_source, relation

ROWS = 2000
BASE = f"""
select timestamp '2019-01-01' + to_minutes((hash(range) % 2200000)::bigint) as seen_at,
    date '1940-01-01' + (hash(range, 1) % 22000)::int as born,
    round(exp(hash(range, 2) % 7000 / 1000), 2) as price, (1 + hash(range, 3) % 9)::int as units,
    [0, 0, 0.05, 0.2][1 + (hash(range, 4) % 4)::int]::double as rebate,
    ['north', 'south''s', 'west'][1 + (hash(range, 5) % 3)::int] as zone,
    (150 + hash(range, 6) % 45)::int as height, round(50 + hash(range, 7) % 500 / 10, 1) as weight,
    hash(range, 8) % 100 as luck
from range({ROWS})
"""


def table(columns):
    return relation(f"select {columns} from ({BASE})").to_arrow_table()


def sampled(real):
    return Synthesizer(seed=0).fit(real).sample(ROWS)


def share(rows, test):
    return relation(rows).aggregate(f"avg(coalesce({test}, false)::int)").fetchall()[0][0]


def kinds(real):
    return learn_structure(make_source(real), np.random.default_rng(0))[0].by_kind()


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d%b%Y", "%B %-d, %Y", "%d.%m.%y %H:%M", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_a_date_in_text_comes_back_a_date_in_its_own_spelling(spelling):
    rows = sampled(table(f"if(luck = 0 and units = 1, 'n/k', strftime(seen_at, '{spelling}')) as c1, units"))
    instant = f"try_strptime(c1, '{spelling}')"
    assert share(rows, f"strftime({instant}, '{spelling}') = c1 and year({instant}) between 2019 and 2023") == 1
    assert len(set(rows["c1"])) > 800


@pytest.mark.parametrize(
    ("sql", "shape"),
    [
        ("format('{:.2f}', price)", r"\d+\.\d\d"),
        ("price::varchar", r"\d+\.\d[1-9]?"),
        ("if(luck < 30, '-', '') || format('${:,.2f}', price * 9)", r"-?\$(\d,)?\d{1,3}\.\d\d"),
        ("translate(format('{:,.2f} €', price * 9), '.,', ',.')", r"(\d\.)?\d{1,3},\d\d €"),
        ("format('{:.1f} kg', weight)", r"\d+\.\d kg"),
    ],
)
def test_an_amount_in_text_keeps_its_spelling(sql, shape):
    real = table(f"{sql} as c1, units")
    rows = sampled(real)
    assert share(rows, f"regexp_full_match(c1, '{shape}')") == 1
    assert len(set(rows["c1"])) > 0.8 * len(set(real["c1"]))


def test_a_rare_code_of_digits_is_a_rare_label_where_the_generator_kept_labels():
    source = make_source(table("if(row_number() over () = 1, '10440', (10000 + luck % 30 * 37)::varchar) as c1, units"))

    def rare_cells(audited):
        return next(
            f for f in audit_rows(audited, source.rows, source.rows) if f.measure == "rare_cells"
        ).estimate.value

    assert rare_cells(source) == 0 < rare_cells(replace(source, labelled=frozenset({"c1"})))


def test_common_placeholders_keep_their_share():
    rows = sampled(table("case when luck < 10 then '<8' when luck < 15 then 'unknown' else price::varchar end as c1"))
    assert [share(rows, f"c1 = '{text}'") for text in ("<8", "unknown")] == pytest.approx([0.1, 0.05], abs=0.025)
    assert rows["c1"].null_count == 0


def test_codes_that_are_spelled_like_numbers_stay_labels():
    real = table(
        "lpad((luck * 37 % 500)::varchar, 5, '0') as c1, ['250.0', '250.00', '486'][1 + units % 3] || luck as c2"
    )
    assert not {"text amount", "text date"} & set(kinds(real))


def test_the_audit_reads_text_too_and_sees_a_rare_extreme_a_rare_label_and_a_shift():
    source = make_source(table("format('${:.2f}', price) as c1, units"))

    def failed(sql):
        rows = make_source(table(f"{sql} as c1, (units + luck)::int % 9 + 1 as units")).rows
        findings = audit_rows(source, rows, rows)
        return {f.measure for f in findings if f.column == "c1" and f.status != "pass"} & {"rare_cells", "ks"}

    sound = "format('${:.2f}', least(greatest(price * 1.01, 1.3), 900))"
    assert failed(sound) == set()
    assert failed(f"if(luck = 1, '$1096.00', {sound})") == failed(f"if(luck = 1, 'waived', {sound})") == {"rare_cells"}
    assert failed("format('${:.2f}', least(price + 20, 900))") == {"ks"}


@pytest.mark.parametrize(
    ("kind", "inputs", "sql"),
    [
        ("product", "price, units", "round(price * units, 2)"),
        ("product", "price, units, rebate", "round(price * units * (1 - rebate), 2)"),
        ("product", "height, weight", "round(weight / (height / 100) ** 2, 1)"),
        ("product", "weight", "round(weight * 2.2046, 1)"),
        (
            "rate",
            "price, zone",
            "round(price * case zone when 'north' then 0.19 when 'west' then 0.07 else 0.255 end, 2)",
        ),
        ("date part", "seen_at", "['Mo', 'Di', 'Mi', 'Do', 'Fr', 'Sa', 'So'][isodow(seen_at)]"),
        ("date part", "seen_at", "isodow(seen_at) > 5"),
        ("date part", "seen_at", "seen_at::date"),
        ("date part", "seen_at", "'FY' || year(seen_at - interval 3 months)"),
        ("duration", "born, seen_at", "date_sub('year', born, seen_at)"),
        ("duration", "born", "date_sub('year', born, date '2024-06-30')"),
    ],
)
def test_a_formula_is_listed_and_holds(kind, inputs, sql):
    real = table(f"{inputs}, {sql} as c9")
    assert len(kinds(real)[kind]) == 1
    test = f"abs(c9 - {sql}) < 0.101" if kind in ("product", "rate") else f"c9 = ({sql})"
    assert share(sampled(real), test) >= 0.995


def test_a_formula_with_exceptions_holds_as_often():
    rows = sampled(table("price, units, round(price * units * if(luck < 6, 0.5 + luck / 20, 1), 2) as total"))
    assert share(rows, "abs(total - price * units) < 0.011") == pytest.approx(0.94, abs=0.025)


def test_a_rare_labels_rate_is_not_stored():
    zone = "if(luck = 0 and units < 4, 'isle', zone)"
    source = make_source(table(f"price, {zone} as c2, round(price * (length({zone}) + 0.125), 2) as c3"))
    stored = learn_structure(source, np.random.default_rng(0))[0].model_dump_json()
    assert "5.125" in stored
    assert "isle" not in stored


def test_unrelated_columns_have_no_formula():
    assert not {"product", "rate", "date part", "duration", "calendar effect"} & set(kinds(table("* exclude (luck)")))


@pytest.mark.parametrize("when", ["isodow(seen_at) > 5", "hour(seen_at) < 6", "month(seen_at) in (7, 8)"])
def test_the_calendar_moves_an_amount(when):
    rows = sampled(table(f"seen_at, weight * if({when}, 3, 1) as spent"))
    assert share(rows, f"(spent > 120) = ({when})") > 0.95


def test_a_pair_that_never_occurs_is_never_drawn_and_a_lone_exception_does_not_show():
    rng = np.random.default_rng(0)
    real = pd.DataFrame({f"q{n}": rng.choice(list("abcd"), 4000) for n in range(20)})
    real.loc[(real["q3"] == "a") & (real["q17"] == "b") & (real.index > 0), "q17"] = "c"
    real.loc[0, ["q3", "q17"]] = "a", "b"
    rows = sampled(real)
    assert share(rows, "q3 = 'a' and q17 = 'b'") == 0
    assert share(rows, "q3 = 'b' and q17 = 'b'") == pytest.approx(1 / 16, abs=0.02)


def test_a_pair_that_never_occurs_is_found_however_far_apart_its_columns_are():
    rng = np.random.default_rng(0)
    cells = rng.choice(list("ab"), (400, 500))
    cells[-1, cells[0] == "a"] = "a"
    column, person = make_source(pd.DataFrame({"q": cells[0]})).columns[0], np.arange(500)
    encoded = [encode_text(pa.chunked_array([line]), person, column, rng) for line in cells]
    assert [(one.source, one.target) for one in find_exclusions(encoded, person, [5] * 400, 400, [], rng)] == [(0, 399)]


def test_pandas_intervals_and_periods_come_back_as_pandas_prints_them():
    real = table("height, seen_at").to_pandas()
    real = pd.DataFrame({"band": pd.cut(real["height"], [0, 170, 200]), "month": real["seen_at"].dt.to_period("M")})
    rows = sampled(real).to_pandas()
    assert set(rows["band"]) == {"(0, 170]", "(170, 200]"}
    assert set(rows["month"]) <= set(real["month"].astype(str))


def test_an_amount_equals_another_as_often_as_it_did():
    rows = sampled(table("price, if(luck < 30, price, round(price * luck / 101, 2) + 0.5) as paid"))
    assert share(rows, "paid = price") == pytest.approx(0.3, abs=0.05)


def test_amounts_are_as_round_as_they_were():
    real = table("round(price * 99, case when luck < 20 then -2 when luck < 50 then -1 else 0 end) as c1")
    rows = sampled(real)
    for grain in (5, 10, 100):
        assert share(rows, f"c1 % {grain} = 0") == pytest.approx(share(real, f"c1 % {grain} = 0"), abs=0.05)


def test_the_owner_is_told_when_hiding_the_extremes_costs_a_total(caplog):
    sampled(table("if(price > 1085, 99 * price, price) as claim, weight"))
    [told] = [message for message in caplog.messages if "of its total" in message]
    assert told.startswith('"claim"')


def test_a_time_of_day_in_text_stays_one():
    rows = sampled(table("strftime(timestamp '2020-01-01 09:00' + to_minutes((price * 7)::int % 600), '%H:%M') as c1"))
    assert share(rows, "try_cast(c1 as time) between '09:00' and '19:00' and length(c1) = 5") == 1


def test_multiples_of_a_product_are_worked_out_from_its_factors():
    rows = sampled(table("price, units, round(price * units / 20, 4) as tax, round(price * units, 2) as net"))
    assert share(rows, "abs(net - price * units) < 1e-6 and abs(tax - net / 20) < 1e-6") == 1


def test_an_amount_stays_as_close_to_another_as_it_was():
    real = table("round(price * 50, 2) as c1, round(price * 50 * (0.98 + luck / 2500 + units / 9e3), 2) as c2")
    assert kinds(real)["proportion"]
    assert share(sampled(real), "abs(c2 / c1 - 1) < 0.025") > 0.97


def test_an_amount_that_a_band_hangs_on_stays_in_its_band():
    amounts = "round(price * 50, 2) as c1, round(price * 50 * (0.98 + luck / 2500 + units / 9e3), 2) as c2"
    rows = sampled(table(f"{amounts}, c1 > 1000 as high1, c2 > 4000 as high2"))
    assert share(rows, "high1 = (c1 > 1000) and high2 = (c2 > 4000)") > 0.99


def test_a_heavy_tail_keeps_its_total_within_its_bounds():
    real = table("round(100 / ((hash(seen_at) % 1e6::int + 100) / 1e6) ** 1.1, 2) as claim, units")
    claims, drawn = np.sort(real["claim"]), Synthesizer(seed=0).fit(real).sample(50_000)["claim"].to_numpy()
    assert drawn.max() <= claims[-5]
    assert drawn.mean() > 1.03 * claims.clip(max=drawn.max()).mean()


@pytest.mark.parametrize("names", [("c1", "c2"), ("lon", "lat")])
def test_points_stay_near_their_town_and_no_place_is_one_persons(names):
    rng = np.random.default_rng(0)
    centres, town = rng.uniform(-40, 40, (40, 2)), rng.integers(40, size=3000)
    points = (centres[town] + rng.normal(0, 0.02, (3000, 2))).round(5)
    points[0] = 12.34567, -23.45678
    real = pd.DataFrame(points, columns=names).assign(town=[f"t{n}" for n in town])
    synthesizer = Synthesizer(seed=0).fit(real)
    rows = synthesizer.sample(3000).to_pandas()
    gaps = np.abs(rows[list(names)].to_numpy() - centres[rows["town"].str[1:].astype(int)]).max(1)
    assert (gaps < 0.15).mean() > 0.96
    assert np.abs(rows[list(names)].to_numpy() - points[0]).max(1).min() > 0.1


@pytest.mark.parametrize(
    ("column", "real", "broken"),
    [
        ("total", "round(price * units, 2)", "round(price * units * (0.9 + luck / 500), 2)"),
        ("gross", "price + weight", "price + weight + luck / 10"),
        ("paid", "if(luck < 40, price, weight * 3)", "if(luck < 40, price + 0.01, weight * 3)"),
        ("day", "dayname(seen_at)", "dayname(born)"),
        ("ward", "if(zone = 'west', 'a', ['a', 'b'][1 + units % 2])", "['a', 'b'][1 + units % 2]"),
    ],
)
def test_the_audit_finds_rules_by_itself_and_names_the_column_that_lost_one(column, real, broken):
    def lost(sql):
        source, rows = (
            make_source(table(f"price, units, weight, seen_at, zone, {s} as {column}")) for s in (real, sql)
        )
        return {f.column for f in audit_rows(source, rows.rows, None) if f.measure == "rule_lost"}

    assert lost(real) == set()
    assert column in lost(broken)


def test_the_sharp_detector_sees_a_difference_that_the_plain_one_misses():
    source = make_source(table("price * 99 as c1, price * 99 + luck / 10 as c2"))
    rows = make_source(table("price * 99 as c1, price * 99 + luck / 10 + 6 as c2")).rows
    found = {f.measure: f.estimate.value for f in audit_rows(source, rows, None) if f.check == "detector_below"}
    assert found["auc"] < 0.6 < 0.7 < found["sharp_auc"]


def test_a_label_that_is_nearly_constant_where_it_is_present_follows_no_date():
    assert "date part" not in kinds(
        table("seen_at, case when luck < 2 then 'abroad' when luck < 40 then 'home' end as c2")
    )
