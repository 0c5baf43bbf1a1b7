"""Counting individuals, not rows: the basis of what may appear in a release."""

import numpy as np

from dbt_understudy.domain.values import Floats, Ints, Mask

# Describing a range takes this many groups of `min_individuals`: one to hide each end, and one between them.
GROUPS_IN_A_RANGE = 3


def holdings(codes: Ints, person: Ints) -> tuple[Ints, Ints]:
    """The distinct (code, person) pairs, in code order."""
    people = int(person.max(initial=0)) + 1
    pairs = np.sort(codes * people + person)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs // people, pairs % people


def holders(codes: Ints, person: Ints, size: int) -> Ints:
    """How many individuals hold each code."""
    return np.bincount(holdings(codes, person)[0], minlength=size)


def first_rows(person: Ints) -> Ints:
    """The position of each individual's first row, in row order."""
    return np.sort(np.unique(person, return_index=True)[1])


def within_cap(person: Ints, minimum: int, rng: np.random.Generator) -> Mask:
    """Leaves nobody more rows than the `minimum`th busiest individual has. The `prepare` macro does the same in SQL."""
    order, kept = rng.permutation(len(person)), np.empty(len(person), dtype=bool)
    kept[order] = first_of_each(person[order], int(np.sort(np.bincount(person))[-minimum]))
    return kept


def first_of_each(person: Ints, most: int) -> Mask:
    """Each individual's first few rows. Which those are depends on nobody else."""
    order = np.argsort(person, kind="stable")
    kept = np.empty(len(person), dtype=bool)
    kept[order] = np.arange(len(person)) - np.searchsorted(person[order], person[order]) < most
    return kept


def can_be_shown(codes: Ints, person: Ints, *, on_axis: int, null: int, minimum: int) -> bool:
    """Whether a column has enough individuals to show anything but NULL."""
    has_common_value = holders(codes, person, null + 1)[:null].max(initial=0) >= minimum
    return bool(has_common_value or len(np.unique(person[codes < on_axis])) >= GROUPS_IN_A_RANGE * minimum)


def reached_by(numbers: Floats, person: Ints, individuals: int) -> float:
    """The greatest number that this many individuals reach or exceed."""
    greatest = np.full(int(person.max(initial=0)) + individuals, -np.inf)
    np.maximum.at(greatest, person, numbers)
    return float(np.sort(greatest)[-individuals])
