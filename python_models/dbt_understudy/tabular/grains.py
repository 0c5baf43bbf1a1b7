"""How round numbers are: whether each is a whole five, ten, fifty and so on."""

import numpy as np

from dbt_understudy.tabular.values import Floats, Ints

GRAINS = np.array([float(f"{digit}e{exponent}") for exponent in range(-4, 10) for digit in (1, 5)])
# This share of amounts must be rounder than chance would have them.
MIN_EXCESS = 0.02


def coarsest_grains(numbers: Floats, step: float) -> Ints:
    """The place in `GRAINS` of the largest that divides each number, or -1."""
    coarsest = np.full(len(numbers), -1)
    for place, grain in enumerate(GRAINS):
        if grain >= step:
            coarsest[np.abs(numbers / grain - np.round(numbers / grain)) * grain < 1e-9 + 1e-14 * abs(numbers)] = place
    return coarsest


def are_often_round(coarsest: Ints, step: float) -> bool:
    ten_steps = min(int(np.searchsorted(GRAINS, 9.9 * step)), len(GRAINS) - 1)
    by_chance = step / GRAINS[ten_steps] + 2 * max(len(coarsest), 1) ** -0.5
    return bool((coarsest >= ten_steps).sum() > (by_chance + MIN_EXCESS) * len(coarsest))
