"""Rows with nested columns, and the same rows with a column for each field."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from dbt_understudy.config.columns import types_of
from dbt_understudy.config.expressions import as_cell, work_out
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.tabular.sql import Relation, quote
from dbt_understudy.tabular.text_columns import beside, with_column


def flattened(rows: Relation, nestings: Sequence[Nesting], *, keeps_cells: bool = False) -> Relation:
    """The fields come last. The nested columns are emptied, unless it `keeps_cells`."""
    if not nestings:
        return rows
    emptied = ", ".join(f"null::{nesting.data_type} as {quote(nesting.column)}" for nesting in nestings)
    fields = (
        f"cast({field.read} as {field.policy.data_type}) as {quote(field.policy.column)}"
        for nesting in nestings
        for field in nesting.fields
    )
    return rows.project(", ".join(["*" if keeps_cells else f"* replace ({emptied})", *fields]))


def flattened_text(rows: pa.Table, nestings: Sequence[Nesting]) -> pa.Table:
    """Rows as text, with the fields of those of the columns that they have."""
    for nesting in (nesting for nesting in nestings if nesting.column in rows.column_names):
        reads = [as_cell(field.read, field.policy.data_type) for field in nesting.fields]
        fields = work_out(rows, {nesting.column: nesting.data_type}, reads)
        rows = beside(rows, fields.rename_columns([policy.column for policy in nesting.policies]))
    return rows


def nested(rows: pa.Table, nestings: Sequence[Nesting]) -> pa.Table:
    """Rows as text, with each nested column put together from its fields."""
    for nesting in nestings:
        types = types_of(nesting.policies)
        cells = work_out(rows, types, [as_cell(nesting.write, nesting.data_type)]).column(0)
        rows = with_column(rows, nesting.column, cells).drop_columns(list(types))
    return rows


def without_fields(types: Mapping[str, str], nestings: Sequence[Nesting]) -> dict[str, str]:
    fields = {policy.column for nesting in nestings for policy in nesting.policies}
    return {name: data_type for name, data_type in types.items() if name not in fields}
