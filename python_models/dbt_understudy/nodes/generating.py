"""The generator and candidate nodes."""

import pyarrow as pa

from dbt_understudy.domain.errors import refuse
from dbt_understudy.domain.joining import orphans
from dbt_understudy.domain.source import Counts, child_problems, floor_problems, individual_key, source_problems
from dbt_understudy.domain.subset import PERSON
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.planning import Plan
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
        _require_usable(inputs.plan, prepared, profile)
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


def _require_usable(plan: Plan, prepared: Relation, profile: Relation) -> None:
    profiled = profile.project('"column", row_count, present_count, distinct_count').fetchall()
    counts, whose = {row[0]: Counts(*row[1:]) for row in profiled}, individual_key(plan.columns, plan.people)
    has_owner, individuals = bool(plan.family.owner(plan.model)), len(prepared.project(PERSON).distinct())
    if whose and not (whose.is_block or has_owner) and counts[whose.key[0]].present:
        # Rows with no id add nobody.
        individuals = counts[whose.key[0]].distinct
    is_found = not (plan.settings.individual or has_owner)
    refuse(
        source_problems(plan.place, plan.columns, counts)
        + floor_problems(plan.place, individuals, len(prepared), whose, is_found=is_found)
    )
    refuse(child_problems(plan.place, len(prepared), len(plan.columns), individuals) if has_owner else [])


def _log_orphans(inputs: Inputs, prepared: Relation) -> None:
    for reference in inputs.plan.family.parents(inputs.model):
        parents = inputs.relatives[f"{reference.parent}__{'candidate' if reference.kind == 'lookup' else 'prepared'}"]
        if count := orphans(prepared, reference, parents):
            fate = (
                "they are left out, since the key is `not_null`" if reference.is_required else "such keys become NULL"
            )
            inputs.log(f"{count:,} rows refer to a row that {reference.parent} lacks; {fate}")
