"""Turns a condition into weights on each column's pieces, and refuses one that asks for protected values."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.domain.conditions import Stratum, Term
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.values import Floats, Mask
from dbt_understudy.synthesis.blueprint import Blueprint
from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.links import ANY


def allowed_pieces(blueprint: Blueprint, stratum: Stratum) -> dict[int, Mask]:
    """For each column that the condition narrows, the pieces that can meet it."""
    allowed = {}
    for j, (column, codec) in enumerate(zip(blueprint.columns, blueprint.codecs, strict=True)):
        if terms := [term for term in stratum.terms if term.column == column.column]:
            met = _shares_met(codec, terms, stratum.place)
            common = codec.piece_labels.filter(~codec.is_span)
            named = (Term(column.column, sql) for term in terms for sql in term.named)
            if met @ codec.piece_rows < column.min_individuals or not all(
                term.holds(common, stratum.place).any() for term in named
            ):
                raise too_rare(stratum, f'on "{column.column}"', column.min_individuals)
            allowed[j] = met > 0

    # A condition on a town is one on its country too. Drawing the country freely would waste most rows.
    for link in blueprint.links:
        if link.kind == "value" and link.source in allowed and ANY not in link.lookup[allowed[link.source]]:
            implied = np.isin(np.arange(len(blueprint.codecs[link.target].rows)), link.lookup[allowed[link.source]])
            allowed[link.target] = allowed.get(link.target, implied) & implied
    return allowed


def too_rare(stratum: Stratum, what: str, minimum: int) -> UnderstudyError:
    """The same words for a rare value and an absent one: telling them apart would reveal the rare one."""
    return UnderstudyError(
        f"{stratum.place}: the condition {what} asks for values that fewer than {minimum} individuals hold, or that "
        "nobody does. Such values are protected. Check the spelling, or widen the condition."
    )


def _shares_met(codec: Codec, terms: Sequence[Term], place: str) -> Floats:
    piece, text = codec.probes()
    met = np.logical_and.reduce([term.holds(text, place) for term in terms])
    return np.asarray(np.bincount(piece, met) / np.bincount(piece))
