"""Cuts a child's synthetic owners into files, each with about a chunk's worth of children to be drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.scale import chunk_rows
from dbt_understudy.domain.values import Ints
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.related.drawing import CHILDREN


@dataclass(frozen=True)
class Slice:
    path: Path
    # The most rows that are drawn for these owners, those with no parent included.
    rows: int

    def read(self) -> pa.Table:
        return pq.ParquetFile(self.path).read()


def write_slices(batches: Iterable[pa.Table], generator: Generator, folder: Path) -> list[Slice]:
    """The owners come with their counts. No slice is under half a chunk, since thresholds are met in each."""
    columns, slices, waiting = len(generator.blueprint.columns), list[Slice](), list[pa.Table]()
    most = chunk_rows(columns)

    def weights(owners: pa.Table) -> Ints:
        return np.asarray(owners[CHILDREN].to_numpy() + owners.num_columns // columns)

    def cut(owners: pa.Table, weight: float) -> pa.Table:
        own = owners[: np.searchsorted(np.cumsum(weights(owners)), weight) + 1]
        rows = int(own[CHILDREN].to_numpy().sum())
        slices.append(Slice(folder / f"owners-{len(slices)}", rows + round(generator.kinship.unparented * rows)))
        pq.write_table(own, slices[-1].path, write_statistics=False)
        return owners[len(own) :]

    for batch in batches:
        owners = pa.concat_tables([*waiting, batch.filter(batch[CHILDREN].to_numpy() > 0)])
        while weights(owners).sum() >= 1.5 * most:
            owners = cut(owners, most)
        waiting = [owners]
    while len(owners):
        total = weights(owners).sum()
        owners = cut(owners, total / 2 if total > most else total)
    if not slices:
        raise UnderstudyError(
            f"{generator.blueprint.columns[0].model}: no synthetic parent was drawn with a row here. Raise the "
            "parent's `rows`, or keep fewer of its rows that have none."
        )
    return slices
