"""Draws the times of a sequence's rows, one place at a time."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa

from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.synthesis.network import Networks
from dbt_understudy.synthesis.relational.context import Context
from dbt_understudy.synthesis.relational.model import Timing
from dbt_understudy.synthesis.relational.time_axis import TimeAxis
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.values import Floats, Ints

RETIMINGS = 2


class EventTimes:
    def __init__(self, timing: Timing, spec: GeneratorSpec, networks: Networks, parents: pa.Table | None) -> None:
        j = spec.places[timing.column]
        self.column, self._timing, self._networks = timing.column, timing, networks
        self._time_axis, self._max_ks = TimeAxis(spec.codecs[j]), spec.columns[j].max_ks
        self._context, self._starts = Context(timing.spec, parents), None
        if timing.anchor and parents is not None:
            self._starts = np.r_[
                self._time_axis.starts(parents[timing.anchor[0]], timing.anchor[1]), self._time_axis.first
            ]
        self.has_time_left = True if self._starts is None else self._starts[:-1] <= self._time_axis.last

    def modes(self, times: Floats) -> Ints:
        return self._time_axis.codec.modes_at(times * self._time_axis.step)

    def step(
        self,
        sequences: Sequences,
        rows: Ints,
        times: Floats,
        gaps: Floats,
        steps: Mapping[str, Floats],
        previous: Callable[[str], Ints],
        rng: np.random.Generator,
    ) -> dict[str, Floats]:
        """Sets these rows' times and gaps, and returns what their other columns may know of them."""
        time_axis, before, left = self._time_axis, sequences.previous(rows), sequences.left(rows)
        last = np.where(before < 0, self._start(sequences.parent[rows]), times[before])
        known = time_axis.before(last, np.where(before < 0, np.nan, gaps[before]), left)
        fixed = self._context.fixed(sequences.parent[rows], {**steps, **known}, previous)
        earliest = np.minimum(last + self._timing.least_gap * (before >= 0), time_axis.last)
        latest = np.maximum(time_axis.last - self._timing.least_gap * left, earliest)
        found, late = np.empty(len(rows)), np.arange(len(rows))
        for _ in range(1 + RETIMINGS):
            found[late] = self._advance(last[late], fixed[:, late], rng)
            if not len(late := late[found[late] > latest[late]]):
                break
        # A sequence that is out of time shares what is left among its rows.
        found[late] = last[late] + np.round(rng.random(len(late)) * (latest - last)[late] / (left[late] + 1))
        times[rows] = np.maximum(time_axis.settled(np.maximum(found, earliest)), last)
        gaps[rows] = times[rows] - last
        return time_axis.after(times[rows], gaps[rows])

    def text(self, times: Floats, sequences: Sequences, is_bounded: bool, rng: np.random.Generator) -> pa.ChunkedArray:
        if is_bounded:
            times = self._time_axis.within_bound(times, 0.9 * self._max_ks + len(times) ** -0.5, rng)
        return pa.chunked_array([self._time_axis.text(np.maximum(times, self._start(sequences.parent)))])

    def _start(self, parent: Ints) -> Floats:
        return np.full(len(parent), float(self._time_axis.first)) if self._starts is None else self._starts[parent]

    def _advance(self, last: Floats, fixed: Ints, rng: np.random.Generator) -> Floats:
        spec = self._timing.spec
        if len(spec.columns) > 1:
            modes = self._networks("timing").complete(fixed, rng)
        else:
            modes = spec.codecs[0].draw(len(last), rng)[0][None]
        drawn = {
            column.column: codec.numbers(*codec.locate(column_modes, rng.random(len(last))))
            for column, codec, column_modes in zip(spec.columns, spec.codecs, modes, strict=False)
        }
        return self._time_axis.advance(last, drawn, spec.codecs[0].is_binned[modes[0]])
