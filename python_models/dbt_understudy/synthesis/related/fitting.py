"""Learns how rows hang together, and readies the context that the rows' own network is given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.kin import (
    Siblings,
    find_copies,
    is_filled,
    is_same,
    nullable_part,
    numbers_of,
    sibling_groups,
    take,
    time_column,
    unusual_people,
)
from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE
from dbt_understudy.domain.source import Parent, Source
from dbt_understudy.domain.sql import is_instant, is_ordered
from dbt_understudy.domain.values import Floats, Ints
from dbt_understudy.synthesis.blueprint import Blueprint, Weights
from dbt_understudy.synthesis.encoding import Encoded, encode_counts, helper_column
from dbt_understudy.synthesis.related.clock import Clock
from dbt_understudy.synthesis.related.context import (
    PARENT,
    PREVIOUS,
    Feature,
    draw_up,
    encode_parent,
    information,
    most_telling,
    step_features,
)
from dbt_understudy.synthesis.related.records import Kinship, Other, Timing
from dbt_understudy.synthesis.related.runs import Runs
from dbt_understudy.synthesis.rules.keeping import comparable
from dbt_understudy.synthesis.rules.orderings import MIN_EVIDENCE

MAX_TRAITS = 3
# Past this share of rare keys, redrawing them from the common ones would make those far too common.
MAX_REDRAWN_KEYS = 0.1
# A column is steady if it changes for no more than this share of the individuals whose value is not the commonest.
MAX_UNSTEADY = 0.02
Train = Callable[[Blueprint, Sequence[Encoded], Ints], Weights]


class KinFitter:
    """`rows` are the training rows' places in the source, laid out as runs."""

    def __init__(self, source: Source, train: Train, rng: np.random.Generator) -> None:
        self._source, self._train, self._rng = source, train, rng
        self._strictest = max(source.columns, key=lambda column: column.min_individuals)
        self.weights: dict[str, NDArray[Any]] = {}
        self.kinship = Kinship(references=tuple(parent.reference for parent in source.parents))
        self.rows = np.flatnonzero(source.training)
        self._runs: Runs | None = None
        self._time: ColumnPolicy | None = None
        if (group := sibling_groups(source)) is not None:
            self._time = time_column(source, group)
            self._runs = self._lay_out(group)
        self._person = source.person[self.rows]

    @property
    def fixed(self) -> set[str]:
        """The columns whose values come from the run, and not from the row's own draw."""
        return {*self.kinship.copies, *self.kinship.steady, *([self._time.column] if self._time else [])}

    def find_repeats(self) -> None:
        """Columns that repeat the parent's, or their siblings'."""
        if self._runs is None:
            return
        source, eldest = self._source, self._runs.eldest()
        copies = find_copies(source, source.owner) if source.owner else {}
        later, steady = np.flatnonzero(eldest != np.arange(len(eldest))), []
        for column in source.columns:
            if column.column not in copies and column.treatment != "parent_key" and len(later):
                text = source.rows[column.column].take(self.rows)
                changing = np.unique(self._person[later][~is_same(text.take(later), text.take(eldest[later]))])
                unusual = unusual_people(text.take(later), self._person[later])
                if (
                    unusual >= column.min_individuals
                    and len(changing) <= MAX_UNSTEADY * unusual
                    and len(changing) < column.min_individuals
                ):
                    steady.append(column.column)
        self._update(copies=copies, steady=tuple(steady))

    def fit_others(self, encoded: Sequence[Encoded]) -> list[tuple[ColumnPolicy, pa.ChunkedArray]]:
        """Returns hidden columns: a few traits of each second parent, by which one is then chosen."""
        hidden: list[tuple[ColumnPolicy, pa.ChunkedArray]] = []
        others, scattered = list[Other](), dict[str, float]()
        for parent in self._source.parents:
            if parent.reference.kind == "lookup":
                scattered |= self._scatter(parent, encoded)
            elif parent.reference.kind == "other":
                features = encode_parent(parent, self._rng)
                counts = self._fit_counts(f"other{len(others)}", parent, features)
                seen = [replace(own, places=_training_places(parent)[self.rows]) for own in features]
                told = information(seen, encoded, self._person, self._rng) if seen else np.zeros((1, 1))
                traits = {}
                for feature in (seen[n] for n in most_telling(told, MAX_TRAITS)):
                    name = f"_understudy_trait_{len(hidden)}"
                    traits[name] = feature.column.column.removeprefix(PARENT)
                    text = take(parent.real.rows[traits[name]], parent.row[self.rows])
                    hidden.append((helper_column(name, feature.column, feature.column.data_type), text))
                others.append(
                    Other(reference=parent.reference, counts=counts, traits=traits, shared=self._shared(parent, others))
                )
        self._update(others=tuple(others), scattered=scattered)
        return hidden

    def features(self, columns: Sequence[ColumnPolicy], encoded: Sequence[Encoded]) -> list[Feature]:
        """All that the rows' network may be given. On the way, this fits the counts and the timing."""
        if self._runs is None:
            return []
        runs, rows, owner = self._runs, np.arange(len(self.rows)), self._source.owner
        from_parent = []
        if owner:
            of_parent = encode_parent(owner, self._rng)
            counts = self._fit_counts("counts", owner, of_parent)
            from_parent = [replace(own, places=_training_places(owner)[self.rows]) for own in of_parent]
        else:
            eldest = np.unique(runs.eldest()[runs.parent >= 0])
            sizes, is_fair = np.bincount(runs.parent[runs.parent >= 0]), self._source.is_fair[self.rows[eldest]]
            counts = self._fit_helper("counts", {"rows": sizes[is_fair]}, [], self._person[eldest[is_fair]])
        self._update(counts=counts)
        previous = [
            Feature(helper_column(PREVIOUS + column.column, column, column.data_type), own, runs.previous(rows))
            for column, own in zip(columns, encoded, strict=True)
            if own.codec.modes > 1 and column.column not in self.kinship.copies
        ]
        features = [*from_parent, *previous, *self._steps(runs.features(rows))]
        if self._time and (codec := encoded[list(columns).index(self._time)].codec).ordered_modes:
            features += self._fit_timing(self._time, Clock(codec), runs, features)
        return features

    def _update(self, **changes: object) -> None:
        self.kinship = self.kinship.model_copy(update=changes)

    def _lay_out(self, group: Ints) -> Runs:
        source = self._source
        in_keys = {name for rule in source.constraints if rule.kind == "unique" for name in rule.columns}
        ordered = [c for c in source.columns if c.column in in_keys and not c.is_replaced and is_ordered(c.scale_type)]
        keys = [numbers_of(source.rows[c.column], c.data_type) for c in [*filter(None, [self._time]), *ordered]]
        siblings = Siblings.of(np.where(source.training, group, -1), *keys)
        alone = np.flatnonzero(source.training & (group < 0))
        owner = source.owner.reference if source.owner else None
        is_rare = len(np.unique(source.person[alone])) < GROUPS_IN_A_RANGE * self._strictest.min_individuals
        if owner and (is_rare or len(nullable_part(owner, source)) < len(owner.columns)):
            alone = alone[:0]
        self.rows = np.r_[siblings.rows, alone]
        self._update(unparented=round(len(alone) / max(len(siblings.rows), 1), 3))
        return Runs.of(np.unique(siblings.group, return_counts=True)[1], len(alone))

    def _steps(self, numbers: dict[str, Floats]) -> list[Feature]:
        return step_features(numbers, self._person, self._strictest, self._rng)

    def _fit_counts(self, name: str, parent: Parent, features: list[Feature]) -> Blueprint:
        real, counts = parent.real, parent.totals
        if counts is None:
            counts = np.bincount(parent.row[self._source.training & (parent.row >= 0)], minlength=len(real.rows))
        counted, places = real.training & real.is_fair, np.flatnonzero(real.is_fair[real.training])
        features = [replace(own, places=places) for own in features]
        return self._fit_helper(name, {"rows": counts[counted]}, features, real.person[counted])

    def _fit_helper(self, name: str, numbers: dict[str, Any], features: Sequence[Feature], person: Ints) -> Blueprint:
        """A small network of whole numbers. One column with nothing to go by needs none."""
        columns = [helper_column(own, self._strictest) for own in numbers]
        encoded = [encode_counts(numbers[column.column], person, column, self._rng) for column in columns]
        blueprint, every = draw_up(columns, encoded, features, person, self._rng)
        if len(every) > 1:
            self.weights |= {f"{name}.{own}": array for own, array in self._train(blueprint, every, person).items()}
        return blueprint

    def _fit_timing(self, column: ColumnPolicy, clock: Clock, runs: Runs, features: Sequence[Feature]) -> list[Feature]:
        """Returns what a row knows of its own time."""
        rows, owner = np.arange(len(self.rows)), self._source.owner
        text = self._source.rows[column.column].take(self.rows)
        times, previous = clock.times(numbers_of(text, column.data_type)), runs.previous(rows)
        last, anchor = np.full(len(rows), float(clock.first)), None
        if (
            owner
            and is_instant(column.data_type)
            and (anchor := self._anchor(owner, comparable(text, column.data_type)))
        ):
            last = clock.starts(take(owner.real.rows[anchor[0]], owner.row[self.rows]), anchor[1])
        last = np.where(previous >= 0, times[previous], last)
        gaps = np.maximum(times - last, 0)
        known = clock.before(last, np.where(previous >= 0, gaps[previous], np.nan), runs.left(rows))
        blueprint = self._fit_helper("timing", clock.drawn(gaps, times), [*features, *self._steps(known)], self._person)
        unclipped = (previous >= 0) & (times < clock.last) & (last > clock.first)
        ties = len(np.unique(self._person[unclipped & (gaps == 0)]))
        self._update(
            timing=Timing(
                column=column.column, anchor=anchor, least_gap=int(ties < column.min_individuals), blueprint=blueprint
            )
        )
        return self._steps(clock.after(times, gaps))

    def _anchor(self, owner: Parent, instants: Floats) -> tuple[str, str] | None:
        """The latest of the parent's dates that no child comes before, where chance would not have it so."""
        found = []
        for column in owner.real.columns:
            if is_instant(column.data_type) and column.treatment == "synthesise":
                theirs = comparable(take(owner.real.rows[column.column], owner.row[self.rows]), column.data_type)
                evidence = len(np.unique(self._person[theirs > self._rng.permutation(instants)]))
                if evidence >= MIN_EVIDENCE and not (theirs > instants).any():
                    found.append((np.nanmean(theirs), column.column, column.data_type))
        return max(found)[1:] if found else None

    def _shared(self, parent: Parent, earlier: Sequence[Other]) -> list[tuple[str, str]]:
        source, owner = self._source, self._source.owner
        made = [*([owner.reference] if owner else []), *(other.reference for other in earlier)]
        own = {name: source.rows[name].take(self.rows) for reference in made for name in reference.columns}
        if owner:
            above = (column.column for column in owner.real.columns if column.treatment == "parent_key")
            own |= {name: take(owner.real.rows[name], owner.row[self.rows]) for name in above}
        keys = {f"{parent.reference.parent}.{name}" for name in parent.reference.parent_columns}
        shared = []
        for column in (c for c in parent.real.columns if c.treatment == "parent_key" or c.column in keys):
            theirs = take(parent.real.rows[column.column], parent.row[self.rows])
            equal = (name for name, text in own.items() if pc.all(pc.equal(text, theirs)).as_py())
            shared += [(name, column.column)] if (name := next(equal, None)) else []
        return shared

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
