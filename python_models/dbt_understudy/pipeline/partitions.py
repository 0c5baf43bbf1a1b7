"""Cuts a child's synthetic owners into files, each with about a chunk's worth of children to be drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.relational.drawing import CHILDREN
from dbt_understudy.tabular.memory import chunk_rows
from dbt_understudy.tabular.values import Ints


@dataclass(frozen=True)
class Partition:
    path: Path
    # The most rows that are drawn for these owners, those with no parent included.
    rows: int

    def read(self) -> pa.Table:
        return pq.ParquetFile(self.path).read()


def write_partitions(batches: Iterable[pa.Table], generator: Generator, folder: Path) -> list[Partition]:
    """The owners come with their counts. No partition is under half a chunk, since thresholds are met in each."""
    columns, partitions, waiting = len(generator.spec.columns), list[Partition](), list[pa.Table]()
    most = chunk_rows(columns)

    def weights(owners: pa.Table) -> Ints:
        return np.asarray(owners[CHILDREN].to_numpy() + owners.num_columns // columns)

    def cut(owners: pa.Table, weight: float) -> pa.Table:
        taken = owners[: np.searchsorted(np.cumsum(weights(owners)), weight) + 1]
        rows = int(taken[CHILDREN].to_numpy().sum())
        partitions.append(
            Partition(folder / f"owners-{len(partitions)}", rows + round(generator.relational.unparented * rows))
        )
        pq.write_table(taken, partitions[-1].path, write_statistics=False)
        return owners[len(taken) :]

    for batch in batches:
        owners = pa.concat_tables([*waiting, batch.filter(batch[CHILDREN].to_numpy() > 0)])
        while weights(owners).sum() >= 1.5 * most:
            owners = cut(owners, most)
        waiting = [owners]
    while len(owners):
        total = weights(owners).sum()
        owners = cut(owners, total / 2 if total > most else total)
    if not partitions:
        raise UnderstudyError(
            f"{generator.spec.columns[0].model}: no synthetic parent was drawn with a row here. Raise the "
            "parent's `rows`, or keep fewer of its rows that have none."
        )
    return partitions
