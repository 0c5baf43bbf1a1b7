"""What sampling needs from an engine."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.tabular.values import Floats, Ints

# Arrays by name.
Weights = Mapping[str, NDArray[Any]]


class Network(Protocol):
    def draw(self, rows: int, allowed: Mapping[int, Floats], rng: np.random.Generator) -> tuple[Ints, Floats, float]:
        """Modes and positions, with a row for each column, and the chance that a free row has the `allowed` modes.

        A network may ignore `allowed` and give 1, since rows are filtered afterwards.
        """


@runtime_checkable
class SelectingNetwork(Protocol):
    """A network that judges its own rows once they are finished."""

    def chances(self, modes: Ints, rows: pa.Table) -> Floats | None:
        """Each row's chance of being kept, or None to keep them all."""


class ConditionalNetwork(Network, Protocol):
    """A network that can be given some cells. An engine needs one only if it learns how related rows go together."""

    def complete(self, fixed: Ints, rng: np.random.Generator, tilts: Mapping[int, Floats] = ...) -> Ints:
        """The modes of the drawn columns. `fixed` has a row for every column, with -1 wherever a mode is wanted."""

    def place(self, modes: Ints, rng: np.random.Generator) -> Floats:
        """Positions within the modes. Amounts may change rows, and `modes` changes with them."""


# The network that goes by a name, such as "counts". The one that draws the rows has the name "".
Networks = Callable[[str], ConditionalNetwork]
