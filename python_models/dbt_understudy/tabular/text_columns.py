"""Operations on Arrow columns of text."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.tabular.values import Ints, Mask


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


def beside(left: pa.Table, right: pa.Table) -> pa.Table:
    return pa.table([*left.columns, *right.columns], names=[*left.column_names, *right.column_names])


def is_same(left: pa.ChunkedArray, right: pa.ChunkedArray) -> Mask:
    both_null = pc.and_(pc.is_null(left), pc.is_null(right))
    return np.asarray(pc.coalesce(pc.equal(left, right), both_null).to_numpy(zero_copy_only=False))


def with_column(rows: pa.Table, name: str, text: pa.ChunkedArray | pa.Array) -> pa.Table:
    return rows.set_column(rows.column_names.index(name), name, pc.cast(text, pa.string()))


def presence(is_present: Mask) -> pa.ChunkedArray:
    """What stands for an identifier until its made-up value is drawn."""
    return take(pa.chunked_array([["present"]]), is_present - 1)


def unusual_people(text: pa.ChunkedArray, person: Ints) -> int:
    """How many individuals have a value other than the commonest. Only they are evidence of a pattern."""
    codes = codes_of(text) + 1
    return len(np.unique(person[codes != np.bincount(codes, minlength=1).argmax()]))
