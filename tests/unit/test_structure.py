"""The record of a table's structure, and adding a kind of pattern."""

from dataclasses import replace
from itertools import permutations
from typing import Literal

import numpy as np
import pyarrow.compute as pc
import pytest

from dbt_understudy import Synthesizer
from dbt_understudy.config.columns import helper_column
from dbt_understudy.structure.learning import learn_structure
from dbt_understudy.structure.patterns.pattern import HiddenColumn, RowPattern
from dbt_understudy.structure.patterns.registry import KINDS
from dbt_understudy.tabular.text_columns import with_column
from support.sources import make_source, relation

VISITS = """
select 'P' || (100000 + range // 4) as patient_id, (hash(range // 4) % 9)::varchar || ' north' as town,
    date '2024-01-01' + (hash(range) % 300)::int as admitted, admitted + 1 + (hash(range, 1) % 5)::int as left_on,
    (hash(range, 2) % 900)::int as fee, (hash(range, 3) % 70)::int as tax, fee + tax + 4321 as total
from range(4000)
"""


def learned(source):
    return learn_structure(source, np.random.default_rng(0))[0]


def test_it_lists_columns_and_kinds_and_no_constant():
    found = learned(make_source(VISITS)).by_kind()
    assert found["time order"] == ["admitted"]
    assert found["group constant"] == ["patient_id", "town"]
    assert found["sum"] == ["total (from fee, tax)"]
    assert found["offset"] == ["left_on (from admitted)"]
    assert "admitted < left_on" in found["ordering"]
    assert "4321" not in str(found)


def test_the_profile_says_whether_a_column_of_few_values_needs_an_offset():
    source = make_source(
        "select (hash(range) % 60)::int as low, low + (hash(range, 1) % 4)::int as high from range(6000)",
        overrides={"high": {"sensitivity": "low", "reason": "Shared"}},
    )
    assert source.counts["high"].rare == 0
    assert "offset" not in learned(source).by_kind()
    with_rare = replace(source, counts=source.counts | {"high": replace(source.counts["high"], rare=3)})
    assert learned(with_rare).by_kind()["offset"] == ["high (from low)"]


class Multiple(RowPattern):
    """A column that is another times a small whole number, which is drawn in its place."""

    kind: Literal["multiple"] = "multiple"
    column: str
    unit: str

    @classmethod
    def find(cls, table, earlier, rng):
        for column, unit in permutations(table.amounts, 2):
            if not (table.amounts[column] % table.amounts[unit]).any():
                yield cls(column=column, unit=unit)

    @property
    def columns(self):
        return self.column, self.unit, "_understudy_times"

    @property
    def target(self):
        return self.column

    def encode(self, table):
        times = pc.divide(*(table.rows[name].cast("int64") for name in self.columns[:2]))
        return [HiddenColumn(helper_column(self.columns[2], table.columns[self.column]), times.cast("string"))]

    def restore(self, rows, drawing):
        return with_column(rows, self.column, pc.multiply(*(rows[name].cast("int64") for name in self.columns[1:])))


@pytest.mark.parametrize("is_registered", [False, True])
def test_a_new_kind_is_one_class_and_one_entry(is_registered, tmp_path):
    real = relation(
        "select (200 + hash(range) % 700)::int as price, price * (1 + range % 4)::int as cost from range(3000)"
    )
    before = list(KINDS)
    try:
        if is_registered:
            KINDS.insert(0, Multiple)
        Synthesizer(seed=0).fit(real).save(tmp_path)
        rows = relation(Synthesizer.load(tmp_path).sample(1000))
    finally:
        KINDS[:] = before
    assert rows.columns == real.columns
    assert (len(rows.filter("cost % price = 0")) == 1000) == is_registered


def contracts(ends_on="null"):
    return relation(
        f"""
        select strftime(start, '%Y%m%d')::int as starts_on,
            if(plan = 'open', {ends_on}, strftime(start + 20 + (hash(range, 1) % 9)::int, '%Y%m%d')::int) as ends_on,
            plan, 20000000 + (hash(range, 2) % 300000)::int as premium
        from (
            select range, date '2022-01-01' + (hash(range) % 900)::int as start,
                ['open', 'fixed', 'trial'][1 + range % 3] as plan
            from range(4000)
        )
        """
    )


def day(column):
    return f"try_strptime({column}::varchar, '%Y%m%d')"


def test_a_date_held_as_a_number_is_found_and_an_amount_of_that_size_is_not():
    found = learned(make_source(contracts().sql_query())).by_kind()
    assert found["compact date"] == ["starts_on", "ends_on"]
    assert found["offset"] == ["ends_on (from starts_on)"]


@pytest.mark.parametrize("placeholder", ["null", "0", "99999999"])
def test_a_date_held_as_a_number_is_drawn_as_a_date(placeholder, tmp_path):
    real = contracts(placeholder)
    Synthesizer(seed=0).fit(real).save(tmp_path)
    rows = relation(Synthesizer.load(tmp_path).sample(2000))
    assert rows.types == real.types
    assert not len(rows.filter(f"{day('starts_on')} is null"))
    assert rows.filter("plan = 'open'").project("ends_on").distinct().fetchall() == [
        (None if placeholder == "null" else int(placeholder),)
    ]
    ended = rows.filter("plan != 'open'")
    lasting = ended.filter(f"datediff('day', {day('starts_on')}, {day('ends_on')}) between 20 and 28")
    assert len(lasting) == len(ended) > 1000


@pytest.mark.parametrize("where", ["starts_on between 20230115 and 20230420", "ends_on = 99999999"])
def test_a_condition_reads_the_value_as_it_is_stored(where):
    rows = relation(Synthesizer(seed=0).fit(contracts("99999999")).sample(500, where=where))
    assert len(rows.filter(where)) == 500
