"""How rows hang together: which parent each has, which belong to one individual, and in what order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.family import Reference
from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE
from dbt_understudy.domain.source import Parent, Source
from dbt_understudy.domain.sql import is_instant
from dbt_understudy.domain.values import Floats, Ints, Mask, evaluate, index_values

MAX_UNDATED_SHARE = 0.05
SCREENED_ROWS = 500


def qualified(model: str, column: str) -> str:
    return f"{model}.{column}"


def joined_text(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """One string for each row, which is NULL if any part is."""
    if len(columns) == 1:
        return columns[0]
    parts = [part for text in columns for part in (pc.binary_length(text).cast(pa.string()), text)]
    return pc.binary_join_element_wise(*parts, ":")


def is_filled(rows: pa.Table, columns: Iterable[str]) -> Mask:
    """Whether none of these columns is NULL."""
    return np.asarray(np.all([pc.is_valid(rows[name]).to_numpy() for name in columns], axis=0))


def codes_of(text: pa.ChunkedArray) -> Ints:
    """Equal strings get equal numbers, and NULL gets -1."""
    return places_in(text, pc.unique(text))


def is_repeat(rows: pa.Table, columns: Sequence[str]) -> Mask:
    """Whether an earlier row has the same values in these columns, none of them NULL."""
    codes = codes_of(joined_text([rows[name] for name in columns]))
    # Codes are numbered in order of first appearance.
    return np.asarray((codes >= 0) & (codes <= np.r_[-1, np.maximum.accumulate(codes)][:-1]))


def places_in(text: pa.ChunkedArray, known: pa.ChunkedArray) -> Ints:
    return np.asarray(pc.index_in(text, value_set=known, skip_nulls=True).fill_null(-1), dtype=np.int64)


def take(rows: pa.Table | pa.ChunkedArray, places: Ints) -> pa.Table:
    """The place -1 gives NULL."""
    return rows.take(pa.array(places, mask=places < 0))


def parent_keys(reference: Reference, types: Mapping[str, str], parents: pa.Table) -> list[pa.ChunkedArray]:
    """Each parent's key, spelt as the child's types spell it."""
    keys = []
    for own, theirs in zip(reference.columns, reference.parent_columns, strict=True):
        text = parents[qualified(reference.parent, theirs)]
        is_plain = types[own] == "VARCHAR" or types[own].endswith("ZONE")
        keys.append(text if is_plain else evaluate(f"try_cast(x as {types[own]})::varchar", text))
    return keys


def match(reference: Reference, types: Mapping[str, str], rows: pa.Table, parents: pa.Table) -> Ints:
    """For each row, its parent's place, or -1."""
    own = joined_text([rows[name] for name in reference.columns])
    return places_in(own, joined_text(parent_keys(reference, types, parents)))


def beside(left: pa.Table, right: pa.Table) -> pa.Table:
    return pa.table([*left.columns, *right.columns], names=[*left.column_names, *right.column_names])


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
    required = {name for own in source.constraints if own.kind == "not_null" for name in own.columns}
    return [name for name in reference.columns if name not in required]


@dataclass(frozen=True)
class Siblings:
    """Rows that share a parent, or else an individual, in order. A row with neither is left out."""

    rows: Ints
    group: Ints

    @classmethod
    def of(cls, group: Ints, *keys: Floats | Ints) -> "Siblings":
        order = np.lexsort((*reversed(keys), group))
        order = order[group[order] >= 0]
        return cls(order, group[order])

    @cached_property
    def is_first(self) -> Mask:
        return np.asarray(np.diff(self.group, prepend=-1) != 0)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Each row that follows a sibling: the one before it, and itself."""
        later = np.flatnonzero(~self.is_first)
        return self.rows[later - 1], self.rows[later]


def sibling_groups(source: Source) -> Ints | None:
    """Each real row's parent or, with no parent table, its individual if enough of them have several rows."""
    if source.owner:
        return source.owner.row
    individual = next((column.column for column in source.columns if column.is_individual), None)
    if individual is None:
        return None
    group = codes_of(source.rows[individual])
    several = (np.bincount(group[source.training & (group >= 0)]) > 1).sum()
    return group if several >= GROUPS_IN_A_RANGE * strictest(source.columns) else None


def strictest(columns: Sequence[ColumnPolicy]) -> int:
    return max(column.min_individuals for column in columns)


def numbers_of(text: pa.ChunkedArray, data_type: str) -> Floats:
    """Each cell's place on the number line, or NaN."""
    values = index_values(text, data_type)
    return np.append(values.axis, np.nan)[np.minimum(values.codes, len(values.axis))]


def time_column(source: Source, group: Ints) -> ColumnPolicy | None:
    """`order_by`, or else the earliest of the dates that nearly all rows have and that differ between siblings."""
    before, after = Siblings.of(np.where(source.training, group, -1)).pairs
    found = []
    for column in source.columns:
        if column.column == source.order_by:
            return column
        if is_instant(column.data_type) and column.treatment == "synthesise" and not column.treated:
            times = numbers_of(source.rows[column.column], column.data_type)
            differing = np.unique(source.person[after[np.abs(times[before] - times[after]) > 0]])
            if np.isnan(times).mean() <= MAX_UNDATED_SHARE and len(differing) >= column.min_individuals:
                found.append((np.nanmean(times[source.training]) / day_length(column.data_type), column))
    # A birth date comes long before any event, and is none.
    found = [entry for entry in found if entry[1].category != "birth_date"]
    return min(found, key=lambda entry: entry[0])[1] if found else None


def day_length(data_type: str) -> float:
    """A day, in the units of a date's or a timestamp's number line."""
    return 1.0 if data_type == "DATE" else 86_400e6


def find_copies(source: Source, parent: Parent) -> dict[str, str]:
    """The child's columns that always equal a column of their parent's."""
    rows = np.flatnonzero((source.training | source.holdout) & (parent.row >= 0))
    few = rows[:: len(rows) // SCREENED_ROWS + 1]
    screened, alike = parent.real.rows.take(parent.row[few]), dict[tuple[str | None, ...], list[ColumnPolicy]]()
    for theirs in parent.real.columns:
        alike.setdefault(tuple(screened[theirs.column].to_pylist()), []).append(theirs)
    copies = {}
    for own in source.columns:
        if own.treatment in ("withhold", "parent_key"):
            continue
        suspects = alike.get(tuple(source.rows[own.column].take(few).to_pylist()), [])
        for theirs in sorted(suspects, key=lambda column: not column.column.endswith(f".{own.column}"))[:3]:
            text = source.rows[own.column].take(rows)
            same = is_same(text, parent.real.rows[theirs.column].take(parent.row[rows])).all()
            is_alike = (own.is_replaced, own.data_type) == (theirs.is_replaced, theirs.data_type)
            if same and is_alike and unusual_people(text, source.person[rows]) >= own.min_individuals:
                copies[own.column] = theirs.column
                break
    return copies


def is_same(left: pa.ChunkedArray, right: pa.ChunkedArray) -> Mask:
    both_null = pc.and_(pc.is_null(left), pc.is_null(right))
    return np.asarray(pc.coalesce(pc.equal(left, right), both_null).to_numpy(zero_copy_only=False))


def unusual_people(text: pa.ChunkedArray, person: Ints) -> int:
    """How many individuals have a value other than the commonest. Only they are evidence of a pattern."""
    codes = codes_of(text) + 1
    return len(np.unique(person[codes != np.bincount(codes, minlength=1).argmax()]))
