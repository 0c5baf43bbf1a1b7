"""The steps that the dbt nodes, `Synthesizer` and the commands share."""

from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.audit.finding import not_applicable
from dbt_understudy.audit.full_scan import FullScan
from dbt_understudy.audit.registry import CHECKS, ByChance, Check, required_findings
from dbt_understudy.progress import Progress
from dbt_understudy.tabular.sql import connect
from support.people import people
from support.sources import audit_rows, decided, make_source, relation


def test_the_order_of_the_rows_changes_nothing():
    table = people(600)
    first, second = (Synthesizer(seed=0).fit(rows).sample(50) for rows in (table, table.take(np.arange(600)[::-1])))
    assert first.equals(second)


def test_a_fit_leaves_no_table_in_the_callers_connection():
    connection = connect()
    Synthesizer(seed=0).fit(connection.from_arrow(people(600)))
    with pytest.raises(UnderstudyError, match="fewer than 20"):
        Synthesizer(seed=0).fit(connection.from_arrow(people(600)[:5]))
    assert connection.sql("from duckdb_tables()").fetchall() == []
    assert connection.sql("from duckdb_views() where view_name like '%understudy%'").fetchall() == []


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    real=st.lists(st.tuples(st.integers(0, 14), st.none() | st.integers(0, 5)), min_size=1, max_size=80),
    drawn=st.lists(st.none() | st.integers(-1, 6), min_size=1, max_size=9),
)
def test_the_full_scan_counts_the_cells_that_too_few_individuals_hold(real, drawn):
    def holders(test):
        return len({person for person, value in real if value is not None and test(value)})

    def rows(cells, **others):
        numbers = pa.array(cells, pa.int64())
        return relation({"number": numbers, "label": numbers.cast(pa.string()), **others})

    columns = [
        c.model_copy(update={"min_individuals": 3})
        for c in decided("select 1::bigint as number, 'a' as label").values()
    ]
    scan = FullScan(
        rows([value for _, value in real], _understudy_individual=[person for person, _ in real]), rows(drawn)
    )
    cells = [cell for cell in drawn if cell is not None]
    found = scan.rare_cells(columns)
    assert found["label"] == sum(holders(cell.__eq__) < 3 for cell in cells)
    assert found["number"] == sum(min(holders(cell.__le__), holders(cell.__ge__)) < 3 for cell in cells)


def test_a_check_in_the_registry_is_run_and_required(monkeypatch):
    source = make_source(people(600))
    added = Check("Height", "Is it tall?", lambda inputs: [not_applicable("tall", "rows", "never mind")], ByChance())
    monkeypatch.setitem(CHECKS, "tall", added)
    found = {(finding.check, finding.column) for finding in audit_rows(source, source.rows, source.rows)}
    assert set(required_findings(source.columns)) - found == {("drawn_by_generator", None)}
    assert ("tall", None) in found


def test_progress_is_told_by_time_and_not_by_step(monkeypatch):
    now, lines = [0.0], []
    monkeypatch.setattr("dbt_understudy.progress.time", SimpleNamespace(monotonic=lambda: now[0]))
    progress = Progress(lines.append, 1000, "steps")
    for step in range(1, 1001):
        now[0] = step / 40
        progress.reach(step)
    assert lines == ["400 of 1,000 steps, about 15 s left", "800 of 1,000 steps, about 5 s left"]
