"""Proposes a table's key."""

from collections.abc import Sequence

from dbt_understudy.policy.classify import classify
from dbt_understudy.policy.evidence import Evidence


def propose_key(table: Sequence[Evidence]) -> str | None:
    """The column most likely meant as the key. A few duplicates do not rule it out: they are a fault to report."""
    ranked = []
    for column in table:
        found = classify(column)
        is_named = found.basis == "name"
        is_code = found.category in ("person_id", "other_person_id", "record_id")
        if (
            is_code
            and column.counts.present == column.counts.rows
            and column.distinct_share >= (0.98 if is_named else 1)
        ):
            ranked.append(((is_named, column.counts.distinct), column.name))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None
