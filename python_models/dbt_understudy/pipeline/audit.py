"""The last step: audits a candidate against the prepared rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.privacy.other_marts import MartScores
from dbt_understudy.audit.privacy.private_values import stray_values
from dbt_understudy.audit.run import run_audit
from dbt_understudy.config.conditions import Stratum, resembling
from dbt_understudy.datasets.nested import flattened, flattened_text
from dbt_understudy.datasets.source import Source
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile
from dbt_understudy.pipeline.sample import strata_of
from dbt_understudy.pipeline.shadows import cross_fitting_shadows, shadow_count
from dbt_understudy.pipeline.sources import read_source
from dbt_understudy.pipeline.synthetic_parents import attacked_rows
from dbt_understudy.progress import Log
from dbt_understudy.synthesis.coarsening import STEPS
from dbt_understudy.synthesis.generator import EVERYONE, Generator
from dbt_understudy.tabular.sql import Relation, no_rows


@dataclass(frozen=True)
class Audited:
    findings: list[Finding]
    scores: MartScores | None
    # What the checks compared: the real rows, and about a chunk of the candidate.
    source: Source
    candidate: pa.Table


def audit_candidate(
    table: PreparedTable,
    candidate: Relation,
    generator: Generator | None,
    rng: np.random.Generator,
    *,
    earlier: Sequence[pa.Table] = (),
    log: Log = lambda _: None,
) -> Audited:
    """The candidate is on the prepared rows' connection. With no `generator`, it is another tool's.

    `earlier` holds recent releases of the same model.
    """
    nestings, table = table.plan.nestings, table.flat
    strays, candidate = [stray_values(candidate, nesting) for nesting in nestings], flattened(candidate, nestings)
    plan, source, as_drawn = table.plan, read_source(table), None
    if generator:
        source = replace(source, labelled=generator.spec.labelled, made_up=generator.spec.made_up)
    text, shadows, coarsening = no_rows(plan.types), [], generator.spec.coarsening if generator else 0
    if table.rows is not None:
        strata = strata_of(plan, generator) if generator else EVERYONE
        source, text = attacked_rows(_in_focus(source, strata, rng), candidate, table.relatives)
        if source.sample or len(text) < len(candidate):
            log(f"attacking a sample of {len(text):,} rows, and checking all {len(candidate):,} for real values")
        if generator:
            parents = {
                parent.reference: generator.with_counts(parent.reference, parent.synthetic, rng)
                for parent in source.parents
            }
            as_drawn = generator.draw(len(text), rng, strata, parents)
        if generator and plan.settings.capabilities.learns_from_values and (count := shadow_count(source)):
            log(f"cross-fitting with {count} shadow generators")
            profiled = replace(source, counts=read_profile(profile(plan, table.rows)))
            shadows = cross_fitting_shadows(profiled, plan.settings, coarsening, rng)
    findings, scores = run_audit(
        source=source,
        candidate=candidate,
        attacked=text,
        as_drawn=as_drawn,
        rng=rng,
        is_ours=generator is not None,
        parents=table.relatives.candidates,
        earlier=[flattened_text(rows, nestings) for rows in earlier],
        shadows=shadows,
        count_noise=STEPS[coarsening].count_noise,
        target=plan.settings.target,
        min_utility=plan.settings.min_utility,
        privacy=generator.spec.privacy if generator else None,
        log=log,
    )
    return Audited(findings + strays, scores, source, text)


def _in_focus(source: Source, strata: Sequence[Stratum], rng: np.random.Generator) -> Source:
    if not strata[0].terms:
        return source
    focus = np.zeros(len(source.rows), dtype=bool)
    for part in (source.training, source.holdout):
        focus[part] = resembling(strata, source.rows.filter(part), rng)
    return replace(source, focus=focus)
