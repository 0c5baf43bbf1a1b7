"""The minimality attack (Wong et al. 2007): protection removes only what it must, so a gap tells who needed it.

A tool that drops each synthetic row that equals a member's leaves a hole where the member is.
"""

from dataclasses import replace

import numpy as np

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, nothing_to_attack, worst
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import Points
from dbt_understudy.audit.privacy.self_check import CROWDED, self_check
from dbt_understudy.tabular.values import Mask

CHECK = "minimality_below"


def minimality_below(inputs: AuditInputs) -> list[Finding]:
    if not inputs.shown:
        return [nothing_to_attack(CHECK)]
    planted = inputs.attack_setup.planted
    members, holdout = np.split(planted.targets, 2, axis=1)
    is_kept = _is_missing(holdout, members)
    on_plant = _holes(replace(planted, synthetic=holdout[:, is_kept]))
    excuse = "most people share their row with a member" if is_kept.mean() <= CROWDED else ""
    plant = f"table that lacks just the rows of {planted.size:,} members"
    control = self_check(CHECK, "minimality", plant, is_caught=on_plant.status == "fail", excuse=excuse)
    return [replace(_holes(inputs.attack_setup), on_copy=on_plant.estimate.value), control]


def _holes(setup: AttackSetup) -> Finding:
    attackers = {"whole row": np.ones(len(setup.columns), dtype=bool), "best-known values": setup.halves}
    return worst(
        setup.finding(
            CHECK,
            "excess",
            _is_missing(setup.targets[lines], setup.synthetic[lines]),
            setup.ceiling,
            f"the rows leave out the {name} of",
            tries=len(attackers),
        )
        for name, lines in attackers.items()
    )


def _is_missing(targets: Points, rows: Points) -> Mask:
    salts = np.random.default_rng(0).integers(2**63, size=len(targets), dtype=np.uint64)
    return np.isin(salts @ targets.astype(np.uint64), salts @ rows.astype(np.uint64), invert=True)
