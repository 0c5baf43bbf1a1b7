"""Attacks that read straight from the nearest synthetic rows: near matches, distance and linkage."""

from dbt_understudy.audit.attacks.neighbours import standing_out
from dbt_understudy.audit.attacks.trial import Trial
from dbt_understudy.audit.finding import Finding, auc, judge, worst

# With fewer columns, a row that matches in all but one says little.
MIN_COLUMNS_FOR_A_MISS = 4
RARER_SHARE = 0.4
# Where rows are sparse, a match need not be within the tolerance: only within this share of the next rows' distance.
STANDING_OUT = (0.05, 0.2)


def near_matches(trial: Trial) -> list[Finding]:
    found, check, what = trial.neighbourhood, "no_near_matches", "a synthetic row nearly equals"
    findings = [trial.finding(check, "all_columns", found.mismatches == 0, 0, what)]
    searched = [found.distances]
    if len(trial.columns) >= MIN_COLUMNS_FOR_A_MISS:
        hits, what = found.mismatches <= 1, f"in all columns but one, {what}"
        findings.append(trial.finding(check, "all_but_one", hits, 0, what))
        # Ordinary people are matched by chance so often that a few copies hide among them.
        rarer = hits[trial.rarest(RARER_SHARE)]
        findings.append(trial.finding(check, "all_but_one_rarer", rarer, 0, f"among rarer people, {what}"))
        searched.append(found.trimmed)
    tried = [standing_out(distances) <= share for distances in searched for share in STANDING_OUT]
    what = "one synthetic row is far nearer than any other to"
    return [*findings, worst(trial.finding(check, "stands_out", hits, 0, what, tries=len(tried)) for hits in tried)]


def nearest_distance(trial: Trial) -> list[Finding]:
    """Far rows can still leak, so this can fail a release but never vouch for one."""
    nearer = auc(-trial.neighbourhood.distances[0].reshape(2, -1), trial.rules.table_alpha)
    return [
        judge(
            "not_nearer_to_members",
            None,
            "share_nearer",
            nearer,
            0.5 + trial.ceiling,
            figure=f"a member is nearer to a synthetic row than a held-out person is in {nearer.value:.3f} of pairs",
            fix=trial.rules.leak_fix,
            baseline=0.5,
            sampled=trial.sampled,
        )
    ]


def linkage(trial: Trial) -> list[Finding]:
    """The attacker holds two records of a person, with different columns, and joins them through a synthetic row.

    After Giomi et al. 2023.
    """
    what = "one synthetic row links the two halves of the record of"
    return [trial.finding("linkage_below", "excess", trial.neighbourhood.linked, trial.ceiling, what)]
