"""The real rows as hashes, so that a sampler can refuse a copy without holding a value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.tabular.sql import row_hash, scratch, text_columns
from dbt_understudy.tabular.values import Mask


@dataclass(frozen=True)
class KnownRows:
    columns: tuple[str, ...]
    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, rows: duckdb.DuckDBPyRelation, types: Mapping[str, str]) -> "KnownRows":
        return cls(tuple(types), np.sort(_hashes(text_columns(rows, types))))

    def __call__(self, rows: pa.Table) -> Mask:
        hashes = text_hashes(rows, self.columns)
        # In order, the searches stay in the processor's cache.
        order, places = np.argsort(hashes), np.empty(len(hashes), dtype=np.int64)
        places[order] = np.searchsorted(self.hashes, hashes[order])
        return np.asarray(self.hashes[places % len(self.hashes)] == hashes)


def text_hashes(rows: pa.Table, columns: Sequence[str]) -> NDArray[np.uint64]:
    """Equal for rows that are equal in these columns of text. NULL equals NULL."""
    return _hashes(scratch().from_arrow(rows.select(columns))) if columns else np.zeros(len(rows), dtype=np.uint64)


def _hashes(text: duckdb.DuckDBPyRelation) -> NDArray[np.uint64]:
    return np.asarray(text.project(row_hash(text.columns)).to_arrow_table().column(0).to_numpy(), dtype=np.uint64)
