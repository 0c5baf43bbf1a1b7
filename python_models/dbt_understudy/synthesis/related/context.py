"""The given columns of a network: which ones it listens to, and their modes.

Each is named for where it comes from: `parent:farmers.age`, `previous:amount`, or a `step:` such as the place in a run.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.rarity import first_of_each
from dbt_understudy.domain.source import Parent
from dbt_understudy.domain.values import Floats, Ints, index_values
from dbt_understudy.synthesis.blueprint import Blueprint
from dbt_understudy.synthesis.encoding import Encoded, encode, encode_counts, helper_column
from dbt_understudy.synthesis.gan.order import sections
from dbt_understudy.synthesis.links import find_links

if TYPE_CHECKING:
    from dbt_understudy.synthesis.gan.engine import Gan

# The network that goes by a name, such as "counts". The rows' own has the name "".
Networks = Callable[[str], "Gan"]
MAX_GIVEN = 64
SAMPLE_ROWS, ROWS_PER_PERSON, BATCH_COLUMNS = 4_000, 4, 200
# A column is worth listening to while it adds this many nats. Each further one on the same target counts for less.
MIN_GAIN, OVERLAP = 0.01, 0.85
PARENT, PREVIOUS, STEP = "parent:", "previous:", "step:"


@dataclass(frozen=True)
class Feature:
    """A column that could be given. Each training row reads it at its own place, or at -1 for nothing."""

    column: ColumnPolicy
    encoded: Encoded
    places: Ints

    def modes(self, rows: Ints | slice) -> Ints:
        places = self.places[rows]
        return np.where(places < 0, self.encoded.codec.modes, self.encoded.modes[places])

    def whole(self) -> Encoded:
        pieces = np.where(self.places < 0, -1, self.encoded.pieces[self.places])
        return Encoded(self.encoded.codec, pieces, self.modes(slice(None)), np.empty(0))


def encode_parent(parent: Parent, rng: np.random.Generator) -> list[Feature]:
    """The parent's columns, for each of its training rows."""
    real, features = parent.real, []
    for column in (column for column in real.columns if column.treatment == "synthesise"):
        values = index_values(real.rows[column.column].filter(real.training), column.scale_type)
        encoded = encode(values, real.holders_of(column)[:, real.training], column, rng)
        if encoded.codec.modes > 1:
            named = helper_column(PARENT + column.column, column, column.data_type)
            features.append(Feature(named, encoded, np.arange(len(encoded.modes))))
    return features


def step_features(
    numbers: Mapping[str, Floats], person: Ints, like: ColumnPolicy, rng: np.random.Generator
) -> list[Feature]:
    columns = {name: helper_column(STEP + name, like) for name in numbers}
    rows = np.arange(len(person))
    return [
        Feature(column, encode_counts(numbers[name], person, column, rng), rows) for name, column in columns.items()
    ]


def draw_up(
    columns: Sequence[ColumnPolicy],
    encoded: Sequence[Encoded],
    features: Sequence[Feature],
    person: Ints,
    rng: np.random.Generator,
) -> tuple[Blueprint, list[Encoded]]:
    """A blueprint for these columns, and all its columns' rows. Each section is given the features that tell most."""
    chosen = []
    if features:
        told = information(features, encoded, person, rng)
        # With many individuals the network can tell what a weak feature adds to a strong one. With few it
        # would overfit.
        fills = len(np.unique(person)) >= SAMPLE_ROWS
        chosen = [most_telling(told[:, section], MAX_GIVEN, fills=fills) for section in sections(len(encoded))]
    given = sorted(set().union(*chosen))
    every = [*columns, *(features[n].column for n in given)]
    rows = [*encoded, *(features[n].whole() for n in given)]
    blueprint = Blueprint(
        columns=every,
        codecs=[column.codec for column in rows],
        links=find_links(rows, person, [column.min_individuals for column in every], len(columns), rng),
        stand_ins={},
        contexts=tuple(tuple(len(columns) + given.index(n) for n in own) for own in chosen if given),
    )
    return blueprint, rows


def information(
    features: Sequence[Feature], targets: Sequence[Encoded], person: Ints, rng: np.random.Generator
) -> Floats:
    """Between each feature and each target, less what chance would give with so many individuals (Miller 1955)."""
    shuffled = rng.permutation(len(person))[: 25 * SAMPLE_ROWS]
    rows = shuffled[first_of_each(person[shuffled], ROWS_PER_PERSON)][:SAMPLE_ROWS]
    hot, starts = _one_hot([target.codec.coarse_bins[target.modes[rows]] for target in targets])
    # Siblings share their parent's values, so for those columns there are only as many trials as individuals.
    trials = [len(np.unique(person[rows])) if own.column.column.startswith(PARENT) else len(rows) for own in features]
    parts = []
    for start in range(0, len(features), BATCH_COLUMNS):
        batch = features[start : start + BATCH_COLUMNS]
        own, own_starts = _one_hot([feature.encoded.codec.coarse_bins[feature.modes(rows)] for feature in batch])
        joint = own @ hot.T / len(rows)
        terms = joint * np.log(np.maximum(joint, 1e-12) / np.outer(own.mean(1), hot.mean(1)))
        free = np.outer(np.diff(own_starts, append=len(own)) - 1, np.diff(starts, append=len(hot)) - 1)
        chance = free / (2 * np.array(trials[start : start + BATCH_COLUMNS]))[:, None]
        parts.append(np.add.reduceat(np.add.reduceat(terms, own_starts), starts, axis=1) - chance)
    return np.concatenate(parts).clip(0)


def most_telling(told: Floats, most: int, *, fills: bool = False) -> list[int]:
    """Greedily, so that many features about one target do not crowd out the only one about another.

    With `fills`, the places that are left go to any feature that tells something by itself.
    """
    chosen, known = list[int](), np.zeros(told.shape[1])
    for _ in range(most):
        gains = np.maximum(told - OVERLAP * known, 0.1 * told * (told > 5 * MIN_GAIN)).sum(1)
        gains[chosen] = 0
        if gains.max() < MIN_GAIN:
            break
        chosen.append(int(gains.argmax()))
        known = np.maximum(known, told[chosen[-1]])
    best = told.max(1)
    spare = [n for n in np.argsort(-best, kind="stable").tolist() if fills and best[n] >= MIN_GAIN and n not in chosen]
    return (chosen + spare)[:most]


def _one_hot(columns: Sequence[Ints]) -> tuple[Floats, Ints]:
    """A line for each value that occurs, and where each column's lines begin."""
    lines = [np.unique(column)[:, None] == column for column in columns]
    return np.concatenate(lines, dtype=np.float32), np.cumsum([0, *map(len, lines[:-1])])


class Context:
    """Fills in a network's given columns as rows are drawn."""

    def __init__(self, blueprint: Blueprint, parents: pa.Table | None) -> None:
        self._blueprint = blueprint
        # The last entry is for a row with no parent.
        self._parent_modes = {
            j: np.r_[codec.read(parents[column.column.removeprefix(PARENT)])[0], codec.modes]
            for j, (column, codec) in enumerate(zip(blueprint.columns, blueprint.codecs, strict=True))
            if parents is not None and j >= blueprint.drawn and column.column.startswith(PARENT)
        }

    def fixed(
        self, parent: Ints, steps: Mapping[str, Floats] = {}, previous: Callable[[str], Ints] | None = None
    ) -> Ints:
        """`previous` gives a column's modes in the rows before these, or -1."""
        blueprint = self._blueprint
        fixed = np.full((len(blueprint.columns), len(parent)), -1)
        for j in range(blueprint.drawn, len(blueprint.columns)):
            name, codec = blueprint.columns[j].column, blueprint.codecs[j]
            if name.startswith(PARENT):
                fixed[j] = self._parent_modes[j][parent]
            elif name.startswith(STEP):
                fixed[j] = codec.modes_at(steps[name.removeprefix(STEP)])
            elif previous:
                fixed[j] = previous(name.removeprefix(PREVIOUS)) % (codec.modes + 1)
        return fixed
