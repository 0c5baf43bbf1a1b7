"""A real column and its synthetic twin, coded alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.readings import Reading, reading_of
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.distributions import quantile_bins
from dbt_understudy.tabular.rarity import SURELY_SHOWN, can_be_shown, holders
from dbt_understudy.tabular.t_closeness import Coded
from dbt_understudy.tabular.values import Floats, Ints, Mask, index_values


@dataclass(frozen=True)
class Compared:
    policy: ColumnPolicy
    real: Ints
    synthetic: Ints
    axis: Floats
    null: int
    # For each code: how many training rows have it, and whether too few hold it to be sure of appearing.
    counts: Ints
    is_rare: Mask
    # False where protection leaves nothing to publish but NULL, and nothing else is published.
    is_shown: bool
    # Of text that spells out dates or amounts.
    reading: Reading | None = None

    @property
    def name(self) -> str:
        return self.policy.column

    def coded(self, codes: Ints) -> Coded:
        return Coded(self.name, codes, len(self.axis), self.null)

    def bins(self, numbers: int, labels: int) -> Ints:
        """For each code: one of `numbers` quantile bins, or one of `labels` commonest labels, counted from 1.

        Bin 0 holds the other labels, and all that protection removes.
        """
        on_axis = len(self.axis)
        bins = np.zeros(self.null + 1, dtype=np.int64)
        bins[:on_axis] = 1 + quantile_bins(self.counts[:on_axis], numbers)
        commonest = on_axis + np.argsort(-self.counts[on_axis:], kind="stable")[:labels]
        common = commonest[~self.is_rare[commonest]]
        bins[common] = 1 + (numbers if on_axis else 0) + np.arange(len(common))
        return bins


def compare(source: Source, synthetic: pa.Table, policy: ColumnPolicy) -> Compared:
    both = pa.chunked_array(source.rows[policy.column].chunks + synthetic[policy.column].chunks, pa.string())
    reading = None if policy.column in source.labelled else reading_of(source.rows[policy.column], policy)
    values = index_values(both, policy.scale_type, reading("x") if reading else "")
    real, synthetic_codes = np.split(values.codes, [len(source.rows)])
    training, person = real[source.training], source.holders_of(policy)[:, source.training]
    minimum = policy.min_individuals
    is_shown = bool((synthetic_codes != values.null).any()) or can_be_shown(
        training, person, on_axis=len(values.axis), null=values.null, minimum=minimum
    )
    counts, held = np.bincount(training, minlength=values.null + 1), holders(training, person, values.null + 1)
    return Compared(
        policy,
        real,
        synthetic_codes,
        values.axis,
        values.null,
        counts,
        held < SURELY_SHOWN * minimum,
        is_shown,
        reading,
    )
