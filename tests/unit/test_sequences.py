"""One individual's rows in a table with no parent."""

import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer
from support.sources import audit_rows, make_source, relation

EVENTS = """
select 'C' || (10000 + who) as customer_id, 'c' || who || '@shop.example' as email, who % 3 as plan,
    timestamp '2024-01-01 09:00' + to_days((hash(who) % 200)::int + turn::int * (3 + 4 * (who % 3)::int)) +
    to_hours((hash(who, turn) % 8)::int) as seen,
    round(hash(who, 1) % 1000 + 20 * turn + hash(who, turn, 2) % 3000 / 100, 2) as balance, hash(who, turn,
    3) % 1000 as score
from range(900) people(who), range(9) turns(turn) where turn <= hash(who, 4) % 9
"""
STEPS = """
select corr(balance, before), median(days) filter (plan = 0), median(days) filter (plan = 2), max(hour(seen)),
min(hour(seen))
from (select *, lag(balance) over own as before, round(epoch(seen - lag(seen) over own) / 86400) as days
    from rows window own as (partition by customer_id order by seen))
"""


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    Synthesizer(seed=0).fit(relation(EVENTS)).save(folder)
    return Synthesizer.load(folder, seed=0)


def test_gaps_steps_and_what_stays_the_same_are_kept(fitted):
    synthetic = relation(fitted.sample(5000))
    [(alike, *times)] = synthetic.query("rows", STEPS).fetchall()
    assert alike > 0.95
    assert times == [3, 11, 16, 9]
    counts = "count(*), count(distinct customer_id), count(distinct (customer_id, email, plan))"
    [(rows, people, steady)] = synthetic.aggregate(counts).fetchall()
    assert (rows, steady, rows / people) == (5000, people, pytest.approx(5, abs=0.4))


def test_a_condition_still_gives_exactly_the_rows_asked_for(fitted):
    assert fitted.sample(700, where="plan = 1")["plan"].to_pylist() == [1] * 700
    assert len(fitted.sample(1)) == 1


def blocking(source, rows):
    findings = audit_rows(source, rows, rows[:1])
    return {finding.measure for finding in findings if finding.status == "fail"}


def test_the_audit_sees_broken_sequences_and_an_extreme_individual():
    source = make_source(EVENTS)
    rows = source.rows.filter(source.training)
    owners = rows["customer_id"].take(np.random.default_rng(0).permutation(len(rows))).to_pylist()
    found = blocking(
        source,
        rows.set_column(
            0,
            "customer_id",
            pa.array(["busy"] * 50 + [f"{n}" if n % 4 == 0 else owner for n, owner in enumerate(owners[50:])]),
        ),
    )
    assert {"step_lost", "gap_ks", "extreme_counts", "children_ks"} <= found


def test_the_audit_sees_a_person_copied_across_rows_although_no_row_is():
    """Each column is shuffled within each person, and their counts and averages still give them away."""
    source = make_source(
        "select 'C' || range // 12 as customer_id, "
        + ", ".join(f"hash(range, {n}) % 1000 as c{n}" for n in range(8))
        + " from range(9600)"
    )
    rows, person, rng = source.rows.filter(source.training), source.person[source.training], np.random.default_rng(0)
    mixed = pa.table({name: rows[name].take(np.lexsort((rng.random(len(rows)), person))) for name in rows.column_names})
    assert "joined_auc" in blocking(source, mixed)
