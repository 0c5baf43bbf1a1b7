"""Everything about a generator but its weights. It holds no private value."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa
from pydantic import Field

from dbt_understudy.config.columns import ColumnPolicy, types_of
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.datasets.nested import without_fields
from dbt_understudy.records import Record
from dbt_understudy.structure.patterns.group_constant import GroupConstant
from dbt_understudy.structure.patterns.parent_copy import ParentCopy
from dbt_understudy.structure.patterns.pattern import of_kind
from dbt_understudy.structure.patterns.registry import AnyPattern
from dbt_understudy.structure.patterns.stored_format import StoredFormat, restore_formats
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.exclusions import Exclusion
from dbt_understudy.synthesis.encoding.functional_dependencies import ANY, Dependency
from dbt_understudy.synthesis.identifiers.personas import Persona
from dbt_understudy.synthesis.identifiers.stand_ins import StandIns
from dbt_understudy.tabular.values import Floats, Ints, Mask

MAX_GUIDES = 3


class Attempt(Record):
    """One training run: how much better it fitted seen rows than unseen ones, in nats, and how much is allowed."""

    regularisation: int
    steps: int
    batch: int
    gap: float
    limit: float


class GeneratorSpec(Record):
    """The source's columns come first, then `hidden` ones that are drawn and not released, then given ones."""

    columns: list[ColumnPolicy]
    codecs: list[Codec]
    dependencies: list[Dependency]
    stand_ins: dict[str, StandIns]
    personas: tuple[Persona, ...] = ()
    exclusions: list[Exclusion] = Field(default_factory=list)
    attempts: tuple[Attempt, ...] = ()
    # The step of `coarsening.STEPS` at which it was fitted.
    coarsening: int = 0
    hidden: int = 0
    # For each section of the drawn columns: the given ones that it listens to.
    contexts: tuple[tuple[int, ...], ...] = ()
    # In the order in which they are restored.
    patterns: tuple[AnyPattern, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    # The columns that are put together from others, which are their fields and are not released themselves.
    nestings: tuple[Nesting, ...] = ()
    # Empty for a helper network.
    engine: str = ""
    # Whether a worked-out value must be one that its column's codec permits. It follows from the engine.
    hides_rare_values: bool = Field(default=False, exclude=True)
    privacy: Privacy | None = None

    @cached_property
    def drawn(self) -> int:
        return len(self.columns) - len(set().union(*self.contexts))

    @property
    def modelled(self) -> list[ColumnPolicy]:
        """The source's columns, with the types in which they are drawn."""
        return self.columns[: self.drawn - self.hidden]

    @property
    def released(self) -> list[ColumnPolicy]:
        """The same, with the types in which they are stored."""
        return [
            column.model_copy(update={"data_type": stored.stored_type})
            if (stored := self.formats.get(column.column))
            else column
            for column in self.modelled
        ]

    @property
    def released_types(self) -> dict[str, str]:
        """Of finished rows, once their nested columns are put together."""
        return without_fields(types_of(self.released), self.nestings)

    @cached_property
    def formats(self) -> dict[str, StoredFormat]:
        return {stored.column: stored for stored in of_kind(self.patterns, StoredFormat)}

    def as_stored(self, rows: pa.Table) -> pa.Table:
        """Drawn rows as the user's SQL and the audit read them."""
        return restore_formats(rows, list(self.formats.values()))

    @cached_property
    def places(self) -> dict[str, int]:
        return {column.column: j for j, column in enumerate(self.columns)}

    @cached_property
    def types(self) -> dict[str, str]:
        """The types of drawn rows, in which an identifier's column says only whether it is present."""
        return {column.column: "VARCHAR" if column.is_replaced else column.data_type for column in self.columns}

    @property
    def group_constants(self) -> list[str]:
        return [pattern.column for pattern in of_kind(self.patterns, GroupConstant)]

    @property
    def parent_copies(self) -> dict[str, str]:
        return {pattern.column: pattern.parent_column for pattern in of_kind(self.patterns, ParentCopy)}

    @property
    def labelled(self) -> frozenset[str]:
        return frozenset(c.column for c in self.modelled if c.data_type == "VARCHAR" and c.column not in self.formats)

    @property
    def made_up(self) -> frozenset[str]:
        return frozenset(name for name in self.labelled if self.codecs[self.places[name]].made_up_mode is not None)

    def shown(self, column: ColumnPolicy) -> tuple[pa.Array, bool]:
        """The real values that a column can take, and whether they are only a sample of its amounts."""
        parts = self.formats[column.column].columns if column.column in self.formats else (column.column,)
        codecs = {part: self.codecs[self.places[part]] for part in parts}
        probed = ((part, codec.is_made_up, *codec.probes()) for part, codec in codecs.items())
        values = [self.stored_values(column.column, part, text.filter(~made[at])) for part, made, at, text in probed]
        return pa.concat_arrays(values), any(codec.is_span.any() for codec in codecs.values())

    def stored_values(self, name: str, part: str, text: pa.Array) -> pa.Array:
        """How a column is stored where one of its parts has these values, and any other is NULL."""
        if name not in self.formats:
            return text
        rows = dict.fromkeys(self.formats[name].parts, pa.nulls(len(text), pa.string())) | {part: text}
        return self.formats[name].restore(pa.table(rows)).combine_chunks()

    def decode(self, modes: Ints, positions: Floats, allowed: Mapping[int, Mask]) -> tuple[Ints, pa.Table]:
        """The values, with every dependency kept, and the modes that they end in. Arrays have a row for each column."""
        guides: dict[int, list[Dependency]] = {}
        dependencies = [dependency for dependency in self.dependencies if dependency.source < self.drawn]
        for dependency in dependencies:
            guides.setdefault(dependency.source, []).append(dependency)
        located = [
            self._locate(j, modes, positions[j], allowed.get(j), guides.get(j, [])[:MAX_GUIDES])
            for j in range(len(modes))
        ]
        bins = [bin_index for bin_index, _ in located]
        for dependency in dependencies:
            if dependency.kind == "value":
                answer = dependency.lookup[bins[dependency.source]]
                bins[dependency.target] = np.where(answer == ANY, bins[dependency.target], answer)

        cells = list(zip(self.codecs[: self.drawn], bins, located, strict=True))
        text = [codec.text(bin_index, share) for codec, bin_index, (_, share) in cells]
        return (
            np.stack([codec.bin_mode[bin_index] for codec, bin_index, _ in cells]),
            pa.table(text, names=[column.column for column in self.columns[: self.drawn]]),
        )

    def _locate(
        self, j: int, modes: Ints, positions: Floats, allowed: Mask | None, guides: list[Dependency]
    ) -> tuple[Ints, Floats]:
        """Where a mode holds many bins, takes one that fits the condition and the columns that follow from it."""
        codec = self.codecs[j]
        weights = codec.bin_rows if allowed is None else codec.bin_rows * allowed
        if not guides or len(codec.rows) == codec.modes:
            return codec.locate(modes[j], positions, weights)
        case = np.zeros(len(positions), dtype=np.int64)
        for dependency in guides:
            target = self.codecs[dependency.target]
            case = case * target.modes + (
                modes[dependency.target] == target.null_mode if dependency.kind == "null" else modes[dependency.target]
            )
        bin_index, share, order = np.empty_like(case), np.empty(len(case)), np.argsort(case)
        for rows in np.split(order, 1 + np.flatnonzero(np.diff(case[order]))):
            fits = [
                dependency.allows(self.codecs[dependency.target], modes[dependency.target, rows[0]])
                for dependency in guides
            ]
            bin_index[rows], share[rows] = codec.locate(modes[j, rows], positions[rows], weights * np.all(fits, axis=0))
        return bin_index, share
