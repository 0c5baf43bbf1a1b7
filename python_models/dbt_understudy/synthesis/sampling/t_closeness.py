"""Enforces t-closeness: rows of a class that tells too much trade their sensitive value with rows anywhere.

Trading moves the class toward the overall distribution, and leaves every column's own distribution as it was.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.pattern import RowPattern, of_kind
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.t_closeness import Classing, Coded, classings, distances, sensitive_values
from dbt_understudy.tabular.values import Ints, Mask, index_values

PASSES, ROUNDS = 8, 40
# Each round goes this share of the way to the limit, so that it stops close to it.
PACE = 0.7


def mix(
    rows: pa.Table, spec: GeneratorSpec, reject: Callable[[pa.Table], Mask] | None, rng: np.random.Generator
) -> pa.Table:
    """Trades until every limit is met, or for a bounded number of passes."""
    columns = [column for column in spec.modelled if column.treatment == "synthesise"]
    limited = [column for column in columns if column.max_t is not None]
    quasi = [column for column in columns if column.role == "quasi_identifier"]
    if not limited or not quasi:
        return rows
    groupings, drawn = classings([_coded(rows, column) for column in quasi], len(rows)), rows
    for _ in range(PASSES):
        changed = np.zeros(len(rows), dtype=bool)
        for column in limited:
            givers = _trade(_coded(rows, column), column, groupings, rng)
            if (moved := givers != np.arange(len(rows))).any():
                changed |= moved
                for j in _companions(spec, spec.places[column.column]):
                    rows = rows.set_column(j, rows.field(j), rows[j].take(givers))
        if not changed.any():
            break
        # A trade can make a row equal a real one, or break a rule. That row goes back to how it was drawn.
        if reject and (rejected := reject(rows.filter(changed))).any():
            places = np.arange(len(rows))
            places[np.flatnonzero(changed)[rejected]] += len(rows)
            rows = pa.concat_tables([rows, drawn]).take(places)
    return rows


def _coded(rows: pa.Table, column: ColumnPolicy) -> Coded:
    values = index_values(rows[column.column], column.scale_type)
    return Coded(column.column, values.codes, len(values.axis), values.null)


def _trade(coded: Coded, column: ColumnPolicy, groupings: Sequence[Classing], rng: np.random.Generator) -> Ints:
    """For each row, the row whose value it takes."""
    values, givers = sensitive_values(coded), np.arange(len(coded.codes))
    present = np.flatnonzero(values >= 0)

    def swap(chosen: Mask) -> None:
        # At most half go at once, so that each has a partner of its own.
        movers = rng.permutation(present[chosen[present]])[: len(present) // 2]
        partners = rng.choice(np.setdiff1d(present, movers, assume_unique=True), len(movers), replace=False)
        for array in (values, givers):
            array[movers], array[partners] = array[partners], array[movers]

    for _ in range(ROUNDS):
        is_met = True
        for grouping in groupings:
            found = distances(grouping.classes, values, coded.on_axis > 0)
            over = (found.distance - found.chance - (column.max_t or 0)) * (found.rows >= column.min_individuals)
            if (over > 0).any():
                share = np.where(
                    over > 0, PACE * over / np.maximum(found.distance, 1e-9) + 1 / np.maximum(found.rows, 1), 0
                )
                swap(rng.random(len(values)) < share[grouping.classes])
                is_met = False
        if is_met:
            break
    return givers


def _companions(spec: GeneratorSpec, column: int) -> list[int]:
    """The column and those that move with it, so that dependencies and formulas hold. Quasi-identifiers stay."""
    found = [column]
    formulas = (pattern for pattern in of_kind(spec.patterns, RowPattern) if pattern.target)
    ties = [{spec.places[name] for name in pattern.columns} for pattern in (*formulas, *spec.formats.values())]

    def is_free(j: int) -> bool:
        return j < spec.drawn and spec.columns[j].role != "quasi_identifier" and not spec.columns[j].references

    for member in found:
        for dependency in spec.dependencies:
            other = dependency.target if dependency.source == member else dependency.source
            follows = dependency.source == member or (dependency.target == member and dependency.kind == "value")
            if follows and other not in found and is_free(other):
                found.append(other)
        for tied in (tie for tie in ties if member in tie):
            found += [other for other in sorted(tied) if other not in found and is_free(other)]
    return found
