"""Formulas that a constraint states, such as `total = price * quantity`."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.config.expressions import enclosed
from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.patterns.formula import Formula
from dbt_understudy.structure.patterns.pattern import Pattern, compatible
from dbt_understudy.structure.training_table import TrainingTable


class DeclaredFormula(Formula):
    """It changes only the rows that break its constraint, which the sampler checks afterwards."""

    kind: Literal["declared_formula"] = "declared_formula"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> list[Self]:
        return compatible(formula for formula in cls.declared_in(table.source) if not formula.is_treatment)

    @classmethod
    def declared_in(cls, source: Source) -> list[Self]:
        replaced = {column.column for column in source.columns if column.is_replaced}
        return [
            cls(column=rule.formula[0], sql=rule.formula[1], when=f"{enclosed(rule.sql)} is false", inputs=rule.columns)
            for rule in source.constraints
            if rule.formula and not replaced & set(rule.columns)
        ]

    @property
    def is_optional(self) -> bool:
        return False

    @property
    def is_treatment(self) -> bool:
        """Whether it only coarsens its column."""
        return self.inputs == (self.column,)
