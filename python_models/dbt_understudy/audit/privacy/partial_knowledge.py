"""Two attackers who know half of a person's values, the quasi-identifiers first, and guess the rest.

One narrows the rows down with each fact that they know (background knowledge; Martin et al. 2007). The other knows only
the person's group, and picks within it by a model that they learned from the release (de Finetti; Kifer 2009).
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.audit.attack_setup import AttackSetup
from dbt_understudy.audit.finding import Finding, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import FAR, Points, cells
from dbt_understudy.audit.privacy.inference import is_right, mean_excess
from dbt_understudy.audit.privacy.self_check import CROWDED, self_check
from dbt_understudy.tabular.values import Ints

# From the known columns of the targets and of the synthetic rows, and the synthetic rows' other columns.
Guess = Callable[[Points, Points, Points], Points]
# The facts that place a person fit in 64 bits.
FACTS, CELLS = 8, 256
MAX_COLUMNS, GROUP_ROWS, SECRETS = 16, 3, 8


def background_knowledge_below(inputs: AuditInputs) -> list[Finding]:
    attacker = "the row that fits most of what is known about a person"
    return _attacked(inputs, "background_knowledge_below", "background_knowledge", _by_facts, attacker)


def de_finetti_below(inputs: AuditInputs) -> list[Finding]:
    attacker = "a model of the rows, aimed at a person's group,"
    return _attacked(inputs, "de_finetti_below", "de_Finetti", _by_model_within_group, attacker)


def _attacked(inputs: AuditInputs, check: str, name: str, guess: Guess, attacker: str) -> list[Finding]:
    if len(inputs.shown) < 2:
        return [not_applicable(check, "excess", "there are not two columns to attack")]
    setup, planted = inputs.attack_setup, inputs.attack_setup.planted
    order = np.argsort([column.role != "quasi_identifier" for column in setup.columns], kind="stable")
    known, others = order[setup.halves[order]][:MAX_COLUMNS], np.flatnonzero(~setup.halves)
    hidden = sorted(others.tolist(), key=lambda j: setup.columns[j].role != "sensitive")[:MAX_COLUMNS]

    def judged(on: AttackSetup, truth: Points, shown: Points) -> Finding:
        right = is_right(guess(on.targets[known], on.synthetic[known], shown), truth)
        return mean_excess(on, right, check, "excess", attacker)

    found, on_copy = (judged(on, on.targets[hidden], on.synthetic[hidden]) for on in (setup, planted))
    # Real columns can be too easy to guess for a copy to add anything, so the plant has secrets of its own.
    secrets = FAR * np.random.default_rng(setup.seed).integers(2, 10, (SECRETS, 2 * planted.size), dtype=np.int16)
    is_caught = judged(planted, secrets, secrets[:, : planted.size]).status == "fail"
    is_crowded = (
        np.unique(_keys(planted.synthetic[known]), return_counts=True)[1] == 1
    ).sum() <= CROWDED * planted.size
    excuse = "what is known fits too many people" if is_crowded else ""
    control = self_check(check, name, f"secret of {planted.size:,} members", is_caught=is_caught, excuse=excuse)
    return [replace(found, on_copy=on_copy.estimate.value), control]


def _keys(known: Points) -> NDArray[np.uint64]:
    """Rows that share their first facts have keys that begin alike."""
    facts = cells(known[:FACTS]).astype(np.uint64)
    return np.asarray(np.uint64(CELLS) ** np.arange(len(facts), dtype=np.uint64)[::-1] @ facts)


def _by_facts(targets: Points, synthetic: Points, hidden: Points) -> Points:
    wanted, keys = _keys(targets), _keys(synthetic)
    beside = _group(wanted, keys, 2)
    return hidden[:, beside[(keys[beside] ^ wanted).argmin(0), np.arange(len(wanted))]]


def _by_model_within_group(targets: Points, synthetic: Points, hidden: Points) -> Points:
    """The model is naive Bayes."""
    group, guesses = _group(_keys(targets), _keys(synthetic), GROUP_ROWS), []
    facts = list(zip(cells(targets), cells(synthetic), strict=True))
    for line in hidden:
        answers = cells(line).astype(np.int64)
        offered, size = answers[group], int(answers.max()) + 1
        likelihood = -len(facts) * np.log(np.bincount(answers)[offered] + 1.0)
        for target_cells, synthetic_cells in facts:
            joint = np.bincount(answers * CELLS + synthetic_cells, minlength=size * CELLS)
            likelihood += np.log(joint[offered * CELLS + target_cells] + 0.1)
        guesses.append(line[group[likelihood.argmax(0), np.arange(group.shape[1])]])
    return np.stack(guesses)


def _group(wanted: NDArray[np.uint64], keys: NDArray[np.uint64], size: int) -> Ints:
    """For each target, the rows around its place in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    places = np.searchsorted(keys[order], wanted) + np.arange(size)[:, None] - size // 2
    return np.asarray(order.take(places, mode="clip"))
