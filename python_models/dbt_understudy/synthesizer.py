"""The generator on its own, for Python callers. Nothing here is audited or gated: `dbt build` does that."""

import logging
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.conditions import parse_strata
from dbt_understudy.config.constraints import unique_sets
from dbt_understudy.config.family import Family
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people_hints import in_words
from dbt_understudy.config.privacy import Privacy
from dbt_understudy.config.schema import declarations_of, declared_types, meta_of
from dbt_understudy.config.settings import META_KEY, ModelSettings, parse
from dbt_understudy.datasets.limits import size_problems
from dbt_understudy.datasets.source_constraints import kept_constraints
from dbt_understudy.engines import storage
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import ENGINES, SCHEMA_ONLY_ENGINE, parse_settings
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.ingest.frames import as_relation
from dbt_understudy.pipeline.compatibility import unit_problems, width_problems
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.pipeline.fit import count_individuals, fit
from dbt_understudy.pipeline.plan import TablePlan, plan_table
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile, split, stored
from dbt_understudy.pipeline.sample import sampling_job
from dbt_understudy.pipeline.sampling_job import Job, stream
from dbt_understudy.pipeline.spark import unaudited_frame
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.nested import with_fields
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.sql import Relation, as_typed, column_types, scratch

_PLACE = "Synthesizer"
_MIN_INDIVIDUALS = 20
_logger = logging.getLogger("dbt_understudy")


class Synthesizer:
    """Protects every column at `low`, and replaces identifiers. With no seed, each run differs.

    `schema` is one model of a dbt schema file, as a mapping. Its tests and its columns' settings apply, and an
    argument given here outranks it. The seed never reaches the noise of a private engine.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        engine: str | None = None,
        individual: str | None = None,
        epsilon: float | None = None,
        delta: float | None = None,
        rows_each: int | None = None,
        schema: Mapping[str, Any] | None = None,
        device: str | None = None,
    ) -> None:
        self._schema = schema or {}
        given = {"engine": engine, "individual": individual, "epsilon": epsilon, "delta": delta, "rows_each": rows_each}
        chosen = {name: value for name, value in (given | {"device": device}).items() if value is not None}
        with _reading_schema():
            self._settings = parse_settings((meta_of(self._schema).get(META_KEY) or {}) | chosen, _PLACE)
        ENGINES[self._settings.engine].require_installed()
        self._seed = seed
        self._generator: Generator | None = None
        self._rng = self._stream("sample")

    @property
    def privacy(self) -> Privacy | None:
        """Under differential privacy: the guarantee, what each thing learned cost, and the noisy number of rows."""
        return self._fitted().spec.privacy

    def fit(self, table: Any = None) -> Self:
        """Learns from a pandas DataFrame, a pyarrow Table or a DuckDB relation, if the engine reads real rows."""
        rng, capabilities = self._stream("fit"), self._settings.capabilities
        rows = as_relation(table, _PLACE) if capabilities.reads_real_rows else None
        plan, context = self._plan(rows), FitContext(rng, _logger.info, _logger.warning)
        # Which people a private fit samples must not follow from the seed.
        key = secrets.token_hex(16) if capabilities.is_differentially_private else rng.bytes(16).hex()
        with nullcontext() if rows is None else stored(split(plan, rows, key)) as prepared:
            counts = {}
            if prepared is not None and capabilities.learns_from_values:
                counts = read_profile(profile(plan, prepared))
                _require_individuals(plan, count_individuals(plan, prepared, counts))
            self._generator = fit(PreparedTable(plan, prepared), counts, context)
        self._rng = self._stream("sample")
        return self

    def sample(
        self, rows: int, *, where: str | None = None, rebalance: str | Mapping[str, float] | None = None
    ) -> pa.Table:
        """Fresh rows on each call, in the source's column order.

        `where` is a SQL condition that every row meets, such as "region = 'north'". `rebalance` names a column whose
        classes get equal shares, or gives each of some conditions on one column its share.
        """
        job = self._job(rows, where, rebalance)
        refuse(size_problems(_PLACE, job.rows, len(job.generator.spec.released), "for `sample`. Use `batches`."))
        return pa.concat_tables(self._tables(job))

    def batches(
        self, rows: int, *, where: str | None = None, rebalance: str | Mapping[str, float] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """The rows that `sample` would give, a batch at a time, in memory that does not grow with their number."""
        return (batch for table in self._tables(self._job(rows, where, rebalance)) for batch in table.to_batches())

    def to_spark(
        self, rows: int, session: Any, *, where: str | None = None, rebalance: str | Mapping[str, float] | None = None
    ) -> Any:
        """The same rows as a Spark DataFrame, drawn on the cluster. Its last column marks them as unaudited."""
        return unaudited_frame(self._job(rows, where, rebalance), session)

    def _job(self, rows: int, where: str | None, rebalance: str | Mapping[str, float] | None) -> Job:
        generator = self._fitted()
        columns = generator.spec.released
        settings = parse(ModelSettings, {"rows": int(rows), "where": where, "rebalance": rebalance}, _PLACE)
        strata = parse_strata(settings, columns, generator.spec.shown, _PLACE)
        return sampling_job(generator, int(rows), int(self._rng.integers(2**63)), strata, _PLACE)

    def _tables(self, job: Job) -> Iterator[pa.Table]:
        types = job.generator.spec.released_types
        return (
            as_typed(scratch(), text, types).to_arrow_table()
            for text in stream(job, self._settings.device, _logger.info)
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes `generator.json` and a safetensors file. The seed is not stored."""
        storage.save(self._fitted(), Path(folder))

    @classmethod
    def load(cls, folder: str | os.PathLike[str], *, seed: int | None = None, device: str = "auto") -> Self:
        """With the seed that it was fitted with, it gives the same rows as it did then."""
        loaded = cls(seed=seed, device=device)
        loaded._generator = storage.load(Path(folder))
        return loaded

    def _fitted(self) -> Generator:
        if self._generator is None and not self._settings.capabilities.reads_real_rows:
            self.fit()
        if self._generator is None:
            raise UnderstudyError(f"{_PLACE}: there is no generator yet. Call `fit` first.")
        return self._generator

    def _stream(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=purpose.encode()))

    def _config(self, types: Mapping[str, str]) -> ModelConfig:
        with _reading_schema():
            return parse_model_config(
                model="table",
                path=_PLACE,
                meta={META_KEY: self._settings.model_dump()},
                column_meta={column["name"]: meta_of(column) for column in self._schema.get("columns", [])},
                columns=list(types),
                declarations=declarations_of(self._schema),
            )

    def _plan(self, rows: Relation | None) -> TablePlan:
        if rows is None:
            with _reading_schema():
                types = declared_types(_PLACE, {c["name"]: c.get("data_type") for c in self._schema.get("columns", [])})
        else:
            types = column_types(rows)
            refuse(size_problems(_PLACE, len(rows), len(types)) + width_problems(self._settings, _PLACE, len(types)))
        config = self._config(types)
        keys = {key[0] for key in unique_sets(config.declarations, list(types)) if len(key) == 1}
        declared, judge = Declared(keys), Judge((), uncovered="low")
        decision = decide(config, types if rows is None else rows, declared, judge)
        decision = decision if rows is None else with_fields(decision, config, rows, declared, judge)
        columns, people = decision.with_groups()
        refuse(unit_problems(config, decision.repeated, {}))
        treated = (column.column for column in columns if column.treated)
        refuse([f'{_PLACE}: "{name}" has a `treat`, which only `dbt build` applies. Remove it.' for name in treated])
        # A private fit may not stop because of the data.
        tested = rows if self._settings.capabilities.learns_from_values else None
        constraints = kept_constraints(config, columns, Family(), tested, _logger.warning)
        size = 0 if rows is None else len(rows)
        return plan_table(
            config, columns, people, source_rows=size, constraints=constraints, nestings=decision.nestings
        )


def _require_individuals(plan: TablePlan, individuals: int) -> None:
    whose = in_words(plan.individual) if plan.individual else "each row"
    _logger.info(f"the individual is {whose}")
    if individuals < _MIN_INDIVIDUALS:
        problem = (
            f"{_PLACE}: the table has fewer than {_MIN_INDIVIDUALS} individuals. Add more rows, "
            f'or use engine="{SCHEMA_ONLY_ENGINE}".'
        )
        if plan.individual and not plan.settings.individual and plan.source_rows >= _MIN_INDIVIDUALS:
            problem += f" If {whose} is no person's, give it `identifies: thing`."
        raise UnderstudyError(problem)


@contextmanager
def _reading_schema() -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnderstudyError(
            f"{_PLACE}: `schema` is not one model of a dbt schema file. Give a mapping with `columns`, "
            "each with a `name`."
        ) from None
