"""The synthetic rows that a child's rows refer to: all of them, a batch at a time, or a sample with their children."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from dbt_understudy.config.columns import types_of
from dbt_understudy.config.family import Reference
from dbt_understudy.datasets.joins import is_filled_sql, joined, key_sql, named_as_parent, totals
from dbt_understudy.datasets.limits import MIN_OWNERS
from dbt_understudy.datasets.source import Source
from dbt_understudy.datasets.subset import PERSON, Subset, of_people, some_rows
from dbt_understudy.pipeline.prepare import Relatives
from dbt_understudy.tabular.memory import chunk_rows
from dbt_understudy.tabular.sql import Relation, as_text, column_types, row_hash, scalar, text_columns


def held_parents(reference: Reference, relatives: Relatives) -> pa.Table:
    return _shuffled(_beside_owners(reference.parent, relatives)).to_arrow_table()


def owner_batches(reference: Reference, relatives: Relatives) -> Iterator[pa.Table]:
    """Batches of one size, each a random sample of the rows."""
    rows, size = _beside_owners(reference.parent, relatives), len(relatives.candidates[reference.parent])
    count = -(-size // chunk_rows(len(rows.columns)))
    return (pa.Table.from_batches([batch]) for batch in _shuffled(rows).to_arrow_reader(-(-size // count)))


def attacked_rows(source: Source, candidate: Relation, relatives: Relatives) -> tuple[Source, pa.Table]:
    """About a chunk of the candidate as text, in whole groups of siblings, and the source with those rows' parents."""
    types = types_of(source.columns)
    parents = [
        replace(parent, synthetic_totals=totals(candidate, parent.reference, parent.synthetic))
        if parent.totals is not None
        else parent
        for parent in source.parents
    ]
    if not source.owner:
        individual = next((column.column for column in source.columns if column.is_individual), None)
        return replace(source, parents=parents), some_rows(candidate, types, individual)

    reference = source.owner.reference
    whose = f"if({is_filled_sql(reference.columns)}, {row_hash(reference.columns)}, {row_hash(types)})"
    rows = candidate.project(f"*, hash({whose}) as {PERSON}")
    share = max(chunk_rows(len(types)) / len(rows), MIN_OWNERS / scalar(rows, f"approx_count_distinct({PERSON})"))
    children = Subset(as_text(of_people(rows, share), types | {PERSON: "UBIGINT"}))

    owners = _beside_owners(reference.parent, relatives)
    share = min(share, chunk_rows(len(owners.columns)) / len(relatives.candidates[reference.parent]))
    owners = owners.project(f"*, hash(hash({', '.join(key_sql(reference, types))})) as {PERSON}")
    found = Subset(_shuffled(of_people(owners, share, set(children.people.tolist()))).to_arrow_table(), share=share)
    owner = replace(source.owner, synthetic=found.text.drop_columns(PERSON), synthetic_added=found.added)
    parents = [owner if parent.reference == reference else parent for parent in parents]
    return replace(source, parents=parents), children.text.drop_columns(PERSON)


def _beside_owners(model: str, relatives: Relatives) -> Relation:
    rows = named_as_parent(model, relatives.candidates[model])
    owner = relatives.plans[model].family.owner(model)
    return joined(rows, owner, _beside_owners(owner.parent, relatives), "left", is_named=True) if owner else rows


def _shuffled(rows: Relation) -> Relation:
    """As text, in an order that does not depend on how they were stored or joined."""
    return text_columns(rows.order(row_hash(rows.columns)), column_types(rows))
