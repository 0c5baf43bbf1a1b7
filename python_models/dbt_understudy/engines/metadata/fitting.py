"""Makes a generator from declared types, ranges, values, completeness and keys."""

import math
from collections.abc import Mapping, Sequence

from dbt_understudy.config.columns import ColumnPolicy, helper_column
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.extents import Extent, missing_metadata
from dbt_understudy.config.family import Reference
from dbt_understudy.datasets.foreign_keys import qualified
from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.interface import Fitted
from dbt_understudy.errors import refuse
from dbt_understudy.structure.learning import declared_structure
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.identifiers.stand_ins import reserved_stand_ins
from dbt_understudy.synthesis.relational.model import RelationalModel, SecondParent
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.units import SECOND, decimal_digits

# Shares are written as rows of this many, so that no declared value counts as rare.
ROWS = 1e9
# A range of up to this many whole numbers has each as a value, so that `where` and `rebalance` can name them.
MAX_LISTED = 200


def from_declarations(source: Source) -> Fitted:
    """`source` has no rows."""
    refuse(missing_metadata(source.columns[0].model, source.columns, source.extents, source.constraints))
    # There is no real distribution to stay near, or to give away.
    columns = [column.model_copy(update={"max_ks": 1.0, "max_t": None}) for column in source.columns]
    structure = declared_structure(source)
    references = structure.references
    lookups = [reference for reference in references if reference.kind == "lookup"]
    spec = GeneratorSpec(
        columns=columns,
        codecs=[_codec(column, source.extents[column.column]) for column in columns],
        dependencies=[],
        stand_ins={c.column: reserved_stand_ins(c) for c in columns if c.treatment.startswith("fake_")},
        patterns=structure.patterns,
        constraints=tuple(source.constraints),
    )
    private = [reference for reference in references if reference.kind != "lookup"]
    relational = RelationalModel(
        references=references,
        others=tuple(
            _other(reference, private[:n], columns, source.constraints) for n, reference in enumerate(private)
        ),
        scattered={reference.columns[0]: source.extents[reference.columns[0]].completeness for reference in lookups},
    )
    return Fitted(spec, {}, relational)


def _codec(column: ColumnPolicy, extent: Extent) -> Codec:
    filled = ROWS * extent.completeness
    empty: Mapping[str | None, float] = {None: ROWS - filled} if extent.completeness < 1 else {}
    if column.is_replaced and filled:
        return Codec.of("VARCHAR", labels={"present": filled, **empty})
    if column.treatment == "synthesise" and not column.references and filled:
        if extent.values:
            total = sum(extent.values.values())
            shares: dict[str | None, float] = {
                value: filled * weight / total for value, weight in extent.values.items()
            }
            return Codec.of(column.data_type, labels={**shares, **empty})
        if extent.low is not None and extent.high is not None:
            step = _step(column.data_type, extent.high - extent.low)
            first, last = math.ceil(round(extent.low / step, 6)), math.floor(round(extent.high / step, 6))
            cells = (
                [(n, n) for n in range(first, last + 1)] if step == 1 and last - first < MAX_LISTED else [(first, last)]
            )
            spans = [(round(low * step, 12), round(high * step, 12), filled / len(cells)) for low, high in cells]
            return Codec.of(column.data_type, spans, empty, step)
    return Codec.of(column.data_type, labels={None: ROWS})


def _step(data_type: str, width: float) -> float:
    """A decimal's own scale, whole seconds, or about four digits across the range."""
    if decimal := decimal_digits(data_type):
        return 10.0 ** -min(decimal[1], 9)
    if kind_of(data_type) == "fraction":
        return 10.0 ** min(math.floor(math.log10(width or 1e-6)) - 3, -2)
    return SECOND if kind_of(data_type) == "time" else 1.0


def _other(
    reference: Reference,
    earlier: Sequence[Reference],
    columns: Sequence[ColumnPolicy],
    constraints: Sequence[Constraint],
) -> SecondParent:
    """Parents have a few more or fewer rows than one another, unless each may have only one."""
    keys = [{c.column} for c in columns if c.is_key] + [
        set(rule.columns) for rule in constraints if rule.kind == "unique"
    ]
    counts = [1] if set(reference.columns) in keys else [1, 2, 3, 4]
    counted = GeneratorSpec(
        columns=[helper_column("rows", columns[0])],
        codecs=[Codec.of("BIGINT", [(n, n, ROWS / n) for n in counts], step=1)],
        dependencies=[],
        stand_ins={},
    )
    settled = {name for other in earlier for name in other.columns}
    pairs = zip(reference.columns, reference.parent_columns, strict=True)
    shared = [
        (foreign_key, qualified(reference.parent, parent_key))
        for foreign_key, parent_key in pairs
        if foreign_key in settled
    ]
    return SecondParent(reference=reference, counts=counted, traits={}, shared=shared)
