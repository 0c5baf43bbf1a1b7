"""What a generator stores about how its rows hang together."""

from collections.abc import Mapping

import pyarrow as pa
from pydantic import Field

from dbt_understudy.config.family import Reference
from dbt_understudy.records import Record
from dbt_understudy.synthesis.spec import GeneratorSpec

# The synthetic rows that each reference may point to.
Parents = Mapping[Reference, pa.Table]


class Timing(Record):
    column: str
    # A date of the parent's that no child comes before, and its type.
    anchor: tuple[str, str] | None
    # The fewest steps between two siblings: 0 or 1.
    least_gap: int
    spec: GeneratorSpec


class SecondParent(Record):
    """A second private parent."""

    reference: Reference
    counts: GeneratorSpec
    # For each hidden column: the column of this parent that it stands for.
    traits: dict[str, str]
    # Keys that the row, or its owner, always shares with this parent.
    shared: list[tuple[str, str]]


class RelationalModel(Record):
    references: tuple[Reference, ...] = ()
    # How many rows each parent has or, with no parent table, each individual. None where rows are drawn one by one.
    counts: GeneratorSpec | None = None
    # Rows with no parent, for each that has one.
    unparented: float = 0
    timing: Timing | None = None
    others: tuple[SecondParent, ...] = ()
    # By a lookup key's first column: the share of its rows whose key is too rare to show, where that is large.
    scattered: dict[str, float] = Field(default_factory=dict)

    @property
    def owner(self) -> Reference | None:
        return next((reference for reference in self.references if reference.kind == "owner"), None)

    @property
    def helpers(self) -> dict[str, GeneratorSpec]:
        """The small networks that draw counts and times, by name."""
        found = {"counts": self.counts, "timing": self.timing.spec if self.timing else None}
        found |= {f"other{number}": other.counts for number, other in enumerate(self.others)}
        return {name: spec for name, spec in found.items() if spec}
