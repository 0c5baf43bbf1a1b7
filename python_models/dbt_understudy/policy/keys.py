"""Proposes keys for new tables, starting from what each column is classified as."""

from collections.abc import Mapping, Sequence

from dbt_understudy.policy.classify import classify
from dbt_understudy.policy.column_profile import ColumnProfile, gather
from dbt_understudy.policy.taxonomy import snake
from dbt_understudy.structure.keys.proposals import KeyCandidate, Proposal, propose_references
from dbt_understudy.tabular.sql import Relation


def propose(tables: Mapping[str, Relation]) -> dict[str, Proposal]:
    """The tables are on one connection."""
    proposals = {}
    for name, rows in tables.items():
        profiles = gather(rows, len(rows))
        columns = {c.name: KeyCandidate(c.name, snake(c.name, unglue=True), c.data_type, c.counts) for c in profiles}
        proposals[name] = Proposal(name, snake(name), rows, columns, [(key,)] if (key := propose_key(profiles)) else [])
    propose_references(proposals)
    return proposals


def propose_key(table: Sequence[ColumnProfile]) -> str | None:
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
