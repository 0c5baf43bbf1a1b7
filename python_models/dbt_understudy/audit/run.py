"""Runs every check on one candidate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit import groups
from dbt_understudy.audit.attacks.inference import CHECK as INFERENCE
from dbt_understudy.audit.attacks.joined import joined_attacks
from dbt_understudy.audit.attacks.self_check import ATTACKS, run_attacks
from dbt_understudy.audit.attacks.temporal import pooled_membership
from dbt_understudy.audit.attacks.trial import new_trial
from dbt_understudy.audit.census import Census
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.dependence import dependence_lost
from dbt_understudy.audit.detector import detector
from dbt_understudy.audit.fidelity import column_distances
from dbt_understudy.audit.finding import Finding, Rules, not_applicable
from dbt_understudy.audit.households import households
from dbt_understudy.audit.joins import joins_kept
from dbt_understudy.audit.matches import RealRows, exact_matches
from dbt_understudy.audit.private_values import private_values
from dbt_understudy.audit.separation import people_separated
from dbt_understudy.audit.utility import utility
from dbt_understudy.domain.privacy import Privacy
from dbt_understudy.domain.rarity import new_holders
from dbt_understudy.domain.source import MIN_INDIVIDUALS, Source


def run_audit(
    *,
    source: Source,
    candidate: pa.Table,
    as_drawn: pa.Table | None,
    rng: np.random.Generator,
    earlier: Sequence[pa.Table] = (),
    target: str | None = None,
    min_utility: float | None = None,
    privacy: Privacy | None = None,
    census: Census | None = None,
) -> list[Finding]:
    """`candidate` is what would be released, and `as_drawn` the same generator's output before any filtering.

    Where the source or the candidate is only a sample, the `census` has all the rows.
    `earlier` holds recent releases of the same model.
    With no `as_drawn` the rows are another tool's, which promised nothing exact, so every rule allows for chance.
    """
    rules = Rules(
        len(source.columns), is_own=as_drawn is not None, target=target, min_utility=min_utility, privacy=privacy
    )
    modelled = [compare(source, candidate, c) for c in source.columns if c.treatment == "synthesise"]
    shown = [column for column in modelled if column.is_shown]

    # Only the `gan` engine's rows promise anything about one another.
    joined = households(source, candidate, rules, rng) if rules.is_exact else []
    rules = replace(rules, is_joined=bool(joined))
    owner = next((own for own in joined if own.is_owner), None)
    findings = [
        f for column in modelled for f in column_distances(column, source, rules, owner.made if owner else None)
    ]
    closeness, mixed = groups.closeness(modelled, source, rules)
    # With few groups, hiding the most extreme of them moves too much of a column for the joint checks.
    counted = (column for column in shown if column.policy.counted_by)
    blurred = {c.name for c in counted if len(new_holders(source.holders_of(c.policy))) < MIN_INDIVIDUALS}
    unchanged = [column for column in shown if column.name not in {*mixed, *blurred}]
    findings += [dependence_lost(unchanged, source, rules, rng), detector(unchanged, source, rules, rng), *closeness]
    if rules.is_own:
        findings += joins_kept(joined, unchanged, source, rules, rng)
    findings += utility(modelled, source, rules, rng)
    findings += exact_matches(RealRows(source, [column.policy for column in shown]), candidate, as_drawn, rules, census)
    findings += private_values(modelled, source, candidate, rules, census)
    findings += people_separated(modelled, source, rules, rng)
    findings += [
        not_applicable(INFERENCE, "excess", "it is NULL in the release", c.name) for c in modelled if not c.is_shown
    ]
    if not shown:
        checks = dict.fromkeys([*(check for check, _ in ATTACKS.values()), groups.CHECK])
        return findings + [not_applicable(check, "excess", "no column holds anything to attack") for check in checks]
    trial = new_trial(shown, source, rules, rng)
    findings += run_attacks(trial) + groups.group_attacks(shown, source, trial)
    findings += joined_attacks(owner, shown, source, rules, rng, census) if owner else []
    return findings + pooled_membership(shown, source, candidate, earlier, rules, rng)
