"""A fitted generator: protected codecs, stand-ins for identifiers, and the GAN's weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import safetensors.numpy
from numpy.typing import NDArray

from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.values import Ints, Mask, index_values
from dbt_understudy.synthesis.codec import Codec, encode
from dbt_understudy.synthesis.identifiers import StandIns, draw_stand_ins, fit_stand_ins
from dbt_understudy.synthesis.thresholds import Bound, select

Log = Callable[[str], None]
# Further draws, as multiples of the rows wanted. The first covers rejected rows; the others, columns out of bounds.
TOP_UPS = (0.05, 2, 4)
BATCH_ROWS = 100_000


class Blueprint(Record):
    """Everything about a generator but its weights. It holds no private value."""

    format: Literal[1] = 1
    columns: list[ColumnPolicy]
    codecs: list[Codec]
    stand_ins: dict[str, StandIns]


@dataclass(frozen=True)
class Generator:
    blueprint: Blueprint
    weights: dict[str, NDArray[np.float32]]

    def dump(self) -> tuple[str, bytes]:
        return self.blueprint.model_dump_json(), safetensors.numpy.save(self.weights)

    @classmethod
    def load(cls, blueprint: str, weights: bytes) -> "Generator":
        return cls(Blueprint.model_validate_json(blueprint), safetensors.numpy.load(weights))

    def draw(self, rows: int, rng: np.random.Generator) -> tuple[Ints, pa.Table]:
        """Rows as the GAN gives them, with their modes. An identifier's column says only whether it is present."""
        from dbt_understudy.synthesis.gan.engine import draw

        codecs = self.blueprint.codecs
        modes, positions = draw(self.weights, codecs, rows, rng)
        text = [codec.decode(modes[:, j], positions[:, j]) for j, codec in enumerate(codecs)]
        return modes, pa.table(text, names=[column.column for column in self.blueprint.columns])

    def sample(
        self, rows: int, rng: np.random.Generator, reject: Callable[[pa.Table], Mask] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """Finished rows as text, each column within its threshold if the pool allows. The audit has the last word."""
        columns = self.blueprint.columns
        bounds = [Bound(codec, c.max_ks, rows) for codec, c in zip(self.blueprint.codecs, columns, strict=True)]
        pool_modes, pool_text = [], []
        for size in (rows, *(int(rows * share) + 50 for share in TOP_UPS)):
            modes, text = self.draw(size, rng)
            keep = ~reject(text) if reject else np.ones(size, dtype=bool)
            pool_modes.append(modes[keep])
            pool_text.append(text.filter(keep))
            pool = np.concatenate(pool_modes)
            chosen, met = select(pool, bounds, rows, rng) if len(pool) >= rows else (np.arange(len(pool)), False)
            if met:
                break

        table = pa.concat_tables(pool_text).take(chosen)
        finished = [
            draw_stand_ins(self.blueprint.stand_ins[c.column], c, pc.is_valid(text).to_numpy(), rng)
            if c.is_replaced
            else text
            for c, text in zip(columns, table.columns, strict=True)
        ]
        yield from pa.table(finished, names=table.column_names).to_batches(BATCH_ROWS)


def fit_generator(source: Source, rng: np.random.Generator, log: Log) -> Generator:
    from dbt_understudy.synthesis.gan.engine import train

    rows, person = source.rows.filter(source.training), source.person[source.training]
    stand_ins = {c.column: fit_stand_ins(source.rows[c.column], c) for c in source.columns if c.is_replaced}
    encoded = []
    for column in source.columns:
        text, data_type = rows[column.column], column.data_type
        if column.treatment != "synthesise":
            shown = pc.and_(pc.is_valid(text), column.is_replaced)
            text, data_type = pc.if_else(shown, "present", pa.scalar(None, pa.string())), "VARCHAR"
        encoded.append(encode(index_values(text, data_type), person, column, rng))
        if notice := _notice(column, encoded[-1].codec, had_values=rows[column.column].null_count < len(rows)):
            log(f'"{column.column}" {notice}')

    blueprint = Blueprint(columns=list(source.columns), codecs=[e.codec for e in encoded], stand_ins=stand_ins)
    return Generator(blueprint, train(encoded, person, rng, log))


def _notice(column: ColumnPolicy, codec: Codec, had_values: bool) -> str | None:
    """What the user should know that protection did to a column."""
    if column.treatment == "withhold":
        return "will be NULL: nested, JSON and binary values are never passed through."
    if had_values and codec.modes == 1 and codec.null_mode == 0:
        return f"will be NULL: too few individuals hold its values (level {column.sensitivity})."
    if (share := codec.rare_rows / (codec.rare_rows + sum(codec.rows))) >= 0.05:
        return (
            f"has a value held by fewer than {column.min_individuals} individuals in {share:.0%} of rows; "
            "those are redrawn from its common values."
        )
    return None
