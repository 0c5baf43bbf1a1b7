"""The generator and candidate nodes."""

import pyarrow as pa

from dbt_understudy.domain.errors import refuse
from dbt_understudy.domain.joining import orphans
from dbt_understudy.domain.source import Counts, child_problems, source_problems
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.runtime import ALONE, Relation, Relatives, Session, node, project
from dbt_understudy.nodes.staging import staged_candidate
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.synthesis.engines import fit
from dbt_understudy.synthesis.storage import dump


@node
def generator(
    session: Session, plan: Relation, prepared: Relation | None, profile: Relation | None, relatives: Relatives = ALONE
) -> Relation:
    inputs = Inputs(plan, prepared, relatives)
    if prepared is not None and profile is not None:
        profiled = profile.project('"column", row_count, present_count, distinct_count').fetchall()
        has_owner = inputs.plan.family.owner(inputs.model)
        owners = len(prepared.project("_understudy_individual").distinct()) if has_owner else None
        refuse(
            source_problems(
                inputs.plan.place, inputs.plan.columns, {row[0]: Counts(*row[1:]) for row in profiled}, owners
            )
        )
        refuse(child_problems(inputs.plan.place, len(prepared), len(inputs.plan.columns), owners) if owners else [])
    key = inputs.key("generator")

    def train() -> pa.Table:
        if (cost := inputs.cost()) and inputs.plan.exports:
            Ledger(project()).require_budget(inputs.plan.place, cost, inputs.plan.epsilon_budget)
        source = inputs.training_source()
        if prepared is not None:
            sampled = f", from a sample of the {inputs.plan.source_rows:,}" * bool(source.whole)
            inputs.log(
                f"training on {source.training.sum():,} rows, with {source.holdout.sum():,} held out for the "
                f"audit{sampled}"
            )
            _log_orphans(inputs, prepared)
        fitted = fit(source, inputs.plan.settings, inputs.rng("train"), inputs.log, inputs.log)
        blueprint, weights = dump(fitted)
        return pa.table({"key": [key], "blueprint": [blueprint], "weights": [weights]})

    stored, reused = inputs.cache.get("generator", key, train)
    if reused:
        inputs.log(inputs.note or "data and policy are unchanged, so the generator is reused")
    return session.from_arrow(stored)


@node
def candidate(
    session: Session, plan: Relation, prepared: Relation | None, generator: Relation, relatives: Relatives = ALONE
) -> Relation:
    inputs = Inputs(plan, prepared, relatives)
    rows, reused = staged_candidate(session, inputs, inputs.generator(generator))
    inputs.log("the candidate is reused" if reused else f"sampled {len(rows):,} rows")
    return rows


def _log_orphans(inputs: Inputs, prepared: Relation) -> None:
    for reference in inputs.plan.family.parents(inputs.model):
        parents = inputs.relatives[f"{reference.parent}__{'candidate' if reference.kind == 'lookup' else 'prepared'}"]
        if count := orphans(prepared, reference, parents):
            fate = (
                "they are left out, since the key is `not_null`" if reference.is_required else "such keys become NULL"
            )
            inputs.log(f"{count:,} rows refer to a row that {reference.parent} lacks; {fate}")
