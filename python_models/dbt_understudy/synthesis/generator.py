"""A fitted generator, and sampling from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.domain.conditions import Stratum, apportion
from dbt_understudy.domain.values import Ints, Mask
from dbt_understudy.synthesis.blueprint import Blueprint
from dbt_understudy.synthesis.conditioning import allowed_pieces, too_rare
from dbt_understudy.synthesis.identifiers import draw_stand_ins
from dbt_understudy.synthesis.mixing import mix
from dbt_understudy.synthesis.thresholds import Bound, select

if TYPE_CHECKING:
    from dbt_understudy.synthesis.gan.engine import Gan

Reject = Callable[[pa.Table], Mask]
EVERYONE = (Stratum(),)
# Further draws, as multiples of the rows wanted. The first covers rejected rows; the others, columns out of bounds.
TOP_UPS = (0.05, 2, 4)
# A condition that fewer of its own draws meet is narrower than what the generator knows.
MIN_SHARE_MET = 0.005
MIN_CONDITIONED_ROWS = 2_000
BATCH_ROWS = 100_000


@dataclass(frozen=True)
class Generator:
    blueprint: Blueprint
    weights: Mapping[str, NDArray[Any]]

    @cached_property
    def gan(self) -> "Gan":
        from dbt_understudy.synthesis.gan.engine import Gan

        return Gan(self.blueprint, self.weights)

    def draw(self, rows: int, rng: np.random.Generator, strata: Sequence[Stratum] = EVERYONE) -> pa.Table:
        """Rows as the GAN gives them. An identifier's column says only whether it is present."""
        sizes = zip(strata, apportion(strata, rows).tolist(), strict=True)
        return pa.concat_tables(self._draw(size, stratum, rng)[1] for stratum, size in sizes if size)

    def sample(
        self,
        rows: int,
        rng: np.random.Generator,
        strata: Sequence[Stratum] = EVERYONE,
        *,
        reject: Reject | None = None,
        real: pa.Table | None = None,
    ) -> Iterator[pa.RecordBatch]:
        """Finished rows as text, each column within its threshold if the pool allows. The audit has the last word.

        Under a condition, thresholds apply only with the `real` rows to measure from.
        """
        sizes = zip(strata, apportion(strata, rows).tolist(), strict=True)
        table = pa.concat_tables(self._select(size, stratum, rng, reject, real) for stratum, size in sizes if size)
        table = table.take(rng.permutation(len(table))) if len(strata) > 1 else table
        table = mix(table, self.blueprint, reject, rng)
        finished = [
            draw_stand_ins(self.blueprint.stand_ins[c.column], c, pc.is_valid(text).to_numpy(), rng)
            if c.is_replaced
            else text
            for c, text in zip(self.blueprint.columns, table.columns, strict=True)
        ]
        yield from pa.table(finished, names=table.column_names).to_batches(BATCH_ROWS)

    def _select(
        self, rows: int, stratum: Stratum, rng: np.random.Generator, reject: Reject | None, real: pa.Table | None
    ) -> pa.Table:
        group = real.filter(stratum.holds(real)) if stratum.terms and real is not None else None
        bounded = [
            j
            for j, column in enumerate(self.blueprint.columns)
            if not stratum.terms or (group is not None and column.treatment == "synthesise")
        ]
        bounds = [
            Bound(self.blueprint.codecs[j], self.blueprint.columns[j].max_ks, rows, None if group is None else group[j])
            for j in bounded
        ]
        pool_modes, pool_text = [], []
        for size in (rows, *(int(rows * share) + 50 for share in TOP_UPS)):
            modes, text = self._draw(size, stratum, rng)
            keep = np.flatnonzero(~reject(text)) if reject else np.arange(size)
            pool_modes.append(modes[bounded].take(keep, axis=1))
            pool_text.append(text.take(keep) if reject else text)
            pool = np.concatenate(pool_modes, axis=1)
            enough = pool.shape[1] >= rows
            chosen, met = select(pool, bounds, rows, rng) if enough else (np.arange(pool.shape[1]), False)
            if met:
                break
        table = pa.concat_tables(pool_text)
        return table if len(table) == len(chosen) else table.take(chosen)

    def _draw(self, rows: int, stratum: Stratum, rng: np.random.Generator) -> tuple[Ints, pa.Table]:
        blueprint = self.blueprint
        if not stratum.terms:
            return blueprint.decode(*self.gan.draw(rows, {}, rng)[:2], {})
        allowed, codecs = allowed_pieces(blueprint, stratum), blueprint.codecs
        shares = {
            j: codecs[j].by_mode(codecs[j].piece_rows * own) / np.maximum(codecs[j].mode_rows, 1)
            for j, own in allowed.items()
        }
        named = {term.column for term in stratum.terms}
        minimum = max(column.min_individuals for column in blueprint.columns if column.column in named)
        parts, found, share_met = [], 0, 1.0
        while found < rows:
            size = max(min(int(1.02 * (rows - found) / share_met), 4 * rows), MIN_CONDITIONED_ROWS)
            modes, positions, chance = self.gan.draw(size, shares, rng)
            modes, text = blueprint.decode(modes, positions, allowed)
            # A span can lie across the edge of a condition.
            met = stratum.holds(text)
            found, share_met = found + int(met.sum()), float(met.mean())
            expected = chance * share_met * (sum(codecs[0].rows) + codecs[0].rare_rows)
            if share_met < MIN_SHARE_MET or (len(named) > 1 and expected < minimum):
                raise too_rare(stratum, "as a whole", minimum)
            parts.append((modes[:, met], text.filter(met)))
        return np.concatenate([part[0] for part in parts], axis=1)[:, :rows], pa.concat_tables(
            part[1] for part in parts
        )[:rows]
