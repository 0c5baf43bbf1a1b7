"""The habit of round numbers: how often an amount of each size is a whole five, ten, fifty and so on."""

import numpy as np

from dbt_understudy.records import Record
from dbt_understudy.tabular.grains import GRAINS, are_often_round, coarsest_grains
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.values import Floats, Ints

# Sizes are counted in half powers of ten, from the finest grain.
SIZES = len(GRAINS)


class Roundness(Record):
    # For each size that has any: the share of amounts whose coarsest grain is each of `GRAINS`, by its place there.
    shares: dict[int, dict[int, float]]

    def rounded(self, numbers: Floats, luck: Floats) -> Floats:
        """Each number moves to the nearest that has just the grain which its `luck`, from 0 to 1, gives it."""
        numbers, sizes = numbers.copy(), _sizes(numbers)
        for size, shares in self.shares.items():
            rows = np.flatnonzero((sizes == size) & (luck < sum(shares.values())))
            place = np.array(list(shares))[np.searchsorted(np.cumsum(list(shares.values()))[:-1], luck[rows])]
            grain = GRAINS[place]
            units = np.round(numbers[rows] / grain)
            is_too_round = units % np.where(place % 2, 2, 5) == 0
            units += is_too_round * np.where(numbers[rows] / grain < units, -1, 1)
            numbers[rows] = np.round(units * grain, 4)
        return numbers


def fit_roundness(numbers: Floats, person: Ints, minimum: int, step: float) -> Roundness | None:
    """A grain that too few individuals use at some size is left out there."""
    coarsest, sizes = coarsest_grains(numbers, step), _sizes(numbers)
    if not are_often_round(coarsest, step):
        return None
    known = (coarsest >= 0) & (numbers != 0)
    cells, rows = sizes[known] * SIZES + coarsest[known], np.bincount(sizes)
    counts, shares = np.bincount(cells), dict[int, dict[int, float]]()
    for cell in np.flatnonzero(holders(cells, person[known], SIZES * SIZES) >= minimum).tolist():
        shares.setdefault(cell // SIZES, {})[cell % SIZES] = round(counts[cell] / rows[cell // SIZES], 3)
    return Roundness(shares=shares)


def _sizes(numbers: Floats) -> Ints:
    return np.asarray(np.searchsorted(10 ** (np.arange(1, SIZES) / 2 - 4), np.abs(numbers)))
