"""Cuts points on a map into places, each of which enough individuals share."""

import numpy as np

from dbt_understudy.tabular.rarity import SURELY_SHOWN, new_holders
from dbt_understudy.tabular.values import Floats, Ints

MAX_PLACES, MAX_POINTS = 1_500, 60_000
# A place reaches this many times as far as its nearer half does. Any point beyond is a stray, and leaves no trace.
REACH = 3


def find_places(points: Floats, holders: Ints, minimum: int) -> tuple[Floats, Floats]:
    """The centre and the two radii of each place, with neighbours side by side.

    `holders` has a line for each way of counting individuals.
    """
    from sklearn.tree import DecisionTreeRegressor

    taken = slice(None, None, len(points) // MAX_POINTS + 1)
    points, holders = points[taken], holders[:, taken]
    rows_each = len(points) / len(new_holders(holders))
    least = max(round(SURELY_SHOWN * minimum * rows_each), len(points) // MAX_PLACES)
    # The tree grows depth first, so its leaves are numbered from one side of the map to the other.
    leaves = DecisionTreeRegressor(min_samples_leaf=least, random_state=0).fit(points, points).apply(points)
    order, places = np.argsort(leaves, kind="stable"), []
    for rows in np.split(order, 1 + np.flatnonzero(np.diff(leaves[order]))):
        distances = np.abs(points[rows] - np.median(points[rows], axis=0)).max(1)
        core = rows[distances <= REACH * np.median(distances)]
        if len(new_holders(holders[:, core])) >= minimum:
            places.append(_outline(points[core]))
    centres, radii = np.reshape(places, (-1, 2, 2)).transpose(1, 0, 2)
    return centres, radii


def _outline(points: Floats) -> tuple[Floats, Floats]:
    """Both are rounded to a grid that is about half as wide as the place, so that neither follows one point."""
    radii = 3**0.5 * points.std(0)
    is_point = np.ptp(points, axis=0) == 0
    grid = 2 ** np.floor(np.log2(np.where(is_point, 1, radii)) - 0.5)
    centres = np.where(is_point, points[0], np.round(points.mean(0) / grid) * grid)
    return centres, np.round(radii / grid) * grid * ~is_point
