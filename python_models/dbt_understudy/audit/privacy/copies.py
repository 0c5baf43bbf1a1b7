"""Copies of a few people, or of a few columns. Real rows matched against each other are the control."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.audit.attack_setup import MAX_TARGETS, scale
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.neighbours import least_distances, standing_out
from dbt_understudy.audit.privacy.surplus import evidence, surplus, surplus_finding, synthetic_share
from dbt_understudy.audit.shadows import one_row_each
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.values import Ints, Mask

Keys = NDArray[np.uint64]
# Bounds on the search for copied columns.
MAX_ROWS, MAX_COLUMNS, MAX_DEPTH, BEAM = 8_000, 20, 8, 3
# Searched rows times other rows times columns, in the search for near copies.
MAX_COMPARISONS, FEWEST_SEARCHED = 2 * 10**9, 500
# A match is a near copy when it is within this share of the distance to the next rows.
MAX_DISTANCE_SHARE = 0.5
# Where more of the rows repeat, the common ones crowd together, and are no control for the rare ones.
MAX_SPARSE_SHARE = 0.02


@dataclass(frozen=True)
class Rows:
    """One real row for each individual and the synthetic rows, both shuffled, with a line of codes for each column."""

    columns: Sequence[Compared]
    real: Ints
    synthetic: Ints

    @classmethod
    def of(cls, inputs: AuditInputs) -> "Rows":
        source, rng = inputs.source, inputs.rng
        real = one_row_each(source, source.in_focus(source.training | source.holdout), rng)
        return cls(inputs.shown, real, rng.permutation(len(inputs.attacked)))

    def hashes(self, column: int, most: int | None = None) -> Keys:
        """The real rows' and then the synthetic rows'. Their sum over some columns is a key for those."""
        compared = self.columns[column]
        salts = np.random.default_rng(column).integers(2**64, size=compared.null + 1, dtype=np.uint64)
        return np.asarray(salts[np.r_[compared.real[self.real[:most]], compared.synthetic[self.synthetic[:most]]]])


def copied_rows(inputs: AuditInputs, check: str) -> Finding:
    rows = Rows.of(inputs)
    size, columns = len(rows.real), range(len(rows.columns))
    keys = np.unique(sum(map(rows.hashes, columns)), return_inverse=True)[1]
    real, synthetic = (np.bincount(side, minlength=len(keys))[keys[:size]] for side in np.split(keys, [size]))
    is_copied = (real == 1) & (synthetic > 0)
    matched = np.flatnonzero(is_copied | (real == 2))
    matched = matched[first_rows(keys[matched])]
    # Twins count once, or their own values would make them the commoner.
    distinct, codes = rows.real[first_rows(keys[:size])], [column.real for column in rows.columns]
    rarity = np.sum([-np.log(np.bincount(line[distinct])[line[rows.real[matched]]]) for line in codes], axis=0)
    # A held-out person's copy counts with the control, which gives a few copies of members more weight.
    is_member = inputs.source.training[rows.real]
    share = synthetic_share(len(rows.synthetic), size, size) * float(is_member.mean())
    ordered = matched[np.argsort(-rarity, kind="stable")]
    is_synthetic, is_pair = (is_copied & is_member)[ordered], (real + synthetic == 2)[ordered]
    if len(matched) <= MAX_SPARSE_SHARE * size:
        # A fresh sample's pairs would be as rare as the real ones. So where it has few, they must not all come first.
        share = min(share, (is_synthetic[is_pair].sum() + 1) / (is_pair.sum() + 1))
    found = surplus(is_synthetic, share)
    sampled = f"{size:,} individuals and {len(rows.synthetic):,} synthetic rows"
    return surplus_finding(
        check,
        "rare_copies",
        found,
        "rarest repeats of a person's row",
        inputs.context,
        sampled,
        "synthetic copies of members",
    )


def copied_columns(inputs: AuditInputs, check: str) -> Finding:
    """Half the rows choose the columns, and the other half judge them."""
    rows = Rows.of(inputs)
    size, drawn = min(len(rows.real), MAX_ROWS), min(len(rows.synthetic), MAX_ROWS)
    share, hashes = synthetic_share(drawn, size, size), [rows.hashes(j, MAX_ROWS) for j in range(len(rows.columns))]

    def matches(keys: Keys, half: int) -> Mask:
        """For each key that occurs just twice, once in a real row of this half: whether the other is synthetic."""
        order = np.argsort(keys)
        is_new = np.r_[True, np.diff(keys[order]) != 0, True, True]
        twice = np.flatnonzero(is_new[:-2] & ~is_new[1:-1] & is_new[2:])
        first, second = np.sort([order[twice], order[np.minimum(twice + 1, len(keys) - 1)]], axis=0)
        return np.asarray((second >= size)[(first < size) & (first % 2 == half) & (first != second)])

    def lead(keys: Keys) -> tuple[float, float]:
        """The evidence of a leak, and the counts' likeness, which guides the search where there is none yet."""
        found = matches(keys, 0)
        strength = evidence(np.array([found.sum()]), np.array([len(found)]), share)[0]
        return max(float(strength), 0), _likeness(keys[:size:2], keys[size:])

    varied = sorted(range(len(hashes)), key=lambda j: -np.count_nonzero(rows.columns[j].counts))[:MAX_COLUMNS]
    tried: dict[frozenset[int], tuple[float, float]] = {}
    step = {frozenset(pair) for count in (1, 2) for pair in combinations(varied, count)}
    for _ in range(MAX_DEPTH):
        tried |= {chosen: lead(np.sum([hashes[j] for j in chosen], axis=0)) for chosen in step}
        best = sorted(step, key=lambda chosen: tried[chosen][1])[-BEAM:]
        step = {chosen | {j} for chosen in best for j in varied} - set(tried)
    whole, everything = np.sum(hashes, axis=0), frozenset(range(len(hashes)))
    tried |= {everything - {j}: lead(whole - hashes[j]) for j in varied if len(hashes) > 1}

    chosen = sorted(max(tried.items(), key=lambda entry: entry[1])[0])
    found = matches(np.sum([hashes[j] for j in chosen], axis=0), 1)
    names = ", ".join(f'"{rows.columns[j].name}"' for j in chosen[:6])
    what = f"repeats of a person's {names}" + (f" and {len(chosen) - 6:,} more" if len(chosen) > 6 else "")
    sampled = f"{len(tried):,} sets of columns, in {size:,} individuals and {drawn:,} synthetic rows"
    return surplus_finding(check, "copied_columns", surplus(found, share), what, inputs.context, sampled)


def near_copies(inputs: AuditInputs, check: str) -> Finding:
    rows = Rows.of(inputs)
    most = MAX_COMPARISONS // (FEWEST_SEARCHED * len(rows.columns))
    size, drawn = min(len(rows.real), most // 2), min(len(rows.synthetic), most // 2)
    searched = min(size, MAX_TARGETS, MAX_COMPARISONS // ((size + drawn) * len(rows.columns)))
    points = np.stack(
        [scale(c)[np.r_[c.real[rows.real[:size]], c.synthetic[rows.synthetic[:drawn]]]] for c in rows.columns]
    )
    other, distances = least_distances(points[:, :searched], points, skips_itself=True)
    # A tie would go to whichever row comes first.
    distance_share = np.where(distances[0] < distances[min(1, len(distances) - 1)], standing_out(distances), 1)
    # Where rows are sparse, a near match is least likely to be chance.
    order = np.argsort(distances[0] - distances.mean(0), kind="stable")
    order = order[distance_share[order] <= MAX_DISTANCE_SHARE]
    is_synthetic = other[order] >= size
    # Two real rows that are each other's nearest count once, and so does a synthetic row that is nearest to several.
    pair = np.where(
        is_synthetic, -other[order], np.minimum(order, other[order]) * size + np.maximum(order, other[order])
    )
    found = surplus(is_synthetic[np.sort(first_rows(pair))], synthetic_share(drawn, size, searched))
    sampled = f"{searched:,} of {size:,} individuals, against the others and {drawn:,} synthetic rows"
    return surplus_finding(
        check, "near_copies", found, "clearest near matches of a person's row", inputs.context, sampled
    )


def _likeness(real: Keys, synthetic: Keys) -> float:
    """How much nearer the sides' counts are than two samples' would be, in standard errors of Pearson's statistic."""
    keys = np.unique(np.r_[real, synthetic], return_inverse=True)[1]
    both, share = np.bincount(keys), len(real) / len(keys)
    gaps = (np.bincount(keys[: len(real)], minlength=len(both)) - share * both)[both > 1]
    statistic = (gaps**2 / both[both > 1]).sum() / max(share * (1 - share), 1e-9)
    return float((len(gaps) - statistic) / (2 * len(gaps) + 1) ** 0.5)
