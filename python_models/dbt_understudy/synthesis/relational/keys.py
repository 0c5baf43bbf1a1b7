"""Gives finished rows their keys: stand-ins, their parents' keys, and a choice of second parent."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import types_of
from dbt_understudy.config.expressions import is_false
from dbt_understudy.config.family import Reference
from dbt_understudy.datasets.foreign_keys import parent_keys
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.synthesis.identifiers.personas import with_persona
from dbt_understudy.synthesis.identifiers.stand_ins import Chunk, draw_stand_ins
from dbt_understudy.synthesis.relational.drawing import CHILDREN
from dbt_understudy.synthesis.relational.model import Parents, RelationalModel, SecondParent
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.text_columns import (
    codes_of,
    is_filled,
    is_repeat,
    joined_text,
    places_in,
    take,
    with_column,
)
from dbt_understudy.tabular.values import Floats, Ints, Mask

REPICKS = 30
# A parent that was drawn no children can still be picked, where no other fits.
LEAST_WEIGHT = 1e-3


def with_identifiers(
    rows: pa.Table,
    parent: Ints,
    spec: GeneratorSpec,
    relational: RelationalModel,
    parents: Parents,
    rng: np.random.Generator,
    chunk: Chunk | None,
) -> pa.Table:
    """`parent` is each row's parent or individual, or -1. An identifier's column says so far whether it is present."""
    groups = np.unique(np.where(parent < 0, -1 - np.arange(len(rows)), parent), return_index=True, return_inverse=True)
    constants, copies = spec.group_constants, spec.parent_copies
    replaced = {c.column: (c, spec.stand_ins[c.column]) for c in spec.released if c.column in spec.stand_ins}
    for persona in spec.personas:
        owners = take(parents[relational.owner], parent) if relational.owner and persona.inherited else None
        rows = with_persona(rows, persona, replaced, groups[2], owners, rng, chunk)
    named = {form.column for persona in spec.personas for form in persona.forms}
    for column in (column for column, _ in replaced.values() if column.column not in named):
        name, present = column.column, pc.is_valid(rows[column.column]).to_numpy()
        if name in constants:
            text = draw_stand_ins(spec.stand_ins[name], column, present[groups[1]], rng, chunk).take(groups[2])
        else:
            text = draw_stand_ins(spec.stand_ins[name], column, present, rng, chunk)
        if relational.owner and name in copies:
            copied = take(parents[relational.owner][copies[name]], parent)
            text = pc.if_else(pa.array(present), pc.coalesce(copied, text), text)
        rows = with_column(rows, name, text)
    return _with_keys(rows, relational.owner, parent, spec, parents) if relational.owner else rows


def with_other_parents(
    rows: pa.Table,
    parent: Ints,
    spec: GeneratorSpec,
    relational: RelationalModel,
    parents: Parents,
    rng: np.random.Generator,
) -> tuple[pa.Table, Mask]:
    """Also says which rows are whole: those that need a second parent, and keep the rules on keys with it."""
    is_whole, done = np.ones(len(rows), dtype=bool), set(relational.owner.columns if relational.owner else ())
    for other in relational.others:
        reference, parent_rows = other.reference, parents[other.reference]
        shared_keys = [
            rows[name]
            if name in rows.column_names or not relational.owner
            else take(parents[relational.owner][name], parent)
            for name, _ in other.shared
        ]
        picker = Picker(other, rows, shared_keys, parent_rows, parent_rows[CHILDREN].to_numpy(), spec)
        wanted = np.flatnonzero(is_filled(rows, reference.columns))
        chosen, kept = np.full(len(rows), -1), done & set(reference.columns)
        chosen[wanted] = picker.matched(wanted, rng)
        done |= set(reference.columns)
        for _ in range(REPICKS):
            keyed = _with_keys(rows, reference, chosen, spec, parents, kept)
            if not (broken := np.flatnonzero(_breaks_a_rule(keyed, spec, done) & (chosen >= 0))).size:
                break
            chosen[broken] = picker.at(broken, rng.random(len(broken)))
        rows = keyed
        is_whole &= (chosen >= 0) | (not reference.is_required)
    return rows, is_whole & ~_breaks_a_rule(rows, spec, done)


class Picker:
    """Lines the parents up by their traits, each as wide as its count, so that a row's rank picks one like its own."""

    def __init__(
        self,
        other: SecondParent,
        rows: pa.Table,
        shared: list[pa.ChunkedArray],
        parents: pa.Table,
        weights: Ints,
        spec: GeneratorSpec,
    ) -> None:
        codecs = {name: spec.codecs[spec.places[name]] for name in other.traits}
        self._traits = [codec.coarse_bins[codec.read(rows[name])[0]] for name, codec in codecs.items()]
        traits = [codec.coarse_bins[codec.read(parents[other.traits[name]])[0]] for name, codec in codecs.items()]
        # A block is the parents that share some keys. Rows that lack those keys may have any parent.
        blocks, self._blocks = np.zeros(len(parents), dtype=np.int64), np.zeros(len(rows), dtype=np.int64)
        self._is_free = np.ones(len(rows), dtype=bool)
        if shared:
            parent_blocks, row_blocks = joined_text([parents[name] for _, name in other.shared]), joined_text(shared)
            blocks, self._blocks = codes_of(parent_blocks), places_in(row_blocks, pc.unique(parent_blocks))
            self._is_free = pc.is_null(row_blocks).to_numpy()
        self._order = np.lexsort((*reversed(traits), blocks))
        self._edges, ranked = np.r_[0, np.cumsum(weights[self._order] + LEAST_WEIGHT)], blocks[self._order]
        self._ends = (
            np.where(self._is_free, 0, self._edges[np.searchsorted(ranked, self._blocks)]),
            np.where(self._is_free, self._edges[-1], self._edges[np.searchsorted(ranked, self._blocks, "right")]),
        )

    def matched(self, rows: Ints, rng: np.random.Generator) -> Ints:
        blocks = np.where(self._is_free, -2, self._blocks)[rows]
        order = np.lexsort((rng.random(len(rows)), *(trait[rows] for trait in reversed(self._traits)), blocks))
        ranked = blocks[order]
        first, end = np.searchsorted(ranked, ranked), np.searchsorted(ranked, ranked, "right")
        shares = np.empty(len(rows))
        shares[order] = (np.arange(len(rows)) - first + rng.random(len(rows))[first]) / (end - first)
        return self.at(rows, shares)

    def at(self, rows: Ints, shares: Floats) -> Ints:
        low, high = (ends[rows] for ends in self._ends)
        places = np.searchsorted(self._edges, low + np.clip(shares, 1e-6, 1 - 1e-6) * (high - low), "right") - 1
        is_found = self._is_free[rows] | (self._blocks[rows] >= 0)
        return np.where(is_found, self._order[np.minimum(places, len(self._order) - 1)], -1)


def _with_keys(
    rows: pa.Table,
    reference: Reference,
    parent: Ints,
    spec: GeneratorSpec,
    parents: Parents,
    kept: Collection[str] = (),
) -> pa.Table:
    keys = parent_keys(reference, types_of(spec.released), parents[reference])
    for name, parent_key, text in zip(reference.columns, reference.parent_columns, keys, strict=True):
        if text.null_count > parents[reference][f"{reference.parent}.{parent_key}"].null_count:
            raise UnderstudyError(
                f"{reference.child}.{name}: its type cannot hold the made-up keys of {reference.parent}. Give both "
                "columns one type, and run `understudy sync`."
            )
        rows = with_column(
            rows, name, pc.coalesce(rows[name], take(text, parent)) if name in kept else take(text, parent)
        )
    return rows


def _breaks_a_rule(rows: pa.Table, spec: GeneratorSpec, done: set[str]) -> Mask:
    """Among the rules on keys that are all `done`. A key with a column of the row's own is mended by that column."""
    columns = {column.column: column for column in spec.released}
    keys: list[tuple[str, ...]] = [(name,) for name in done if columns[name].is_key]
    broken = np.zeros(len(rows), dtype=bool)
    for rule in (rule for rule in spec.constraints if rule.reads_keys):
        if rule.kind == "unique":
            keys += [rule.columns] if set(rule.columns) <= done else []
        elif all(name in done or columns[name].treatment != "parent_key" for name in rule.columns):
            broken |= is_false(rows, {name: columns[name].data_type for name in rule.columns}, rule.sql)
    return np.asarray(np.logical_or.reduce([broken, *(is_repeat(rows, key) for key in keys)]))
