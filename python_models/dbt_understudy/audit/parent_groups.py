"""Real and synthetic rows, each grouped under its parent or, with no parent table, its individual."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.closeness import closeness
from dbt_understudy.audit.compared import Compared, compare
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.config.columns import strictest, types_of
from dbt_understudy.datasets.foreign_keys import match
from dbt_understudy.datasets.sequences import sibling_groups
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE, first_rows
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.values import Ints, Mask

MAX_PARENT_COLUMNS = 200


@dataclass(frozen=True)
class ParentGroups:
    name: str
    is_owner: bool
    key: tuple[str, ...]
    # For each real and each synthetic row: its group, or -1.
    real: Ints
    synthetic: Ints
    # For each real group: its individual, and their side of the split.
    person: Ints
    training: Mask
    holdout: Mask
    real_counts: Ints
    synthetic_counts: Ints
    # The counts of the training groups and of the synthetic ones, where they are a fair sample of all.
    fair_counts: tuple[Ints, Ints]
    # Some of the parent's columns, with a code for each group.
    columns: list[Compared]

    def hidden_share(self, source: Source) -> float:
        """The share of groups whose count protection may have moved."""
        most = np.sort(np.bincount(self.person[self.training]))[-GROUPS_IN_A_RANGE * strictest(source.columns) :]
        return min(float(most.sum() / self.training.sum()), 1.0)


def parent_groups(
    source: Source, candidate: pa.Table, context: AuditContext, rng: np.random.Generator
) -> list[ParentGroups]:
    found, kept = [], source.training | source.holdout
    if not source.owner and (real := sibling_groups(source)) is not None:
        [name] = [column.column for column in source.columns if column.is_individual]
        real = np.unique(np.r_[-1, np.where(kept, real, -1)], return_inverse=True)[1][1:] - 1
        synthetic, firsts = codes_of(candidate[name]), np.flatnonzero(real >= 0)
        firsts = firsts[first_rows(real[firsts])]
        firsts = firsts[np.argsort(real[firsts])]
        sides = source.person[firsts], source.training[firsts], source.holdout[firsts]
        counts = np.bincount(real[real >= 0]), np.bincount(synthetic[synthetic >= 0])
        fair = counts[0][sides[1]], counts[1]
        found.append(ParentGroups("the individuals", True, (name,), real, synthetic, *sides, *counts, fair, []))
    for parent in (parent for parent in source.parents if parent.reference.kind != "lookup"):
        parent_rows, real = parent.real, np.where(kept, parent.row, -1)
        synthetic = match(parent.reference, types_of(source.columns), candidate, parent.synthetic)
        modelled = [column for column in parent_rows.columns if column.treatment == "synthesise"]
        picked = sorted(rng.permutation(len(modelled))[:MAX_PARENT_COLUMNS].tolist())
        columns = [
            compared for j in picked if (compared := compare(parent_rows, parent.synthetic, modelled[j])).is_shown
        ]
        mixed = closeness(columns, parent_rows, context)[1]
        real_counts = (
            np.bincount(real[real >= 0], minlength=len(parent_rows.rows)) if parent.totals is None else parent.totals
        )
        synthetic_counts = parent.synthetic_totals
        if synthetic_counts is None:
            synthetic_counts = np.bincount(synthetic[synthetic >= 0], minlength=len(parent.synthetic))
        synthetic_fair = (
            synthetic_counts if parent.synthetic_added is None else synthetic_counts[~parent.synthetic_added]
        )
        found.append(
            ParentGroups(
                parent.reference.parent,
                parent.reference.kind == "owner",
                parent.reference.columns,
                real,
                synthetic,
                parent_rows.person,
                parent_rows.training,
                parent_rows.holdout,
                real_counts,
                synthetic_counts,
                (real_counts[parent_rows.training & parent_rows.is_fair], synthetic_fair),
                [column for column in columns if column.name not in mixed],
            )
        )
    return found
