"""Finds pairs of common values that never meet, where chance would give many. A network only makes them rare."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.records import Record
from dbt_understudy.structure.patterns.pattern import REACH
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.synthesis.encoding.functional_dependencies import Dependency
from dbt_understudy.tabular.values import Ints, Mask

# By chance, this many individuals would have the pair. At most this share of them may really have it.
MIN_EXPECTED, MAX_SHARE = 20, 0.2
# Each column is tied to at most this many others, those that rule out the most.
KEPT = 6
BLOCK_COLUMNS, CHUNK_CELLS = 64, 4_000_000
# Pairs of values times rows. Past it, only columns within a shorter reach of each other are compared.
MAX_WORK = 10**12


class Exclusion(Record):
    source: int
    target: int
    # A mode of each.
    pairs: list[tuple[int, int]]

    def mode_pairs(self, codecs: Sequence[Codec]) -> Mask:
        """Which of the source's modes (rows) can stand beside which of the target's."""
        allowed = np.ones((codecs[self.source].modes, codecs[self.target].modes), dtype=bool)
        allowed[tuple(np.transpose(self.pairs))] = False
        return allowed


def find_exclusions(
    encoded: Sequence[Encoded],
    person: Ints,
    minimums: Sequence[int],
    drawn: int,
    dependencies: Sequence[Dependency],
    rng: np.random.Generator,
) -> list[Exclusion]:
    """A pair that only a few hold is ruled out too, at a random bar. Otherwise its appearing would reveal them."""
    weights = (1 / np.bincount(person)[person]).astype(np.float32)
    people, found = float(weights.sum()), []
    cells = [
        (j, int(mode))
        for j, column in enumerate(encoded)
        for held in [np.bincount(column.modes, weights, column.codec.modes + 1)[:-1]]
        for mode in np.flatnonzero((held >= MIN_EXPECTED) & (held < people - 1) & ~column.codec.is_binned)
    ]
    if not cells:
        return []
    column_of, mode_of = np.transpose(cells)
    modes, tied = np.stack([c.modes for c in encoded]), {frozenset((d.source, d.target)) for d in dependencies}
    reach = max(REACH, drawn * MAX_WORK // (len(cells) ** 2 * len(person)))
    for first in range(0, drawn, BLOCK_COLUMNS):
        mine = np.flatnonzero((first <= column_of) & (column_of < min(first + BLOCK_COLUMNS, drawn)))
        near = np.flatnonzero(
            ((first - reach <= column_of) & (column_of < first + BLOCK_COLUMNS)) | (column_of >= drawn)
        )
        chunk = CHUNK_CELLS // max(len(near), 1) + 1
        together, held = np.zeros((len(mine), len(near))), np.zeros(len(near))
        for start in range(0, len(person), chunk):
            rows = slice(start, start + chunk)
            hot = (modes[:, rows][column_of[near]] == mode_of[near, None]).astype(np.float32)
            together += hot[np.searchsorted(near, mine)] * weights[rows] @ hot.T
            held += hot @ weights[rows]
        expected = np.outer(held[np.searchsorted(near, mine)], held) / people
        least = np.maximum.outer(np.take(minimums, column_of[mine]), np.take(minimums, column_of[near]))
        bar = np.minimum(least, MAX_SHARE * expected) * rng.uniform(0.5, 1, expected.shape)
        is_other = (column_of[near] < column_of[mine, None]) | (column_of[near] >= drawn)
        lost = np.where((expected >= MIN_EXPECTED) & (together < bar) & is_other, expected, 0)
        for target in np.unique(column_of[mine][lost.any(1)]).tolist():
            lines = np.flatnonzero(column_of[mine] == target)
            by_source = np.bincount(column_of[near], lost[lines].sum(0))
            sources = [j for j in np.argsort(-by_source).tolist() if by_source[j] and {j, target} not in tied]
            for source in sources[:KEPT]:
                line, other = np.nonzero(lost[lines] * (column_of[near] == source))
                pairs = np.column_stack([mode_of[near][other], mode_of[mine][lines][line]])
                found.append(Exclusion(source=source, target=target, pairs=pairs.tolist()))
    return found
