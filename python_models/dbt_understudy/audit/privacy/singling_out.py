"""Singling out (Cohen and Nissim 2020): a few values that only one synthetic row has, and only one real person."""

import numpy as np

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, worst
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import FAR
from dbt_understudy.audit.privacy.self_check import Attack
from dbt_understudy.tabular.values import Mask

ATTACKERS = 12
MAX_COLUMNS = 60
# An attacker adds columns until this share of synthetic rows are unique in them.
UNIQUE_SHARE = 0.5
# Numbers are told apart to a twentieth of their scale by half the attackers, and to the finest step by the others.
STEPS = (FAR // 20, 1)


def singling_out_below(inputs: AuditInputs) -> list[Finding]:
    return Attack("singling_out_below", "singling_out", _singling_out).on_rows(inputs)


def _singling_out(setup: AttackSetup) -> list[Finding]:
    rng = np.random.default_rng(setup.seed)
    tried = [_singled_out(setup, STEPS[number % 2], rng) for number in range(ATTACKERS)]
    what = "a description taken from one synthetic row singles out"
    findings = (
        setup.finding("singling_out_below", "excess", hits, setup.ceiling, what, tries=ATTACKERS) for hits in tried
    )
    return [worst(findings)]


def _singled_out(setup: AttackSetup, step: int, rng: np.random.Generator) -> Mask:
    people = setup.targets.shape[1]
    keys = np.zeros(people + setup.synthetic.shape[1], dtype=np.int64)
    for j in rng.permutation(len(setup.columns))[:MAX_COLUMNS]:
        keys = np.unique(keys * 2**15 + np.r_[setup.targets[j], setup.synthetic[j]] // step, return_inverse=True)[1]
        real, synthetic = (np.bincount(part, minlength=len(keys)) for part in np.split(keys, [people]))
        if (synthetic == 1).sum() >= UNIQUE_SHARE * setup.synthetic.shape[1]:
            break
    return np.asarray(((real == 1) & (synthetic == 1))[keys[:people]])
