"""References between whole tables, followed in DuckDB. A parent's columns are named `model.column`."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from dbt_understudy.config.family import Reference
from dbt_understudy.datasets.foreign_keys import match, qualified
from dbt_understudy.tabular.sql import Relation, as_text, column_types, quote
from dbt_understudy.tabular.values import Ints


def named_as_parent(model: str, rows: Relation) -> Relation:
    return rows.project(", ".join(f"{quote(name)} as {quote(qualified(model, name))}" for name in rows.columns))


def key_sql(reference: Reference, types: Mapping[str, str]) -> list[str]:
    """The parent's key, in the child's `types`."""
    pairs = zip(reference.columns, reference.parent_columns, strict=True)
    return [
        f"try_cast({quote(qualified(reference.parent, parent_key))} as {types[foreign_key]})"
        for foreign_key, parent_key in pairs
    ]


def is_filled_sql(columns: tuple[str, ...]) -> str:
    return " and ".join(f"{quote(name)} is not null" for name in columns)


def joined(rows: Relation, reference: Reference, parents: Relation, how: str, *, is_named: bool = False) -> Relation:
    """`is_named` says that the child's columns are named as a parent's too."""
    names = {column: qualified(reference.child, column) if is_named else column for column in reference.columns}
    types = column_types(rows)
    keys = key_sql(reference, {column: types[name] for column, name in names.items()})
    condition = " and ".join(f"{quote(name)} = {key}" for name, key in zip(names.values(), keys, strict=True))
    return rows.set_alias(f"{reference.child} rows").join(
        parents.set_alias(f"{reference.parent} parents"), condition, how
    )


def orphans(rows: Relation, reference: Reference, parents: Relation) -> int:
    keys = rows.project(", ".join(map(quote, reference.columns))).filter(is_filled_sql(reference.columns))
    return len(joined(keys, reference, named_as_parent(reference.parent, parents), "anti"))


def totals(rows: Relation, reference: Reference, parents: pa.Table) -> Ints:
    """How many of the rows each parent has."""
    types = {name: column_types(rows)[name] for name in reference.columns}
    counted = rows.aggregate(f"{', '.join(map(quote, types))}, count(*) as _understudy_rows")
    used = as_text(counted, types | {"_understudy_rows": "BIGINT"})
    places, sizes = match(reference, types, used, parents), used["_understudy_rows"].cast(pa.int64()).to_numpy()
    return np.bincount(places[places >= 0], sizes[places >= 0], len(parents)).astype(np.int64)
