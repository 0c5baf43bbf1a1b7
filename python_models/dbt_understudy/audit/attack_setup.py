"""Who is attacked and with which rows, all as points in one space."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.density import Reference
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.membership_attackers import attack_scores
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.neighbours import FAR, Neighbourhood, Points, cells, search
from dbt_understudy.audit.statistics import compare_rates
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Floats, Ints, Mask

MAX_TARGETS, FEWER_TARGETS = 6_000, 1_500
# Targets times synthetic rows times columns. Past it there are fewer targets, and then fewer synthetic rows.
MAX_COMPARISONS, FEW_COLUMNS_COST = 10**10, 500
# Labels past this many share points, so that a point fits in 16 bits.
MAX_LABELS = 160
# No repeated value takes up more of a column's scale than this, so that a nudged zero stays near zero.
MAX_HEAP = 0.02
MAX_BYSTANDERS = 20_000
HASHED_COLUMNS = 32
PLANTED_ROWS = 1_000


@dataclass(frozen=True)
class AttackSetup:
    """Points have a line for each column. The targets are `size` members, then as many held-out people."""

    columns: Sequence[ColumnPolicy]
    targets: Points
    synthetic: Points
    # Further individuals, for an attacker's reference sample.
    bystanders: Points
    # Each target's row in the source, and how many on each side lead because they meet the release's condition.
    rows: Ints
    in_focus: int
    context: AuditContext
    sampled: str
    seed: int
    # How many individuals the generator learned from.
    members: int

    @property
    def size(self) -> int:
        return len(self.rows) // 2

    @property
    def ceiling(self) -> float:
        """An attack on whole rows is held to the strictest column's ceiling."""
        return min(column.max_attack_excess for column in self.columns)

    @cached_property
    def halves(self) -> Mask:
        """Splits the columns into two that tell about as much. Quasi-identifiers fill the first before any other."""
        entropy = np.array([surprise(line).mean() for line in self.targets])
        order = np.argsort([column.role != "quasi_identifier" for column in self.columns], kind="stable")
        taken = 1 + np.abs(np.cumsum(entropy[order]) - entropy.sum() / 2)[: max(len(order) - 1, 1)].argmin()
        return np.isin(np.arange(len(order)), order[:taken])

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return search(self.targets, self.synthetic, self.halves)

    @cached_property
    def membership_scores(self) -> Floats:
        known = np.hstack([self.targets, self.bystanders])
        reference = Reference(known, 2 * self.size, np.random.default_rng(self.seed))
        return attack_scores(self.targets, self.synthetic, self.neighbourhood, reference)

    def rarest(self, share: float) -> Ints:
        """The targets with the most unusual values: a line of members, and a line of held-out people."""
        rarity = np.sum([surprise(line) for line in self.targets], axis=0).reshape(2, -1)
        # One bar for both sides: a bar for each would itself set them apart.
        bar = min(np.quantile(rarity, 1 - share), rarity.max(axis=1).min())
        members, holdout = (np.flatnonzero(side >= bar) for side in rarity)
        return np.stack([members[: len(holdout)], self.size + holdout[: len(members)]])

    def finding(
        self,
        check: str,
        measure: str,
        hits: Mask,
        ceiling: float,
        what: str,
        *,
        column: str | None = None,
        tries: int = 1,
        are_matches: bool = False,
    ) -> Finding:
        """`what` words a success, as in "singles out". `tries` counts the attackers that this is the best of."""
        alpha = (self.context.table_alpha if column is None else self.context.column_alpha) / tries
        member_hits, holdout_hits = hits.reshape(2, -1)
        members, holdout, gap = compare_rates(member_hits, holdout_hits, alpha)
        figure = f"{what} {members.value:.1%} of members and {holdout.value:.1%} of held-out people"
        figure += f", an excess of {gap.value:.3f}"
        faithful = MembershipLimits(ceiling, self.members).match_allowance(holdout.value) if are_matches else 0
        return judge(
            check,
            column,
            measure,
            gap,
            ceiling,
            figure=figure,
            fix=self.context.leak_fix,
            allowance=gap.value - gap.lower + faithful,
            baseline=holdout.value,
            sampled=self.sampled,
        )

    @cached_property
    def planted(self) -> "AttackSetup":
        """A smaller setup whose synthetic rows are copies of its members."""
        size = min(PLANTED_ROWS, self.size)
        chosen = np.r_[:size, self.size : self.size + size]
        synthetic = np.ascontiguousarray(self.targets[:, :size])
        return replace(
            self,
            targets=np.take(self.targets, chosen, axis=1),
            synthetic=synthetic,
            bystanders=self.bystanders[:, :0],
            rows=self.rows[chosen],
            in_focus=0,
        )


def new_attack_setup(
    columns: Sequence[Compared], source: Source, context: AuditContext, rng: np.random.Generator
) -> AttackSetup:
    """One row stands for each individual, since one person's rows are not independent trials."""
    drawn = len(columns[0].synthetic)
    shuffled = rng.permutation(np.flatnonzero(source.training | source.holdout))
    if source.focus is not None:
        shuffled = shuffled[np.argsort(~source.focus[shuffled], kind="stable")]
    # People with many rows come up first, so they are shuffled again. The larger side would otherwise be the busiest.
    first = rng.permutation(shuffled[first_rows(source.person[shuffled])])
    if source.person_hashes is not None:
        # The hashes are keyed, so this order is random too. It gives every mart of these people the same targets.
        first = first[np.argsort(source.person_hashes[first])]
    if source.focus is not None:
        first = first[np.argsort(~source.focus[first], kind="stable")]
    sides = [first[part[first]] for part in (source.training, source.holdout)]
    # With few columns most rows stay in the running as a target's nearest, and each then costs far more.
    cost = len(columns) + FEW_COLUMNS_COST // len(columns) ** 2
    affordable = max(MAX_COMPARISONS // (2 * drawn * cost), FEWER_TARGETS)
    size = min(*map(len, sides), MAX_TARGETS, affordable)
    in_focus = 0
    if source.focus is not None:
        # Both sides must have as many people in focus, or that alone would tell them apart.
        in_focus = min(size, *(int(source.focus[side].sum()) for side in sides))
        size = min(size, in_focus + min(int((~source.focus[side]).sum()) for side in sides))
        sides = [np.r_[side[:in_focus], side[~source.focus[side]]] for side in sides]
    rows = np.concatenate([side[:size] for side in sides])

    scales, read = [scale(column) for column in columns], np.r_[rows, first[~np.isin(first, rows)][:MAX_BYSTANDERS]]
    real = np.stack([place[column.real[read]] for place, column in zip(scales, columns, strict=True)])
    targets, bystanders = map(np.ascontiguousarray, np.split(real, [len(rows)], axis=1))
    synthetic = np.stack([place[column.synthetic] for place, column in zip(scales, columns, strict=True)])
    synthetic = synthetic.take(rng.permutation(drawn), axis=1)
    budget = max(MAX_COMPARISONS // (2 * max(size, 1) * cost), 2 * size)
    sampled = f"{size:,} members and {size:,} held-out people, against "
    if drawn > budget:
        synthetic = synthetic.take(_likeliest_copies(targets, synthetic, rng)[:budget], axis=1)
        sampled += f"the {budget:,} of {drawn:,} synthetic rows likeliest to be copies"
    else:
        sampled += f"{drawn:,} synthetic rows"
    policies, seed, members = [c.policy for c in columns], int(rng.integers(2**31)), int(source.training[first].sum())
    return AttackSetup(policies, targets, synthetic, bystanders, rows, in_focus, context, sampled, seed, members)


def scale(column: Compared) -> Points:
    """The point of each code. A number's is the mean of its rank and its size, and labels lie `FAR` apart.

    All real rows set the scale, so it favours neither members nor held-out people.
    """
    on_axis = len(column.axis)
    counts = np.bincount(column.real, minlength=column.null + 1)
    labels = np.argsort(np.argsort(-counts[on_axis:], kind="stable")) % MAX_LABELS
    numbers, known = np.zeros(on_axis), np.flatnonzero(counts[:on_axis])
    if len(known) > 1:
        # Capping the heaps shortens the scale, so they are capped once more.
        steps = np.minimum(counts[known], max(MAX_HEAP * counts[known].sum(), 1))
        steps = np.minimum(steps, max(MAX_HEAP * steps.sum(), 1))
        ranks = np.cumsum(steps) - steps / 2
        ranks = (ranks - ranks[0]) / (ranks[-1] - ranks[0])
        axis = column.axis / np.abs(column.axis[known]).max().clip(1e-300)
        low, high = np.interp([0.01, 0.99], ranks, axis[known])
        sizes = (np.clip(axis[known], low, high) - low) / max(high - low, 1e-300)
        # An attacker first rounds a number to the nearest that anyone has.
        numbers = ((ranks + sizes) / 2)[np.searchsorted((axis[known[1:]] + axis[known[:-1]]) / 2, axis)]
    return np.asarray(np.r_[np.round(numbers * FAR), FAR * (2 + labels)], dtype=np.int16)


def surprise(line: Points) -> Floats:
    """How unusual each point's cell is in its column, in nats."""
    binned = cells(line)
    return np.asarray(-np.log(np.bincount(binned)[binned] / len(binned)))


def _likeliest_copies(targets: Points, synthetic: Points, rng: np.random.Generator) -> Ints:
    """Orders the synthetic rows so that sampling keeps a leak.

    First come those in a target's coarse cell in all hashed columns but one, and with the fewest others there.
    """
    lines = rng.permutation(len(targets))[:HASHED_COLUMNS]
    salts = rng.integers(2**63, size=(len(lines), 1), dtype=np.uint64)
    target_cells, synthetic_cells = (
        np.stack([np.where(p[j] <= FAR, p[j] // (FAR // 10), p[j]) for j in lines]) for p in (targets, synthetic)
    )
    target_keys, synthetic_keys = (
        sum(line.astype(np.uint64) * salt for line, salt in zip(p, salts, strict=True))
        for p in (target_cells, synthetic_cells)
    )
    crowd = np.full(synthetic.shape[1], np.inf)
    for target_line, synthetic_line, salt in zip(target_cells, synthetic_cells, salts, strict=True):
        wanted = np.unique(target_keys - target_line.astype(np.uint64) * salt)
        keys = synthetic_keys - synthetic_line.astype(np.uint64) * salt
        place = np.searchsorted(wanted, keys) % len(wanted)
        found = wanted[place] == keys
        crowd[found] = np.minimum(crowd[found], np.bincount(place[found])[place[found]])
    return np.argsort(crowd, kind="stable")
