"""Attacks that read straight from the nearest synthetic rows: near matches, distance and linkage."""

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, judge, worst
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import standing_out
from dbt_understudy.audit.privacy.copies import copied_columns, near_copies
from dbt_understudy.audit.privacy.self_check import Attack
from dbt_understudy.audit.statistics import auc

# With fewer columns, a row that matches in all but one says little.
MIN_COLUMNS_FOR_A_MISS = 4
RARER_SHARE = 0.4
# Where rows are sparse, a match need not be within the tolerance: only within this share of the next rows' distance.
STANDING_OUT = (0.05, 0.2)


def no_near_matches(inputs: AuditInputs) -> list[Finding]:
    attack = Attack("no_near_matches", "near_match", _near_matches)
    copies = [copied_columns(inputs, attack.check), near_copies(inputs, attack.check)] if inputs.shown else []
    return [*attack.on_rows(inputs), *copies, *attack.on_joined_rows(inputs)]


def not_nearer_to_members(inputs: AuditInputs) -> list[Finding]:
    return Attack("not_nearer_to_members", "distance", _nearest_distance).on_rows(inputs)


def linkage_below(inputs: AuditInputs) -> list[Finding]:
    return Attack("linkage_below", "linkage", _linkage).on_rows(inputs)


def _near_matches(setup: AttackSetup) -> list[Finding]:
    found, check, what = setup.neighbourhood, "no_near_matches", "a synthetic row nearly equals"
    findings = [setup.finding(check, "all_columns", found.mismatches == 0, 0, what, are_matches=True)]
    searched = [found.distances]
    if len(setup.columns) >= MIN_COLUMNS_FOR_A_MISS:
        hits, what = found.mismatches <= 1, f"in all columns but one, {what}"
        findings.append(setup.finding(check, "all_but_one", hits, 0, what, are_matches=True))
        # Ordinary people are matched by chance so often that a few copies hide among them.
        rarer = hits[setup.rarest(RARER_SHARE)]
        findings.append(
            setup.finding(check, "all_but_one_rarer", rarer, 0, f"among rarer people, {what}", are_matches=True)
        )
        searched.append(found.trimmed)
    tried = [standing_out(distances) <= share for distances in searched for share in STANDING_OUT]
    what = "one synthetic row is far nearer than any other to"
    return [*findings, worst(setup.finding(check, "stands_out", hits, 0, what, tries=len(tried)) for hits in tried)]


def _nearest_distance(setup: AttackSetup) -> list[Finding]:
    """Far rows can still leak, so this can fail a release but never vouch for one."""
    nearer = auc(-setup.neighbourhood.distances[0].reshape(2, -1), setup.context.table_alpha)
    return [
        judge(
            "not_nearer_to_members",
            None,
            "share_nearer",
            nearer,
            0.5 + setup.ceiling,
            figure=f"a member is nearer to a synthetic row than a held-out person is in {nearer.value:.3f} of pairs",
            fix=setup.context.leak_fix,
            baseline=0.5,
            sampled=setup.sampled,
        )
    ]


def _linkage(setup: AttackSetup) -> list[Finding]:
    """The attacker holds two records of a person, with different columns, and joins them through a synthetic row.

    After Giomi et al. 2023.
    """
    what = "one synthetic row links the two halves of the record of"
    return [setup.finding("linkage_below", "excess", setup.neighbourhood.linked, setup.ceiling, what)]
