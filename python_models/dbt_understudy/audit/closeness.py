"""t-closeness in the synthetic rows, and the columns that enforcing it had to change."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.statistics import Estimate
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.t_closeness import Classing, classings, distances, sensitive_values
from dbt_understudy.tabular.values import Ints

CHECK = "no_group_disclosure"


class WorstClass(NamedTuple):
    """The class that is surest to be far from the whole column."""

    t: float
    noise: float
    classing: Classing
    # The share of values in the joint classes that are large enough to judge.
    coverage: float
    # The share of rows that must move for every class to meet the limit.
    cost: float


def closeness(columns: Sequence[Compared], source: Source, context: AuditContext) -> tuple[list[Finding], set[str]]:
    """The findings, and the columns whose real values break their limit, so that protection had to change them."""
    quasi, sensitive = with_role(columns, "quasi_identifier"), with_role(columns, "sensitive")
    if not quasi or not sensitive:
        return [], set()
    rows = np.flatnonzero(source.in_focus(source.training))
    rows = rows[first_rows(source.person[rows])] if len(rows) else np.flatnonzero(source.training)
    synthetic = classings([c.coded(c.synthetic) for c in quasi], len(quasi[0].synthetic))
    real = classings([c.coded(c.real[rows]) for c in quasi], len(rows))
    findings, changed = [], set()
    for column in sensitive:
        worst = _worst_class(column, column.synthetic, synthetic, context.column_alpha)
        control = _worst_class(column, column.real[rows], real, context.column_alpha)
        changed |= {column.name} if control.cost else set()
        findings.append(
            judge(
                CHECK,
                column.name,
                "t_closeness",
                Estimate(worst.t, max(worst.t - worst.noise, 0), min(worst.t + worst.noise, 1)),
                column.policy.max_t,
                figure=f"the clearest gap is in one class by {class_names(worst.classing)}, and t is {worst.t:.3f}",
                fix=f"Coarsen or drop those columns, or {context.loosen('max_t')}",
                allowance=worst.noise,
                baseline=control.t,
                protection_cost=control.cost,
                sampled=f"classes of {column.policy.min_individuals} or more values; by {class_names(synthetic[0])}, "
                f"those hold {worst.coverage:.0%} of all values",
            )
        )
    return findings, changed


def _worst_class(column: Compared, codes: Ints, groupings: Sequence[Classing], alpha: float) -> WorstClass:
    values, limit = sensitive_values(column.coded(codes)), column.policy.max_t
    classes, coverages, cost = list[tuple[float, float, Classing]](), [], 0.0
    for grouping in groupings:
        found = distances(grouping.classes, values, bool((codes < len(column.axis)).any()))
        judged = found.rows >= column.policy.min_individuals
        rows, distance, chance = found.rows[judged], found.distance[judged], found.chance[judged]
        coverages.append(rows.sum() / max(found.rows.sum(), 1))
        if not judged.any():
            continue
        # One row moves a class's distance by at most 1 / rows, so McDiarmid's inequality bounds the rest.
        noise = chance + np.sqrt(math.log(len(rows) * len(groupings) / alpha) / (2 * rows))
        surest = (distance - noise).argmax()
        classes.append((float(distance[surest]), float(noise[surest]), grouping))
        if limit is not None:
            moved = np.maximum(distance - chance - limit, 0) / np.maximum(distance, 1e-9)
            cost = max(cost, float(rows @ moved) / len(codes))
    worst = max(classes, key=lambda found: found[0] - found[1], default=(0.0, 0.0, groupings[0]))
    return WorstClass(*worst, coverages[0], cost)


def with_role(columns: Sequence[Compared], role: str) -> list[Compared]:
    return [column for column in columns if column.policy.role == role]


def class_names(classing: Classing) -> str:
    names = ", ".join(f'"{name}"' for name in classing.names[:6]) or "no column"
    return names + (f" and {len(classing.names) - 6} more" if len(classing.names) > 6 else "")
