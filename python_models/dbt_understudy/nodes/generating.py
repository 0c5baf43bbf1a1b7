"""The generator and candidate nodes."""

from collections.abc import Mapping

import pyarrow as pa

from dbt_understudy.datasets.limits import child_problems, source_problems
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.storage import dump
from dbt_understudy.errors import refuse
from dbt_understudy.nodes.inputs import Inputs
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import ALONE, Refs, Session, node, project
from dbt_understudy.nodes.staging import staged_candidate
from dbt_understudy.pipeline.compatibility import floor_problems
from dbt_understudy.pipeline.fit import count_individuals, fit
from dbt_understudy.pipeline.prepare import read_profile
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.tabular.sql import Relation
from dbt_understudy.tabular.values import Counts

# The cache is read by position, since format 2 has another name for the spec.
_STORED = ["key", "spec", "weights"]


@node
def generator(
    session: Session, plan: Relation, prepared: Relation | None, profile: Relation | None, relatives: Refs = ALONE
) -> Relation:
    inputs = Inputs(plan, prepared, relatives)
    counts, key = {} if profile is None else read_profile(profile), inputs.key("generator")
    if prepared is not None:
        _require_auditable(inputs.plan, prepared, counts)

    def train() -> pa.Table:
        if (cost := inputs.cost()) and (budget := inputs.plan.epsilon_budget) and inputs.plan.exports:
            Ledger(project()).require_budget(inputs.plan.place, cost, budget)
        spec, weights = dump(fit(inputs.table, counts, FitContext(inputs.rng("train"), inputs.log, inputs.log)))
        return pa.table([[key], [spec], [weights]], names=_STORED)

    stored, reused = inputs.cache.get("generator", key, train)
    if reused:
        inputs.log(inputs.note or "data and policy are unchanged, so the generator is reused")
    return session.from_arrow(stored.rename_columns(_STORED))


@node
def candidate(
    session: Session, plan: Relation, prepared: Relation | None, generator: Relation, relatives: Refs = ALONE
) -> Relation:
    inputs = Inputs(plan, prepared, relatives)
    rows, reused = staged_candidate(session, inputs, inputs.generator(generator))
    inputs.log("the candidate is reused" if reused else f"sampled {len(rows):,} rows")
    return rows


def _require_auditable(plan: Plan, prepared: Relation, counts: Mapping[str, Counts]) -> None:
    has_owner, individuals = bool(plan.family.owner(plan.model)), count_individuals(plan, prepared, counts)
    is_found = not (plan.settings.individual or has_owner)
    refuse(
        source_problems(plan.place, plan.columns, counts)
        + floor_problems(plan.place, individuals, len(prepared), plan.individual, is_found=is_found)
    )
    refuse(child_problems(plan.place, len(prepared), len(plan.columns), individuals) if has_owner else [])
