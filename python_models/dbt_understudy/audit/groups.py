"""Disclosure about groups: what a class of people with the same quasi-identifiers gives away about each of them.

A synthetic row is nobody, so a small or uniform class in the release harms only if it mirrors real members. k and l are
therefore attacks, with held-out people as the control. t is a limit on the release itself.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dbt_understudy.audit.attacks.trial import Trial
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Estimate, Finding, Rules, judge, not_applicable
from dbt_understudy.domain.closeness import Classing, classings, distances, joint_classing, sensitive_values
from dbt_understudy.domain.rarity import first_rows, holders
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Ints

CHECK = "no_group_disclosure"


def group_attacks(columns: Sequence[Compared], source: Source, trial: Trial) -> list[Finding]:
    quasi = _with_role(columns, "quasi_identifier")
    if not quasi:
        return [not_applicable(CHECK, "k_anonymity", "no column is a quasi-identifier")]
    size = len(source.rows)
    joint = joint_classing([c.coded(np.r_[c.real, c.synthetic]) for c in quasi], size + len(quasi[0].synthetic))
    real, made = np.split(joint.classes, [size])
    count, own = int(joint.classes.max()) + 1, real[trial.rows]
    sizes, minimum = np.bincount(made, minlength=count), max(c.policy.min_individuals for c in quasi)
    in_small_class = holders(real, source.person, count)[own] < minimum
    trial = replace(trial, sampled=f"classes by {_named(joint)}, for which k is {sizes[sizes > 0].min():,}")
    what = f"the rows repeat a class of under {minimum} real people with the same quasi-identifiers for"
    ceiling = min(column.policy.max_attack_excess for column in quasi)
    repeated = trial.finding(CHECK, "k_anonymity", in_small_class & (sizes[own] > 0), ceiling, what)
    findings = [replace(repeated, on_copy=float(in_small_class[: trial.size].mean()) - (repeated.baseline or 0))]

    for column in _with_role(columns, "sensitive"):
        truth, values = np.split(sensitive_values(column.coded(np.r_[column.real, column.synthetic])), [size])
        present = values >= 0
        diversity, only = holders(made[present], values[present], count), np.full(count, -2)
        only[made[present]] = values[present]
        exposed = (diversity[own] == 1) & (only[own] == truth[trial.rows])
        least = diversity[diversity > 0].min() if present.any() else 0
        what = f"l is {least}, and a class with a single value gives it away for"
        findings.append(
            trial.finding(CHECK, "l_diversity", exposed, column.policy.max_attack_excess, what, column=column.name)
        )
    return findings


def closeness(columns: Sequence[Compared], source: Source, rules: Rules) -> tuple[list[Finding], set[str]]:
    """The findings, and the columns whose real values break their limit, so that protection had to change them."""
    quasi, sensitive = _with_role(columns, "quasi_identifier"), _with_role(columns, "sensitive")
    if not quasi or not sensitive:
        return [], set()
    rows = np.flatnonzero(source.in_focus(source.training))
    rows = rows[first_rows(source.person[rows])] if len(rows) else np.flatnonzero(source.training)
    made = classings([c.coded(c.synthetic) for c in quasi], len(quasi[0].synthetic))
    real = classings([c.coded(c.real[rows]) for c in quasi], len(rows))
    findings, changed = [], set()
    for column in sensitive:
        estimate, classing, coverage, _ = _worst_class(column, column.synthetic, made, rules.column_alpha)
        control, _, _, cost = _worst_class(column, column.real[rows], real, rules.column_alpha)
        changed |= {column.name} if cost else set()
        findings.append(
            judge(
                CHECK,
                column.name,
                "t_closeness",
                estimate,
                column.policy.max_t,
                figure=f"the clearest gap is in one class by {_named(classing)}, and t is {estimate.value:.3f}",
                fix=f"Coarsen or drop those columns, or {rules.loosen('max_t')}",
                baseline=control.value,
                protection_cost=cost,
                sampled=f"classes of {column.policy.min_individuals} or more values; by {_named(made[0])}, those hold "
                f"{coverage:.0%} of all values",
            )
        )
    return findings, changed


def _worst_class(
    column: Compared, codes: Ints, groupings: Sequence[Classing], alpha: float
) -> tuple[Estimate, Classing, float, float]:
    """The greatest distance, the classing surest to be far, the joint classes' coverage, and the share to move."""
    values, limit = sensitive_values(column.coded(codes)), column.policy.max_t
    value, lower, upper, where, coverages, cost = 0.0, -math.inf, 0.0, groupings[0], [], 0.0
    for grouping in groupings:
        found = distances(grouping.classes, values, bool((codes < len(column.axis)).any()))
        judged = found.rows >= column.policy.min_individuals
        rows, distance, chance = found.rows[judged], found.distance[judged], found.chance[judged]
        coverages.append(rows.sum() / max(found.rows.sum(), 1))
        if not judged.any():
            continue
        # One row moves a class's distance by at most 1 / rows, so McDiarmid's inequality bounds the rest.
        noise = chance + np.sqrt(math.log(len(rows) * len(groupings) / alpha) / (2 * rows))
        value, upper = max(value, float(distance.max())), max(upper, float((distance + noise).max()))
        if (surest := float((distance - noise).max())) > lower:
            lower, where = surest, grouping
        if limit is not None:
            moved = np.maximum(distance - chance - limit, 0) / np.maximum(distance, 1e-9)
            cost = max(cost, float(rows @ moved) / len(codes))
    return Estimate(value, max(lower, 0), min(upper, 1)), where, coverages[0], cost


def _with_role(columns: Sequence[Compared], role: str) -> list[Compared]:
    return [column for column in columns if column.policy.role == role]


def _named(classing: Classing) -> str:
    names = ", ".join(f'"{name}"' for name in classing.names[:6]) or "no column"
    return names + (f" and {len(classing.names) - 6} more" if len(classing.names) > 6 else "")
