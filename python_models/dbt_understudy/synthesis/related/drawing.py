"""Draws runs of rows: how many each parent has, then each place in turn, given the parent and the row before."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.kin import take
from dbt_understudy.domain.values import Floats, Ints, Mask
from dbt_understudy.synthesis.blueprint import Blueprint
from dbt_understudy.synthesis.related.context import Context, Networks
from dbt_understudy.synthesis.related.records import Kinship
from dbt_understudy.synthesis.related.runs import Runs
from dbt_understudy.synthesis.related.timer import Timer
from dbt_understudy.synthesis.rules.keeping import with_column
from dbt_understudy.synthesis.thresholds import Bound

# A column beside a private parent's own: how many children each row is to have.
CHILDREN = "_understudy_children"
MAX_COUNT_KS = 0.04
TILTING_ROUNDS, TILT = 5, 0.8


def draw_counts(
    blueprint: Blueprint, name: str, networks: Networks, parents: pa.Table | None, size: int, rng: np.random.Generator
) -> Ints:
    """If the counts stray from their distribution, the parents keep their order and take counts that do not."""
    codec = blueprint.codecs[0]
    plain = codec.draw(size, rng)
    modes, positions = plain
    if blueprint.contexts:
        [modes] = networks(name).complete(Context(blueprint, parents).fixed(np.arange(size)), rng)
        bound = Bound(codec, MAX_COUNT_KS, size)
        if not bound.is_met(bound.shares(modes)):
            givers = np.argsort(plain[0] + positions)[np.argsort(np.argsort(modes + rng.random(size)))]
            modes, positions = plain[0][givers], positions[givers]
    return np.nan_to_num(codec.numbers(*codec.locate(modes, positions))).astype(np.int64)


@dataclass(frozen=True)
class Drawn:
    """`fixed` lets a row be drawn again in the same context. `settled` has cells that a new draw must keep."""

    runs: Runs
    rows: pa.Table
    fixed: Ints
    settled: Mapping[str, tuple[pa.ChunkedArray, Mask]]

    def overlaid(self, rows: pa.Table, places: Ints) -> pa.Table:
        for name, (text, is_set) in self.settled.items():
            rows = with_column(rows, name, pc.if_else(pa.array(is_set[places]), text.take(places), rows[name]))
        return rows


class RunDrawer:
    def __init__(self, blueprint: Blueprint, kinship: Kinship, networks: Networks, parents: pa.Table | None) -> None:
        self._blueprint, self._kinship, self._networks, self._parents = blueprint, kinship, networks, parents
        self._context = Context(blueprint, parents)
        self._timer = kinship.timing and Timer(kinship.timing, blueprint, networks, parents)

    def runs(self, rows: int, rng: np.random.Generator) -> Runs:
        """`rows` counts only where there is no parent table."""
        counted, share = self._kinship.counts, self._kinship.unparented
        assert counted is not None
        if self._parents is not None:
            counts = self._parents[CHILDREN].to_numpy()
            counts = counts * self._timer.has_time_left if self._timer else counts
            return Runs.of(counts, round(share * counts.sum()))
        alone = int(rows * share / (1 + share))
        counts = np.maximum(draw_counts(counted, "counts", self._networks, None, rows - alone, rng), 1)
        return Runs.of(np.trim_zeros(np.diff(np.minimum(np.cumsum(counts), rows - alone), prepend=0)), alone)

    def draw(self, runs: Runs, rng: np.random.Generator, *, is_bounded: bool) -> Drawn:
        """Picking rows from a pool would break their runs, so a column that strays has its odds tilted."""
        blueprint, settled, tilts = self._blueprint, self._from_parent(runs), dict[int, Floats]()
        skipped = {*settled, *([self._timer.column] if self._timer else [])}
        groups = int((runs.position == 0).sum())
        bounds = {
            j: Bound(blueprint.codecs[j], column.max_ks, groups)
            for j, column in enumerate(blueprint.released)
            if is_bounded and column.column not in skipped
        }
        seed, best, least = int(rng.integers(2**63)), None, np.inf
        for _ in range(TILTING_ROUNDS):
            # The same luck each round, so that only the tilts change the outcome.
            walked = self._walk(runs, settled, tilts, np.random.default_rng(seed))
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
        rows = blueprint.decode(modes, self._networks("").place(modes, rng), {})[1]
        everywhere = np.ones(len(runs), dtype=bool)
        settled |= {name: (rows[name].take(runs.eldest()), everywhere) for name in self._kinship.steady}
        if self._timer:
            settled[self._timer.column] = self._timer.text(times, runs, is_bounded, rng), everywhere
        return Drawn(runs, rows, fixed, settled)

    def _from_parent(self, runs: Runs) -> dict[str, tuple[pa.ChunkedArray, Mask]]:
        """Whether the key is present, and the values that are the parent's own, unless they are rare in this table."""
        blueprint, has_parent, settled = self._blueprint, runs.parent >= 0, {}
        owner = self._kinship.owner
        for name in owner.columns if owner else (c.column for c in blueprint.released if c.is_individual):
            settled[name] = take(pa.chunked_array([["present"]]), has_parent - 1), np.ones(len(runs), dtype=bool)
        for name, theirs in self._kinship.copies.items():
            assert self._parents is not None
            j, text = blueprint.places[name], self._parents[theirs]
            if blueprint.columns[j].is_replaced:
                text = pc.if_else(pc.is_valid(text), "present", pa.scalar(None, pa.string()))
            settled[name] = take(text, runs.parent), has_parent & blueprint.codecs[j].read(text)[1][runs.parent]
        return settled

    def _walk(
        self,
        runs: Runs,
        settled: Mapping[str, tuple[pa.ChunkedArray, Mask]],
        tilts: Mapping[int, Floats],
        rng: np.random.Generator,
    ) -> tuple[Ints, Ints, Floats]:
        blueprint, places = self._blueprint, self._blueprint.places
        modes = np.full((blueprint.drawn, len(runs)), -1, dtype=np.int16)
        for name, (text, is_set) in settled.items():
            own, is_permitted = blueprint.codecs[places[name]].read(text)
            modes[places[name]] = np.where(is_set & is_permitted, own, -1)
        fixed = np.empty((len(blueprint.columns), len(runs)), dtype=np.int16)
        times, gaps = np.full((2, len(runs)), np.nan)
        steady, rows = [places[name] for name in self._kinship.steady], np.flatnonzero(runs.position == 0)
        while len(rows):
            before, steps = runs.previous(rows), runs.features(rows)

            def previous(name: str, before: Ints = before) -> Ints:
                return np.where(before < 0, -1, modes[places[name], before])

            if self._timer:
                steps |= self._timer.step(runs, rows, times, gaps, steps, previous, rng)
            given = self._context.fixed(runs.parent[rows], steps, previous)
            given[: blueprint.drawn] = modes[:, rows]
            for j in steady if before[0] >= 0 else ():
                given[j] = modes[j, before]
            if self._timer:
                j = places[self._timer.column]
                given[j] = np.minimum(self._timer.modes(times[rows]), blueprint.codecs[j].modes - 1)
            fixed[:, rows], modes[:, rows] = given, self._networks("").complete(given, rng, tilts)
            rows = rows[runs.left(rows) > 0] + 1
        fixed[steady] = modes[steady]
        return modes.astype(np.int64), fixed.astype(np.int64), times
