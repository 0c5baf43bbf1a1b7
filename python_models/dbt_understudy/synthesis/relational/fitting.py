"""Learns how rows hang together, and readies the context that the rows' own network is given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dbt_understudy.config.columns import ColumnPolicy, helper_column
from dbt_understudy.datasets.sequence_layout import Sequences
from dbt_understudy.datasets.source import Parent
from dbt_understudy.structure.patterns.parent_copy import ParentCopy
from dbt_understudy.structure.patterns.pattern import HiddenColumn, of_kind
from dbt_understudy.structure.patterns.shared_key import SharedKey
from dbt_understudy.structure.patterns.time_order import TimeOrder
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.synthesis.encoding.encoder import Encoded, encode_counts
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.relational.context import (
    PARENT,
    PREVIOUS,
    Feature,
    build_spec,
    encode_parent,
    information,
    most_telling,
    step_features,
)
from dbt_understudy.synthesis.relational.model import RelationalModel, SecondParent, Timing
from dbt_understudy.synthesis.relational.time_axis import TimeAxis
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.text_columns import is_filled, take
from dbt_understudy.tabular.values import Floats, Ints, numbers_of

MAX_TRAITS = 3
# Past this share of rare keys, redrawing them from the common ones would make those far too common.
MAX_REDRAWN_KEYS = 0.1
Train = Callable[[GeneratorSpec, Sequence[Encoded], Ints], Weights]


class RelationalFitter:
    def __init__(self, table: TrainingTable, structure: TableStructure, train: Train, rng: np.random.Generator) -> None:
        self._source, self._train, self._rng = table.source, train, rng
        self.rows, self._person, self._sequences, self._time = table.places, table.person, table.sequences, table.time
        self._patterns = structure.patterns
        self._copied = {pattern.column for pattern in of_kind(structure.patterns, ParentCopy)}
        self._strictest = max(table.source.columns, key=lambda column: column.min_individuals)
        self.weights: dict[str, NDArray[Any]] = {}
        alone = int((self._sequences.parent < 0).sum()) if self._sequences else 0
        unparented = round(alone / max(len(self.rows) - alone, 1), 3)
        self.relational = RelationalModel(references=structure.references, unparented=unparented)

    def fit_others(self, encoded: Sequence[Encoded]) -> list[HiddenColumn]:
        """Returns hidden columns: a few traits of each second parent, by which one is then chosen."""
        hidden: list[HiddenColumn] = []
        others, scattered = list[SecondParent](), dict[str, float]()
        for parent in self._source.parents:
            if parent.reference.kind == "lookup":
                scattered |= self._scatter(parent, encoded)
            elif parent.reference.kind == "other":
                features = encode_parent(parent, self._rng)
                counts = self._fit_counts(f"other{len(others)}", parent, features)
                seen = [replace(feature, places=_training_places(parent)[self.rows]) for feature in features]
                told = information(seen, encoded, self._person, self._rng) if seen else np.zeros((1, 1))
                traits = {}
                for feature in (seen[n] for n in most_telling(told, MAX_TRAITS)):
                    name = f"_understudy_trait_{len(hidden)}"
                    traits[name] = feature.column.column.removeprefix(PARENT)
                    text = take(parent.real.rows[traits[name]], parent.row[self.rows])
                    hidden.append(HiddenColumn(helper_column(name, feature.column, feature.column.data_type), text))
                keys = (key for key in of_kind(self._patterns, SharedKey) if key.reference == parent.reference)
                shared = [(key.key, key.parent_column) for key in keys]
                others.append(SecondParent(reference=parent.reference, counts=counts, traits=traits, shared=shared))
        self._update(others=tuple(others), scattered=scattered)
        return hidden

    def features(self, columns: Sequence[ColumnPolicy], encoded: Sequence[Encoded]) -> list[Feature]:
        """All that the rows' network may be given. On the way, this fits the counts and the timing."""
        if self._sequences is None:
            return []
        sequences, rows, owner = self._sequences, np.arange(len(self.rows)), self._source.owner
        from_parent = []
        if owner:
            of_parent = encode_parent(owner, self._rng)
            counts = self._fit_counts("counts", owner, of_parent)
            from_parent = [replace(feature, places=_training_places(owner)[self.rows]) for feature in of_parent]
        else:
            firsts = np.unique(sequences.firsts()[sequences.parent >= 0])
            sizes, is_fair = (
                np.bincount(sequences.parent[sequences.parent >= 0]),
                self._source.is_fair[self.rows[firsts]],
            )
            counts = self._fit_helper("counts", {"rows": sizes[is_fair]}, [], self._person[firsts[is_fair]])
        self._update(counts=counts)
        previous = [
            Feature(
                helper_column(PREVIOUS + column.column, column, column.data_type), column_rows, sequences.previous(rows)
            )
            for column, column_rows in zip(columns, encoded, strict=True)
            if column_rows.codec.modes > 1 and column.column not in self._copied
        ]
        features = [*from_parent, *previous, *self._steps(sequences.features(rows))]
        if self._time and (codec := encoded[list(columns).index(self._time)].codec).ordered_modes:
            features += self._fit_timing(self._time, TimeAxis(codec), sequences, features)
        return features

    def _update(self, **changes: object) -> None:
        self.relational = self.relational.model_copy(update=changes)

    def _steps(self, numbers: dict[str, Floats]) -> list[Feature]:
        return step_features(numbers, self._person, self._strictest, self._rng)

    def _fit_counts(self, name: str, parent: Parent, features: list[Feature]) -> GeneratorSpec:
        real, counts = parent.real, parent.totals
        if counts is None:
            counts = np.bincount(parent.row[self._source.training & (parent.row >= 0)], minlength=len(real.rows))
        counted, places = real.training & real.is_fair, np.flatnonzero(real.is_fair[real.training])
        features = [replace(feature, places=places) for feature in features]
        return self._fit_helper(name, {"rows": counts[counted]}, features, real.person[counted])

    def _fit_helper(
        self, name: str, numbers: dict[str, Any], features: Sequence[Feature], person: Ints
    ) -> GeneratorSpec:
        """A small network of whole numbers. One column with nothing to go by needs none."""
        columns = [helper_column(label, self._strictest) for label in numbers]
        encoded = [encode_counts(numbers[column.column], person, column, self._rng) for column in columns]
        spec, every = build_spec(columns, encoded, features, person, self._rng)
        if len(every) > 1:
            self.weights |= {f"{name}.{key}": array for key, array in self._train(spec, every, person).items()}
        return spec

    def _fit_timing(
        self, column: ColumnPolicy, time_axis: TimeAxis, sequences: Sequences, features: Sequence[Feature]
    ) -> list[Feature]:
        """Returns what a row knows of its own time."""
        rows, owner = np.arange(len(self.rows)), self._source.owner
        text = self._source.rows[column.column].take(self.rows)
        times, previous = time_axis.times(numbers_of(text, column.data_type)), sequences.previous(rows)
        last, anchor = np.full(len(rows), float(time_axis.first)), of_kind(self._patterns, TimeOrder)[0].anchor
        if owner and anchor:
            last = time_axis.starts(take(owner.real.rows[anchor[0]], owner.row[self.rows]), anchor[1])
        last = np.where(previous >= 0, times[previous], last)
        gaps = np.maximum(times - last, 0)
        known = time_axis.before(last, np.where(previous >= 0, gaps[previous], np.nan), sequences.left(rows))
        spec = self._fit_helper("timing", time_axis.drawn(gaps, times), [*features, *self._steps(known)], self._person)
        unclipped = (previous >= 0) & (times < time_axis.last) & (last > time_axis.first)
        ties = len(np.unique(self._person[unclipped & (gaps == 0)]))
        self._update(
            timing=Timing(column=column.column, anchor=anchor, least_gap=int(ties < column.min_individuals), spec=spec)
        )
        return self._steps(time_axis.after(times, gaps))

    def _scatter(self, parent: Parent, encoded: Sequence[Encoded]) -> dict[str, float]:
        names = parent.reference.columns
        if any(rule.kind == "accepted_values" and rule.columns[0] in names for rule in self._source.constraints):
            return {}
        rows, columns = self._source.rows.take(self.rows), [column.column for column in self._source.columns]
        codecs = {name: encoded[columns.index(name)].codec for name in names}
        present = is_filled(rows, names)
        is_rare = present & ~np.all([codec.read(rows[name])[1] for name, codec in codecs.items()], axis=0)
        is_hidden = any(codec.is_empty for codec in codecs.values())
        share = is_rare.sum() / max(len(present) if is_hidden else present.sum(), 1)
        return {names[0]: round(float(share), 2)} if share > MAX_REDRAWN_KEYS else {}


def _training_places(parent: Parent) -> Ints:
    """For each of the child's rows: its parent's place among the parent's training rows, or -1."""
    places = np.where(parent.real.training, np.cumsum(parent.real.training) - 1, -1)
    return np.asarray(np.r_[places, -1][parent.row])
