"""Makes drawn rows keep the rules where that can be done, and says which rows still break them."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.expressions import is_false
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.structure.patterns.ordering import Ordering
from dbt_understudy.structure.patterns.pattern import Drawing, Pattern, RowPattern, of_kind
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.text_columns import with_column
from dbt_understudy.tabular.values import Ints, Mask, comparable

# By the name of a constraint, or the label of a pattern.
Broken = dict[str, Mask]
MAX_MODES_MOVED = 3


def enforce(rows: pa.Table, spec: GeneratorSpec, rng: np.random.Generator) -> tuple[pa.Table, Broken]:
    """A pattern with no target may move values that others read, so those are then worked out again."""
    patterns, drawing = of_kind(spec.patterns, RowPattern), Drawing(spec.types, spec.patterns, rng)
    is_stale = False
    for pattern in patterns:
        before, rows = rows, _restored(rows, pattern, spec, drawing)
        is_stale |= pattern.target is None and rows is not before
    for pattern in (pattern for pattern in patterns if is_stale and pattern.target):
        rows = _restored(rows, pattern, spec, drawing)
    return rows, breaches(rows, spec, is_fresh=True)


def _restored(rows: pa.Table, pattern: RowPattern, spec: GeneratorSpec, drawing: Drawing) -> pa.Table:
    """An approximate value moves to the nearest that its column can show. Past the column's ends, it stays as drawn."""
    restored = pattern.restore(rows, drawing)
    if not (pattern.is_approximate and pattern.target):
        return restored
    codec = spec.codecs[spec.places[pattern.target]]
    if not codec.ordered_modes:
        return rows
    numbers = comparable(restored[pattern.target], codec.data_type)
    is_inside = (codec.bounds[0] <= numbers) & (numbers <= codec.bounds[1])
    if (is_loose := pattern.is_loose(rows)).any():
        moved = codec.modes_at(numbers) - codec.modes_at(comparable(rows[pattern.target], codec.data_type))
        is_inside &= ~is_loose | (np.abs(moved) <= MAX_MODES_MOVED)
    text = pc.replace_with_mask(
        rows[pattern.target].combine_chunks(), is_inside, codec.nearest_text(numbers[is_inside])
    )
    return with_column(rows, pattern.target, text)


def modes_once_enforced(drawn: Ints, rows: pa.Table, spec: GeneratorSpec) -> Ints:
    """Corrects the modes of the columns that `enforce` sets."""
    traded = [ordering.high for ordering in of_kind(spec.patterns, Ordering) if ordering.is_traded]
    for name in {*traded, *filter(None, (pattern.target for pattern in of_kind(spec.patterns, RowPattern)))}:
        j = spec.places[name]
        drawn[j] = spec.codecs[j].read(rows[j])[0] % spec.codecs[j].modes
    return drawn


def breaches(rows: pa.Table, spec: GeneratorSpec, *, is_fresh: bool = False) -> Broken:
    """Rows that `is_fresh` have just had every target worked out. Rules on keys wait until the keys are made."""
    found: list[tuple[str, Mask]] = []
    for pattern in of_kind(spec.patterns, RowPattern):
        if pattern.target and spec.hides_rare_values:
            found.append((label_of(pattern), ~spec.codecs[spec.places[pattern.target]].read(rows[pattern.target])[1]))
        if not (pattern.target and is_fresh):
            found.append((label_of(pattern), pattern.broken(rows, spec.types)))
    rules = [rule for rule in spec.constraints if rule.kind != "unique" and not rule.reads_keys]
    stored_rows = spec.as_stored(rows) if rules else rows
    types = spec.types | {name: stored.stored_type for name, stored in spec.formats.items()}
    for rule in rules:
        found.append((rule.name, is_false(stored_rows, {name: types[name] for name in rule.columns}, rule.sql)))
    broken: Broken = {}
    for name, is_broken in found:
        broken[name] = broken.get(name, False) | is_broken
    return broken


def label_of(pattern: Pattern) -> str:
    return f'the formula for "{pattern.target}"' if pattern.target else f"the {pattern.kind} {pattern.name}"


def any_of(broken: Broken, rows: int) -> Mask:
    return np.asarray(np.logical_or.reduce([np.zeros(rows, dtype=bool), *broken.values()]))


def unmeetable(broken: Broken, spec: GeneratorSpec) -> UnderstudyError:
    what = max(broken, key=lambda name: broken[name].sum())
    return UnderstudyError(
        f"{spec.columns[0].model}: {what} cannot be met: nearly every drawn row breaks it. Either it needs values "
        "that too few individuals hold, or one column follows from others. Relax the rule, lower its columns' level, "
        "or give that column an `expression`."
    )


def require_not_null(spec: GeneratorSpec, scattered: Collection[str]) -> None:
    refuse(
        [
            f"{column.model}: {rule.name} cannot be met. Too few individuals share its values, so it must be NULL. "
            + ("Declare its `range` or `values`" if spec.privacy else "Lower its level")
            + ", coarsen it with `treat`, or leave it out."
            for rule in spec.constraints
            if rule.kind == "not_null" and rule.columns[0] not in scattered
            for column in [spec.columns[spec.places[rule.columns[0]]]]
            if spec.codecs[spec.places[column.column]].is_empty
        ]
    )
