"""Sampling as chunks, each a pure function of the generator, the seed and its number. Anything can draw any chunk."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

import loky
import numpy as np
import pyarrow as pa

from dbt_understudy.config.conditions import Stratum
from dbt_understudy.config.settings import Device
from dbt_understudy.datasets.nested import nested
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.pipeline.partitions import Partition
from dbt_understudy.progress import Log, Progress
from dbt_understudy.synthesis.generator import EVERYONE, Generator
from dbt_understudy.synthesis.identifiers.stand_ins import Chunk
from dbt_understudy.synthesis.relational.model import Parents
from dbt_understudy.synthesis.sampling.sampler import ModeCounts
from dbt_understudy.tabular.memory import chunk_rows
from dbt_understudy.tabular.row_hashes import KnownRows

# A process takes about as long to start as a chunk does to draw.
MIN_CHUNKS_FOR_WORKERS = 4
# A GPU takes only the networks' part of a chunk, which is a little over half. So a few cores outrun it.
CUDA_ROWS, CUDA_CORES = 1_000_000, 2
MIN_SHARE_DRAWN = 0.9
INDIVISIBLE = (
    "for a table with a key that has neither a made-up column nor its owner's key. Use fewer rows, "
    "or add an identifier to the key."
)
_job: list["Job"] = []


@dataclass
class Job:
    generator: Generator
    rows: int
    seed: int
    strata: Sequence[Stratum] = EVERYONE
    known: KnownRows | None = None
    groups: Sequence[ModeCounts] | None = None
    # Lookups and second parents, whole. A child's owners come in partitions, and decide its number of rows.
    parents: Parents = field(default_factory=dict)
    owners: Sequence[Partition] = ()
    chunks: int = field(init=False)

    def __post_init__(self) -> None:
        most = chunk_rows(len(self.generator.spec.released))
        self.chunks = 1 if self.is_indivisible else len(self.owners) or -(-self.rows // most)

    @property
    def is_indivisible(self) -> bool:
        """Whether a key could repeat from one chunk to another."""
        spec, relational = self.generator.spec, self.generator.relational
        made_up = {name for name, stand_ins in spec.stand_ins.items() if stand_ins.distinct_share == 1} - set(
            spec.parent_copies
        )
        keys = [set(rule.columns) for rule in spec.constraints if rule.kind == "unique"]
        keys += [{column.column} for column in spec.released if column.is_key and column.references]
        return any(not (made_up & key or (relational.owner and set(relational.owner.columns) <= key)) for key in keys)

    def chunk(self, index: int) -> pa.Table:
        """Rows as text."""
        count, rng, parents = self.chunks, np.random.default_rng([self.seed, index]), dict(self.parents)
        rows, most = (self.rows + index) // count, -(-self.rows // count)
        if owner := self.generator.relational.owner:
            parents[owner] = pa.concat_tables(partition.read() for partition in self.owners[index::count])
            most = max(partition.rows for partition in self.owners)
        place = Chunk(index, count, most, self.seed)
        batches = list(
            self.generator.sample(
                rows, rng, self.strata, reject=self.known, groups=self.groups, parents=parents, chunk=place
            )
        )
        if sum(map(len, batches)) < (1 if self.generator.relational.owner else MIN_SHARE_DRAWN * rows):
            raise UnderstudyError(
                f"{self.generator.spec.columns[0].model}: nearly every row that the generator draws equals a real "
                "one, or has no parent to fit it. Add more individuals."
            )
        return nested(pa.Table.from_batches(batches), self.generator.spec.nestings)


def stream(job: Job, device: Device, log: Log) -> Iterator[pa.Table]:
    """The chunks in order, from a GPU or from every core. Only a few are in memory at once."""
    workers, progress, done = min(loky.cpu_count(), job.chunks), Progress(log, job.rows, "rows sampled"), 0
    pays_off = job.rows >= CUDA_ROWS and workers <= CUDA_CORES
    if device == "cuda" or (device == "auto" and pays_off):
        on_cuda = job.generator.engine.uses_cuda(device, pays_off=pays_off)
        job = replace(job, generator=replace(job.generator, on_cuda=on_cuda))
    is_shared = workers > 1 and job.chunks >= MIN_CHUNKS_FOR_WORKERS and not job.generator.on_cuda
    for rows in _from_workers(job, workers) if is_shared else map(job.chunk, range(job.chunks)):
        progress.reach(done := done + len(rows))
        yield rows


def _from_workers(job: Job, workers: int) -> Iterator[pa.Table]:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    pool, waiting = (
        loky.ProcessPoolExecutor(workers, initializer=_start, initargs=(job,), env=threads),
        deque[Future[pa.Table]](),
    )
    try:
        for index in range(job.chunks):
            waiting.append(pool.submit(_draw, index))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(kill_workers=bool(waiting))


def _start(job: Job) -> None:
    _job.append(job)


def _draw(index: int) -> pa.Table:
    return _job[0].chunk(index)
