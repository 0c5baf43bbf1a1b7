"""Finds the sets of rows that belong together: those that share a code, and those that repeat a block of values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from dbt_understudy.domain.settings import Identifies
from dbt_understudy.domain.sql import is_instant
from dbt_understudy.domain.values import Ints, Mask
from dbt_understudy.structure.agreement import pair_up
from dbt_understudy.structure.clues import Meaning
from dbt_understudy.structure.identifiers import MAX_LABELS, Look, look_of
from dbt_understudy.structure.sample import ABSENT, CORRELATED_ROWS, Sample

# The agreement at which a key determines a column, at which it does so firmly, and at which it has some hold on it.
DETERMINED, FIRM, LOOSE = 0.4, 0.8, 0.1
# A column is varied with this many values, or with one for every four clusters, if two rows seldom agree on it.
VARIED, LEAST_VARIED, MAX_CHANCE = 25, 8, 0.06
# Past this rank correlation, one column is a formula of the other.
MAX_CORRELATION = 0.95
# Past this share of its variance, an amount follows from several others.
MAX_EXPLAINED = 0.55
# An amount is compared with the columns this near it, which keeps the cost linear in columns.
REACH, SCREENED_PAIRS = 48, 40
# A block is the table's rows, and not just some of them, when this share of rows repeat it.
MIN_COVERAGE = 0.5
MAX_FACTORS, MAX_SEEDS = 7, 4
# Birth dates span this many days at least, and half of them come before the year 2000.
BIRTH_SPAN, BIRTH_MEDIAN = 15 * 365, 30 * 365
# Of two columns that number the same rows, the one that comes first here says what they are.
_PRECEDENCE: tuple[Meaning, ...] = ("subject", "household", "thing", "personal", "other_person", "name", "code")


@dataclass(frozen=True, eq=False)
class Cluster:
    """Rows that share a key. Columns are given by their places."""

    key: tuple[int, ...]
    # Each sampled row's cluster, or `ABSENT`.
    rows: Ints
    # How many clusters the whole table has, and how many of its rows are in one.
    size: int
    present: int
    meaning: Meaning
    look: Look
    identifies: Identifies | None
    is_block: bool
    determined: tuple[int, ...]
    # The varied amounts and dates among those that are no formula of the key or of one another.
    traits: tuple[int, ...]
    # Whether it determines any column in a way that neighbouring keys do not.
    has_evidence: bool
    # Whether a trait looks like the birth dates of grown people.
    has_births: bool
    # Whether chance explains the repeats: a few coarser columns fill a grid, or round amounts feed a formula.
    is_chance: bool

    @cached_property
    def coverage(self) -> float:
        """The share of all sampled rows that share their cluster with another."""
        sizes = np.bincount(self.rows + 1)[1:]
        return float(sizes[sizes > 1].sum() / len(self.rows))

    def is_within(self, rows: Ints) -> bool:
        """Whether the rows of one of these clusters are nearly always in one of those."""
        pairs, _ = pair_up(self.rows)
        return not len(pairs.first) or bool(np.mean(rows[pairs.first] == rows[pairs.second]) >= 0.9)


class ClusterFinder:
    def __init__(self, sample: Sample) -> None:
        self.sample, self._clues = sample, sample.clues
        self.looks = [look_of(sample, column) for column in range(len(sample.clues))]
        self._distinct = np.array([clue.counts.distinct for clue in sample.clues])
        self._is_measure: Mask = np.array(
            [look == "amount" and not clue.is_identifier for look, clue in zip(self.looks, sample.clues, strict=True)]
        )
        self._is_place: Mask = np.array([look == "place" for look in self.looks])

    def codes(self, references: Mapping[tuple[int, ...], bool]) -> list[Cluster]:
        """`references` has each foreign key, and whether its parent is public."""
        found = [
            replace(own, meaning="thing", identifies="thing") if is_public else own
            for key, is_public in references.items()
            for own in [self._cluster(key)]
        ]
        for column, clue in enumerate(self._clues):
            if (column,) in references or not clue.repeats or clue.meaning == "prose":
                continue
            is_code = clue.is_identifier or clue.meaning == "other_person" or self.is_opaque(column)
            if is_code or (clue.identifies and not self._is_measure[column]):
                found.append(self._cluster((column,)))
            elif self._might_be_a_code(column) and self._is_worth_a_look(column):
                own = self._cluster((column,))
                has_places = self._is_place[list(own.determined)].any()
                found += [own] * bool(own.traits or has_places or (own.look == "serial" and own.has_evidence))
        return self._without_aliases(found)

    def blocks(self, codes: Sequence[Cluster], *, is_thorough: bool) -> list[Cluster]:
        """`is_thorough` also tries amounts that are shared by too many people to lead to a block on their own."""
        found: list[Cluster] = []
        anchors = [
            column
            for column in np.argsort(-self._distinct, kind="stable").tolist()
            if self._is_measure[column] and self._distinct[column] >= LEAST_VARIED and self._clues[column].repeats
        ]
        for column in anchors:
            if not self._is_explained(column, [*codes, *found]) and self._is_worth_a_look(column):
                found += filter(None, [self._block(column)])
        if is_thorough and not any(own.coverage >= MIN_COVERAGE and not own.is_chance for own in found):
            free = [c for c in anchors if self._is_mostly_repeated(c) and not self._is_explained(c, codes)][:MAX_SEEDS]
            seeds = [*((column,) for column in free), *combinations(free, 2)]
            found += filter(None, [next(filter(None, map(self._grown_block, seeds)), None)])
        return found

    def is_opaque(self, column: int) -> bool:
        return self.looks[column] in ("opaque", "national_id") and not self._clues[column].is_cleared

    def _might_be_a_code(self, column: int) -> bool:
        return not self._is_measure[column] and self._distinct[column] >= LEAST_VARIED

    def _is_mostly_repeated(self, column: int) -> bool:
        counts = self._clues[column].counts
        return 2 * counts.distinct < counts.present and self._clues[column].is_mostly_filled

    def _is_explained(self, column: int, clusters: Sequence[Cluster]) -> bool:
        """Whether known clusters account for the column's repeats: they determine it, and are about as many."""
        return any(
            own.is_block or self._distinct[column] >= FIRM * own.size or own.size <= 2 * VARIED
            for own in clusters
            if column in own.determined or column in own.key
        )

    def _anchor(self, columns: Sequence[int]) -> Ints:
        """A zero is nobody's amount, so its rows belong to no block."""
        key, first = self.sample.key(columns), columns[0]
        if self._is_measure[first] and self.sample.is_number(first) and not self._clues[first].holds_dates:
            key[np.append(self.sample.values[first] == 0, False)[self.sample.ranks[:, first]]] = ABSENT
        return key

    def _is_worth_a_look(self, column: int) -> bool:
        """A quick look at a few pairs and the nearer columns."""
        near = slice(max(column - REACH, 0), column + REACH + 1)
        agreement = pair_up(self._anchor([column]), SCREENED_PAIRS)[0].agreement(self.sample, near)
        agreement[column - near.start] = 0
        is_varied = (self._is_measure | self._is_place)[near] & (self._distinct[near] >= LEAST_VARIED)
        any_will_do = self.looks[column] == "serial" or self._is_mostly_repeated(column)
        return bool((agreement[is_varied | any_will_do] >= DETERMINED).any())

    def _cluster(self, key: tuple[int, ...], *, is_block: bool = False) -> Cluster:
        sample, clue, rows = self.sample, self._clues[key[0]], self._anchor(key)
        sharing, neighbouring = pair_up(rows)
        agreement = sharing.agreement(sample)
        agreement[list(key)] = is_block
        size = max(int(rows.max(initial=0)) + 1, clue.counts.distinct)
        determined = np.flatnonzero(agreement >= DETERMINED)
        # The neighbours of a block are those of its first amount.
        control = (pair_up(self._anchor(key[:1]))[1] if is_block else neighbouring).agreement(sample, determined)
        telling = determined[(agreement[determined] - control >= DETERMINED) & (determined != key[0])]
        telling = telling[~self._follow(key[0], telling, sharing.first)]
        traits = self._traits(telling, size, has_places=is_block)
        is_position = is_block and len(traits) == 1 and self._is_position(key[0], traits[0])
        is_chance = not (clue.is_identifier or self.is_opaque(key[0])) and self._is_grid(rows, determined, size)
        if is_block and traits and not is_position and self._are_bound(key[0], telling, rows):
            # What is left is an amount with some labels, or nothing at all.
            traits, is_chance = (), is_chance or bool(self._is_measure[telling].all())
        return Cluster(
            key=key,
            rows=rows,
            size=size,
            present=clue.counts.present,
            meaning="place" if is_position or self._is_place[key[0]] else "unknown" if is_block else clue.meaning,
            look=self.looks[key[0]],
            identifies=next(filter(None, (self._clues[column].identifies for column in key)), None),
            is_block=is_block,
            determined=tuple(determined.tolist()),
            traits=traits,
            has_evidence=bool((agreement[telling] >= FIRM).any() or traits),
            has_births=any(map(self._is_of_births, [*traits, *key[:is_block]])),
            is_chance=is_chance,
        )

    def _follow(self, column: int, others: Ints, repeated: Ints) -> Mask:
        """Which of the others rise and fall with the column, as its formulas do: in all rows, or in its repeats."""
        follows = self.sample.correlations(column, others.tolist()) > MAX_CORRELATION
        if len(np.unique(self.sample.ranks[repeated, column])) > 3:
            follows |= self.sample.correlations(column, others.tolist(), repeated) > MAX_CORRELATION
        return follows

    def _is_position(self, one: int, other: int) -> bool:
        """Whether two neighbouring columns could be a latitude and a longitude."""
        values = [self.sample.values[column] for column in (one, other)]
        if abs(one - other) != 1 or any(own.dtype.kind != "f" or not (own * 10 % 1 > 1e-6).any() for own in values):
            return False
        return bool(min(np.abs(own).max() for own in values) <= 90 and max(np.abs(own).max() for own in values) <= 180)

    def _traits(self, columns: Ints, size: int, *, has_places: bool) -> tuple[int, ...]:
        """A place is one only beside another amount, as a home's is beside its income."""
        is_wanted = self._is_measure | (self._is_place & has_places)
        varied = columns[is_wanted[columns] & (self._distinct[columns] >= max(min(size / 4, VARIED), LEAST_VARIED))]
        varied = varied[self.sample.chance[varied] <= max(MAX_CHANCE, 2 / max(size, 1))]
        traits: list[int] = []
        for column in varied[np.argsort(-self._distinct[varied], kind="stable")][:MAX_FACTORS].tolist():
            traits += [column] * bool((self.sample.correlations(column, traits) <= MAX_CORRELATION).all())
        return tuple(traits)

    def _are_bound(self, anchor: int, others: Ints, rows: Ints) -> bool:
        """Whether each of a block's amounts mostly follows from the rest, as a bill does from its number of items."""
        measures = [anchor, *others[self._is_measure[others]][:MAX_FACTORS].tolist()]
        found, firsts = np.unique(rows, return_index=True)
        lines = self.sample.ranks[np.ix_(firsts[found != ABSENT][:: len(found) // CORRELATED_ROWS + 1], measures)]
        # A column that is mostly NULL here would leave too few rows to tell by.
        lines = lines[:, (lines != ABSENT).mean(0) > FIRM]
        lines = lines[(lines != ABSENT).all(1)]
        if not 2 <= lines.shape[1] < len(lines) / 4 or not np.ptp(lines, axis=0).all():
            return False
        unexplained = 1 / np.diag(np.linalg.inv(np.corrcoef(lines.T) + 1e-6 * np.eye(lines.shape[1])))
        return bool(unexplained.max() < 1 - MAX_EXPLAINED)

    def _is_of_births(self, column: int) -> bool:
        if not is_instant(self._clues[column].data_type):
            return False
        days = self.sample.values[column]
        return bool(days[-1] - days[0] > BIRTH_SPAN and np.median(days) < BIRTH_MEDIAN and not (days % 1).any())

    def _is_grid(self, rows: Ints, determined: Ints, size: int) -> bool:
        """As grades and steps give salaries, or prices and quantities give totals."""
        coarser = determined[(self._distinct[determined] <= size / 2) & (self._distinct[determined] > 1)]
        factors = coarser[np.argsort(-self._distinct[coarser], kind="stable")][:MAX_FACTORS].tolist()
        found, firsts = np.unique(rows, return_index=True)
        lines = self.sample.ranks[firsts[found != ABSENT]][:, factors].T.astype(np.int64) + 1
        sizes, count = [len(np.unique(line)) for line in lines], lines.shape[1]
        for chosen in (*combinations(range(len(factors)), 2), *combinations(range(len(factors)), 3)):
            if 0 < 0.95 * count <= math.prod(sizes[j] for j in chosen) <= 2.5 * count:
                cells = np.ravel_multi_index(tuple(lines[list(chosen)]), lines[list(chosen)].max(1) + 1)
                if len(np.unique(cells)) >= 0.95 * count:
                    return True
        return False

    def _block(self, anchor: int) -> Cluster | None:
        """An amount with the columns that it determines. Labels alone will do only where most rows repeat."""
        own = self._cluster(self._with_fellows((anchor,), DETERMINED), is_block=True)
        if not self._is_sparse(anchor) and not self._is_lumpy(own.key):
            return None
        if own.is_chance:
            return own
        if own.coverage >= FIRM:
            is_telling = own.traits or (own.has_evidence and self._is_sparse(anchor))
            return own if (is_telling and own.size > MAX_LABELS) or own.has_births else None
        is_whole = len(own.rows) == self._clues[anchor].counts.rows
        has_a_crowd = np.bincount(own.rows + 1)[1:].max(initial=0) >= self._clues[anchor].minimum or not is_whole
        # Round amounts repeat by chance, and so does all that is worked out from them.
        is_chance = self._is_heaped(own) and not any(self._clues[column].holds_dates for column in own.key)
        is_wanted = own.traits and (own.coverage >= LOOSE / 2 or has_a_crowd)
        return replace(own, is_chance=is_chance) if is_wanted else None

    def _is_heaped(self, own: Cluster) -> bool:
        """Whether some amount in the block is a round number wherever the block repeats."""
        repeated = pair_up(own.rows)[0].first
        for column in (
            column
            for column in own.key
            if self._is_measure[column] and self.sample.is_number(column) and self._is_sparse(column)
        ):
            ranks = self.sample.ranks[repeated, column]
            numbers = self.sample.values[column][np.unique(ranks[ranks != ABSENT])]
            if len(numbers) > 3 and np.mean([float(f"{number:.2g}") == number for number in numbers]) > 0.5:
                return True
        return False

    def _is_sparse(self, column: int) -> bool:
        """Counts and small codes fill their range, so they repeat by chance."""
        values = self.sample.values[column]
        if not self.sample.is_number(column):
            return max(map(len, values)) > 3
        if (values % 1).any():
            return True
        return bool(float(values[-1]) - float(values[0]) > 10 * self._distinct[column])

    def _grown_block(self, seed: tuple[int, ...]) -> Cluster | None:
        key = self._with_fellows(self._with_fellows(seed, LOOSE), FIRM)
        if len(key) < 2 or not self._is_lumpy(key):
            return None
        own = self._cluster(key, is_block=True)
        return own if own.traits and own.coverage >= FIRM else None

    def _with_fellows(self, seed: tuple[int, ...], least: float) -> tuple[int, ...]:
        """Adds the columns that agree most where the seed does. Its own formulas set no bar for the others."""
        agreement = pair_up(self._anchor(seed))[0].agreement(self.sample)
        agreement[list(seed)] = 0
        fellows = np.flatnonzero(agreement >= least)
        is_own = self.sample.correlations(seed[0], fellows.tolist()) <= MAX_CORRELATION
        best = agreement[fellows[is_own]].max(initial=0)
        return (*seed, *fellows[agreement[fellows] >= (0.7 * best if best < FIRM else FIRM)].tolist())

    def _is_lumpy(self, key: tuple[int, ...]) -> bool:
        """Whether moving each row's amount to a near one leaves far fewer repeats. Where chance made them, it won't."""
        rest = [c for c, own in zip(key, self.sample.correlations(key[0], key), strict=True) if own <= MAX_CORRELATION]
        if not rest or self._distinct[key[0]] < VARIED:
            return False
        amounts, others = self.sample.ranks[:, key[0]].astype(np.int64), self.sample.key(rest) + 1
        moved = np.empty_like(amounts)
        moved[np.argsort(amounts)] = amounts[np.argsort(amounts // 4 + np.random.default_rng(0).random(len(amounts)))]
        before, after = (len(np.unique((own + 1) * (others.max() + 1) + others)) for own in (amounts, moved))
        return bool(after >= 1.6 * before)

    def _without_aliases(self, clusters: list[Cluster]) -> list[Cluster]:
        """An id and the email beside it number the same rows. One stands for both, and takes what is declared."""
        kept: list[Cluster] = []
        for own in sorted(clusters, key=self._precedence):
            place = next((n for n, other in enumerate(kept) if _are_aliases(own, other)), None)
            if place is None:
                kept.append(own)
            elif own.identifies and not kept[place].identifies:
                kept[place] = replace(kept[place], identifies=own.identifies)
        return kept

    def _precedence(self, own: Cluster) -> tuple[int, bool, bool, int]:
        rank = _PRECEDENCE.index(own.meaning) if own.meaning in _PRECEDENCE else len(_PRECEDENCE)
        return rank, not self.is_opaque(own.key[0]), own.look in ("words", "place"), -own.present


def _are_aliases(one: Cluster, other: Cluster) -> bool:
    is_mutual = set(one.key) <= set(other.determined) and set(other.key) <= set(one.determined)
    return is_mutual and one.is_within(other.rows) and other.is_within(one.rows)
