"""From a generator's draws to finished rows: rules, thresholds, t-closeness, then keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.config.conditions import Stratum, apportion
from dbt_understudy.synthesis.constraints.enforcing import (
    Broken,
    any_of,
    breaches,
    enforce,
    modes_once_enforced,
    unmeetable,
)
from dbt_understudy.synthesis.constraints.uniqueness import make_unique
from dbt_understudy.synthesis.identifiers.stand_ins import Chunk
from dbt_understudy.synthesis.network import Network, Networks, SelectingNetwork
from dbt_understudy.synthesis.relational.drawing import SequenceDrawer
from dbt_understudy.synthesis.relational.keys import with_identifiers, with_other_parents
from dbt_understudy.synthesis.relational.lookups import dangling, scatter
from dbt_understudy.synthesis.relational.model import Parents, RelationalModel
from dbt_understudy.synthesis.sampling.conditioning import allowed_bins, too_rare
from dbt_understudy.synthesis.sampling.t_closeness import mix
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.synthesis.thresholds import Bound, select
from dbt_understudy.tabular.values import Ints, Mask

Reject = Callable[[pa.Table], Mask]
# For each column: how many of the real rows that meet a condition are in each mode, the rare one included.
ModeCounts = Mapping[int, Ints]
# Further draws, as multiples of the rows wanted. The first covers rejected rows; the others, columns out of bounds.
TOP_UPS = (0.05, 2, 4)
# A condition that fewer of its own draws meet is narrower than what the generator knows. So are such rules.
MIN_SHARE_MET, MIN_SHARE_KEPT = 0.005, 0.02
MIN_FILTERED_ROWS = 2_000
# A row of a sequence is drawn again for this many rounds. Up to this share may then be left out.
REDRAWS, MAX_LEFT_OUT = 12, 0.05
# The column that carries each row's parent, or its individual, or -1.
_GROUP = "_understudy_group"


@dataclass
class Sampler:
    spec: GeneratorSpec
    relational: RelationalModel
    network: Network
    networks: Networks
    parents: Parents
    rng: np.random.Generator
    reject: Reject | None = None
    chunk: Chunk | None = None
    _groups_drawn: int = 0

    def unfiltered(self, rows: int, strata: Sequence[Stratum]) -> pa.Table:
        if self.relational.counts and not strata[0].terms:
            return self.spec.as_stored(self._sequences(rows, is_final=False))
        sizes = zip(strata, apportion(strata, rows).tolist(), strict=True)
        return self.spec.as_stored(pa.concat_tables(self._draw(size, stratum)[1] for stratum, size in sizes if size))

    def finished(self, rows: int, strata: Sequence[Stratum], groups: Sequence[ModeCounts] | None) -> pa.Table:
        spec, rng = self.spec, self.rng
        if self.relational.counts and not strata[0].terms:
            table = self._sequences(rows, is_final=True)
            while not self.relational.owner and 0 < len(table) < rows:
                table = pa.concat_tables([table, self._sequences(max(rows - len(table), 200), is_final=True)])[:rows]
        else:
            sizes = zip(strata, apportion(strata, rows).tolist(), groups or [{}] * len(strata), strict=True)
            table = pa.concat_tables(self._select(size, stratum, group) for stratum, size, group in sizes if size)
            table = table.take(rng.permutation(len(table))) if len(strata) > 1 else table
        table = mix(table, spec, self._is_unfit, rng)

        group = table[_GROUP].to_numpy() if self.relational.counts else np.full(len(table), -1)
        table = with_identifiers(table, group, spec, self.relational, self.parents, rng, self.chunk)
        table, is_whole = with_other_parents(table, group, spec, self.relational, self.parents, rng)
        table, changed, repeats = make_unique(table, spec, rng)
        if changed.any():
            is_whole[changed] &= ~self._is_unfit(table.filter(changed))
        if repeats and any_of(repeats, len(table)).mean() > MAX_LEFT_OUT:
            raise unmeetable(repeats, spec)
        table = spec.as_stored(table).select([column.column for column in spec.released])
        is_whole &= ~any_of(repeats, len(table))
        return table if is_whole.all() else table.filter(is_whole)

    def _ruled(self, rows: pa.Table) -> tuple[pa.Table, Broken]:
        rows = scatter(rows, self.spec, self.relational, self.parents, self.rng)
        rows, broken = enforce(rows, self.spec, self.rng)
        return rows, broken | dangling(rows, self.spec, self.relational, self.parents)

    def _is_unfit(self, rows: pa.Table) -> Mask:
        broken = breaches(rows, self.spec) | dangling(rows, self.spec, self.relational, self.parents)
        return any_of(broken, len(rows)) | self._is_rejected(rows)

    def _is_rejected(self, rows: pa.Table) -> Mask:
        return self.reject(self.spec.as_stored(rows)) if self.reject else np.zeros(len(rows), dtype=bool)

    def _sequences(self, rows: int, *, is_final: bool) -> pa.Table:
        """A row that breaks a rule, or is rejected, is drawn again in its place."""
        spec, owner, network = self.spec, self.relational.owner, self.networks("")
        drawer = SequenceDrawer(spec, self.relational, self.networks, self.parents[owner] if owner else None)
        drawn = drawer.draw(sequences := drawer.sequences(rows, self.rng), self.rng, is_bounded=is_final)
        parts, places, text, taken = (
            list[pa.Table](),
            np.arange(len(sequences)),
            drawn.rows,
            np.full(len(sequences), -1),
        )
        for _ in range(REDRAWS):
            text, broken = self._ruled(drawn.overlaid(text, places))
            is_fit = ~any_of(broken, len(text)) & ~(self._is_rejected(text) & is_final)
            taken[places[is_fit]] = sum(map(len, parts)) + np.flatnonzero(is_fit)
            parts.append(text)
            if not len(wanting := np.flatnonzero(taken < 0)):
                break
            places = np.repeat(
                wanting, np.clip(max(len(sequences), 10 * MIN_FILTERED_ROWS) // len(wanting), 1, 2 ** len(parts))
            )
            modes = network.complete(drawn.fixed[:, places], self.rng)
            text = spec.decode(modes, network.place(modes, self.rng), {})[1]
        if (taken < 0).sum() > max(MAX_LEFT_OUT * len(sequences), 20) and any_of(broken, len(parts[-1])).mean() > 0.5:
            raise unmeetable(broken, spec)
        group = np.where(sequences.parent < 0, -1, sequences.parent + self._groups_drawn)
        self._groups_drawn += 0 if owner else int(sequences.parent.max(initial=0)) + 1
        return pa.concat_tables(parts).take(taken[taken >= 0]).append_column(_GROUP, pa.array(group[taken >= 0]))

    def _select(self, rows: int, stratum: Stratum, group: ModeCounts) -> pa.Table:
        spec = self.spec
        bounded = list(group if stratum.terms else range(len(spec.released)))
        bounds = [Bound(spec.codecs[j], spec.columns[j].max_ks, rows, group.get(j)) for j in bounded]
        pool_modes, pool_text = [], []
        for size in (rows, *(int(rows * share) + 50 for share in TOP_UPS)):
            modes, text = self._draw(size, stratum)
            kept = np.flatnonzero(~self._is_rejected(text))
            pool_modes.append(modes[bounded].take(kept, axis=1))
            pool_text.append(text if len(kept) == size else text.take(kept))
            pool = np.concatenate(pool_modes, axis=1)
            enough = pool.shape[1] >= rows
            chosen, met = select(pool, bounds, rows, self.rng) if enough else (np.arange(pool.shape[1]), False)
            if met:
                break
        table = pa.concat_tables(pool_text)
        return table if len(table) == len(chosen) else table.take(chosen)

    def _draw(self, rows: int, stratum: Stratum) -> tuple[Ints, pa.Table]:
        """Rows that keep the rules and meet the condition, with their modes."""
        spec, codecs = self.spec, self.spec.codecs
        allowed = allowed_bins(spec, stratum)
        named = {term.column for term in stratum.terms}
        minimum = max((column.min_individuals for column in spec.columns if column.column in named), default=0)
        parts, found, share_fit, size = [], 0, 1.0, max(rows, MIN_FILTERED_ROWS) if stratum.terms else rows
        while found < rows:
            modes, text, chance, broken = self._attempt(size, allowed)
            # A span can lie across the edge of a condition.
            met, is_kept = stratum.holds(spec.as_stored(text)), ~any_of(broken, len(text))
            expected = chance * met.mean() * (sum(codecs[0].rows) + codecs[0].rare_rows)
            if met.mean() < MIN_SHARE_MET or ((len(named) > 1 or not allowed) and expected < minimum):
                raise too_rare(stratum, "as a whole", minimum)
            if size >= MIN_FILTERED_ROWS and is_kept[met].mean() < MIN_SHARE_KEPT:
                raise unmeetable(broken, spec)
            is_fit = met & is_kept & self._is_selected(modes, text)
            found, share_fit = found + int(is_fit.sum()), max(float(is_fit.mean()), 1e-3)
            parts.append((modes, text) if is_fit.all() else (modes[:, is_fit], text.filter(is_fit)))
            size = max(min(int(1.02 * (rows - found) / share_fit), 4 * rows), MIN_FILTERED_ROWS)
        modes = parts[0][0] if len(parts) == 1 else np.concatenate([part[0] for part in parts], axis=1)
        return modes[:, :rows], pa.concat_tables(part[1] for part in parts)[:rows]

    def _is_selected(self, modes: Ints, rows: pa.Table) -> Mask:
        chances = self.network.chances(modes, rows) if isinstance(self.network, SelectingNetwork) else None
        return np.ones(len(rows), dtype=bool) if chances is None else self.rng.random(len(rows)) < chances

    def _attempt(self, size: int, allowed: Mapping[int, Mask]) -> tuple[Ints, pa.Table, float, Broken]:
        """Also gives the chance that a free row has the allowed modes. Runs are drawn freely, and then filtered."""
        spec, codecs = self.spec, self.spec.codecs
        if self.relational.counts:
            text = self._sequences(size, is_final=False)
            modes = [codec.read(text[j])[0] % codec.modes for j, codec in enumerate(codecs[: spec.drawn])]
            return np.stack(modes), text, 1.0, {}
        shares = {
            j: codecs[j].by_mode(codecs[j].bin_rows * is_allowed) / np.maximum(codecs[j].mode_rows, 1)
            for j, is_allowed in allowed.items()
        }
        drawn, positions, chance = self.network.draw(size, shares, self.rng)
        drawn, text = spec.decode(drawn, positions, allowed)
        text, broken = self._ruled(text)
        return modes_once_enforced(drawn, text, spec), text, chance, broken
