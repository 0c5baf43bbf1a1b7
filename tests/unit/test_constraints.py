"""The user's constraints, and rules found in the rows, hold in every synthetic row."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.audit.fidelity.constraints import broken_constraints
from dbt_understudy.config.columns import types_of
from dbt_understudy.config.constraints import read_constraints
from dbt_understudy.config.declarations import Declaration
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.tabular.sql import as_typed, connect
from support.sources import decided, fit_generator, make_source, relation

RNG = np.random.default_rng(0)
SIZE = 1500
LOW = RNG.integers(0, 1000, SIZE)
TABLE = {
    "email": [f"a{n}@b.example" for n in range(SIZE)],
    "low": pa.array(LOW, mask=RNG.random(SIZE) < 0.2),
    "mid": pa.array(LOW + RNG.integers(1, 400, SIZE), mask=RNG.random(SIZE) < 0.2),
    "high": LOW + RNG.integers(400, 700, SIZE),
    "grade": RNG.choice([1, 2, 5, 10, 50], SIZE, p=[0.4, 0.3, 0.29, 0.005, 0.005]),
    "shop": np.arange(SIZE) % 30,
    "week": np.arange(SIZE) // 30,
    "noise": RNG.random(SIZE),
}


def readings(table, *declarations, columns=None, **settings):
    config = parse_model_config(
        model="people",
        path="schema.yml",
        meta={"understudy": settings},
        column_meta={name: {"understudy": meta} for name, meta in (columns or {}).items()},
        columns=list(table),
        declarations=tuple(Declaration(name=name, arguments=given) for name, given in declarations),
    )
    return read_constraints(config, list(decided(table, overrides=columns).values()))


def typed(source, rows):
    return as_typed(connect(), rows, types_of(source.columns))


def sampled(table, rules, rows=SIZE, **policy):
    source = replace(make_source(table, **policy), constraints=[reading.constraint for reading in rules])
    generator = fit_generator(source, np.random.default_rng(0))
    return source, pa.Table.from_batches(generator.sample(rows, np.random.default_rng(0)))


def test_rules_that_share_columns_all_hold_and_keep_the_nulls():
    rules = readings(
        TABLE,
        ("accepted_values", {"column_name": "grade", "values": [1, 2, 5, 10, 50], "quote": False}),
        ("accepted_range", {"column_name": "high", "min_value": 400, "max_value": 1700}),
        ("expression_is_true", {"column_name": "mid", "expression": "> low -- always"}),
        ("unique_combination_of_columns", {"combination_of_columns": ["shop", "week"]}),
        checks=["high > mid", "high - low >= 400", "email is not null or low is null"],
    )
    # Each shop and week has too few holders to be sure of appearing at `high`.
    lowered = {name: {"sensitivity": "medium", "reason": "Shared"} for name in ("shop", "week")}
    source, rows = sampled(TABLE, rules, 1000, overrides=lowered)
    assert [finding.status for finding in broken_constraints(source, typed(source, rows), {})] == ["pass"]
    assert set(rows["grade"].to_pylist()) == {"1", "2", "5"}
    assert len(rows) > 980
    assert rows["low"].null_count / len(rows) == pytest.approx(0.2, abs=0.04)
    broken = broken_constraints(source, typed(source, rows.set_column(3, "high", rows["low"])), {})
    assert any("break `checks`, item 1" in finding.message and finding.status == "fail" for finding in broken)


def test_a_rule_that_no_draw_meets_is_refused_by_name():
    table = {"a": RNG.random(SIZE), "b": RNG.random(SIZE)}
    table["c"] = table["a"] + table["b"] ** 2
    with pytest.raises(UnderstudyError, match="`checks`, item 1 cannot be met"):
        sampled(table, readings(table, checks=["sqrt(abs(c - a)) = b + 0 * a"]))


def test_not_null_on_a_column_that_must_be_null_is_refused():
    table = {"label": [f"x{n % 300}" for n in range(SIZE)], "b": RNG.random(SIZE)}
    listed = ("accepted_values", {"column_name": "label", "values": sorted(set(table["label"]))})
    with pytest.raises(UnderstudyError, match='not_null on "label" cannot be met'):
        sampled(table, readings(table, ("not_null", {"column_name": "label"}), listed))


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("hihg > 0", 'Did you mean "high"'),
        ("low + high", "is not a condition"),
        ("low > (select 1)", "cannot be read"),
        ("low > 1); drop table x; --", "cannot be read"),
        ("my_macro(low)", "not DuckDB's own"),
    ],
)
def test_a_bad_check_says_what_is_wrong(check, message):
    with pytest.raises(UnderstudyError, match=message):
        readings(TABLE, checks=[check])


def test_tests_that_cannot_be_kept_say_why():
    found = readings(
        TABLE,
        ("expression_is_true", {"expression": "email like '%.example'"}),
        ("expression_is_true", {"expression": "high < (select 9999)"}),
        ("accepted_range", {"column_name": "high", "min_value": 400}),
        columns={"high": {"treat": {"band": 1000}}},
    )
    assert [reading.note.partition(" since ")[2] for reading in found] == [
        '"email" is made up',
        "it is not a rule on one row's columns",
        '"high" is in bands of 1000',
    ]


@pytest.mark.parametrize(
    ("column", "treat", "message"),
    [
        ("email", {"prefix": 2}, "no values to treat"),
        ("low", {"hierarchy": {"a": ["b"]}}, "does not fit"),
        ("low", {"band": 0}, "not valid"),
    ],
)
def test_a_treatment_that_does_not_fit_is_refused(column, treat, message):
    with pytest.raises(UnderstudyError, match=message):
        decided(TABLE, overrides={column: {"treat": treat}})


def test_orderings_and_sums_are_found_with_nothing_declared():
    real = relation(
        """select timestamp '2024-01-01' + to_minutes((hash(range) % 500000)::int) as opened,
        case when range % 5 > 0 then opened + to_minutes(1 + (hash(range, 1) % 90)::int) end as closed,
        (hash(range, 2) % 90000 / 100)::decimal(9, 2) as cost, (hash(range, 3) % 3000 / 100)::decimal(9, 2) as margin,
        cost + margin as price, (hash(range + 9000) % 60)::int as arable, (hash(-range) % 40)::int as pasture,
        100 - arable - pasture as fallow from range(2000)"""
    )
    synthetic = relation(Synthesizer(seed=0).fit(real).sample(3000))
    rules = "bool_and(closed > opened), bool_and(cost + margin = price), bool_and(arable + pasture + fallow = 100)"
    [(*kept, minutes, nulls)] = synthetic.aggregate(
        f"{rules}, avg(epoch(closed - opened)) / 60, avg((closed is null)::int)"
    ).fetchall()
    assert kept == [True] * 3
    assert (minutes, nulls) == (pytest.approx(45, abs=5), pytest.approx(0.2, abs=0.04))
