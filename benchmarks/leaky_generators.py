"""Common ways of making synthetic rows that stay too close to the real ones."""

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeRegressor

LEAF_ROWS, NEIGHBOURS, BANDWIDTH = 5, 5, 0.02


def ranks(rows: pd.DataFrame) -> np.ndarray:
    return rows.rank(pct=True).fillna(-0.5).to_numpy()


def rarity(rows: pd.DataFrame) -> pd.Series:
    cells = pd.DataFrame(np.ceil(10 * ranks(rows)), rows.index)
    return sum(-np.log(cells[name].map(cells[name].value_counts())) for name in cells)


def cart(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each column comes from a donor in the row's leaf of a tree on the columns before it."""
    real, donors = ranks(rows), [rng.integers(len(rows), size=len(rows))]
    for j in range(1, real.shape[1]):
        tree = DecisionTreeRegressor(min_samples_leaf=LEAF_ROWS, random_state=0).fit(real[:, :j], real[:, j])
        leaves = tree.apply(real[:, :j])
        drawn = tree.apply(np.column_stack([real[donor, n] for n, donor in enumerate(donors)]))
        order = np.argsort(leaves)
        donors.append(order[rng.integers(*(np.searchsorted(leaves[order], drawn, side) for side in ("left", "right")))])
    return pd.DataFrame({name: rows[name].to_numpy()[donor] for name, donor in zip(rows, donors, strict=True)})


def smote(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each row's numbers move part of the way to a near neighbour's."""
    near = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(ranks(rows)).kneighbors(return_distance=False)
    numbers = rows.select_dtypes("number")
    towards = numbers.to_numpy()[near[np.arange(len(rows)), rng.integers(NEIGHBOURS, size=len(rows))]]
    return _with_numbers(rows, numbers + rng.random((len(rows), 1)) * (towards - numbers))


def kernel_density(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    drawn = rows.sample(frac=1, replace=True, random_state=rng, ignore_index=True)
    numbers = drawn.select_dtypes("number")
    return _with_numbers(drawn, numbers + rng.normal(size=numbers.shape) * BANDWIDTH * numbers.std().to_numpy())


def _with_numbers(rows: pd.DataFrame, numbers: pd.DataFrame) -> pd.DataFrame:
    whole = rows.select_dtypes("integer").columns
    return rows.assign(**numbers).assign(**numbers[whole].round().astype("int64"))
