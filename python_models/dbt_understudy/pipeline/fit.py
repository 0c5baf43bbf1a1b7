"""The second step: fits the model's engine to the training rows."""

from collections.abc import Mapping
from dataclasses import replace

from dbt_understudy.datasets.joins import orphans
from dbt_understudy.datasets.source import Source
from dbt_understudy.datasets.subset import PERSON
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import ENGINES
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile
from dbt_understudy.pipeline.sources import missing_keys, read_source
from dbt_understudy.pipeline.steering import choose_coarsening
from dbt_understudy.progress import Log
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.sql import Relation
from dbt_understudy.tabular.values import Counts


def training_source(table: PreparedTable, counts: Mapping[str, Counts]) -> Source:
    return replace(read_source(table, is_for_training=True), counts=counts, missing_keys=missing_keys(table))


def fit(table: PreparedTable, counts: Mapping[str, Counts], context: FitContext) -> Generator:
    """`counts` is the table's profile."""
    nestings, table = table.plan.nestings, table.flat
    if nestings and table.rows is not None:
        counts = read_profile(profile(table.plan, table.rows))
    engine, source = ENGINES[table.plan.settings.engine], training_source(table, counts)
    if table.rows is not None:
        _describe_rows(table, table.rows, source, context.progress)
    coarsening = choose_coarsening(source, table.plan.settings, context.rng.spawn(1)[0], context.notify)
    spec, weights, relational = engine.fit(source, table.plan.settings, replace(context, coarsening=coarsening))
    return Generator(engine, spec.model_copy(update={"engine": engine.name, "nestings": nestings}), weights, relational)


def count_individuals(plan: TablePlan, prepared: Relation, counts: Mapping[str, Counts]) -> int:
    whose = plan.individual
    if whose and not (whose.is_block or plan.family.owner(plan.model)) and counts[whose.key[0]].present:
        # Rows with no id add nobody.
        return counts[whose.key[0]].distinct
    return len(prepared.project(PERSON).distinct())


def _describe_rows(table: PreparedTable, prepared: Relation, source: Source, log: Log) -> None:
    plan, words = table.plan, f"training on {source.training.sum():,} rows"
    if plan.holdout_one_in:
        words += f", with {source.holdout.sum():,} held out for the audit"
    log(f"{words}, from a sample of the {plan.source_rows:,}" if source.sample else words)
    for reference in plan.family.parents(plan.model):
        parents = table.relatives.candidates if reference.kind == "lookup" else table.relatives.prepared
        if count := orphans(prepared, reference, parents[reference.parent]):
            fate = (
                "they are left out, since the key is `not_null`" if reference.is_required else "such keys become NULL"
            )
            log(f"{count:,} rows refer to a row that {reference.parent} lacks; {fate}")
