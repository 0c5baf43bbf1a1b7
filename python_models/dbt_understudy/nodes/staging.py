"""Samples the candidate into private Parquet files, here or on Spark, and reads it back."""

import os
import shutil
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.runtime import Session
from dbt_understudy.pipeline import spark
from dbt_understudy.pipeline.sample import candidate_job
from dbt_understudy.pipeline.sampling_job import stream
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.memory import cap_memory
from dbt_understudy.tabular.sql import Relation, glob_literal, typed_cell

MASTER, STAGING = "UNDERSTUDY_SPARK", "UNDERSTUDY_SPARK_STAGING"


def staged_candidate(session: Session, inputs: Inputs, generator: Generator) -> tuple[Relation, bool]:
    """The candidate's rows, and whether they were reused."""
    folder, reused = inputs.cache.folder(
        "candidate", inputs.candidate_key(generator), lambda to: _write(session, inputs, generator, to)
    )
    files = ", ".join(map(glob_literal, sorted(folder.glob("part-*.parquet"))))
    cells = (typed_cell(f"c{j}", *column) for j, column in enumerate(inputs.plan.types.items()))
    return session.sql(f"select {', '.join(cells)} from read_parquet([{files}], hive_partitioning = false)"), reused


def _write(session: Session, inputs: Inputs, generator: Generator, folder: Path) -> None:
    settings = inputs.plan.settings
    master = os.environ.get(MASTER, settings.spark)
    # Whoever draws a chunk reads its owners from here, and Spark's executors write here.
    with tempfile.TemporaryDirectory(dir=os.environ.get(STAGING, folder) if master else folder) as name:
        shared = Path(name).resolve()
        seed = int(inputs.rng("sample", generator).integers(2**63))
        job = candidate_job(inputs.table, generator, seed, inputs.rng("children"), shared)
        # The real rows have been let go, and the workers need their memory.
        pa.default_memory_pool().release_unused()
        cap_memory(session, job.rows, len(inputs.plan.columns))
        if master:
            inputs.log(f"sampling {job.chunks:,} chunks on Spark")
            spark.stage(job, spark.session_for(master), shared)
            for path in shared.glob("part-*.parquet"):
                shutil.move(path, folder)
            return
        for index, rows in enumerate(stream(job, settings.device, inputs.log)):
            named = rows.rename_columns([f"c{j}" for j in range(rows.num_columns)])
            pq.write_table(named, folder / f"part-{index:06d}.parquet", compression="zstd", write_statistics=False)
