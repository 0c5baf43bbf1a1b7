"""Made-up labels, people and official codes, and cells that hold several values."""

import json
import re
from importlib import import_module

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from faker import Faker
from stdnum import iban, luhn
from stdnum.gb import nhs
from stdnum.pl import pesel

from dbt_understudy import Synthesizer
from dbt_understudy.audit.full_scan import FullScan
from dbt_understudy.audit.privacy.private_values import stray_values
from support.nested import nested_people
from support.sources import make_source, relation

ROWS = 1500
BIRTHS = pd.date_range("1940-01-01", periods=1200, freq="17D")


def sampled(real, **options):
    return Synthesizer(seed=0, **options).fit(real).sample(ROWS).to_pandas()


def catalogue(spell):
    rng = np.random.default_rng(0)
    item = np.where(rng.random(3000) < 0.2, rng.integers(3, size=3000), rng.integers(3, 900, 3000))
    price = (10 + 40 * (item > 2) + rng.random(3000)).round(2)
    return pd.DataFrame({"aisle": [f"aisle {n % 6}" for n in item], "product_name": map(spell, item), "price": price})


@pytest.mark.parametrize(
    ("spell", "shape"),
    [
        ("item {}".format, r"item \d+"),
        (lambda n: f"Blue {chr(65 + n % 26)}{'aeiou'[n % 5]}{'x' * (n // 130)}", r"\w+ \w+"),
    ],
)
def test_rare_labels_are_made_up_each_in_one_category(spell, shape):
    real = catalogue(spell)
    rows = Synthesizer(seed=0).fit(real).sample(3000).to_pandas()
    counts = real["product_name"].value_counts()
    made_up = rows[~rows["product_name"].isin(counts.index)]
    assert not rows["product_name"].isin(counts.index[counts < 5]).any()
    assert len(made_up) / 3000 == pytest.approx(counts[counts < 8].sum() / 3000, abs=0.08)
    assert rows["product_name"].nunique() == pytest.approx(len(counts), rel=0.2)
    assert made_up["product_name"].str.fullmatch(shape).all()
    assert (made_up.groupby("product_name")["aisle"].nunique() == 1).all()
    assert (made_up["price"] > 40).mean() > 0.97


def test_accepted_values_win_over_made_up_labels():
    real = catalogue("item {}".format)
    tests = [{"accepted_values": {"values": sorted(set(real["product_name"]))}}]
    rows = sampled(real, schema={"columns": [{"name": "product_name", "data_tests": tests}]})
    assert rows["product_name"].isin(real["product_name"]).all()


@pytest.mark.parametrize(("label", "cells"), [("new", 0), ("common", 0), ("rare", 1), (" RARE", 1)])
def test_beside_made_up_labels_a_real_rare_one_is_still_found(label, cells):
    source = make_source(pa.table({"c1": ["common"] * 99 + ["rare"], "c2": range(100)}))
    candidate = source.prepared.limit(1).project(f"'{label}' as c1")
    assert FullScan(source.prepared, candidate, made_up={"c1"}).rare_cells(source.columns[:1]) == {"c1": cells}


def staff(locale):
    fake, rng = Faker(locale), np.random.default_rng(0)
    fake.seed_instance(0)
    code = rng.integers(1, 3, ROWS)
    first = [fake.first_name_female() if n == 2 else fake.first_name_male() for n in code]
    return pd.DataFrame({"q7": code, "first_name": first, "surname": [fake.last_name() for _ in code]})


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "it_IT"])
def test_a_person_has_one_name_of_their_sex_and_language(locale):
    real = staff(locale)
    real["title"] = np.where(real["q7"] == 2, "Ms", "Mr")
    real["full_name"] = (real["surname"] + ", " + real["first_name"]).map(str.upper)
    real["username"] = (real["first_name"].str[0] + real["surname"]).str.lower() + real.index.astype(str)
    real["email"] = (real["surname"] + "_" + real["first_name"]).str.lower() + real.index.astype(str) + "@a.example"
    rows, lists = sampled(real), import_module(f"faker.providers.person.{locale}").Provider
    assert (rows["full_name"] == (rows["surname"] + ", " + rows["first_name"]).map(str.upper)).all()
    assert (rows["first_name"].isin(list(lists.first_names_female)) == (rows["q7"] == 2)).all()
    assert ((rows["title"] == "Ms") == (rows["q7"] == 2)).all()
    for row in rows[(rows["first_name"] + rows["surname"]).str.fullmatch("[A-Za-z]+")].itertuples():
        assert row.email.startswith(f"{row.surname}_{row.first_name}".lower())
        assert row.username.startswith(f"{row.first_name[0]}{row.surname}".lower())
    assert rows["email"].is_unique
    assert rows["full_name"].isin(real["full_name"]).mean() < 0.005


def test_two_people_in_a_row_stay_two_and_one_person_keeps_their_name():
    real = staff("en_US")
    names = real["first_name"] + " " + real["surname"]
    real = pd.DataFrame({"patient_id": range(ROWS), "patient_name": names, "doctor_name": names[::-1].to_numpy()})
    rows = sampled(real.iloc[np.arange(600).repeat(3)].assign(doctor_name=names[-40:].tolist() * 45, fee=range(1800)))
    assert (rows.groupby("patient_id")["patient_name"].nunique() == 1).all()
    assert (rows["patient_name"] == rows["doctor_name"]).mean() < 0.01
    assert rows["doctor_name"].nunique() < 100


@pytest.mark.parametrize(
    ("street", "shape"), [("{} rue de Lille", r"\d+ (rue|avenue) .+"), ("Kerkstraat {}", r".+(straat|laan) \d+")]
)
def test_streets_keep_their_language(street, shape):
    rows = sampled(pd.DataFrame({"address": map(street.format, range(600)), "size": np.arange(600) % 4}))
    assert rows["address"].str.fullmatch(shape).all()


def digits(count):
    rng = np.random.default_rng(0)
    return ["".join(map(str, rng.integers(10, size=count))) for _ in range(1200)]


@pytest.mark.parametrize(
    ("name", "codes", "is_valid", "unissued"),
    [
        ("card_number", [f"4{d}{luhn.calc_check_digit('4' + d)}" for d in digits(14)], luhn.is_valid, "9999"),
        ("card_number", [int(f"4{d}{luhn.calc_check_digit('4' + d)}") for d in digits(14)], luhn.is_valid, "9999"),
        ("iban", [f"DE{iban.calc_check_digits('DE001' + d)}1{d}" for d in digits(17)], iban.is_valid, r"DE\d\d000"),
        ("nhs_number", [c for d in digits(8) for n in range(10) if nhs.is_valid(c := f"4{d}{n}")], nhs.is_valid, "999"),
        (
            "pesel",
            [(d := f"{date:%y%m%d}{n:04}") + pesel.calc_check_digit(d) for n, date in enumerate(BIRTHS)],
            pesel.is_valid,
            "",
        ),
        ("ssn", [f"1{d[:2]}-{d[2:4]}-{d[4:]}" for d in digits(8)], bool, "666-"),
        ("phone", [f"(2{d[:2]}) 3{d[2:4]}-{d[4:]}" for d in digits(8)], bool, r"\(2\d\d\) 555-01"),
    ],
)
def test_official_codes_pass_their_check_and_are_issued_to_nobody(name, codes, is_valid, unissued):
    drawn = sampled(pd.DataFrame({name: codes, "size": np.arange(len(codes)) % 4}))[name].astype(str)
    assert all(is_valid(code) and re.match(unissued, code) for code in drawn)
    assert drawn.is_unique


@pytest.fixture(scope="module")
def nested():
    return Synthesizer(seed=0).fit(nested_people())


def test_nested_cells_keep_their_shape_and_lose_their_rare_values(nested, tmp_path):
    nested.save(tmp_path)
    rows = Synthesizer.load(tmp_path).sample(2000)
    assert rows.schema == nested_people().to_arrow_table().schema
    assert "zanzibar" not in str(rows.to_pylist()) + (tmp_path / "generator.json").read_text()
    assert {tuple(tags) for tags in rows["tags"].to_pylist()} == {(), ("a b",), ("a b", "c,d")}
    events = pd.DataFrame(map(json.loads, rows["event"].drop_null().to_pylist()))
    assert ((events["ms"] >= 900) == (events["page"] == "cart")).mean() > 0.95
    crops = [text.split("; ") for text in rows["crops"].to_pylist()]
    assert all(len(set(chosen)) == len(chosen) for chosen in crops)
    assert np.mean(["yam" in chosen for chosen in crops]) == pytest.approx(0.3, abs=0.05)


def test_a_value_outside_the_fields_fails_the_audit(nested):
    [event] = [nesting for nesting in nested._generator.spec.nestings if nesting.column == "event"]
    sound = relation(nested.sample(50))
    assert stray_values(sound, event).status == "pass"
    assert stray_values(sound.project("""* replace ('{"zanzibar":1}' as event)"""), event).status == "fail"


def test_a_field_that_names_the_individual_is_never_split():
    real = relation("select {'user_id': 'U-' || range % 300, 'born': 9000 + range % 300 * 7} as who from range(1500)")
    assert Synthesizer(seed=0).fit(real.project("who, who.born % 5 as c2")).sample(9)["who"].null_count == 9


def test_with_no_column_for_sex_the_names_keep_its_share():
    real = staff("en_US").query("q7 == 1").assign(q7=lambda rows: np.arange(len(rows)) % 3)
    assert sampled(real)["first_name"].isin(real["first_name"]).mean() > 0.5
    assert not sampled(real)["first_name"].isin(["Mary", "Susan", "Linda", "Emily", "Sarah", "Laura"]).any()


def test_fields_that_show_a_plain_column_to_be_the_individual_are_never_split():
    who = "(hash(range) % 90)::int"
    real = relation(
        f"select 'w' || {who} as c1, {{'c2': 9000 + {who} * 37.3, 'c3': hash({who}) % 977}} as c4 from range(1500)"
    )
    assert Synthesizer(seed=0).fit(real).sample(9)["c4"].null_count == 9
