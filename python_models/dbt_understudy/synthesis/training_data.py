"""From a source to the encoded columns that a network learns from, for any engine that may learn from the values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import RESERVED_PREFIX, ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.progress import Log
from dbt_understudy.structure.learning import learn_structure
from dbt_understudy.structure.patterns.coordinate import Coordinate
from dbt_understudy.structure.patterns.pattern import HiddenColumn, Pattern, RowPattern, of_kind
from dbt_understudy.structure.patterns.proportion import Proportion
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import CodeSet, study_values
from dbt_understudy.synthesis.coarsening import STEPS, Coarsening, with_noisy_counts
from dbt_understudy.synthesis.constraints.enforcing import require_not_null
from dbt_understudy.synthesis.encoding.categories import with_categories
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.encoder import Encoded, encode
from dbt_understudy.synthesis.encoding.functional_dependencies import Dependency, pinned_amounts
from dbt_understudy.synthesis.encoding.long_tail import made_up_tail
from dbt_understudy.synthesis.encoding.tails import MAX_LOST, with_tail_mean
from dbt_understudy.synthesis.identifiers.fitting import fit_table_stand_ins
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.relational.context import build_spec
from dbt_understudy.synthesis.relational.fitting import RelationalFitter, Train
from dbt_understudy.synthesis.relational.model import RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.values import Ints, index_values

NAMED_NOTICES = 20


@dataclass(frozen=True)
class TrainingData:
    spec: GeneratorSpec
    # One for each of the spec's columns.
    encoded: list[Encoded]
    # The source's columns, as they are modelled.
    rows: pa.Table
    person: Ints
    relational: RelationalModel
    # Of the helper networks.
    weights: Weights


def prepare_training(
    source: Source, train_helper: Train, rng: np.random.Generator, notify: Log, coarsening: int = 0
) -> TrainingData:
    structure, table = learn_structure(source, rng)
    step, within_rows = STEPS[coarsening], of_kind(structure.patterns, RowPattern)
    encoded = _encode(table, step, rng, notify)
    fitter = RelationalFitter(table, structure, train_helper, rng)
    hidden = [column for pattern in within_rows for column in pattern.encode(table)]
    hidden += fitter.fit_others(encoded)
    encoded += [_encode_hidden(table, one, step, rng) for one in hidden]
    columns = [*table.source.columns, *(one.column for one in hidden)]
    spec, encoded = build_spec(columns, encoded, fitter.features(columns, encoded), table.person, rng)
    stand_ins, personas = fit_table_stand_ins(source, structure, rng)
    dependencies = with_categories(spec.dependencies, table, encoded, rng)
    patterns, dependencies = _reconciled(structure.patterns, dependencies, spec)
    spec = spec.model_copy(
        update={
            "stand_ins": stand_ins,
            "personas": tuple(personas),
            "dependencies": dependencies,
            "hidden": len(columns) - len(source.columns),
            "patterns": patterns,
            "constraints": tuple(source.constraints),
            "hides_rare_values": True,
            "coarsening": coarsening,
        }
    )
    require_not_null(spec, fitter.relational.scattered)
    return TrainingData(spec, encoded, table.rows, table.person, fitter.relational, fitter.weights)


def _reconciled(
    patterns: Sequence[Pattern], dependencies: Sequence[Dependency], spec: GeneratorSpec
) -> tuple[tuple[Pattern, ...], list[Dependency]]:
    """Nothing may hang on a value that is then moved. A coordinate leaves that to its place, and a ratio gives way."""
    placed = {spec.places[pattern.column] for pattern in of_kind(patterns, Coordinate)}
    kept = [dependency for dependency in dependencies if dependency.source not in placed]
    shown = (one for one in kept if not spec.columns[one.target].column.startswith(RESERVED_PREFIX))
    pinned = {spec.columns[j].column for j in pinned_amounts(shown, spec.codecs)}
    return tuple(one for one in patterns if not (isinstance(one, Proportion) and one.column in pinned)), kept


def _encode_hidden(table: TrainingTable, hidden: HiddenColumn, step: Coarsening, rng: np.random.Generator) -> Encoded:
    column = hidden.column
    studied = study_values(index_values(hidden.text, column.scale_type), table.holders_of(column), column)
    if hidden.is_place:
        studied = replace(studied, code_set=CodeSet(is_closed=True, is_listed=True))
    return encode(studied, column, rng, range_modes=step.range_modes, is_place=hidden.is_place)


def _encode(table: TrainingTable, step: Coarsening, rng: np.random.Generator, notify: Log) -> list[Encoded]:
    weights = table.source.sample.weights[table.places] if table.source.sample else None
    encoded, noticed, key = [], dict[str, list[str]](), int(rng.integers(2**63))
    for name, column in table.columns.items():
        make_up = partial(made_up_tail, table, name, rng=rng)
        exact = encode(
            table.studied[name], column, rng, weights=weights, key=key, range_modes=step.range_modes, make_up=make_up
        )
        codec, lost = (
            with_tail_mean(exact.codec, table.amounts[name], table.person)
            if name in table.amounts
            else (exact.codec, 0)
        )
        encoded.append(replace(exact, codec=with_noisy_counts(codec, step.count_noise, rng)))
        notice = _notice(column, codec, lost, had_values=table.source.counts[name].present > 0)
        if notice and not name.startswith(RESERVED_PREFIX):
            noticed.setdefault(notice, []).append(name)
    for notice, names in noticed.items():
        for name in names[:NAMED_NOTICES]:
            notify(f'"{name}" {notice}')
        if len(names) > NAMED_NOTICES:
            notify(f"The same holds for {len(names):,} columns in all.")
    return encoded


def _notice(column: ColumnPolicy, codec: Codec, lost: float, *, had_values: bool) -> str | None:
    """What the user should know that protection did to a column."""
    holders = f"groups by {column.counted_by}" if column.counted_by else "individuals"
    if had_values and column.treatment == "withhold":
        return "will be NULL: its values cannot be split into fields that are safe to model. Unnest it in the model."
    if had_values and codec.is_empty:
        way_out = " If those are not people, give that column `identifies: thing`." if column.counted_by else ""
        return f"will be NULL: too few {holders} hold its values (level {column.sensitivity}).{way_out}"
    if (share := codec.rare_rows / (codec.rare_rows + sum(codec.rows))) >= 0.05:
        return (
            f"has a value held by too few {holders} (level {column.sensitivity}) in {share:.0%} of rows; "
            "those are redrawn from its common values."
        )
    if (share := codec.bin_rows[codec.is_made_up].sum() / sum(codec.rows)) >= 0.05:
        return f"has a label held by too few {holders} in {share:.0%} of rows; those get made-up labels."
    if lost > MAX_LOST:
        return f"will lose about {max(round(lost, 1), 0.1):.0%} or more of its total: its largest values are hidden."
    return None
