"""Learns a table's structure. The people and the foreign keys are settled first, since they decide the split."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.patterns.declared_formula import DeclaredFormula
from dbt_understudy.structure.patterns.pattern import (
    Pattern,
    RowPattern,
    compatible,
    in_working_order,
    of_kind,
)
from dbt_understudy.structure.patterns.registry import KINDS
from dbt_understudy.structure.patterns.stored_format import StoredFormat, as_modelled
from dbt_understudy.structure.patterns.sum import Sum
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.structure.training_table import TrainingTable


def declared_structure(source: Source) -> TableStructure:
    """For an engine that may not learn from the values."""
    formulas = compatible(DeclaredFormula.declared_in(source))
    keys: list[tuple[str, ...]] = [(column.column,) for column in source.columns if column.is_key]
    keys += [rule.columns for rule in source.constraints if rule.kind == "unique"]
    return TableStructure(
        individual=source.individual,
        groups=tuple(source.groups),
        keys=tuple(dict.fromkeys(keys)),
        references=tuple(parent.reference for parent in source.parents),
        patterns=tuple(in_working_order(formulas)),
    )


def learn_structure(source: Source, rng: np.random.Generator) -> tuple[TableStructure, TrainingTable]:
    """Also gives the training rows, in which a column with a stored format has become what it stands for."""
    table, patterns = TrainingTable(source), list[Pattern]()
    for kind in KINDS:
        earlier = len(patterns)
        # One at a time, since a search reads the patterns that it has already found.
        for pattern in kind.find(table, patterns, rng):
            patterns.append(pattern)
        if formats := of_kind(patterns[earlier:], StoredFormat):
            table = TrainingTable(as_modelled(table.source, formats))
    codes = tuple(name for name, studied in table.studied.items() if studied.code_set.is_nominal)
    learned = {"codes": codes, "patterns": _to_restore(patterns, source)}
    return declared_structure(source).model_copy(update=learned), table


def _to_restore(patterns: Sequence[Pattern], source: Source) -> tuple[Pattern, ...]:
    """Treatments come first and last, and a declared formula comes after a sum of the same columns."""
    treatments = [formula for formula in DeclaredFormula.declared_in(source) if formula.is_treatment]
    summed = [set(total.inputs) for total in of_kind(patterns, Sum)]
    last = [formula for formula in of_kind(patterns, DeclaredFormula) if set(formula.inputs) in summed]
    within_rows = compatible(pattern for pattern in of_kind(patterns, RowPattern) if pattern not in last)
    formulas = (*treatments, *in_working_order(within_rows), *last, *treatments)
    others = (pattern for pattern in patterns if not isinstance(pattern, RowPattern))
    return (*others, *formulas, *(pattern for pattern in within_rows if pattern.target is None))
