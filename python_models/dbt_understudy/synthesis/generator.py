"""A fitted generator, and sampling from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, cast

import numpy as np
import pyarrow as pa

from dbt_understudy.config.conditions import Stratum
from dbt_understudy.config.family import Reference
from dbt_understudy.config.settings import Device
from dbt_understudy.synthesis.identifiers.stand_ins import Chunk
from dbt_understudy.synthesis.network import ConditionalNetwork, Network, Weights
from dbt_understudy.synthesis.relational.drawing import CHILDREN, draw_counts
from dbt_understudy.synthesis.relational.model import Parents, RelationalModel
from dbt_understudy.synthesis.sampling.sampler import ModeCounts, Reject, Sampler
from dbt_understudy.synthesis.spec import GeneratorSpec

EVERYONE = (Stratum(),)
NO_PARENTS: Parents = {}
BATCH_ROWS = 100_000


class NetworkLoader(Protocol):
    """The part of an engine that a fitted generator carries."""

    def load_network(self, spec: GeneratorSpec, weights: Weights, *, on_cuda: bool) -> Network: ...

    def uses_cuda(self, device: Device, *, pays_off: bool) -> bool: ...


@dataclass(frozen=True)
class Generator:
    engine: NetworkLoader
    spec: GeneratorSpec
    weights: Weights
    relational: RelationalModel = field(default_factory=RelationalModel)
    on_cuda: bool = False
    _networks: dict[str, Network] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Generator, (self.engine, self.spec, self.weights, self.relational)

    def network(self, name: str = "") -> Network:
        """The network that draws the rows, or else a helper, whose name comes before those of its weights."""
        if name not in self._networks:
            spec, prefix = (self.relational.helpers[name], f"{name}.") if name else (self.spec, "")
            weights = {key.removeprefix(prefix): array for key, array in self.weights.items() if key.startswith(prefix)}
            self._networks[name] = self.engine.load_network(spec, weights, on_cuda=self.on_cuda)
        return self._networks[name]

    def conditional(self, name: str) -> ConditionalNetwork:
        return cast(ConditionalNetwork, self.network(name))

    def with_counts(self, reference: Reference, parents: pa.Table, rng: np.random.Generator) -> pa.Table:
        """Draws how many rows each private parent is to have, which `draw` and `sample` then go by."""
        relational = self.relational
        helpers = {other.reference: (other.counts, f"other{n}") for n, other in enumerate(relational.others)}
        helpers |= {relational.owner: (relational.counts, "counts")} if relational.owner and relational.counts else {}
        if reference not in helpers:
            return parents
        counts = draw_counts(*helpers[reference], self.conditional, parents, len(parents), rng)
        return parents.append_column(CHILDREN, pa.array(counts))

    def draw(
        self,
        rows: int,
        rng: np.random.Generator,
        strata: Sequence[Stratum] = EVERYONE,
        parents: Parents = NO_PARENTS,
    ) -> pa.Table:
        """Rows as the networks and the rules give them. An identifier's column says only whether it is present."""
        return Sampler(self.spec, self.relational, self.network(), self.conditional, parents, rng).unfiltered(
            rows, strata
        )

    def sample(
        self,
        rows: int,
        rng: np.random.Generator,
        strata: Sequence[Stratum] = EVERYONE,
        *,
        reject: Reject | None = None,
        groups: Sequence[ModeCounts] | None = None,
        parents: Parents = NO_PARENTS,
        chunk: Chunk | None = None,
    ) -> Iterator[pa.RecordBatch]:
        """Finished rows as text, each column within its threshold if the draws allow. The audit has the last word.

        Under a condition, thresholds apply only with the real `groups` to measure from. With an owner among the
        `parents`, there are as many rows as its rows have children.
        """
        sampler = Sampler(self.spec, self.relational, self.network(), self.conditional, parents, rng, reject, chunk)
        yield from sampler.finished(rows, strata, groups).to_batches(BATCH_ROWS)
