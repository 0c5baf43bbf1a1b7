"""Keys that `init --from` proposes."""

from dbt_understudy.policy.keys import propose
from dbt_understudy.tabular.sql import connect

TABLES = {
    "lines": "select range // 3 as order_id, range % 3 as line_no, range % 7 as quantity from range(900)",
    "orders": (
        "select range as id, range % 55 as customerId, ['EWR', 'JFK', 'LGA'][range % 3 + 1] as origin from range(300)"
    ),
    "customers": "select range as id, range % 9 as age from range(50)",
    "airports": "select unnest(['EWR', 'JFK', 'LGA', 'BOS']) as faa",
    "returns": "select range * 2.0 as order_id, range % 3 as line_no from range(100)",
}


def test_keys_come_from_names_and_values_and_never_from_small_numbers_alone():
    connection = connect()
    found = propose({name: connection.sql(sql) for name, sql in TABLES.items()})
    references = {
        (r.child, *r.columns, r.parent, *r.parent_columns) for proposal in found.values() for r in proposal.references
    }
    assert references == {
        ("lines", "order_id", "orders", "id"),
        ("orders", "customerId", "customers", "id"),
        ("orders", "origin", "airports", "faa"),
        ("returns", "order_id", "orders", "id"),
        ("returns", "order_id", "line_no", "lines", "order_id", "line_no"),
    }
    assert found["lines"].keys == [("order_id", "line_no")]
