"""Samples the candidate into private Parquet files, here or on Spark, and reads it back."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from dbt_understudy.audit.matches import RealRows
from dbt_understudy.domain.errors import refuse
from dbt_understudy.domain.known import KnownRows
from dbt_understudy.domain.scale import cap_memory
from dbt_understudy.domain.source import size_problems, types_of
from dbt_understudy.domain.sql import glob_literal, scratch, typed_cell
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.made_parents import owner_batches
from dbt_understudy.nodes.planning import HELD
from dbt_understudy.nodes.runtime import Relation, Session
from dbt_understudy.synthesis import spark
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.job import INDIVISIBLE, Job, stream
from dbt_understudy.synthesis.slices import write_slices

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
        job = _job(inputs, generator, shared)
        inputs.forget_source()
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


def _job(inputs: Inputs, generator: Generator, shared: Path) -> Job:
    source, strata, known, groups = inputs.source, inputs.strata(generator), None, None
    blueprint, seed = generator.blueprint, int(inputs.rng("sample", generator).integers(2**63))
    # The other engines may not look at a real row.
    if blueprint.engine == "gan":
        real = RealRows(source)
        if real.demands_zero and source.whole:
            known = KnownRows.of(source.whole.rows, types_of(real.shown))
        elif real.demands_zero:
            known = KnownRows.of(scratch().from_arrow(source.rows), {column.column: "VARCHAR" for column in real.shown})
        if strata[0].terms:
            modelled = [j for j, column in enumerate(source.columns) if column.treatment == "synthesise"]
            parts = (source.rows.filter(source.training & stratum.holds(source.rows)) for stratum in strata)
            groups = [
                {
                    j: np.bincount(blueprint.codecs[j].read(rows[j])[0], minlength=blueprint.codecs[j].modes + 1)
                    for j in modelled
                }
                for rows in parts
            ]
    rng, plan = inputs.rng("children"), inputs.plan
    picked = (parent for parent in source.parents if parent is not source.owner)
    parents = {own.reference: generator.with_counts(own.reference, own.synthetic, rng) for own in picked}
    job = Job(generator, inputs.rows(generator), seed, strata, known, groups, parents)
    if owner := generator.kinship.owner:
        batches = (generator.with_counts(owner, own, rng) for own in owner_batches(owner, inputs.relatives))
        slices = write_slices(batches, generator, shared)
        job = replace(job, rows=sum(own.rows for own in slices), owners=slices)
    held = INDIVISIBLE * job.is_indivisible or HELD * plan.family.is_held(plan.model)
    refuse(size_problems(plan.place, job.rows, len(source.columns), held))
    return job
