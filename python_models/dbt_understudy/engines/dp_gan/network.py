"""Draws each column's mode by a softmax regression on the centred modes of the columns before it."""

from collections.abc import Mapping, Sequence

import numpy as np

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.tabular.values import Floats, Ints

RECENTRING_ROUNDS = 10


class LogLinear:
    """`pulls` has a row and a column for every mode of every column, in the order in which they are drawn."""

    def __init__(self, codecs: Sequence[Codec], weights: Weights) -> None:
        self._codecs, self._order = codecs, weights["order"].tolist()
        self._pulls, self.odds = weights["pulls"], weights["odds"].copy()
        self._edges = np.cumsum([0, *(codecs[j].modes for j in self._order)])

    def draw(
        self, rows: int, allowed: Mapping[int, Floats], rng: np.random.Generator, *, recentre: bool = False
    ) -> tuple[Ints, Floats, float]:
        """With `recentre`, first corrects each column's odds so that it keeps its noisy frequencies."""
        modes = np.empty((len(self._codecs), rows), dtype=np.int64)
        for place, j in enumerate(self._order):
            span = slice(*self._edges[place : place + 2])
            logits = np.tile(self.odds[span], (rows, 1))
            for earlier, start in zip(self._order[:place], self._edges, strict=False):
                logits += self._pulls[start : start + self._codecs[earlier].modes, span][modes[earlier]]
            chances = np.exp(logits - logits.max(1, keepdims=True))
            for _ in range(RECENTRING_ROUNDS if recentre else 0):
                wanted = self._codecs[j].mode_rows / self._codecs[j].mode_rows.sum()
                change = wanted / ((chances / chances.sum(1, keepdims=True)).mean(0) + 1e-9)
                self.odds[span] += np.log(change)
                chances *= change
            reached = chances.cumsum(1)
            modes[j] = (reached[:, :-1] <= rng.random((rows, 1)) * reached[:, -1:]).sum(1)
        return modes, rng.random(modes.shape), 1.0
