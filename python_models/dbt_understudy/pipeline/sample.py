"""The third step: sets up the drawing of a candidate."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from dbt_understudy.audit.privacy.exact_matches import RealRows
from dbt_understudy.config.columns import types_of
from dbt_understudy.config.conditions import Stratum, parse_strata
from dbt_understudy.datasets.limits import HELD, size_problems
from dbt_understudy.datasets.source import Source
from dbt_understudy.errors import refuse
from dbt_understudy.pipeline.partitions import write_partitions
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.prepare import PreparedTable
from dbt_understudy.pipeline.sampling_job import INDIVISIBLE, Job
from dbt_understudy.pipeline.sources import read_source
from dbt_understudy.pipeline.synthetic_parents import owner_batches
from dbt_understudy.structure.patterns.stored_format import encode_formats
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.sampling.sampler import ModeCounts
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.row_hashes import KnownRows


def sampling_job(generator: Generator, rows: int, seed: int, strata: Sequence[Stratum], place: str) -> Job:
    """From the generator alone, so no row is compared with a real one."""
    return _within_limits(Job(generator, rows, seed, strata), place)


def candidate_job(table: PreparedTable, generator: Generator, seed: int, rng: np.random.Generator, shared: Path) -> Job:
    """Rows that join with their parents and, where the engine may look, copy no real row.

    A child's owners are written to `shared`, from which whoever draws a chunk reads them.
    """
    plan, source, strata = table.plan, read_source(table.flat), strata_of(table.plan, generator)
    privacy, may_look = generator.spec.privacy, plan.settings.capabilities.learns_from_values
    picked = (parent for parent in source.parents if parent is not source.owner)
    job = Job(
        generator,
        plan.settings.rows or (privacy.rows if privacy else plan.source_rows),
        seed,
        strata,
        known=_rows_to_refuse(source) if may_look else None,
        groups=[_mode_counts(source, generator.spec, stratum) for stratum in strata]
        if may_look and strata[0].terms
        else None,
        parents={parent.reference: generator.with_counts(parent.reference, parent.synthetic, rng) for parent in picked},
    )
    if owner := generator.relational.owner:
        batches = (generator.with_counts(owner, batch, rng) for batch in owner_batches(owner, table.relatives))
        partitions = write_partitions(batches, generator, shared)
        job = replace(job, rows=sum(partition.rows for partition in partitions), owners=partitions)
    return _within_limits(job, plan.place, is_held=plan.family.is_held(plan.model))


def strata_of(plan: TablePlan, generator: Generator) -> list[Stratum]:
    return parse_strata(plan.settings, plan.columns, generator.spec.shown, plan.place)


def _within_limits(job: Job, place: str, *, is_held: bool = False) -> Job:
    why_whole = INDIVISIBLE if job.is_indivisible else HELD if is_held else ""
    refuse(size_problems(place, job.rows, len(job.generator.spec.released), why_whole))
    return job


def _rows_to_refuse(source: Source) -> KnownRows | None:
    real = RealRows(source)
    return (
        KnownRows.of(source.prepared, types_of(real.shown))
        if real.demands_zero and source.prepared is not None
        else None
    )


def _mode_counts(source: Source, spec: GeneratorSpec, stratum: Stratum) -> ModeCounts:
    rows = encode_formats(source.rows.filter(source.training & stratum.holds(source.rows)), list(spec.formats.values()))
    return {
        j: np.bincount(spec.codecs[j].read(rows[j])[0], minlength=spec.codecs[j].modes + 1)
        for j, column in enumerate(source.columns)
        if column.treatment == "synthesise"
    }
