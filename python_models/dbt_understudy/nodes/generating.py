"""The generator and candidate nodes."""

import pyarrow as pa

from dbt_understudy.domain.errors import refuse
from dbt_understudy.domain.source import Counts, source_problems
from dbt_understudy.domain.sql import as_typed
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.runtime import Relation, Session, node
from dbt_understudy.synthesis.fitting import fit_generator
from dbt_understudy.synthesis.storage import dump


@node
def generator(session: Session, plan: Relation, prepared: Relation, profile: Relation) -> Relation:
    inputs = Inputs(plan, prepared)
    profiled = profile.project('"column", row_count, present_count, distinct_count').fetchall()
    refuse(source_problems(inputs.plan.place, inputs.plan.columns, {row[0]: Counts(*row[1:]) for row in profiled}))
    key = inputs.key("generator")

    def train() -> pa.Table:
        source = inputs.source
        inputs.log(f"training on {source.training.sum():,} rows, with {source.holdout.sum():,} held out for the audit")
        fitted = fit_generator(source, inputs.rng("train"), inputs.log, inputs.log, inputs.plan.settings.regularisation)
        blueprint, weights = dump(fitted)
        return pa.table({"key": [key], "blueprint": [blueprint], "weights": [weights]})

    stored, reused = inputs.cache.get("generator", key, train)
    if reused:
        inputs.log(inputs.note or "data and policy are unchanged, so the generator is reused")
    return session.from_arrow(stored)


@node
def candidate(session: Session, plan: Relation, prepared: Relation, generator: Relation) -> Relation:
    inputs = Inputs(plan, prepared)
    rows, reused = inputs.sample(inputs.generator(generator))
    inputs.log("the candidate is reused" if reused else f"sampled {len(rows):,} rows")
    return as_typed(session, rows, inputs.plan.types)
