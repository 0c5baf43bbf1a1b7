"""Whether rows that share a key share other values too, beyond what chance gives."""

from dataclasses import dataclass

import numpy as np

from dbt_understudy.structure.people.sample import ABSENT, Sample
from dbt_understudy.tabular.values import Floats, Ints, Mask

# Each value gives its first pair before any gives a second, so that a few large clusters do not decide.
MAX_PAIRS, MAX_PAIRS_EACH = 600, 30
# An agreement counts when this many pairs show it, and chance would give it less than once in e to this power.
MIN_AGREEING, MIN_SURPRISE = 5, 12
MIN_MEASURED = 200
EVERY_COLUMN = slice(None)


@dataclass(frozen=True)
class Pairs:
    first: Ints
    second: Ints

    def agreement(self, sample: Sample, columns: slice | Ints = EVERY_COLUMN) -> Floats:
        """For each column: Cohen's kappa, from 0 for chance to 1 for always. It is 0 where the pairs are too few."""
        trials, agreeing = self._count(sample, columns)
        share, chance = (
            np.clip(shares, 1e-9, 1 - 1e-9) for shares in (agreeing / trials.clip(1), sample.chance[columns])
        )
        surprise = trials * (share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance)))
        is_sure = (share > chance) & (agreeing >= MIN_AGREEING) & (surprise >= MIN_SURPRISE)
        return np.asarray(np.where(is_sure, (share - chance) / (1 - chance), 0))

    def unrefuted(self, sample: Sample) -> Mask:
        """The columns in which the pairs hardly differ, if only because nearly all have the usual value."""
        trials, agreeing = self._count(sample, EVERY_COLUMN)
        return np.asarray(trials - agreeing <= trials / 5)

    def distance(self, sample: Sample, columns: Ints) -> Floats:
        """For each column: how many values apart the rows of a pair are, on average. It is NaN with too few pairs."""
        first, second = (sample.ranks[np.ix_(rows, columns)] for rows in (self.first, self.second))
        both = np.minimum(first, second) != ABSENT
        trials = np.where(both.sum(0) >= MIN_MEASURED, both.sum(0), np.nan)
        return np.asarray((np.abs(first - second) * both).sum(0) / trials)

    def _count(self, sample: Sample, columns: slice | Ints) -> tuple[Ints, Ints]:
        """How many pairs say anything about each column, and how many of those agree."""
        first, second = (
            sample.ranks[rows, columns] if isinstance(columns, slice) else sample.ranks[np.ix_(rows, columns)]
            for rows in (self.first, self.second)
        )
        same = first == second
        # Two zeros, or two rows of "none", say nothing.
        telling = (np.minimum(first, second) != ABSENT) & ~(same & (first == sample.usual[columns]))
        # Sums in 16 bits are several times quicker, and hold `MAX_PAIRS`.
        trials, agreeing = (mask.sum(0, dtype=np.int16).astype(np.int64) for mask in (telling, same & telling))
        return trials, agreeing


def pair_up(key: Ints, most: int = MAX_PAIRS) -> tuple[Pairs, Pairs]:
    """Pairs of rows that share the key and, as a control, pairs whose keys are neighbours."""
    rows = np.flatnonzero(key != ABSENT)
    # One sort of plain numbers is several times quicker than a stable sort of their places.
    ranked, rows = np.divmod(np.sort(key[rows] * len(key) + rows), len(key))
    is_same = ranked[1:] == ranked[:-1]
    places = np.arange(len(is_same))
    turn = places - np.maximum.accumulate(np.where(is_same, -1, places))
    sharing, apart = np.flatnonzero(is_same & (turn <= MAX_PAIRS_EACH)), np.flatnonzero(~is_same)
    if len(sharing) > most:
        sharing = sharing[np.argpartition(turn[sharing] * len(key) + rows[sharing], most)[:most]]
    apart = apart[:: len(apart) // most + 1]
    return Pairs(rows[sharing], rows[sharing + 1]), Pairs(rows[apart], rows[apart + 1])
