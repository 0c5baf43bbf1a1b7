"""Real and synthetic rows on one map, for the report."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.result import Overlay, Point
from dbt_understudy.tabular.distributions import mid_ranks
from dbt_understudy.tabular.values import Floats, Ints

DOTS, GRID = 600, 14
EMBEDDED_ROWS, PERPLEXITY = 250, 25


def overlay(columns: Sequence[Compared], sample: Ints, drawn: Ints) -> Overlay:
    """Both kinds of row on the synthetic rows' first two principal components."""
    features = []
    for column in columns:
        codes, on_axis = np.r_[column.synthetic[drawn], column.real[sample]], len(column.axis)
        counts = np.bincount(codes[: len(drawn)], minlength=column.null + 1)
        ranks = mid_ranks(counts[:on_axis])
        features.append(np.r_[2 * ranks, np.ones(len(counts) - on_axis)][codes])
        features += [0.7 * (codes == code) for code in on_axis + np.argsort(-counts[on_axis:])[:4] if counts[code]]
    table = np.column_stack(features)
    table -= table[: len(drawn)].mean(0)
    points = table @ np.linalg.eigh(table[: len(drawn)].T @ table[: len(drawn)])[1][:, :-3:-1]
    low, high = np.quantile(points[: len(drawn)], [0.002, 0.998], axis=0)
    synthetic, real = np.split(
        np.clip(0.03 + 0.94 * (points - low) / np.maximum(high - low, 1e-9), 0, 0.999), [len(drawn)]
    )
    counts = np.bincount((real * GRID).astype(int) @ [GRID, 1], minlength=GRID * GRID)
    minimum = max(column.policy.min_individuals for column in columns)
    return Overlay(
        grid=GRID,
        cells=[
            (*divmod(cell, GRID), round(counts[cell] / counts.max(), 1))
            for cell in np.flatnonzero(counts >= minimum).tolist()
        ],
        synthetic=synthetic[:DOTS].round(3).tolist(),
        real=real[:DOTS].round(3).tolist(),
        embedded=_embedded(*np.split(table, [len(drawn)])),
    )


def _embedded(synthetic: Floats, real: Floats) -> tuple[list[Point], list[Point]] | None:
    """As many rows of each kind, by t-SNE (van der Maaten and Hinton 2008)."""
    from sklearn.manifold import TSNE

    size = min(len(synthetic), len(real), EMBEDDED_ROWS)
    if size <= PERPLEXITY:
        return None
    model = TSNE(perplexity=PERPLEXITY, max_iter=350, angle=0.8, init="random", random_state=0)
    points = model.fit_transform(np.vstack([synthetic[:size], real[:size]])).astype(np.float64)
    places = (0.03 + 0.94 * (points - points.min(0)) / np.ptp(points, axis=0).clip(1e-9)).round(3)
    return places[:size].tolist(), places[size:].tolist()
