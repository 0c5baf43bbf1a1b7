"""A column as codes into its distinct values, and those values' places on a number line."""

import threading
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.domain.sql import connect, is_ordered, kind_of

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_thread = threading.local()


@dataclass(frozen=True)
class Values:
    """Labels that lie on the number line come first, in order. The rest follow, and NULL is always the last."""

    codes: Ints
    labels: pa.Array
    axis: Floats

    @property
    def null(self) -> int:
        return len(self.labels) - 1


def index_values(text: pa.ChunkedArray, data_type: str) -> Values:
    labels = pc.unique(text).drop_null().sort()
    axis = to_axis(labels, data_type) if is_ordered(data_type) else np.full(len(labels), np.nan)
    axis = np.where(np.isfinite(axis), axis, np.nan)
    order = np.argsort(axis, kind="stable")
    labels = pa.concat_arrays([labels.take(order), pa.nulls(1, labels.type)])
    codes = pc.index_in(text, value_set=labels, skip_nulls=False).to_numpy().astype(np.int64)
    return Values(codes, labels, axis[order][: np.isfinite(axis).sum()])


def to_axis(labels: pa.Array, data_type: str) -> Floats:
    """Numbers as they are, dates in days, and other times in microseconds."""
    kind = kind_of(data_type)
    if kind == "date":
        number = "epoch(cast(x as date)) / 86400"
    elif kind == "time":
        number = f"epoch_us(cast(x as {'timestamp' if data_type.startswith('TIMESTAMP') else data_type}))"
    else:
        number = "x"
    return np.asarray(_evaluate(f"cast({number} as double)", labels).to_numpy(), dtype=np.float64)


def from_axis(numbers: Floats, data_type: str) -> pa.Array:
    """The reverse of `to_axis`, as text."""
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
    return _evaluate(f"cast({value} as varchar)", pa.array(numbers)).combine_chunks()


def _evaluate(expression: str, x: pa.Array) -> pa.ChunkedArray:
    # Opening a connection costs more than most of these queries, and a wide table runs thousands.
    if not hasattr(_thread, "connection"):
        _thread.connection = connect()
    return _thread.connection.from_arrow(pa.table({"x": x})).project(expression).to_arrow_table().column(0)
