"""A column as codes into its distinct values, and those values' places on a number line."""

import math
from dataclasses import dataclass
from decimal import Context, Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.tabular.sql import is_instant, is_ordered, kind_of, scratch

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_EXACT = Context(prec=80)


@dataclass(frozen=True)
class Values:
    """Labels that lie on the number line come first, in order. The rest follow, and NULL is always the last."""

    codes: Ints
    labels: pa.Array
    axis: Floats
    origin: int = 0

    @property
    def null(self) -> int:
        return len(self.labels) - 1


def index_values(text: pa.ChunkedArray, data_type: str, place_sql: str = "") -> Values:
    """`place_sql` puts the text `x` on the number line, where its type has none."""
    labels = pc.unique(text).drop_null().sort()
    axis = to_axis(labels, data_type) if is_ordered(data_type) else np.full(len(labels), np.nan)
    if place_sql:
        axis = np.asarray(evaluate(place_sql, labels).to_numpy(), dtype=np.float64)
    if origin := _origin(axis, data_type):
        axis = to_axis(labels, data_type, origin)
    axis = np.where(np.isfinite(axis), axis, np.nan)
    order = np.argsort(axis, kind="stable")
    labels = pa.concat_arrays([labels.take(order), pa.nulls(1, labels.type)])
    codes = pc.index_in(text, value_set=labels, skip_nulls=False).to_numpy().astype(np.int64)
    return Values(codes, labels, axis[order][: np.isfinite(axis).sum()], origin)


def _origin(axis: Floats, data_type: str) -> int:
    """The leading digits that all values share, where they are too long for a double to tell neighbours apart."""
    if kind_of(data_type) not in ("integer", "fraction") or data_type in ("FLOAT", "DOUBLE") or not len(axis):
        return 0
    size, spread = float(np.abs(axis).max()), float(np.ptp(axis))
    if size < 1e12 or spread > size * 1e-6:
        return 0
    unit = 10 ** math.ceil(math.log10(max(10 * spread, size * 1e-14, 1)))
    return int(round(axis[0] / unit) * unit)


def to_axis(labels: pa.Array, data_type: str, origin: int = 0) -> Floats:
    """Numbers less the origin, dates in days, and other times in microseconds."""
    if origin:
        return np.array([float(_EXACT.subtract(Decimal(label), origin)) for label in labels.to_pylist()])
    return np.asarray(evaluate(axis_sql(data_type), labels).to_numpy(), dtype=np.float64)


def axis_sql(data_type: str) -> str:
    """The place on the number line of the text `x`."""
    kind = kind_of(data_type)
    if kind == "date":
        return "epoch(cast(x as date)) / 86400"
    if kind == "time":
        return f"epoch_us(cast(x as {'timestamp' if data_type.startswith('TIMESTAMP') else data_type}))::double"
    return "cast(x as double)"


def from_axis(numbers: Floats, data_type: str, origin: int = 0) -> pa.Array:
    """The reverse of `to_axis`, as text."""
    if origin:
        exact = [f"{_EXACT.add(Decimal(repr(number)), origin):f}" for number in numbers.tolist()]
        return evaluate(f"cast(cast(x as {data_type}) as varchar)", pa.array(exact, pa.string())).combine_chunks()
    if data_type == "DATE":
        value = "date '1970-01-01' + cast(x as integer)"
    elif data_type == "TIME":
        value = "time '00:00' + to_microseconds(cast(x as bigint))"
    elif data_type == "INTERVAL":
        value = "make_timestamp(cast(x as bigint)) - timestamp '1970-01-01'"
    elif kind_of(data_type) == "time":
        value = f"cast(make_timestamp(cast(x as bigint)) as {data_type.removesuffix(' WITH TIME ZONE')})"
    else:
        # A double next to the end of a 64-bit range can round past it.
        value = f"coalesce(try_cast(x as {data_type}), try_cast(nextafter(x, 0) as {data_type}))"
    return evaluate(f"cast({value} as varchar)", pa.array(numbers)).combine_chunks()


def evaluate(expression: str, x: pa.Array) -> pa.ChunkedArray:
    """A SQL expression of `x`, for each of its values."""
    return scratch().from_arrow(pa.table({"x": x})).project(expression).to_arrow_table().column(0)


def comparable(text: pa.ChunkedArray, data_type: str) -> Floats:
    """Numbers, or instants in microseconds. NULL and infinities are NaN."""
    numbers = to_axis(text, "TIMESTAMP" if is_instant(data_type) else data_type)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def numbers_of(text: pa.ChunkedArray, data_type: str) -> Floats:
    """Each cell's place on the number line, or NaN."""
    values = index_values(text, data_type)
    return np.append(values.axis, np.nan)[np.minimum(values.codes, len(values.axis))]


@dataclass(frozen=True)
class Counts:
    """One column's size, which says nothing about its values."""

    rows: int
    present: int
    distinct: int
    # The rows whose value too few individuals hold, where that is known.
    rare: int = 0
