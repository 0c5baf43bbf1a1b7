"""Turns a condition into weights on each column's bins, and refuses one that asks for protected values."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dbt_understudy.config.conditions import Stratum, Term
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.synthesis.encoding.functional_dependencies import ANY
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.values import Floats, Ints, Mask


def allowed_bins(spec: GeneratorSpec, stratum: Stratum) -> dict[int, Mask]:
    """For each column that the condition narrows, the bins that can meet it."""
    allowed = {}
    for j, (column, codec) in enumerate(zip(spec.columns, spec.codecs, strict=True)):
        name, stored = column.column, spec.formats.get(column.column)
        terms = [term for term in stratum.terms if term.column == name]
        # A column of several parts is drawn freely, and then filtered.
        if terms and not (stored and len(stored.parts) > 1):
            bin_index, probes = codec.probes()
            met = _shares_met(bin_index, spec.stored_values(name, name, probes), terms, stratum.place)
            common = spec.stored_values(name, name, codec.bin_labels.filter(~codec.is_span & ~codec.is_made_up))
            named = (Term(column.column, sql) for term in terms for sql in term.named)
            if met @ codec.bin_rows < column.min_individuals or not all(
                term.holds(common, stratum.place).any() for term in named
            ):
                raise too_rare(stratum, f'on "{column.column}"', column.min_individuals)
            allowed[j] = met > 0

    # A condition on a town is one on its country too. Drawing the country freely would waste most rows.
    for dependency in spec.dependencies:
        if (
            dependency.kind == "value"
            and dependency.source in allowed
            and ANY not in dependency.lookup[allowed[dependency.source]]
        ):
            implied = np.isin(
                np.arange(len(spec.codecs[dependency.target].rows)), dependency.lookup[allowed[dependency.source]]
            )
            allowed[dependency.target] = allowed.get(dependency.target, implied) & implied
    return allowed


def too_rare(stratum: Stratum, what: str, minimum: int) -> UnderstudyError:
    """The same words for a rare value and an absent one: telling them apart would reveal the rare one."""
    return UnderstudyError(
        f"{stratum.place}: the condition {what} asks for values that fewer than {minimum} individuals hold, or that "
        "nobody does. Such values are protected. Check the spelling, or widen the condition."
    )


def _shares_met(bin_index: Ints, text: pa.Array, terms: Sequence[Term], place: str) -> Floats:
    met = np.logical_and.reduce([term.holds(text, place) for term in terms])
    return np.asarray(np.bincount(bin_index, met) / np.bincount(bin_index))
