"""Sets up attacks that follow an individual across rows and tables.

A release can leak a person although no one row of it does: by their parent's values beside their own, or by the number
and the averages of their rows. So each group is summed up as one profile, and the profiles are attacked.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import AttackSetup, new_attack_setup
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.parent_groups import ParentGroups
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.values import Floats, Ints

MAX_COLUMNS = 30


def new_joined_setup(
    groups: ParentGroups, columns: Sequence[Compared], context: AuditContext, rng: np.random.Generator
) -> AttackSetup:
    size, drawn = len(groups.real_counts), np.flatnonzero(groups.synthetic_counts)
    counts = _numbers(columns[0], np.r_[groups.real_counts, groups.synthetic_counts].astype(np.float64), size)
    summaries = [_summary(columns[j], groups) for j in rng.permutation(len(columns))[:MAX_COLUMNS]]
    profile = [
        replace(column, synthetic=column.synthetic[drawn])
        for column in (*groups.columns[:: len(groups.columns) // MAX_COLUMNS + 1], counts, *summaries)
    ]
    has_rows = groups.real_counts > 0
    people = Source(pa.table({}), [], groups.person, groups.training & has_rows, groups.holdout & has_rows)
    return new_attack_setup(profile, people, context, rng)


def _summary(column: Compared, groups: ParentGroups) -> Compared:
    """For each group: the mean rank of an ordered column, or else the commonest label."""
    size, on_axis = len(groups.real_counts), len(column.axis)
    group = np.r_[groups.real, np.where(groups.synthetic < 0, -1, groups.synthetic + size)]
    codes, group_count = np.r_[column.real, column.synthetic], size + len(groups.synthetic_counts)
    if on_axis:
        rows = (group >= 0) & (codes < on_axis)
        ranks = np.cumsum(np.bincount(column.real, minlength=on_axis))[codes[rows]]
        with np.errstate(invalid="ignore"):
            return _numbers(
                column, np.bincount(group[rows], ranks, group_count) / np.bincount(group[rows], None, group_count), size
            )
    pairs, copies = np.unique((group * (column.null + 1) + codes)[group >= 0], return_counts=True)
    commonest_last, label = pairs[np.argsort(copies, kind="stable")], np.full(group_count, column.null)
    label[commonest_last // (column.null + 1)] = commonest_last % (column.null + 1)
    return replace(column, real=label[:size], synthetic=label[size:])


def _numbers(like: Compared, numbers: Floats, size: int) -> Compared:
    axis = np.unique(numbers[~np.isnan(numbers)])
    codes: Ints = np.searchsorted(axis, numbers)
    return replace(like, real=codes[:size], synthetic=codes[size:], axis=axis, null=len(axis))
