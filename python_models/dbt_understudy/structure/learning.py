"""Learns a table's structure. The people and the foreign keys are settled first, since they decide the split."""

from collections.abc import Iterable, Sequence

import numpy as np

from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.patterns.declared_formula import DeclaredFormula
from dbt_understudy.structure.patterns.pattern import (
    Pattern,
    RowPattern,
    SequencePattern,
    can_join,
    in_working_order,
    of_kind,
)
from dbt_understudy.structure.patterns.registry import KINDS
from dbt_understudy.structure.patterns.sum import Sum
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.structure.training_table import TrainingTable


def declared_structure(source: Source) -> TableStructure:
    """For an engine that may not learn from the values."""
    formulas = _compatible(DeclaredFormula.declared_in(source))
    keys: list[tuple[str, ...]] = [(column.column,) for column in source.columns if column.is_key]
    keys += [rule.columns for rule in source.constraints if rule.kind == "unique"]
    return TableStructure(
        individual=source.individual,
        groups=tuple(source.groups),
        keys=tuple(dict.fromkeys(keys)),
        references=tuple(parent.reference for parent in source.parents),
        patterns=tuple(in_working_order(formulas)),
    )


def learn_structure(table: TrainingTable, rng: np.random.Generator) -> TableStructure:
    patterns: list[Pattern] = []
    for kind in KINDS:
        # The list grows as the kind yields, so that each pattern sees the one before.
        patterns.extend(kind.find(table, patterns, rng))
    codes = tuple(name for name, studied in table.studied.items() if studied.code_set.is_nominal)
    return declared_structure(table.source).model_copy(
        update={"codes": codes, "patterns": _to_restore(patterns, table.source)}
    )


def _to_restore(patterns: Sequence[Pattern], source: Source) -> tuple[Pattern, ...]:
    """Treatments come first and last, and a declared formula comes after a sum of the same columns."""
    treatments = [formula for formula in DeclaredFormula.declared_in(source) if formula.is_treatment]
    summed = [set(total.inputs) for total in of_kind(patterns, Sum)]
    last = [formula for formula in of_kind(patterns, DeclaredFormula) if set(formula.inputs) in summed]
    within_rows = _compatible(pattern for pattern in of_kind(patterns, RowPattern) if pattern not in last)
    formulas = (*treatments, *in_working_order(within_rows), *last, *treatments)
    return (*of_kind(patterns, SequencePattern), *formulas, *(one for one in within_rows if one.target is None))


def _compatible(patterns: Iterable[Pattern]) -> list[Pattern]:
    kept: list[Pattern] = []
    for pattern in patterns:
        if can_join(pattern, kept):
            kept.append(pattern)
    return kept
