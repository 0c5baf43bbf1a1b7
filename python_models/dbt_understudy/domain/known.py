"""The real rows as hashes, so that a sampler can refuse a copy without holding a value."""

from collections.abc import Mapping
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.domain.sql import row_hash, scratch, text_columns
from dbt_understudy.domain.values import Mask


@dataclass(frozen=True)
class KnownRows:
    columns: tuple[str, ...]
    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, rows: duckdb.DuckDBPyRelation, types: Mapping[str, str]) -> "KnownRows":
        return cls(tuple(types), np.sort(_hashes(text_columns(rows, types))))

    def __call__(self, rows: pa.Table) -> Mask:
        own = _hashes(scratch().from_arrow(rows.select(self.columns)))
        # In order, the searches stay in the processor's cache.
        order, places = np.argsort(own), np.empty(len(own), dtype=np.int64)
        places[order] = np.searchsorted(self.hashes, own[order])
        return np.asarray(self.hashes[places % len(self.hashes)] == own)


def _hashes(text: duckdb.DuckDBPyRelation) -> NDArray[np.uint64]:
    return np.asarray(text.project(row_hash(text.columns)).to_arrow_table().column(0).to_numpy(), dtype=np.uint64)
