"""Attacks that follow an individual across rows and tables.

A release can leak a person although no one row of it does: by their parent's values beside their own, or by the number
and the averages of their rows. So each group is summed up as one profile, and the profiles are attacked.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit import private_values
from dbt_understudy.audit.attacks import membership, proximity
from dbt_understudy.audit.attacks.self_check import run_attacks
from dbt_understudy.audit.attacks.trial import new_trial
from dbt_understudy.audit.census import Census
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding, Rules, counted, judge
from dbt_understudy.audit.households import Households
from dbt_understudy.domain.kin import strictest
from dbt_understudy.domain.rarity import reached_by
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Floats, Ints

MAX_COLUMNS = 30


def joined_attacks(
    own: Households,
    columns: Sequence[Compared],
    source: Source,
    rules: Rules,
    rng: np.random.Generator,
    census: Census | None,
) -> list[Finding]:
    size = len(own.real_counts)
    findings = [_busiest(own, source, census)]
    if not own.made_counts.any():
        return findings
    counts = _numbers(columns[0], np.r_[own.real_counts, own.made_counts].astype(np.float64), size)
    summaries = [_summary(columns[j], own) for j in rng.permutation(len(columns))[:MAX_COLUMNS]]
    made = np.flatnonzero(own.made_counts)
    profile = [
        replace(c, synthetic=c.synthetic[made])
        for c in (*own.columns[:: len(own.columns) // MAX_COLUMNS + 1], counts, *summaries)
    ]
    has_rows = own.real_counts > 0
    people = Source(pa.table({}), [], own.person, own.training & has_rows, own.holdout & has_rows)
    attacked = run_attacks(new_trial(profile, people, rules, rng), (proximity.near_matches, membership.membership))
    opening = f"with each of {own.name} and its rows taken as one, "
    return findings + [replace(f, measure=f"joined_{f.measure}", message=opening + f.message) for f in attacked]


def _busiest(own: Households, source: Source, census: Census | None) -> Finding:
    minimum = strictest(source.columns)
    if census:
        over = census.busy_groups(own.key, minimum)
    else:
        over = int((own.made_counts > reached_by(own.real_counts.astype(np.float64), own.person, minimum)).sum())
    figure = f"{over:,} of {own.name} have more rows than any but the busiest {minimum} real individuals"
    return judge(private_values.CHECK, None, "extreme_counts", counted(over), 0, figure=figure, fix=private_values.FIX)


def _summary(column: Compared, own: Households) -> Compared:
    """For each group: the mean rank of an ordered column, or else the commonest label."""
    size, on_axis = len(own.real_counts), len(column.axis)
    group = np.r_[own.real, np.where(own.made < 0, -1, own.made + size)]
    codes, groups = np.r_[column.real, column.synthetic], size + len(own.made_counts)
    if on_axis:
        rows = (group >= 0) & (codes < on_axis)
        ranks = np.cumsum(np.bincount(column.real, minlength=on_axis))[codes[rows]]
        with np.errstate(invalid="ignore"):
            return _numbers(
                column, np.bincount(group[rows], ranks, groups) / np.bincount(group[rows], None, groups), size
            )
    pairs, copies = np.unique((group * (column.null + 1) + codes)[group >= 0], return_counts=True)
    commonest_last, label = pairs[np.argsort(copies, kind="stable")], np.full(groups, column.null)
    label[commonest_last // (column.null + 1)] = commonest_last % (column.null + 1)
    return replace(column, real=label[:size], synthetic=label[size:])


def _numbers(like: Compared, numbers: Floats, size: int) -> Compared:
    axis = np.unique(numbers[~np.isnan(numbers)])
    codes: Ints = np.searchsorted(axis, numbers)
    return replace(like, real=codes[:size], synthetic=codes[size:], axis=axis, null=len(axis))
