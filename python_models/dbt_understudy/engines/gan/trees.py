"""Boosted trees as plain arrays, which can be stored without a pickle and run without scikit-learn."""

from typing import NamedTuple

import numpy as np

from dbt_understudy.tabular.values import Floats, Ints

TREES, DEPTH, LEAVES, RATE = 50, 7, 24, 0.2
# No leaf is about a few rows.
LEAF_ROWS = 60
CHUNK_ROWS = 2_048


class Trees(NamedTuple):
    """The nodes of all the trees. A leaf is its own two children."""

    roots: Ints
    feature: Ints
    threshold: Ints
    # Each node's child for a code up to its threshold, and then for one over it.
    children: Ints
    value: Floats

    @classmethod
    def fit(cls, real: Ints, drawn: Ints) -> "Trees":
        """Each side has a line of small whole numbers for each feature."""
        from sklearn.ensemble import HistGradientBoostingClassifier

        model = HistGradientBoostingClassifier(
            learning_rate=RATE,
            max_iter=TREES,
            max_depth=DEPTH,
            max_leaf_nodes=LEAVES,
            min_samples_leaf=LEAF_ROWS,
            l2_regularization=10,
            early_stopping=False,
            random_state=0,
        )
        model.fit(np.hstack([real, drawn]).T, np.arange(real.shape[1] + drawn.shape[1]) < real.shape[1])
        trees = [tree.nodes for (tree,) in model._predictors]
        nodes, sizes = np.concatenate(trees), list(map(len, trees))
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
        children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
        thresholds = np.floor(nodes["num_threshold"]).astype(np.int64)
        return cls(roots, nodes["feature_idx"].astype(np.int64), thresholds, children.ravel(), nodes["value"])

    def log_odds(self, codes: Ints) -> Floats:
        """That each row is real, less a constant."""
        parts = []
        for rows in np.array_split(codes.T, len(codes.T) // CHUNK_ROWS + 1):
            cells, starts = rows.ravel(), np.arange(len(rows))[:, None] * len(codes)
            node = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
            for _ in range(DEPTH):
                is_over = cells.take(starts + self.feature.take(node)) > self.threshold.take(node)
                node = self.children.take(2 * node + is_over)
            parts.append(self.value.take(node).sum(1))
        return np.concatenate(parts)
