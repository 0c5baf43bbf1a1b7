"""Tries a table's patterns on some drawn rows. One that costs too much is given up, so that none ever blocks."""

import numpy as np
import pyarrow as pa

from dbt_understudy.progress import Log
from dbt_understudy.structure.patterns.ordering import Ordering
from dbt_understudy.structure.patterns.pattern import Pattern, RowPattern, of_kind
from dbt_understudy.synthesis.constraints.enforcing import Broken, enforce, label_of
from dbt_understudy.synthesis.sections import SECTION_COLUMNS
from dbt_understudy.synthesis.spec import GeneratorSpec

# The share of rows that found patterns may have drawn again: before orderings trade, and before any is given up.
# Redrawing skews other columns, and thresholds can right only so many, so a wide table may lose no more than the first.
MAX_REDRAWN, MAX_LOST = 0.08, 0.3
# A pattern is given up if it takes its target this far from the real distribution.
MAX_DRIFT = 0.1


def settle(spec: GeneratorSpec, trial: pa.Table, rng: np.random.Generator, notify: Log) -> GeneratorSpec:
    spec = _with_trades(spec, enforce(trial, spec, rng)[1])
    rows, broken = enforce(trial, spec, rng)
    costs = {
        pattern: broken.get(label_of(pattern), np.zeros(len(trial), dtype=bool))
        for pattern in of_kind(spec.patterns, RowPattern)
        if pattern.is_optional
    }
    most = MAX_LOST if spec.drawn <= SECTION_COLUMNS else MAX_REDRAWN
    lost, given_up = np.zeros(len(trial), dtype=bool), set[Pattern]()
    for pattern in sorted(costs, key=lambda pattern: costs[pattern].mean()):
        with_it = lost | costs[pattern]
        if with_it.mean() > most or (pattern.target and _drift(spec, pattern.target, rows) > MAX_DRIFT):
            given_up.add(pattern)
        else:
            lost = with_it
    if given_up:
        notify(f"{len(given_up):,} of {len(costs):,} patterns found in the real rows could not be kept.")
    return spec.model_copy(update={"patterns": tuple(pattern for pattern in spec.patterns if pattern not in given_up)})


def _with_trades(spec: GeneratorSpec, broken: Broken) -> GeneratorSpec:
    """The orderings that few rows break are kept by drawing those again, and the others by trading values."""
    by_value = (dependency for dependency in spec.dependencies if dependency.kind == "value")
    tied = {spec.columns[j].column for dependency in by_value for j in (dependency.source, dependency.target)}
    unmovable = tied | {pattern.target for pattern in spec.patterns}
    shares = {ordering: broken[label_of(ordering)].mean() for ordering in of_kind(spec.patterns, Ordering)}
    redrawn, traded = 0.0, dict[Pattern, Pattern]()
    for ordering in sorted(shares, key=shares.__getitem__):
        redrawn += shares[ordering]
        if redrawn > MAX_REDRAWN / 2 and ordering.high not in unmovable:
            traded[ordering] = ordering.model_copy(update={"is_traded": True})
    return spec.model_copy(update={"patterns": tuple(traded.get(pattern, pattern) for pattern in spec.patterns)})


def _drift(spec: GeneratorSpec, name: str, rows: pa.Table) -> float:
    codec = spec.codecs[spec.places[name]]
    gaps = codec.count_modes(rows[name]) / len(rows) - codec.mode_rows / codec.mode_rows.sum()
    return float(np.abs(np.cumsum(gaps)).max())
