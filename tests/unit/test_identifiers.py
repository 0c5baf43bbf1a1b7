import re

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.synthesis.identifiers.formats import fit_formats
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes
from dbt_understudy.synthesis.identifiers.stand_ins import draw_stand_ins, fit_stand_ins
from dbt_understudy.tabular.sql import as_text, as_typed, connect
from support.sources import decided, relation


def replaced(expression, name="x", key=True, present=None):
    table = f"select {expression} as {name} from range(1, 101)"
    column = decided(table, keys=[name] * key)[name]
    types = {name: column.data_type}
    stand_ins = fit_stand_ins(as_text(relation(table), types)[name], np.arange(100), column, np.random.default_rng(1))
    present = np.ones(100, dtype=bool) if present is None else present
    synthetic = pa.table({name: draw_stand_ins(stand_ins, column, present, np.random.default_rng(0))})
    return (
        [value for (value,) in rows.fetchall()] for rows in (relation(table), as_typed(connect(), synthetic, types))
    )


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("range", "x"),
        ("-range", "x"),
        ("range::tinyint", "x"),
        ("(range + 2147483000)::int", "x"),
        ("range + 9007199254740993", "x"),
        ("range::decimal(6,2)", "x"),
        ("range::double", "x"),
        ("date '2020-01-01' + range::int", "x"),
        ("timestamptz '2020-01-01' + to_hours(range)", "x"),
        ("md5(range::varchar)::uuid", "x"),
        ("'syn_' || lpad(range::varchar, 3, '0')", "x"),
        ("'+999 ' || (100000000 + range)", "phone"),
        ("'a' || range || '@synthetic.example'", "email"),
        ("'Name ' || range", "first_name"),
    ],
)
def test_keys_stay_unique_and_are_never_real(expression, name):
    real, synthetic = replaced(expression, name)
    assert len(set(synthetic)) == 100
    assert not set(synthetic) & set(real)


@pytest.mark.parametrize(
    ("expression", "pattern"),
    [
        ("'PX-' || lpad(range::varchar, 6, '0')", r"PX-\d{6}"),
        ("'C' || lpad((range - 1)::varchar, 2, '0')", r"C\d{3}"),
        ("'KE/2024/' || 1000 + range * 37", r"KE/2024/\d{4}"),
        ("upper(left(md5(range::varchar), 10))", r"[0-9A-F]{10}"),
        ("if(range % 2 = 0, 'A-' || 10000 + range * 7, 'B ' || 10000 + range * 7)", r"(A-|B )\d{5}"),
        ("'10.0.' || range || '.7'", r"24\d(\.1\d\d){3}"),
        ("4000000000000000 + range * 7919", r"[1-9]\d{15}"),
        ("500000 + range", r"[1-9]\d{5}"),
    ],
)
def test_codes_keep_their_format_and_widen_only_when_it_is_full(expression, pattern):
    _, synthetic = replaced(expression)
    assert all(re.fullmatch(pattern, str(code)) for code in synthetic), synthetic[:5]


@pytest.mark.parametrize("seed", range(40))
def test_no_code_is_real_however_many_are_drawn(seed):
    rng, count = np.random.default_rng(seed), [1, 50, 5000][seed % 3]
    parts = [["", "", " "], ["", "a", "A", "ab"], ["", "-", "."], *[["", *"012"]] * (1 + seed % 4), ["", "a", "]", "^"]]
    codes = sorted({"".join(map(rng.choice, parts)) for _ in range(300)})
    synthetic = [
        code for form in fit_formats(codes, RealCodes.of(pa.array(codes)), 5, rng) for code in form.draw(count, rng)
    ]
    assert len(set(synthetic)) == len(synthetic)
    assert not {code.strip().lower() for code in synthetic} & {code.strip().lower() for code in codes}


def test_a_format_that_few_individuals_share_is_not_kept():
    codes = [f"{n:05d}" for n in range(0, 9000, 90)] + [f"SPY-007-{n}" for n in range(4)]
    [kept] = fit_formats(codes, RealCodes.of(pa.array(codes)), 5, np.random.default_rng(0))
    assert "".join(kept.places).isdigit()


def test_stand_ins_do_not_depend_on_which_values_are_real():
    assert list(replaced("range + 10000"))[1] == list(replaced("range * 7 + 10000"))[1]


def test_repeats_and_nulls_are_kept():
    _, synthetic = replaced("'C' || range % 20", "customer_id", key=False, present=np.arange(100) >= 50)
    assert synthetic[:50] == [None] * 50
    assert len(set(synthetic[50:])) == 10


@pytest.mark.parametrize("expression", ["(range + 100)::utinyint", "range > 5"])
def test_a_type_with_no_room_is_refused(expression):
    with pytest.raises(UnderstudyError, match="Cast the column to BIGINT or VARCHAR"):
        replaced(expression)
