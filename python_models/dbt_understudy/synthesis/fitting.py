"""Fits a generator to the training rows."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import index_values
from dbt_understudy.synthesis.blueprint import Blueprint
from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.encoding import encode
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.identifiers import fit_stand_ins
from dbt_understudy.synthesis.links import find_links

Log = Callable[[str], None]


def fit_generator(
    source: Source, rng: np.random.Generator, progress: Log, notify: Log, regularisation: int = 0
) -> Generator:
    """`notify` hears what protection did to a column, and of any retry."""
    from dbt_understudy.synthesis.gan.engine import train

    rows, person = source.rows.filter(source.training), source.person[source.training]
    stand_ins = {
        c.column: fit_stand_ins(source.rows[c.column], source.person, c, rng) for c in source.columns if c.is_replaced
    }
    encoded = []
    for column in source.columns:
        text, data_type = rows[column.column], column.data_type
        if column.treatment != "synthesise":
            shown = pc.and_(pc.is_valid(text), column.is_replaced)
            text, data_type = pc.if_else(shown, "present", pa.scalar(None, pa.string())), "VARCHAR"
        encoded.append(encode(index_values(text, data_type), person, column, rng))
        if notice := _notice(column, encoded[-1].codec, had_values=rows[column.column].null_count < len(rows)):
            notify(f'"{column.column}" {notice}')

    blueprint = Blueprint(
        columns=list(source.columns),
        codecs=[column.codec for column in encoded],
        links=find_links(encoded, person, [column.min_individuals for column in source.columns], rng),
        stand_ins=stand_ins,
    )
    weights, attempts = train(blueprint, encoded, person, regularisation, rng, progress)
    if len(attempts) > 1:
        notify(
            f"training showed signs of memorising, and was redone with `regularisation` {attempts[-1].regularisation}."
        )
    return Generator(blueprint.model_copy(update={"attempts": attempts}), weights)


def _notice(column: ColumnPolicy, codec: Codec, had_values: bool) -> str | None:
    """What the user should know that protection did to a column."""
    if had_values and column.treatment == "withhold":
        return "will be NULL: nested, JSON and binary values are never passed through."
    if had_values and codec.modes == 1 and codec.null_mode == 0:
        return f"will be NULL: too few individuals hold its values (level {column.sensitivity})."
    if (share := codec.rare_rows / (codec.rare_rows + sum(codec.rows))) >= 0.05:
        return (
            f"has a value held by fewer than {column.min_individuals} individuals in {share:.0%} of rows; "
            "those are redrawn from its common values."
        )
    return None
