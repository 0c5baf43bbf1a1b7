"""Membership inference: telling whether a person was in the training rows. The rarest people are judged apart."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import AttackSetup, cells, new_attack_setup
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.density import Reference
from dbt_understudy.audit.finding import Finding, reworded
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.neighbours import NEIGHBOURS, standing_out
from dbt_understudy.audit.privacy.cross_fitting import cross_fitted
from dbt_understudy.audit.privacy.membership_scores import CHECK, Trial, with_classifier
from dbt_understudy.audit.privacy.self_check import Attack
from dbt_understudy.tabular.values import Floats

RAREST_SHARE = 0.2
CHUNK_ROWS = 256
# With so many people on each side, the caps can bind a figure that was not cross-fitted.
PRECISE_SIZE = 1_200


def membership_below(inputs: AuditInputs) -> list[Finding]:
    attack = Attack(CHECK, "membership", _membership)
    return attack.on_rows(inputs) + cross_fitted(inputs) + attack.on_joined_rows(inputs) + _pooled(inputs)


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
    distances, trimmed, targets = setup.neighbourhood.distances, setup.neighbourhood.trimmed, np.arange(2 * setup.size)
    reference = Reference(np.hstack([setup.targets, setup.bystanders]), len(targets), np.random.default_rng(setup.seed))
    nearness = [distances.mean(0) - distances[0], -standing_out(distances), -standing_out(trimmed)]
    scores = np.stack([*nearness, *_rare_agreement(setup), *reference.density_ratios(setup.synthetic)])
    scores = with_classifier(scores, targets < setup.size, targets)

    sides, limits = targets.reshape(2, -1), MembershipLimits(setup.ceiling, setup.members)
    groups = [("{}", "", sides), ("{}_rarest", "among the rarest people, ", setup.rarest(RAREST_SHARE))]
    if 0 < setup.in_focus < setup.size:
        groups.append(("{}_in_focus", "among people who meet the condition, ", sides[:, : setup.in_focus]))
    findings = []
    for measure, among, (members, others) in groups:
        is_capped = setup.context.is_ours and not among and setup.size >= PRECISE_SIZE
        trial = Trial(scores[:, members], scores[:, others], limits, setup.context, setup.sampled, is_capped)
        findings += trial.findings(measure, among)
    return findings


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
