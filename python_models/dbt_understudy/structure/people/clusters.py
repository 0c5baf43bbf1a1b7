"""The rows that share a key, and what else they have in common."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dbt_understudy.config.columns import Identifies
from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.structure.people import chance
from dbt_understudy.structure.people.agreement import pair_up
from dbt_understudy.structure.people.clues import Meaning
from dbt_understudy.structure.people.identifiers import Look, are_births
from dbt_understudy.structure.people.survey import Survey
from dbt_understudy.tabular.values import Counts, Ints

# The agreement at which a key determines a column, at which it does so firmly, and without fail.
DETERMINED, FIRM, EXACT = 0.4, 0.8, 0.97
# A column is varied with this many values, or with one for every four clusters, if two rows seldom agree on it.
VARIED, LEAST_VARIED, MAX_CHANCE = 25, 8, 0.06
# The quick look compares a column with those this near it, which keeps the cost linear in columns.
REACH, SCREENED_PAIRS = 48, 40
# Rows are alike when their amounts lie this much nearer than strangers' do.
ALIKE = 0.65


@dataclass(frozen=True, eq=False)
class Clusters:
    """One way of grouping a table's rows: by a code, or by a block of values. Columns are given by their places."""

    key: tuple[int, ...]
    # Each sampled row's cluster, or `ABSENT`.
    rows: Ints
    # How many clusters the whole table has, and how many of its rows are in one.
    size: int
    present: int
    # The share of rows that share their cluster with another.
    coverage: float
    meaning: Meaning
    look: Look
    identifies: Identifies | None
    is_block: bool
    determined: tuple[int, ...]
    # The varied amounts and dates among those, but for formulas of the key or of one another.
    traits: tuple[int, ...]
    # Whether it determines any column in a way that neighbouring keys do not, and whether without fail.
    has_evidence: bool
    is_exact: bool
    has_births: bool
    # Whether chance explains the repeats.
    is_chance: bool

    @cached_property
    def sizes(self) -> Ints:
        """Each cluster's rows in the sample."""
        return np.bincount(self.rows + 1)[1:]

    def is_within(self, other: "Clusters") -> bool:
        """Whether the rows of one of these clusters are nearly always in one of those."""
        pairs, _ = pair_up(self.rows)
        return not len(pairs.first) or bool(np.mean(other.rows[pairs.first] == other.rows[pairs.second]) >= 0.9)


def is_worth_a_look(survey: Survey, column: int) -> bool:
    """A quick look at a few pairs of rows and the nearer columns."""
    near = slice(max(column - REACH, 0), column + REACH + 1)
    agreement = pair_up(survey.rows_by((column,)), SCREENED_PAIRS)[0].agreement(survey.sample, near)
    agreement[column - near.start] = 0
    is_varied = (survey.is_amount[near] | survey.is_place[near]) & (survey.distinct[near] >= LEAST_VARIED)
    any_will_do = survey.looks[column] == "serial" or survey.is_mostly_repeated(column)
    if (agreement[is_varied | any_will_do] >= DETERMINED).any():
        return True
    return bool((agreement >= EXACT).any()) and survey.may_be_an_id(column)


def is_handed_out(survey: Survey, column: int) -> bool:
    """Whether a long serial numbers people, although it determines nothing.

    Then no number is skipped where chance would skip many, or one number's rows are alike and its neighbours' are not.
    """
    counts, values = survey.clues[column].counts, survey.sample.values[column]
    if survey.looks[column] != "serial" or counts.distinct < MIN_INDIVIDUALS or not survey.clues[column].repeats:
        return False
    if survey.sample.is_number(column) and values[0] <= 1:
        skipped = float(values[-1] - values[0]) + 1 - counts.distinct
        if counts.distinct * math.exp(-counts.present / counts.distinct) > 20 + 5 * skipped:
            return True
    amounts = np.flatnonzero(survey.is_amount & (survey.distinct >= VARIED))
    within, between = (pairs.distance(survey.sample, amounts) for pairs in pair_up(survey.rows_by((column,))))
    return bool((within < ALIKE * between).any())


def clusters_by(survey: Survey, key: tuple[int, ...], *, is_block: bool = False) -> Clusters:
    first, rows = key[0], survey.rows_by(key)
    clue, (sharing, neighbouring) = survey.clues[first], pair_up(rows)
    agreement = sharing.agreement(survey.sample)
    agreement[list(key)] = is_block
    determined, size = np.flatnonzero(agreement >= DETERMINED), max(int(rows.max(initial=0)) + 1, clue.counts.distinct)

    # The neighbours of a block are those of its first amount.
    control = (pair_up(survey.rows_by((first,)))[1] if is_block else neighbouring).agreement(survey.sample, determined)
    telling = determined[(agreement[determined] - control >= DETERMINED) & (determined != first)]
    telling = telling[~chance.formulas_of(survey, first, telling.tolist(), sharing.first)]
    traits = _traits(survey, telling, size, has_places=is_block)

    is_position = is_block and len(traits) == 1 and chance.is_position(survey, first, traits[0])
    is_chance = not (clue.is_identifier or survey.is_opaque(first)) and chance.is_grid(survey, rows, determined, size)
    amounts = [first, *telling[survey.is_amount[telling]].tolist()]
    if is_block and traits and not is_position and chance.are_bound(survey, amounts, rows):
        # What is left is one amount with some labels, or nothing at all.
        traits, is_chance = (), is_chance or bool(survey.is_amount[telling].all())
    return Clusters(
        key=key,
        rows=rows,
        size=size,
        present=clue.counts.present,
        coverage=_coverage(rows, clue.counts),
        meaning="place" if is_position or survey.is_place[first] else "unknown" if is_block else clue.meaning,
        look=survey.looks[first],
        identifies=clue.identifies,
        is_block=is_block,
        determined=tuple(determined.tolist()),
        traits=traits,
        has_evidence=bool((agreement[telling] >= FIRM).any() or traits) or is_handed_out(survey, first),
        is_exact=bool((agreement[telling] >= EXACT).any()),
        has_births=any(are_births(survey.sample, column) for column in [*traits, *([first] if is_block else [])]),
        is_chance=is_chance,
    )


def _coverage(rows: Ints, whole: Counts) -> float:
    """A sample parts most rows from their fellows. Each repeat in the whole table accounts for two rows at most."""
    sizes = np.bincount(rows + 1)[1:]
    seen = float(sizes[sizes > 1].sum() / len(rows))
    most = min(2 * (whole.present - whole.distinct) / whole.rows, sizes.sum() / len(rows))
    return max(seen, min(seen * whole.rows / len(rows), float(most)))


def _traits(survey: Survey, columns: Ints, size: int, *, has_places: bool) -> tuple[int, ...]:
    """A place is one only beside another amount, as a home's is beside its income."""
    is_varied = survey.distinct[columns] >= max(min(size / 4, VARIED), LEAST_VARIED)
    is_varied &= survey.sample.chance[columns] <= max(MAX_CHANCE, 2 / max(size, 1))
    varied = columns[is_varied & (survey.is_amount[columns] | (survey.is_place[columns] & has_places))]
    traits: list[int] = []
    for column in varied[np.argsort(-survey.distinct[varied], kind="stable")][: chance.MAX_FACTORS].tolist():
        traits += [] if chance.formulas_of(survey, column, traits).any() else [column]
    return tuple(traits)
