"""Runs an attack on the candidate, and on a planted leak. One that misses the leak proves nothing by passing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, judge, nothing_to_attack, reworded
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import counted

# Where this share of held-out people nearly equal a row of the plant, even a copy says little about its members.
CROWDED = 0.5
SINGLES_NOBODY_OUT = "with so few distinct rows a copy singles nobody out"


@dataclass(frozen=True)
class Attack:
    check: str
    name: str
    run: Callable[[AttackSetup], list[Finding]]
    # How many of a person's values the attacker does not know.
    unknown_values: int = 0
    # The measures that can fail with no leak at all, and so do not show that the plant was caught.
    absolute: tuple[str, ...] = ()

    def on_rows(self, inputs: AuditInputs) -> list[Finding]:
        return self._self_checked(inputs.attack_setup) if inputs.shown else [nothing_to_attack(self.check)]

    def on_joined_rows(self, inputs: AuditInputs) -> list[Finding]:
        if not (inputs.shown and inputs.owner and inputs.joined_setup):
            return []
        opening = f"with each of {inputs.owner.name} and its rows taken as one, "
        return reworded(self._self_checked(inputs.joined_setup), "joined_", opening)

    def _self_checked(self, setup: AttackSetup) -> list[Finding]:
        planted = setup.planted
        on_copy = {(finding.column, finding.measure): finding for finding in self.run(planted)}
        caught = any(finding.status == "fail" and finding.measure not in self.absolute for finding in on_copy.values())
        mismatches = planted.neighbourhood.mismatches[planted.size :]
        excused = (mismatches <= self.unknown_values).mean() >= CROWDED or len(setup.columns) == 1
        findings = []
        for finding in self.run(setup):
            twin = on_copy.get((finding.column, finding.measure))
            findings.append(replace(finding, on_copy=twin.estimate.value if twin else None))
        plant, excuse = f"copy of {planted.size:,} members", SINGLES_NOBODY_OUT if excused else ""
        return [*findings, self_check(self.check, self.name, plant, is_caught=caught, excuse=excuse)]


def self_check(check: str, attack: str, plant: str, *, is_caught: bool, excuse: str = "") -> Finding:
    """With an `excuse`, the plant harms nobody in this table, and may be missed."""
    figure = f"the {attack.replace('_', ' ')} attack {'caught' if is_caught else 'did not catch'} a planted {plant}"
    return judge(
        check,
        None,
        f"planted_{attack.lower()}",
        counted(int(not is_caught)),
        None if excuse else 0,
        figure=f"{figure}, since {excuse}" if excuse and not is_caught else figure,
        fix="The audit is inconclusive. Add more individuals' rows, or lower `max_attack_excess`.",
        otherwise="inconclusive",
        says_limit=False,
    )
