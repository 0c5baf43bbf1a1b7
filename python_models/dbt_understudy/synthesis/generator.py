"""A fitted generator, and sampling from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.conditions import Stratum
from dbt_understudy.domain.family import Reference
from dbt_understudy.synthesis.blueprint import Blueprint, Weights
from dbt_understudy.synthesis.engines import network_of
from dbt_understudy.synthesis.identifiers import Chunk
from dbt_understudy.synthesis.related.drawing import CHILDREN, draw_counts
from dbt_understudy.synthesis.related.records import Kinship, Parents
from dbt_understudy.synthesis.sampling import Group, Reject, Sampler

if TYPE_CHECKING:
    from dbt_understudy.synthesis.gan.engine import Gan

EVERYONE = (Stratum(),)
NO_PARENTS: Parents = {}
BATCH_ROWS = 100_000


@dataclass(frozen=True)
class Generator:
    blueprint: Blueprint
    weights: Weights
    kinship: Kinship = field(default_factory=Kinship)
    on_cuda: bool = False
    _networks: dict[str, "Gan"] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Generator, (self.blueprint, self.weights, self.kinship)

    def network(self, name: str) -> "Gan":
        """The rows' own network has the name "". Each of the others has its name before those of its weights."""
        from dbt_understudy.synthesis.gan.engine import Gan

        if name not in self._networks:
            kinship, prefix = self.kinship, f"{name}." * bool(name)
            blueprints = {
                "": self.blueprint,
                "counts": kinship.counts,
                "timing": kinship.timing.blueprint if kinship.timing else None,
            }
            blueprint = (blueprints | {f"other{n}": other.counts for n, other in enumerate(kinship.others)})[name]
            assert blueprint is not None
            own = {key.removeprefix(prefix): array for key, array in self.weights.items() if key.startswith(prefix)}
            self._networks[name] = Gan(blueprint, own, self.on_cuda)
        return self._networks[name]

    def with_counts(self, reference: Reference, parents: pa.Table, rng: np.random.Generator) -> pa.Table:
        """Draws how many rows each private parent is to have, which `draw` and `sample` then go by."""
        kinship = self.kinship
        helpers = {other.reference: (other.counts, f"other{n}") for n, other in enumerate(kinship.others)}
        helpers |= {kinship.owner: (kinship.counts, "counts")} if kinship.owner and kinship.counts else {}
        if reference not in helpers:
            return parents
        counts = draw_counts(*helpers[reference], self.network, parents, len(parents), rng)
        return parents.append_column(CHILDREN, pa.array(counts))

    def draw(
        self,
        rows: int,
        rng: np.random.Generator,
        strata: Sequence[Stratum] = EVERYONE,
        parents: Parents = NO_PARENTS,
    ) -> pa.Table:
        """Rows as the networks and the rules give them. An identifier's column says only whether it is present."""
        return Sampler(self.blueprint, self.kinship, network_of(self), self.network, parents, rng).unfiltered(
            rows, strata
        )

    def sample(
        self,
        rows: int,
        rng: np.random.Generator,
        strata: Sequence[Stratum] = EVERYONE,
        *,
        reject: Reject | None = None,
        groups: Sequence[Group] | None = None,
        parents: Parents = NO_PARENTS,
        chunk: Chunk | None = None,
    ) -> Iterator[pa.RecordBatch]:
        """Finished rows as text, each column within its threshold if the draws allow. The audit has the last word.

        Under a condition, thresholds apply only with the real `groups` to measure from. With an owner among the
        `parents`, there are as many rows as its rows have children.
        """
        sampler = Sampler(self.blueprint, self.kinship, network_of(self), self.network, parents, rng, reject, chunk)
        yield from sampler.finished(rows, strata, groups).to_batches(BATCH_ROWS)
