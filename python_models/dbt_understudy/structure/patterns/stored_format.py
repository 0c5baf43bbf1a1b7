"""The base of every pattern that is a way of writing values down, such as a date held as a number."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy, helper_column
from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.text_columns import with_column


class StoredFormat(Pattern):
    """The column is modelled as what it stands for. Later kinds, the encoder and the network see only that."""

    column: str
    stored_type: str

    @property
    @abstractmethod
    def parts(self) -> Mapping[str, str]:
        """The modelled columns and their types. The first takes the column's place, and the rest are hidden."""

    @abstractmethod
    def encode(self, rows: pa.Table) -> Sequence[pa.ChunkedArray]:
        """The cells of each of the `parts`, from stored rows."""

    @abstractmethod
    def restore(self, rows: pa.Table) -> pa.ChunkedArray:
        """The stored cells, from rows that hold the `parts`."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.parts)


def plain_columns(table: TrainingTable, earlier: Sequence[Pattern]) -> Iterator[ColumnPolicy]:
    """Those that a format may claim: nothing else sets their values, or lists them as they are stored."""
    rules = [rule for rule in table.source.constraints if rule.formula or rule.kind == "accepted_values"]
    taken = {name for rule in rules for name in rule.columns} | {name for found in earlier for name in found.columns}
    for name, column in table.columns.items():
        if column.treatment == "synthesise" and not (column.treated or column.references or name in taken):
            yield column


def encode_formats(rows: pa.Table, formats: Sequence[StoredFormat]) -> pa.Table:
    for stored in formats:
        (name, text), *hidden = zip(stored.parts, stored.encode(rows), strict=True)
        rows = with_column(rows, name, text)
        for name, text in hidden:
            rows = rows.append_column(name, text)
    return rows


def restore_formats(rows: pa.Table, formats: Sequence[StoredFormat]) -> pa.Table:
    for stored in formats:
        rows = with_column(rows, stored.column, stored.restore(rows))
    return rows


def as_modelled(source: Source, formats: Sequence[StoredFormat]) -> Source:
    """Each part is protected as its column is."""
    columns, counts = {column.column: column for column in source.columns}, dict(source.counts)
    for stored in formats:
        (name, data_type), *hidden = stored.parts.items()
        columns[name] = columns[name].model_copy(update={"data_type": data_type})
        for part, part_type in hidden:
            columns[part], counts[part] = helper_column(part, columns[name], part_type), counts[name]
    return replace(source, rows=encode_formats(source.rows, formats), columns=list(columns.values()), counts=counts)
