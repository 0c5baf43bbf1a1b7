"""Follows foreign keys between rows in memory. A parent's columns are named `model.column`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.family import Reference
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.text_columns import beside, is_filled, joined_text, places_in, take
from dbt_understudy.tabular.values import Ints, evaluate


def qualified(model: str, column: str) -> str:
    return f"{model}.{column}"


def parent_keys(reference: Reference, types: Mapping[str, str], parents: pa.Table) -> list[pa.ChunkedArray]:
    """Each parent's key, spelt as the child's types spell it."""
    keys = []
    for foreign_key, parent_key in zip(reference.columns, reference.parent_columns, strict=True):
        text = parents[qualified(reference.parent, parent_key)]
        is_plain = types[foreign_key] == "VARCHAR" or types[foreign_key].endswith("ZONE")
        keys.append(text if is_plain else evaluate(f"try_cast(x as {types[foreign_key]})::varchar", text))
    return keys


def match(reference: Reference, types: Mapping[str, str], rows: pa.Table, parents: pa.Table) -> Ints:
    """For each row, its parent's place, or -1."""
    keys = joined_text([rows[name] for name in reference.columns])
    return places_in(keys, joined_text(parent_keys(reference, types, parents)))


def as_parent(model: str, source: Source) -> Source:
    """A model's real rows as its children see them, each beside its own owner's."""
    names = [qualified(model, column.column) for column in source.columns]
    columns = [column.model_copy(update={"column": name}) for column, name in zip(source.columns, names, strict=True)]
    rows = source.rows.rename_columns(names)
    if owner := source.owner:
        rows, columns = beside(rows, take(owner.real.rows, owner.row)), [*columns, *owner.real.columns]
    return Source(
        rows, columns, source.person, source.training, source.holdout, added=source.added, groups=source.groups
    )


def without_orphans(source: Source) -> Source:
    """A key that points nowhere becomes NULL or, where it may not be NULL, its row is left out."""
    rows, kept = source.rows, np.ones(len(source.rows), dtype=bool)
    for parent in source.parents:
        if parent.reference.is_required:
            kept &= parent.row >= 0
        elif parent.reference.kind == "lookup":
            is_whole = is_filled(source.rows, parent.reference.columns)
            for name in nullable_part(parent.reference, source):
                text = pc.if_else(pa.array(is_whole & (parent.row < 0)), pa.scalar(None, pa.string()), rows[name])
                rows = rows.set_column(rows.column_names.index(name), name, text)
    return replace(source, rows=rows, training=source.training & kept, holdout=source.holdout & kept)


def nullable_part(reference: Reference, source: Source) -> list[str]:
    required = {name for rule in source.constraints if rule.kind == "not_null" for name in rule.columns}
    return [name for name in reference.columns if name not in required]
