"""A real column and its synthetic twin, coded alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.rarity import can_be_shown
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Floats, Ints, index_values


@dataclass(frozen=True)
class Compared:
    policy: ColumnPolicy
    real: Ints
    synthetic: Ints
    axis: Floats
    null: int
    # False where protection leaves nothing to publish but NULL.
    is_shown: bool

    @property
    def name(self) -> str:
        return self.policy.column

    def ranks(self, training: Ints) -> Floats:
        """Where each code on the number line falls among the training values, from 0 to 1."""
        counts = np.bincount(training, minlength=self.null + 1)[: len(self.axis)]
        return np.asarray((np.cumsum(counts) - counts / 2) / max(counts.sum(), 1))


def compare(source: Source, synthetic: pa.Table, policy: ColumnPolicy) -> Compared:
    both = pa.chunked_array(source.rows[policy.column].chunks + synthetic[policy.column].chunks, pa.string())
    values = index_values(both, policy.data_type)
    real, made = np.split(values.codes, [len(source.rows)])
    is_shown = can_be_shown(
        real[source.training],
        source.person[source.training],
        on_axis=len(values.axis),
        null=values.null,
        minimum=policy.min_individuals,
    )
    return Compared(policy, real, made, values.axis, values.null, is_shown)
