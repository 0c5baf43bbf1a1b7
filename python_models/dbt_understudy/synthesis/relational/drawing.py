"""Draws sequences: how many rows each parent has, then each place in turn, given the parent and the row before."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.structure.patterns.pattern import SequencePattern, of_kind
from dbt_understudy.synthesis.network import Networks
from dbt_understudy.synthesis.relational.context import Context
from dbt_understudy.synthesis.relational.event_times import EventTimes
from dbt_understudy.synthesis.relational.model import RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.synthesis.thresholds import Bound
from dbt_understudy.tabular.text_columns import presence, take, with_column
from dbt_understudy.tabular.values import Floats, Ints, Mask

# A column beside a private parent's own: how many children each row is to have.
CHILDREN = "_understudy_children"
MAX_COUNT_KS = 0.04
TILTING_ROUNDS, TILT = 5, 0.8


def draw_counts(
    spec: GeneratorSpec, name: str, networks: Networks, parents: pa.Table | None, size: int, rng: np.random.Generator
) -> Ints:
    """If the counts stray from their distribution, the parents keep their order and take counts that do not."""
    codec = spec.codecs[0]
    plain = codec.draw(size, rng)
    modes, positions = plain
    if spec.contexts:
        [modes] = networks(name).complete(Context(spec, parents).fixed(np.arange(size)), rng)
        bound = Bound(codec, MAX_COUNT_KS, size)
        if not bound.is_met(bound.shares(modes)):
            givers = np.argsort(plain[0] + positions)[np.argsort(np.argsort(modes + rng.random(size)))]
            modes, positions = plain[0][givers], positions[givers]
    return np.nan_to_num(codec.numbers(*codec.locate(modes, positions))).astype(np.int64)


@dataclass(frozen=True)
class Drawn:
    """`fixed` lets a row be drawn again in the same context. `settled` has cells that a new draw must keep."""

    sequences: Sequences
    rows: pa.Table
    fixed: Ints
    settled: Mapping[str, tuple[pa.ChunkedArray, Mask]]

    def overlaid(self, rows: pa.Table, places: Ints) -> pa.Table:
        for name, (text, is_set) in self.settled.items():
            rows = with_column(rows, name, pc.if_else(pa.array(is_set[places]), text.take(places), rows[name]))
        return rows


class SequenceDrawer:
    def __init__(
        self, spec: GeneratorSpec, relational: RelationalModel, networks: Networks, parents: pa.Table | None
    ) -> None:
        self._spec, self._relational, self._networks, self._parents = spec, relational, networks, parents
        self._context = Context(spec, parents)
        self._event_times = relational.timing and EventTimes(relational.timing, spec, networks, parents)

    def sequences(self, rows: int, rng: np.random.Generator) -> Sequences:
        """`rows` counts only where there is no parent table."""
        counted, share = self._relational.counts, self._relational.unparented
        assert counted is not None
        if self._parents is not None:
            counts = self._parents[CHILDREN].to_numpy()
            counts = counts * self._event_times.has_time_left if self._event_times else counts
            return Sequences.of(counts, round(share * counts.sum()))
        alone = int(rows * share / (1 + share))
        counts = np.maximum(draw_counts(counted, "counts", self._networks, None, rows - alone, rng), 1)
        return Sequences.of(np.trim_zeros(np.diff(np.minimum(np.cumsum(counts), rows - alone), prepend=0)), alone)

    def draw(self, sequences: Sequences, rng: np.random.Generator, *, is_bounded: bool) -> Drawn:
        """Picking rows from a pool would break their sequences, so a column that strays has its odds tilted."""
        spec, settled, tilts = self._spec, self._from_parent(sequences), dict[int, Floats]()
        skipped = {*settled, *([self._event_times.column] if self._event_times else [])}
        groups = int((sequences.position == 0).sum())
        bounds = {
            j: Bound(spec.codecs[j], column.max_ks, groups)
            for j, column in enumerate(spec.released)
            if is_bounded and column.column not in skipped
        }
        seed, best, least = int(rng.integers(2**63)), None, np.inf
        for _ in range(TILTING_ROUNDS):
            # The same luck each round, so that only the tilts change the outcome.
            walked = self._walk(sequences, settled, tilts, np.random.default_rng(seed))
            shares = {j: bound.shares(walked[0][j]) for j, bound in bounds.items()}
            outside = {j: excess for j, bound in bounds.items() if (excess := bound.excess(shares[j]))}
            if (total := sum(excess**2 for excess in outside.values())) < least:
                best, least = walked, total
            for j in outside:
                pull = np.log((bounds[j].target + 1 / groups) / (shares[j] + 1 / groups))
                tilts[j] = tilts.get(j, 0) + TILT / max(len(outside) / 4, 1) ** 0.25 * pull
            if not outside:
                break

        modes, fixed, times = best or walked
        rows = spec.decode(modes, self._networks("").place(modes, rng), {})[1]
        everywhere = np.ones(len(sequences), dtype=bool)
        for pattern in of_kind(spec.patterns, SequencePattern):
            if pattern.target and (cells := pattern.restore(rows, sequences)) is not None:
                settled[pattern.target] = cells, everywhere
        if self._event_times:
            settled[self._event_times.column] = self._event_times.text(times, sequences, is_bounded, rng), everywhere
        return Drawn(sequences, rows, fixed, settled)

    def _from_parent(self, sequences: Sequences) -> dict[str, tuple[pa.ChunkedArray, Mask]]:
        """Whether the key is present, and the values that are the parent's own, unless they are rare in this table."""
        spec, has_parent, settled = self._spec, sequences.parent >= 0, {}
        owner = self._relational.owner
        for name in owner.columns if owner else (c.column for c in spec.released if c.is_individual):
            settled[name] = presence(has_parent), np.ones(len(sequences), dtype=bool)
        for pattern in of_kind(spec.patterns, SequencePattern):
            if self._parents is None or (text := pattern.from_owner(self._parents)) is None:
                continue
            name, j = pattern.target, spec.places[pattern.target]
            if spec.columns[j].is_replaced:
                text = presence(pc.is_valid(text).to_numpy())
            settled[name] = take(text, sequences.parent), has_parent & spec.codecs[j].read(text)[1][sequences.parent]
        return settled

    def _walk(
        self,
        sequences: Sequences,
        settled: Mapping[str, tuple[pa.ChunkedArray, Mask]],
        tilts: Mapping[int, Floats],
        rng: np.random.Generator,
    ) -> tuple[Ints, Ints, Floats]:
        spec, places = self._spec, self._spec.places
        modes = np.full((spec.drawn, len(sequences)), -1, dtype=np.int16)
        for name, (text, is_set) in settled.items():
            settled_modes, is_permitted = spec.codecs[places[name]].read(text)
            modes[places[name]] = np.where(is_set & is_permitted, settled_modes, -1)
        fixed = np.empty((len(spec.columns), len(sequences)), dtype=np.int16)
        times, gaps = np.full((2, len(sequences)), np.nan)
        constants, rows = [places[name] for name in self._spec.group_constants], np.flatnonzero(sequences.position == 0)
        while len(rows):
            before, steps = sequences.previous(rows), sequences.features(rows)

            def previous(name: str, before: Ints = before) -> Ints:
                return np.where(before < 0, -1, modes[places[name], before])

            if self._event_times:
                steps |= self._event_times.step(sequences, rows, times, gaps, steps, previous, rng)
            given = self._context.fixed(sequences.parent[rows], steps, previous)
            given[: spec.drawn] = modes[:, rows]
            for j in constants if before[0] >= 0 else ():
                given[j] = modes[j, before]
            if self._event_times:
                j = places[self._event_times.column]
                given[j] = np.minimum(self._event_times.modes(times[rows]), spec.codecs[j].modes - 1)
            fixed[:, rows], modes[:, rows] = given, self._networks("").complete(given, rng, tilts)
            rows = rows[sequences.left(rows) > 0] + 1
        fixed[constants] = modes[constants]
        return modes.astype(np.int64), fixed.astype(np.int64), times
