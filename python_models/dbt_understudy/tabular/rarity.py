"""Counting individuals, not rows: the basis of what may appear in a release.

Where groups count too, `person` has a line for each way of counting, and the fewest holders decide.
"""

import numpy as np

from dbt_understudy.tabular.values import Floats, Ints, Mask

# Describing a range takes this many groups of `min_individuals`: one to hide each end, and one between them.
GROUPS_IN_A_RANGE = 3
# A value is sure to appear once this many times `min_individuals` hold it.
SURELY_SHOWN = 2


def holdings(codes: Ints, person: Ints) -> tuple[Ints, Ints]:
    """The distinct (code, person) pairs, in code order."""
    people = int(person.max(initial=0)) + 1
    pairs = np.sort(codes * people + person)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs // people, pairs % people


def holders(codes: Ints, person: Ints, size: int) -> Ints:
    """How many individuals hold each code."""
    return np.asarray(
        np.min([np.bincount(holdings(codes, line)[0], minlength=size) for line in np.atleast_2d(person)], 0)
    )


def coarsest(person: Ints) -> Ints:
    """The way of counting that finds the fewest holders."""
    return person if person.ndim == 1 else min(person, key=lambda line: np.count_nonzero(np.bincount(line)))


def new_holders(person: Ints) -> Ints:
    """The positions at which the number of holders so far goes up."""
    firsts = [first_rows(line) for line in np.atleast_2d(person)]
    return np.asarray(np.max([first[: min(map(len, firsts))] for first in firsts], axis=0))


def holders_needed(codes: Ints, person: Ints, size: int, minimum: int, key: int) -> Ints:
    """For each code, from `minimum` to twice that, so its chance of appearing rises evenly with its holders.

    With one bar for all, a value that vanished when one person left would be known to be theirs. Under one random
    `key`, values with the very same holders have the same bar, so a code and its label appear together.
    """
    code, holder = holdings(codes, person)
    luck = np.bincount(code, np.random.default_rng(key).random(person.max(initial=0) + 1)[holder], size) % 1
    return np.asarray(minimum + (luck * ((SURELY_SHOWN - 1) * minimum + 1)).astype(np.int64))


def first_rows(person: Ints) -> Ints:
    """The position of each individual's first row, in row order."""
    return np.sort(np.unique(person, return_index=True)[1])


def first_of_each(person: Ints, most: int) -> Mask:
    """Each individual's first few rows. Which those are depends on nobody else."""
    order = np.argsort(person, kind="stable")
    kept = np.empty(len(person), dtype=bool)
    kept[order] = np.arange(len(person)) - np.searchsorted(person[order], person[order]) < most
    return kept


def can_be_shown(codes: Ints, person: Ints, *, on_axis: int, null: int, minimum: int) -> bool:
    """Whether a column has enough individuals to be sure of showing something but NULL."""
    has_common_value = holders(codes, person, null + 1)[:null].max(initial=0) >= SURELY_SHOWN * minimum
    return bool(has_common_value or len(new_holders(person[..., codes < on_axis])) >= GROUPS_IN_A_RANGE * minimum)


def reached_by(numbers: Floats, person: Ints, individuals: int) -> float:
    """The greatest number that this many individuals reach or exceed."""
    if person.ndim > 1:
        return min(reached_by(numbers, line, individuals) for line in person)
    greatest = np.full(int(person.max(initial=0)) + individuals, -np.inf)
    np.maximum.at(greatest, person, numbers)
    return float(np.sort(greatest)[-individuals])
