"""Singling out (Cohen and Nissim 2020): a few values that only one synthetic row has, and only one real person."""

import numpy as np

from dbt_understudy.audit.attacks.neighbours import FAR
from dbt_understudy.audit.attacks.trial import Trial
from dbt_understudy.audit.finding import Finding, worst
from dbt_understudy.domain.values import Mask

ATTACKERS = 12
MAX_COLUMNS = 60
# An attacker adds columns until this share of synthetic rows are unique in them.
UNIQUE_SHARE = 0.5
# Numbers are told apart to a twentieth of their scale by half the attackers, and to the finest step by the others.
STEPS = (FAR // 20, 1)


def singling_out(trial: Trial) -> list[Finding]:
    rng = np.random.default_rng(trial.seed)
    tried = [_singled_out(trial, STEPS[number % 2], rng) for number in range(ATTACKERS)]
    what = "a description taken from one synthetic row singles out"
    findings = (
        trial.finding("singling_out_below", "excess", hits, trial.ceiling, what, tries=ATTACKERS) for hits in tried
    )
    return [worst(findings)]


def _singled_out(trial: Trial, step: int, rng: np.random.Generator) -> Mask:
    people = trial.targets.shape[1]
    keys = np.zeros(people + trial.synthetic.shape[1], dtype=np.int64)
    for j in rng.permutation(len(trial.columns))[:MAX_COLUMNS]:
        keys = np.unique(keys * 2**15 + np.r_[trial.targets[j], trial.synthetic[j]] // step, return_inverse=True)[1]
        real, made = (np.bincount(part, minlength=len(keys)) for part in np.split(keys, [people]))
        if (made == 1).sum() >= UNIQUE_SHARE * trial.synthetic.shape[1]:
            break
    return np.asarray(((real == 1) & (made == 1))[keys[:people]])
