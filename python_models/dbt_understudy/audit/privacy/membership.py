"""Membership inference: telling whether a person was in the training rows, from the synthetic rows alone.

An average can hide a few people who are caught for certain, so the rate at 1% false alarms stands beside the AUC
(Carlini et al. 2022), and the rarest people are judged apart.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import AttackSetup, cells, new_attack_setup
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.finding import Finding, judge, reworded, worst
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import NEIGHBOURS, standing_out
from dbt_understudy.audit.privacy.self_check import Attack
from dbt_understudy.audit.statistics import auc
from dbt_understudy.tabular.values import Floats, Ints

CHECK = "membership_below"
FALSE_ALARMS = 0.01
RAREST_SHARE = 0.2
# Being caught for certain is worse than being guessed at, so it gets this share of the ceiling.
CAUGHT_SHARE = 0.25
CHUNK_ROWS = 256


def membership_below(inputs: AuditInputs) -> list[Finding]:
    attack = Attack(CHECK, "membership", _membership)
    return attack.on_rows(inputs) + attack.on_joined_rows(inputs) + _pooled(inputs)


def _pooled(inputs: AuditInputs) -> list[Finding]:
    """The candidate together with recent releases. The split is stable, so the same people were held out of all."""
    usable = [rows for rows in inputs.earlier if any(column.name in rows.column_names for column in inputs.shown)]
    if not usable:
        return []
    # A column that an earlier release lacks is NULL in its rows.
    pooled = pa.concat_tables([inputs.attacked, *usable], promote_options="default")
    columns = [compare(inputs.source, pooled, column.policy) for column in inputs.shown]
    setup = new_attack_setup(columns, inputs.source, replace(inputs.context, is_pooled=True), inputs.rng)
    releases = "1 earlier release" if len(usable) == 1 else f"{len(usable)} earlier releases"
    return reworded(_membership(setup), "pooled_", f"pooled with {releases}, ")


def _membership(setup: AttackSetup) -> list[Finding]:
    distances, trimmed = setup.neighbourhood.distances, setup.neighbourhood.trimmed
    lead = distances.mean(0) - distances[0]
    scores = np.stack([lead, -standing_out(distances), -standing_out(trimmed), *_rare_agreement(setup)])

    sides = np.arange(2 * setup.size).reshape(2, -1)
    groups = [("", "", sides), ("_rarest", "among the rarest people, ", setup.rarest(RAREST_SHARE))]
    if 0 < setup.in_focus < setup.size:
        groups.append(("_in_focus", "among people who meet the condition, ", sides[:, : setup.in_focus]))
    return [finding for group in groups for finding in _findings(setup, scores, *group)]


def _findings(setup: AttackSetup, scores: Floats, suffix: str, among: str, sides: Ints) -> list[Finding]:
    """Each figure is that of the best of several attackers."""
    best = max((auc(score[sides], setup.context.table_alpha / len(scores)) for score in scores), key=lambda e: e.value)
    ranked = judge(
        CHECK,
        None,
        f"auc{suffix}",
        best,
        0.5 + setup.ceiling,
        figure=f"{among}an attacker tells members from held-out people with an AUC of {best.value:.3f}",
        fix=setup.context.leak_fix,
        baseline=0.5,
        sampled=setup.sampled,
    )
    what, ceiling = f"{among}at 1% false alarms, an attacker flags", CAUGHT_SHARE * setup.ceiling
    flags = (score[sides] > np.quantile(score[sides[1]], 1 - FALSE_ALARMS, method="higher") for score in scores)
    caught = (setup.finding(CHECK, f"caught{suffix}", hits, ceiling, what, tries=len(scores)) for hits in flags)
    return [ranked, worst(caught)]


def _rare_agreement(setup: AttackSetup) -> tuple[Floats, Floats]:
    """Agreement counts by how rare the value is: the best row's lead over the next, and its share of all there is."""
    has_value, places, weights, offset = [], [], [], 0
    for targets, synthetic in zip(map(cells, setup.targets), map(cells, setup.synthetic), strict=True):
        values, place = np.unique(targets, return_inverse=True)
        has_value.append(values[:, None] == synthetic)
        places.append(offset + place)
        weights.append(-np.log((has_value[-1].sum(1) + 1) / (len(synthetic) + 1))[place])
        offset += len(values)
    holds, place, weight = np.concatenate(has_value, dtype=np.float32), np.transpose(places), np.transpose(weights)
    count, best = min(NEIGHBOURS, holds.shape[1]), []
    for start in range(0, len(place), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        wanted = np.zeros((len(place[chunk]), offset), dtype=np.float32)
        np.put_along_axis(wanted, place[chunk], weight[chunk], axis=1)
        best.append(np.sort(np.partition(wanted @ holds, -count, axis=1)[:, -count:], axis=1))
    # Rounding keeps ties from being broken by the order of a sum.
    top = np.concatenate(best).astype(np.float64)
    return (top[:, -1] - top.mean(1)).round(3), (top[:, -1] / np.maximum(weight.sum(1), 1e-9)).round(4)
