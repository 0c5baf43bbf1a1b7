"""The ways in which rows come to repeat several values together without being one person's."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dbt_understudy.structure.people.sample import ABSENT, CORRELATED_ROWS
from dbt_understudy.structure.people.survey import Survey
from dbt_understudy.tabular.values import Ints, Mask

# Past this rank correlation, one column is a formula of another.
MAX_CORRELATION = 0.95
# Past this share of its variance, an amount follows from several others.
MAX_EXPLAINED = 0.55
MAX_FACTORS = 7
# Moving amounts among this many neighbouring values must multiply the combinations by this much.
NEIGHBOURS, MIN_SCATTER = 4, 1.6


def formulas_of(survey: Survey, column: int, others: Sequence[int], repeated: Ints | None = None) -> Mask:
    """Which of the others rise and fall with the column: in all rows, or in those `repeated`."""
    sample = survey.sample
    follows = sample.correlations(column, others) > MAX_CORRELATION
    if repeated is not None and len(np.unique(sample.ranks[repeated, column])) > 3:
        follows |= sample.correlations(column, others, repeated) > MAX_CORRELATION
    return follows


def is_grid(survey: Survey, rows: Ints, determined: Ints, size: int) -> bool:
    """Whether two or three coarser columns fill a grid of these very clusters, as grades and steps do of salaries."""
    coarser = determined[(survey.distinct[determined] <= size / 2) & (survey.distinct[determined] > 1)]
    factors = coarser[np.argsort(-survey.distinct[coarser], kind="stable")][:MAX_FACTORS]
    lines = survey.sample.ranks[np.ix_(_one_of_each(rows), factors)].T.astype(np.int64) + 1
    sizes, count = [len(np.unique(line)) for line in lines], lines.shape[1]
    for chosen in (*combinations(range(len(factors)), 2), *combinations(range(len(factors)), 3)):
        if 0 < 0.95 * count <= math.prod(sizes[j] for j in chosen) <= 2.5 * count:
            cells = np.ravel_multi_index(tuple(lines[list(chosen)]), lines[list(chosen)].max(1) + 1)
            if len(np.unique(cells)) >= 0.95 * count:
                return True
    return False


def are_bound(survey: Survey, amounts: Sequence[int], rows: Ints) -> bool:
    """Whether each of these amounts mostly follows from the rest, as humidity does from temperature and dew point."""
    firsts = _one_of_each(rows)
    lines = survey.sample.ranks[
        np.ix_(firsts[:: len(firsts) // CORRELATED_ROWS + 1], np.array(amounts[: MAX_FACTORS + 1]))
    ]
    # A column that is often NULL here would leave too few rows to tell by.
    lines = lines[:, (lines == ABSENT).mean(0) < 0.2]
    lines = lines[(lines != ABSENT).all(1)]
    if not 2 <= lines.shape[1] < len(lines) / 4 or not np.ptp(lines, axis=0).all():
        return False
    unexplained = 1 / np.diag(np.linalg.inv(np.corrcoef(lines.T) + 1e-6 * np.eye(lines.shape[1])))
    return bool(unexplained.max() < 1 - MAX_EXPLAINED)


def is_heaped(survey: Survey, key: Sequence[int], repeated: Ints) -> bool:
    """Round amounts repeat by chance, and so does all that is worked out from them. A date beside them would not."""
    if any(survey.clues[column].holds_dates for column in key):
        return False
    for column in (column for column in key if survey.is_sparse(column) and survey.sample.is_number(column)):
        ranks = survey.sample.ranks[repeated, column]
        numbers = survey.sample.values[column][np.unique(ranks[ranks != ABSENT])]
        if len(numbers) > 3 and np.mean([float(f"{number:.2g}") == number for number in numbers]) > 0.5:
            return True
    return False


def is_lumpy(survey: Survey, key: tuple[int, ...]) -> bool:
    """Whether moving each row's amount to a near one leaves far fewer repeats. Where chance made them, it won't."""
    rest = np.array(key)[~formulas_of(survey, key[0], key)].tolist()
    if not rest:
        return False
    amounts, others = survey.sample.ranks[:, key[0]].astype(np.int64), survey.sample.key(rest) + 1
    moved, shuffle = np.empty_like(amounts), np.random.default_rng(0).random(len(amounts))
    moved[np.argsort(amounts)] = amounts[np.argsort(amounts // NEIGHBOURS + shuffle)]
    before, after = (
        np.count_nonzero(np.diff(np.sort((numbers + 1) * (others.max() + 1) + others))) + 1
        for numbers in (amounts, moved)
    )
    return bool(after >= MIN_SCATTER * before)


def is_position(survey: Survey, one: int, other: int) -> bool:
    """Whether two neighbouring columns could be a latitude and a longitude."""
    values = [survey.sample.values[column] for column in (one, other)]
    if abs(one - other) != 1 or any(
        column_values.dtype.kind != "f" or not (column_values * 10 % 1 > 1e-6).any() for column_values in values
    ):
        return False
    smaller, larger = sorted(np.abs(column_values).max() for column_values in values)
    return bool(smaller <= 90 and larger <= 180)


def _one_of_each(rows: Ints) -> Ints:
    found, firsts = np.unique(rows, return_index=True)
    return np.asarray(firsts[found != ABSENT])
