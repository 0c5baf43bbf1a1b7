"""Keeps keys into public tables valid."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.columns import types_of
from dbt_understudy.datasets.foreign_keys import match, parent_keys
from dbt_understudy.synthesis.constraints.enforcing import Broken
from dbt_understudy.synthesis.relational.model import Parents, RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.text_columns import is_filled, joined_text, with_column


def scatter(
    rows: pa.Table, spec: GeneratorSpec, relational: RelationalModel, parents: Parents, rng: np.random.Generator
) -> pa.Table:
    """Where many real keys are rare, as many rows get one at random from the lookup, less its common keys."""
    for reference in (
        found for found in relational.references if found.kind == "lookup" and found.columns[0] in relational.scattered
    ):
        keys = parent_keys(reference, types_of(spec.released), parents[reference])
        codecs = [spec.codecs[spec.places[name]] for name in reference.columns]
        is_common = np.all([codec.read(text)[1] for codec, text in zip(codecs, keys, strict=True)], axis=0)
        spare = np.flatnonzero(~is_common & pc.is_valid(joined_text(keys)).to_numpy())
        present = is_filled(rows, reference.columns)
        moves = (present | (not present.any())) & (rng.random(len(rows)) < relational.scattered[reference.columns[0]])
        picks = rng.choice(spare, len(rows))
        for name, text in zip(reference.columns, keys, strict=True):
            rows = with_column(rows, name, pc.if_else(pa.array(moves), text.take(picks), rows[name]))
    return rows


def dangling(rows: pa.Table, spec: GeneratorSpec, relational: RelationalModel, parents: Parents) -> Broken:
    """Each part of a composite key is a real value, but together they need not be a key."""
    return {
        f"the reference to {reference.parent}": is_filled(rows, reference.columns)
        & (match(reference, types_of(spec.released), rows, parents[reference]) < 0)
        for reference in relational.references
        if reference.kind == "lookup" and len(reference.columns) > 1
    }
