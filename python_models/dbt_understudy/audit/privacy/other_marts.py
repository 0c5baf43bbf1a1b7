"""Membership across marts. Each mart of the same people adds evidence, so an attacker adds up their scores.

An id falls on the same side of the split in every model, so the held-out people are a control for all of them. Marts
with no id in common are split apart, and the control is then those who happen to be held out of both.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_attackers import ATTACKERS, normal_scores, with_classifier
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.membership_scores import Trial
from dbt_understudy.tabular.sql import literal, scratch
from dbt_understudy.tabular.values import Floats, Ints, Mask

INDIVIDUAL, CELL = "individual", "cell:"
FEWEST_SHARED = 50
# Strangers agree across two marts about as often as within them. The same people agree this many times as often.
LINKS_PER_REPEAT = 10


@dataclass(frozen=True)
class MartScores:
    # A row for each target, members first: the individual's hash, and each attacker's normal score.
    rows: pa.Table
    # The targets' real cells, as text.
    cells: pa.Table
    limits: MembershipLimits
    context: AuditContext

    def keyed(self, key: str) -> "MartScores":
        """Adds a keyed hash of each cell to `rows`, by which another mart can tell the same people."""
        named = self.cells.rename_columns([CELL + name.lower() for name in self.cells.column_names])
        hashed = f"md5_number_lower({literal(key)} || coalesce(columns(*), ''))"
        hashes = scratch().from_arrow(named).project(hashed).to_arrow_table()
        names = [*self.rows.column_names, *named.column_names]
        return replace(self, rows=pa.table([*self.rows.columns, *hashes.columns], names))

    def pooled_with(self, others: Mapping[str, pa.Table]) -> list[Finding]:
        """`others` has the same rows from the audits of other models. Only those of the same people count."""
        is_member, names = _is_member(self.rows), []
        total, marts = _scores(self.rows), np.ones(len(self.rows))
        for name, rows in others.items():
            both = sorted(set(self.rows.column_names) & set(rows.column_names))
            for columns in ([c for c in both if c == INDIVIDUAL], [c for c in both if c.startswith(CELL)]):
                here, there = _same_people(self.rows.select(columns), rows.select(columns))
                if np.bincount(is_member[here], minlength=2).min() >= FEWEST_SHARED:
                    total[:, here] += _scores(rows)[:, there]
                    marts[here] += 1
                    names.append(name)
                    break
        if not names:
            return []
        shared = np.flatnonzero(marts > 1)
        scores = with_classifier((total / marts**0.5)[:-1, shared], is_member[shared], shared)
        inside, outside = scores[:, is_member[shared]], scores[:, ~is_member[shared]]
        sampled = f"{inside.shape[1]:,} members and {outside.shape[1]:,} held-out people who are in another mart too"
        trial = Trial(inside, outside, self.limits, self.context, sampled)
        return trial.findings("across_marts_{}", f"pooled with the marts of {', '.join(names)}, ")


def mart_scores(inputs: AuditInputs) -> MartScores | None:
    hashes = inputs.source.person_hashes
    if hashes is None or inputs.source.prepared is None or not inputs.shown:
        return None
    setup = inputs.attack_setup
    columns = dict(zip(ATTACKERS, normal_scores(setup.membership_scores), strict=True))
    rows = pa.table({INDIVIDUAL: hashes[setup.rows], **columns})
    limits, context = MembershipLimits(setup.ceiling, setup.members), replace(inputs.context, pooled="marts")
    return MartScores(rows, inputs.source.rows.take(setup.rows), limits, context)


def _same_people(ours: pa.Table, theirs: pa.Table) -> tuple[Ints, Ints]:
    """The places of those whom these hashes single out in both tables, and who are members of both or of neither."""
    keys = [
        sum(
            (column.to_numpy() * np.uint64(2 * n + 1) for n, column in enumerate(side.columns)),
            np.zeros(len(side), "u8"),
        )
        for side in (ours, theirs)
    ]
    (our_keys, our_places, our_counts), (their_keys, their_places, their_counts) = (
        np.unique(side, return_index=True, return_counts=True) for side in keys
    )
    _, here, there = np.intersect1d(our_keys, their_keys, return_indices=True)
    repeats = max((our_counts > 1).sum(), (their_counts > 1).sum())
    is_sure = (our_counts[here] == 1) & (their_counts[there] == 1) & (len(here) >= LINKS_PER_REPEAT * repeats)
    here, there = our_places[here], their_places[there]
    is_sure &= _is_member(ours)[here] == _is_member(theirs)[there]
    return here[is_sure], there[is_sure]


def _is_member(rows: pa.Table) -> Mask:
    return np.arange(len(rows)) < len(rows) // 2


def _scores(rows: pa.Table) -> Floats:
    return np.stack([rows[name].to_numpy() for name in ATTACKERS])
