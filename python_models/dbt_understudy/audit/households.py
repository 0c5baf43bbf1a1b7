"""Real and synthetic rows, each grouped under its parent or, with no parent table, its individual."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.audit import groups
from dbt_understudy.audit.compared import Compared, compare
from dbt_understudy.audit.finding import Rules
from dbt_understudy.domain.kin import codes_of, match, sibling_groups, strictest
from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE, first_rows
from dbt_understudy.domain.source import Source, types_of
from dbt_understudy.domain.values import Ints, Mask

MAX_PARENT_COLUMNS = 200


@dataclass(frozen=True)
class Households:
    name: str
    is_owner: bool
    key: tuple[str, ...]
    # For each real and each synthetic row: its group, or -1.
    real: Ints
    made: Ints
    # For each real group: its individual, and their side of the split.
    person: Ints
    training: Mask
    holdout: Mask
    real_counts: Ints
    made_counts: Ints
    # The counts of the training groups and of the synthetic ones, where they are a fair sample of all.
    fair_counts: tuple[Ints, Ints]
    # Some of the parent's columns, with a code for each group.
    columns: list[Compared]

    def hidden_share(self, source: Source) -> float:
        """The share of groups whose count protection may have moved."""
        most = np.sort(np.bincount(self.person[self.training]))[-GROUPS_IN_A_RANGE * strictest(source.columns) :]
        return min(float(most.sum() / self.training.sum()), 1.0)


def households(source: Source, candidate: pa.Table, rules: Rules, rng: np.random.Generator) -> list[Households]:
    found, kept = [], source.training | source.holdout
    if not source.owner and (real := sibling_groups(source)) is not None:
        [name] = [column.column for column in source.columns if column.is_individual]
        real = np.unique(np.r_[-1, np.where(kept, real, -1)], return_inverse=True)[1][1:] - 1
        made, firsts = codes_of(candidate[name]), np.flatnonzero(real >= 0)
        firsts = firsts[first_rows(real[firsts])]
        firsts = firsts[np.argsort(real[firsts])]
        sides = source.person[firsts], source.training[firsts], source.holdout[firsts]
        counts = np.bincount(real[real >= 0]), np.bincount(made[made >= 0])
        fair = counts[0][sides[1]], counts[1]
        found.append(Households("the individuals", True, (name,), real, made, *sides, *counts, fair, []))
    for parent in (parent for parent in source.parents if parent.reference.kind != "lookup"):
        theirs, real = parent.real, np.where(kept, parent.row, -1)
        made = match(parent.reference, types_of(source.columns), candidate, parent.synthetic)
        modelled = [column for column in theirs.columns if column.treatment == "synthesise"]
        picked = sorted(rng.permutation(len(modelled))[:MAX_PARENT_COLUMNS].tolist())
        columns = [own for j in picked if (own := compare(theirs, parent.synthetic, modelled[j])).is_shown]
        mixed = groups.closeness(columns, theirs, rules)[1]
        real_counts = (
            np.bincount(real[real >= 0], minlength=len(theirs.rows)) if parent.totals is None else parent.totals
        )
        made_counts = parent.made_totals
        if made_counts is None:
            made_counts = np.bincount(made[made >= 0], minlength=len(parent.synthetic))
        made_fair = made_counts if parent.made_added is None else made_counts[~parent.made_added]
        found.append(
            Households(
                parent.reference.parent,
                parent.reference.kind == "owner",
                parent.reference.columns,
                real,
                made,
                theirs.person,
                theirs.training,
                theirs.holdout,
                real_counts,
                made_counts,
                (real_counts[theirs.training & theirs.is_fair], made_fair),
                [column for column in columns if column.name not in mixed],
            )
        )
    return found
