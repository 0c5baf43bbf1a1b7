"""The given columns of a network: which ones it listens to, and their modes.

Each is named for where it comes from: `parent:farmers.age`, `previous:amount`, or a `step:` such as the place in a run.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy, helper_column
from dbt_understudy.datasets.source import Parent
from dbt_understudy.synthesis.encoding.encoder import Encoded, encode_counts, encode_text
from dbt_understudy.synthesis.encoding.exclusions import find_exclusions
from dbt_understudy.synthesis.encoding.functional_dependencies import find_dependencies
from dbt_understudy.synthesis.sections import sections
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.distributions import mutual_information
from dbt_understudy.tabular.rarity import first_of_each
from dbt_understudy.tabular.values import Floats, Ints

MAX_GIVEN = 64
SAMPLE_ROWS, ROWS_PER_PERSON, BATCH_COLUMNS = 4_000, 4, 200
# A column is worth listening to while it adds this many nats. Each further one on the same target counts for less.
MIN_GAIN, OVERLAP = 0.01, 0.85
SURE_NATS, INDIVIDUALS_PER_GIVEN = 20, 60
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
        bins = np.where(self.places < 0, -1, self.encoded.bins[self.places])
        return Encoded(self.encoded.codec, bins, self.modes(slice(None)), np.empty(0))


def encode_parent(parent: Parent, rng: np.random.Generator) -> list[Feature]:
    """The parent's columns, for each of its training rows."""
    real, features = parent.real, []
    for column in (column for column in real.columns if column.treatment == "synthesise"):
        text = real.rows[column.column].filter(real.training)
        encoded = encode_text(text, real.holders_of(column)[:, real.training], column, rng)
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


def build_spec(
    columns: Sequence[ColumnPolicy],
    encoded: Sequence[Encoded],
    features: Sequence[Feature],
    person: Ints,
    rng: np.random.Generator,
) -> tuple[GeneratorSpec, list[Encoded]]:
    """A spec for these columns, and all its columns' rows. Each section is given the features that tell most."""
    chosen = []
    if features:
        told = information(features, encoded, person, rng)
        individuals = len(np.unique(person))
        chosen = [most_telling(told[:, section], MAX_GIVEN, individuals) for section in sections(len(encoded))]
    given = sorted(set().union(*chosen))
    every = [*columns, *(features[n].column for n in given)]
    rows = [*encoded, *(features[n].whole() for n in given)]
    minimums = [column.min_individuals for column in every]
    dependencies = find_dependencies(rows, person, minimums, len(columns), rng)
    spec = GeneratorSpec(
        columns=every,
        codecs=[column.codec for column in rows],
        dependencies=dependencies,
        exclusions=find_exclusions(rows, person, minimums, len(columns), dependencies, rng),
        stand_ins={},
        contexts=tuple(tuple(len(columns) + given.index(n) for n in picked) for picked in chosen if given),
    )
    return spec, rows


def information(
    features: Sequence[Feature], targets: Sequence[Encoded], person: Ints, rng: np.random.Generator
) -> Floats:
    """Between each feature and each target, less what chance would give with so many individuals."""
    shuffled = rng.permutation(len(person))[: 25 * SAMPLE_ROWS]
    rows = shuffled[first_of_each(person[shuffled], ROWS_PER_PERSON)][:SAMPLE_ROWS]
    coarse = [target.codec.coarse_bins[target.modes[rows]] for target in targets]
    # Siblings share their parent's values, so for those columns there are only as many trials as individuals.
    trials = [
        len(np.unique(person[rows])) if feature.column.column.startswith(PARENT) else len(rows) for feature in features
    ]
    parts = []
    for start in range(0, len(features), BATCH_COLUMNS):
        batch = slice(start, start + BATCH_COLUMNS)
        given = [feature.encoded.codec.coarse_bins[feature.modes(rows)] for feature in features[batch]]
        parts.append(mutual_information(given, coarse, trials[batch]))
    return np.concatenate(parts)


def most_telling(told: Floats, most: int, individuals: int = 0) -> list[int]:
    """Greedily, so that many features about one target do not crowd out the only one about another.

    Further places go to features that surely tell something by themselves. The network can learn what such a one adds
    to a stronger one, as far as there are `individuals` to keep it from overfitting.
    """
    chosen, known = list[int](), np.zeros(told.shape[1])
    for _ in range(most):
        gains = np.maximum(told - OVERLAP * known, 0.1 * told * (told > 5 * MIN_GAIN)).sum(1)
        gains[chosen] = 0
        if gains.max() < MIN_GAIN:
            break
        chosen.append(int(gains.argmax()))
        known = np.maximum(known, told[chosen[-1]])
    best, bar = told.max(1), max(MIN_GAIN, SURE_NATS / max(individuals, 1))
    spare = [n for n in np.argsort(-best, kind="stable").tolist() if best[n] >= bar and n not in chosen]
    return (chosen + spare)[: max(len(chosen), min(most, individuals // INDIVIDUALS_PER_GIVEN))]


class Context:
    """Fills in a network's given columns as rows are drawn."""

    def __init__(self, spec: GeneratorSpec, parents: pa.Table | None) -> None:
        self._spec = spec
        # The last entry is for a row with no parent.
        self._parent_modes = {
            j: np.r_[codec.read(parents[column.column.removeprefix(PARENT)])[0], codec.modes]
            for j, (column, codec) in enumerate(zip(spec.columns, spec.codecs, strict=True))
            if parents is not None and j >= spec.drawn and column.column.startswith(PARENT)
        }

    def fixed(
        self, parent: Ints, steps: Mapping[str, Floats] = {}, previous: Callable[[str], Ints] | None = None
    ) -> Ints:
        """`previous` gives a column's modes in the rows before these, or -1."""
        spec = self._spec
        fixed = np.full((len(spec.columns), len(parent)), -1)
        for j in range(spec.drawn, len(spec.columns)):
            name, codec = spec.columns[j].column, spec.codecs[j]
            if name.startswith(PARENT):
                fixed[j] = self._parent_modes[j][parent]
            elif name.startswith(STEP):
                fixed[j] = codec.modes_at(steps[name.removeprefix(STEP)])
            elif previous:
                fixed[j] = previous(name.removeprefix(PREVIOUS)) % (codec.modes + 1)
        return fixed
