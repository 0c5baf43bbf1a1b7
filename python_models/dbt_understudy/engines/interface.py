"""What an engine must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from dbt_understudy.config.settings import Device, ModelSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.progress import Log
from dbt_understudy.synthesis.network import Network, Weights
from dbt_understudy.synthesis.relational.model import RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec

S = TypeVar("S", bound=ModelSettings)


@dataclass(frozen=True)
class FitContext:
    rng: np.random.Generator
    # Hears how far training has come.
    progress: Log
    # Hears what protection did to a column, and of any retry.
    notify: Log
    # The step of `coarsening.STEPS` to fit at, for an engine that learns from the values.
    coarsening: int = 0
    # A shadow's rows are only attacked, so what does not bear on membership may be skipped.
    is_shadow: bool = False


class Fitted(NamedTuple):
    spec: GeneratorSpec
    weights: Weights
    relational: RelationalModel


class Engine(ABC, Generic[S]):
    """Heavy libraries are imported inside the methods, so that listing the engines costs nothing."""

    settings: type[S]
    # How the rows are made, for the report.
    description: str

    @property
    def name(self) -> str:
        return str(self.settings.model_fields["engine"].default)

    @abstractmethod
    def fit(self, source: Source, settings: S, context: FitContext) -> Fitted:
        """Learns from the source's training rows alone."""

    @abstractmethod
    def load_network(self, spec: GeneratorSpec, weights: Weights, *, on_cuda: bool) -> Network: ...

    def uses_cuda(self, device: Device, *, pays_off: bool) -> bool:
        """Whether to sample on a GPU."""
        return False

    def require_installed(self) -> None:
        """Raises if the engine needs an extra that is missing."""
        return
