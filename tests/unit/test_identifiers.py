import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.domain.sql import as_text, as_typed, connect
from dbt_understudy.synthesis.identifiers import draw_stand_ins, fit_stand_ins
from support.sources import decided, relation


def replaced(expression, name="x", key=True, present=None):
    table = f"select {expression} as {name} from range(1, 101)"
    column = decided(table, keys=[name] * key)[name]
    types = {name: column.data_type}
    stand_ins = fit_stand_ins(as_text(relation(table), types)[name], column)
    present = np.ones(100, dtype=bool) if present is None else present
    made = pa.table({name: draw_stand_ins(stand_ins, column, present, np.random.default_rng(0))})
    return ([value for (value,) in rows.fetchall()] for rows in (relation(table), as_typed(connect(), made, types)))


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
    real, made = replaced(expression, name)
    assert len(set(made)) == 100
    assert not set(made) & set(real)


def test_stand_ins_do_not_depend_on_which_values_are_real():
    assert list(replaced("range + 100"))[1] == list(replaced("range * 7 + 200"))[1]


def test_repeats_and_nulls_are_kept():
    _, made = replaced("'C' || range % 20", "customer_id", key=False, present=np.arange(100) >= 50)
    assert made[:50] == [None] * 50
    assert len(set(made[50:])) == 10


@pytest.mark.parametrize("expression", ["(range + 100)::utinyint", "range > 5"])
def test_a_type_with_no_room_is_refused(expression):
    with pytest.raises(UnderstudyError, match="Cast the column to BIGINT or VARCHAR"):
        replaced(expression)
