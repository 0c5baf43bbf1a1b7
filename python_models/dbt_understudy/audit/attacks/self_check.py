"""Runs each attack on the candidate, and on a planted leak. One that misses the leak proves nothing by passing."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dbt_understudy.audit.attacks import inference, membership, proximity, singling_out
from dbt_understudy.audit.attacks.trial import Trial
from dbt_understudy.audit.finding import Finding, counted, judge

Attack = Callable[[Trial], list[Finding]]

# Each attack's check and name.
ATTACKS: dict[Attack, tuple[str, str]] = {
    inference.by_neighbour: (inference.CHECK, "neighbour"),
    inference.by_model: (inference.CHECK, "model"),
    proximity.near_matches: ("no_near_matches", "near_match"),
    proximity.nearest_distance: ("not_nearer_to_members", "distance"),
    proximity.linkage: ("linkage_below", "linkage"),
    singling_out.singling_out: ("singling_out_below", "singling_out"),
    membership.membership: (membership.CHECK, "membership"),
}
PLANTED_ROWS = 1_000
# Where this share of held-out people nearly equal a row of the plant, even a copy says little about its members.
CROWDED = 0.5


def run_attacks(trial: Trial, attacks: Iterable[Attack] = ATTACKS) -> list[Finding]:
    planted = trial.with_planted_copy(PLANTED_ROWS)
    mismatches = planted.neighbourhood.mismatches[planted.size :]
    findings = []
    for attack in attacks:
        check, name = ATTACKS[attack]
        on_copy = {(finding.column, finding.measure): finding for finding in attack(planted)}
        # An absolute ceiling can fail with no leak at all.
        caught = any(f.status == "fail" and not f.measure.endswith("accuracy") for f in on_copy.values())
        # Inference goes by all of a person's values but one.
        excused = (mismatches <= (check == inference.CHECK)).mean() >= CROWDED or len(trial.columns) == 1
        outcome = "caught" if caught else "did not catch"
        figure = f"the {name.replace('_', ' ')} attack {outcome} a planted copy of {planted.size:,} members"
        if excused and not caught:
            figure += ", since with so few distinct rows a copy singles nobody out"
        for finding in attack(trial):
            twin = on_copy.get((finding.column, finding.measure))
            findings.append(replace(finding, on_copy=twin.estimate.value if twin else None))
        findings.append(
            judge(
                check,
                None,
                f"planted_{name}",
                counted(int(not caught)),
                None if excused else 0,
                figure=figure,
                fix="The audit is inconclusive. Add more individuals' rows, or lower `max_attack_excess`.",
                otherwise="inconclusive",
                says_limit=False,
            )
        )
    return findings
