"""The treatment macros alone in a model, and as a pack or `meta` demands them."""

import datetime

import numpy as np
import pyarrow as pa

from dbt_understudy.storage.secret import Secret
from support.people import people
from support.project import PRIVATE_SCHEMA, SECRET, Project

CASES = [
    ("suppress('x', 'x > 1')", "1, 2", ["1", None]),
    ("band('x', 10)", "9, 10, -1, null", ["0", "10", "-10", None]),
    ("band('x', 0.1)", "0.3::double, 0.39", ["0.3", "0.3"]),
    ("band('x', [65, 0, 18])", "-4, 18, 64, 90, null", ["0", "18", "18", "65", None]),
    ("grid('x', 0.25)", "1.13::double, -0.1", ["1.25", "0.0"]),
    ("date_part('x', 'quarter')", "date '2024-05-17', null", ["2024-04-01", None]),
    ("date_part('x', 'year')", "'2024-05-17', '17/05/2024'", ["2024-01-01", "2024-01-01"]),
    ("date_part('x', 'month')", "'2024-05-17', '17/05/2024', '20240517'", ["2024-05-01", None, "20240501"]),
    (
        "date_part('x', 'year')",
        "'04Nov2020', '2026-02', 'May 3, 1999', '3/5/24'",
        ["2020-01-01", "2026-01-01", "1999-01-01", None],
    ),
    (
        "date_part('x', 'year')",
        "20240517, 202405, 2024, 20240517101500, 45000",
        ["20240101", "202401", "2024", "20240101000000", None],
    ),
    ("date_part('x', 'year')", "1715940000::double, 1715940000123", ["1704067200.0", "1704067200000.0"]),
    ("prefix('x', 3, [5, 9], ['036'])", "36011234, 21391234, 3601, 941101234", ["0", "21000000", "0", "941000000"]),
    ("coded_text('x', 90, true)", "'93', '45', '85-94 years', 'ninety-one'", ["90", "45", "90", None]),
    ("max_age('x', 90)", "1901, 1999", [str(datetime.date.today().year - 90), "1999"]),
    ("prefix('x', 3, 5, ['036'])", "'02139-4307', '2139', '03601', 'SW1A 1AA'", ["021", "021", "000", "SW1"]),
    ("prefix('x', 3, 5)", "2139, 94110", ["2100", "94100"]),
    ("""hierarchy('x', {"Scot's": ['Perth', "St Mary's"]})""", "'St Mary''s', 'Hull', null", ["Scot's", "other", None]),
    ("top_code('x', 90)", "89, 104, null", ["89", "90", None]),
    ("bottom_code('x', '2000-01-01')", "date '1931-02-03', date '2004-01-02'", ["2000-01-01", "2004-01-02"]),
    ("max_age('x', 90)", "date '1890-05-05'", [f"{datetime.date.today().year - 90}-01-01"]),
]
RANDOM = """
with numbers as (select range as id, range * 1.0 as x, range * 1.0 as y, range * 1.0 as z from range(2000)),
averaged as ({{ understudy.microaggregate('numbers', 'y', 7) }}),
swapped as ({{ understudy.swap('averaged', 'z', 0.3, 'id') }})
select *, {{ understudy.add_noise('x::double', 10, 'id') }} as added, {{ understudy.multiply_noise('x::double',
0.1, 'id') }} as scaled,
    {{ understudy.pseudonym('nullif(id % 100, 0)') }} as code, {{ understudy.pseudonym('id % 100',
    'other') }} as elsewhere
from swapped
"""


def test_each_macro_works_alone_and_keeps_its_key_out_of_sight(project):
    cases = (
        f"select {n} as n, place, ({{{{ understudy.{call} }}}})::varchar as made from unnest([{given}]) with "
        "ordinality t(x, place)"
        for n, (call, given, _) in enumerate(CASES)
    )
    project.write("models/cases.sql", "{{ config(materialized='table') }}" + "\nunion all\n".join(cases))
    project.write("models/noisy.sql", "{{ config(materialized='table') }}" + RANDOM)
    result = project.dbt("run --select cases +noisy").ok()
    assert project.sql("select list(made order by place) from cases group by n order by n") == [
        (case[2],) for case in CASES
    ]
    [(spread, factor, groups, mean, moved, kept, codes, shared)] = project.sql(
        "select stddev(added - x), stddev(scaled / nullif(x, 0)), (select min(n) from (select count(*) n from "
        "noisy group by y)), "
        "avg(y - x), avg((z != x)::int), count(distinct z), count(distinct code), countif(code = elsewhere) from noisy"
    )
    assert (round(spread), round(factor, 1), groups, round(mean), round(moved, 1)) == (10, 0.1, 7, 0, 0.3)
    assert (kept, codes, shared) == (2000, 99, 0)
    assert project.mentions([Secret(SECRET).derive("salt")], result) == []


def test_hipaa_generalises_dates_zip_codes_and_ages_and_meta_adds_more(tmp_path):
    rng, table = np.random.default_rng(0), people()
    zips = [
        f"{prefix}{rest:02d}"
        for prefix, rest in zip(
            rng.choice(["021", "036", "941", "100"], 1200), rng.integers(100, size=1200), strict=True
        )
    ]
    table = table.set_column(2, "age", pa.array(rng.integers(60, 105, 1200))).append_column("zip", pa.array(zips))
    project = Project.existing(tmp_path, table.append_column("weight", pa.array(rng.normal(80, 10, 1200))))
    project.configure(
        region={"treat": {"hierarchy": {"up {{ x }}": ["north", "east"]}}},
        pension={"treat": "suppress"},
        income={"treat": {"swap": 0.1, "multiply_noise": 0.05}},
        weight={"treat": {"add_noise": 1, "microaggregate": 5}},
    )
    project.understudy("init --policy hipaa").ok()
    assert "joined (cut to the year, no more than 90 years ago)" in project.understudy("sync").ok().output
    project.dbt("build").ok()
    shown = (
        "select max(age), max(dayofyear(joined)), list_sort(list(distinct zip)), "
        "list_sort(list(distinct region)), count(pension)"
    )
    expected = [(90, 1, ["000", "021", "100", "941"], ["other", "up {{ x }}"], 0)]
    assert project.consumer(f"{shown} from synthetic_people") == expected
    assert project.sql(f"{shown} from {PRIVATE_SCHEMA}.people__prepared") == expected
    assert "capped at 90; then synthesised" in project.understudy("explain people.age").ok().output
