"""The generator on its own, for Python callers. Nothing here is audited or gated: `dbt build` does that."""

import logging
from typing import Any, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.settings import Marking, ModelSettings, parse, parse_marking
from dbt_understudy.domain.source import Source, size_problems, types_of
from dbt_understudy.domain.sql import as_text, as_typed, connect
from dbt_understudy.domain.values import index_values
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.evidence import gather
from dbt_understudy.synthesis.generator import Generator, fit_generator

_PLACE = "Synthesizer"
_MIN_INDIVIDUALS = 20
_logger = logging.getLogger("dbt_understudy")


class Synthesizer:
    """Protects every column at `low`, and replaces identifiers. With no seed, each run differs."""

    def __init__(self, *, seed: int | None = None, engine: str = "gan", individual: str | None = None) -> None:
        self._settings = parse(ModelSettings, {"engine": engine, "individual": individual}, _PLACE)
        self._seed = seed
        self._fitted: tuple[Generator, np.random.Generator] | None = None

    def fit(self, table: Any) -> Self:
        """Learns from a pandas DataFrame or a pyarrow Table."""
        arrow = table if isinstance(table, pa.Table) else pa.Table.from_pandas(table, preserve_index=False)
        refuse(size_problems(_PLACE, arrow.num_rows, arrow.num_columns))
        with connect() as connection:
            typed = connection.from_arrow(arrow)
            columns = decide(
                self._marking(typed.columns), gather(typed, len(arrow)), Declared(), rules=(), uncovered="low"
            )
            rows = as_text(typed, types_of(columns))
        owner = next((column for column in columns if column.is_individual), None)
        person = index_values(rows[owner.column], "VARCHAR").codes if owner else np.arange(len(rows))
        if len(np.unique(person)) < _MIN_INDIVIDUALS:
            raise UnderstudyError(f"{_PLACE}: the table has fewer than {_MIN_INDIVIDUALS} individuals. Add more rows.")
        everyone = np.ones(len(rows), dtype=bool)
        rng = np.random.default_rng(self._seed)
        self._fitted = fit_generator(Source(rows, columns, person, everyone, ~everyone), rng, _logger.info), rng
        return self

    def sample(self, rows: int) -> pa.Table:
        """Fresh rows on each call, in the source's column order."""
        if self._fitted is None:
            raise UnderstudyError(f"{_PLACE}: there is nothing to sample from yet. Call `fit` first.")
        parse(ModelSettings, {"rows": int(rows)}, _PLACE)
        generator, rng = self._fitted
        refuse(size_problems(_PLACE, rows, len(generator.blueprint.columns)))
        text = pa.Table.from_batches(generator.sample(rows, rng))
        with connect() as connection:
            return as_typed(connection, text, types_of(generator.blueprint.columns)).to_arrow_table()

    def _marking(self, columns: list[str]) -> Marking:
        meta = {"understudy": self._settings.model_dump()}
        return parse_marking(model="table", path=_PLACE, meta=meta, column_meta={}, columns=columns)
