"""Draws each column alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.values import Floats, Ints


@dataclass(frozen=True)
class Independent:
    codecs: Sequence[Codec]

    def draw(self, rows: int, allowed: Mapping[int, Floats], rng: np.random.Generator) -> tuple[Ints, Floats, float]:
        chances = [codec.mode_rows * allowed.get(j, 1) for j, codec in enumerate(self.codecs)]
        modes = np.stack([rng.choice(len(weights), rows, p=weights / weights.sum()) for weights in chances])
        return modes, rng.random(modes.shape), 1.0
