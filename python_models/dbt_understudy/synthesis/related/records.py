"""What a generator stores about how its rows hang together."""

from collections.abc import Mapping

import pyarrow as pa
from pydantic import Field

from dbt_understudy.domain.columns import Record
from dbt_understudy.domain.family import Reference
from dbt_understudy.synthesis.blueprint import Blueprint

# The synthetic rows that each reference may point to.
Parents = Mapping[Reference, pa.Table]


class Timing(Record):
    column: str
    # A date of the parent's that no child comes before, and its type.
    anchor: tuple[str, str] | None
    # The fewest steps between two siblings: 0 or 1.
    least_gap: int
    blueprint: Blueprint


class Other(Record):
    """A second private parent."""

    reference: Reference
    counts: Blueprint
    # For each hidden column: the column of this parent that it stands for.
    traits: dict[str, str]
    # Keys that the row, or its owner, always shares with this parent.
    shared: list[tuple[str, str]]


class Kinship(Record):
    references: tuple[Reference, ...] = ()
    # How many rows each parent has or, with no parent table, each individual. None where rows are drawn one by one.
    counts: Blueprint | None = None
    # Rows with no parent, for each that has one.
    unparented: float = 0
    timing: Timing | None = None
    copies: dict[str, str] = Field(default_factory=dict)
    # Columns that are the same in all of a parent's rows.
    steady: tuple[str, ...] = ()
    others: tuple[Other, ...] = ()
    # By a lookup key's first column: the share of its rows whose key is too rare to show, where that is large.
    scattered: dict[str, float] = Field(default_factory=dict)

    @property
    def owner(self) -> Reference | None:
        return next((reference for reference in self.references if reference.kind == "owner"), None)
