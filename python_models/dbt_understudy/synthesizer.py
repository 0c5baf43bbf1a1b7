"""The generator on its own, for Python callers. Nothing here is audited or gated: `dbt build` does that."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import duckdb
import numpy as np
import pyarrow as pa

from dbt_understudy.domain import answers
from dbt_understudy.domain.checking import kept_constraints
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.compatibility import unit_problems
from dbt_understudy.domain.conditions import parse_strata
from dbt_understudy.domain.constraints import unique_sets
from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.extents import read_extents
from dbt_understudy.domain.family import Family
from dbt_understudy.domain.frames import as_relation
from dbt_understudy.domain.kin import codes_of, strictest
from dbt_understudy.domain.people import People
from dbt_understudy.domain.privacy import Privacy
from dbt_understudy.domain.rarity import within_cap
from dbt_understudy.domain.scale import sample_rows
from dbt_understudy.domain.schema import declarations_of, declared_types, meta_of
from dbt_understudy.domain.settings import META_KEY, Marking, ModelSettings, engine_problems, parse, parse_marking
from dbt_understudy.domain.source import Source, individual_key, size_problems, types_of
from dbt_understudy.domain.sql import as_typed, column_types, no_rows, row_hash, scratch
from dbt_understudy.domain.subset import PERSON, ROW, SPLIT, Subset, group_cells, read_in_order, read_some
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.synthesis import storage
from dbt_understudy.synthesis.engines import fit
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.job import INDIVISIBLE, Job, stream
from dbt_understudy.synthesis.spark import unaudited_frame

_PLACE = "Synthesizer"
_MIN_INDIVIDUALS = 20
_logger = logging.getLogger("dbt_understudy")


class Synthesizer:
    """Protects every column at `low`, and replaces identifiers. With no seed, each run differs.

    `schema` is one model of a dbt schema file, as a mapping. Its tests and its columns' settings apply, and an
    argument given here outranks it. The seed never reaches the noise of `dp_gan`.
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
            self._settings = parse(ModelSettings, (meta_of(self._schema).get(META_KEY) or {}) | chosen, _PLACE)
        refuse(engine_problems(self._settings, _PLACE))
        self._seed = seed
        self._generator: Generator | None = None
        self._rng = self._stream("sample")

    @property
    def privacy(self) -> Privacy | None:
        """Under `dp_gan`: the guarantee, what each thing learned cost, and the noisy number of rows."""
        return self._fitted().blueprint.privacy

    def fit(self, table: Any = None) -> Self:
        """Learns from a pandas DataFrame, a pyarrow Table or a DuckDB relation. `metadata` reads none of it."""
        rng = self._stream("fit")
        source = self._source(None if self._settings.engine == "metadata" else as_relation(table, _PLACE), rng)
        self._generator = fit(source, self._settings, rng, _logger.info, _logger.warning)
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
        refuse(size_problems(_PLACE, job.rows, len(job.generator.blueprint.released), "for `sample`. Use `batches`."))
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
        columns = generator.blueprint.released
        settings = parse(ModelSettings, {"rows": int(rows), "where": where, "rebalance": rebalance}, _PLACE)
        strata = parse_strata(settings, columns, generator.blueprint.shown, _PLACE)
        job = Job(generator, int(rows), int(self._rng.integers(2**63)), strata)
        refuse(size_problems(_PLACE, job.rows, len(columns), INDIVISIBLE * job.is_indivisible))
        return job

    def _tables(self, job: Job) -> Iterator[pa.Table]:
        types = types_of(job.generator.blueprint.released)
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
        if self._generator is None and self._settings.engine == "metadata":
            self.fit()
        if self._generator is None:
            raise UnderstudyError(f"{_PLACE}: there is no generator yet. Call `fit` first.")
        return self._generator

    def _stream(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=purpose.encode()))

    def _marking(self, types: Mapping[str, str]) -> Marking:
        with _reading_schema():
            return parse_marking(
                model="table",
                path=_PLACE,
                meta={META_KEY: self._settings.model_dump()},
                column_meta={own["name"]: meta_of(own) for own in self._schema.get("columns", [])},
                columns=list(types),
                declarations=declarations_of(self._schema),
            )

    def _source(self, typed: duckdb.DuckDBPyRelation | None, rng: np.random.Generator) -> Source:
        engine = self._settings.engine
        if typed is None:
            with _reading_schema():
                types = declared_types(_PLACE, {c["name"]: c.get("data_type") for c in self._schema.get("columns", [])})
        else:
            types = column_types(typed)
            refuse(size_problems(_PLACE, len(typed), len(types)))
        marking = self._marking(types)
        keys = {key[0] for key in unique_sets(marking.declarations, list(types)) if len(key) == 1}
        decision = decide(marking, types if typed is None else typed, Declared(keys), rules=(), uncovered="low")
        columns, people = decision.with_groups()
        refuse(unit_problems(marking, decision.repeated, {}))
        refuse(
            [
                f'{_PLACE}: "{c.column}" has a `treat`, which only `dbt build` applies. Remove it.'
                for c in columns
                if c.treated
            ]
        )
        # A private fit may not stop because of the data.
        constraints = kept_constraints(marking, columns, Family(), typed if engine == "gan" else None, _logger.warning)

        whose = individual_key(columns, people)
        found = Subset(no_rows([*types, PERSON])) if typed is None else self._read(typed, columns, people, rng)
        rows, person = found.text.select(list(types)), codes_of(found.text[PERSON])
        training = np.ones(len(rows), dtype=bool)
        if engine == "gan":
            _logger.info(f"the individual is {answers.in_words(whose) if whose else 'each row'}")
            if len(np.unique(person)) < _MIN_INDIVIDUALS:
                is_found = whose and not marking.settings.individual and len(rows) >= _MIN_INDIVIDUALS
                way_out = f" If {answers.in_words(whose)} is no person's, give it `identifies: thing`." if whose else ""
                raise UnderstudyError(
                    f"{_PLACE}: the table has fewer than {_MIN_INDIVIDUALS} individuals. Add more rows, "
                    f'or use engine="metadata".{way_out * bool(is_found)}'
                )
            training = within_cap(person, strictest(columns), rng)
            if whose and not whose.is_block:
                # Rows with no owner count as one individual for rarity, but they are not one busy person.
                training |= rows[whose.key[0]].is_null().to_numpy()
        extents = read_extents(marking, columns, constraints) if engine != "gan" else {}
        return Source(
            rows,
            columns,
            person,
            training,
            np.zeros_like(training),
            constraints=constraints,
            order_by=marking.settings.order_by,
            extents=extents,
            whole=found.whole,
            added=found.added if found.whole else None,
            groups=found.groups(people.groups),
        )

    def _read(
        self, typed: duckdb.DuckDBPyRelation, columns: list[ColumnPolicy], people: People, rng: np.random.Generator
    ) -> Subset:
        is_private, types = self._settings.engine == "dp_gan", types_of(columns)
        whose, who = individual_key(columns, people), "row_number() over ()"
        if whose:
            who = f"coalesce({whose.key_sql(types)}, {who}::varchar)" if whose.is_block else whose.key_sql(types)
        salt = (np.random.default_rng() if is_private else rng).integers(2**62)
        # Nobody is held out here, so nobody's number is a multiple of five.
        marked = typed.project(
            f"*, hash(hash({who}, {salt})) // 8 * 8 // 5 * 5 + 1 as {PERSON}, "
            f"{row_hash(typed.columns)} as {ROW}, 'training' as {SPLIT}"
        ).project(", ".join(["*", *group_cells(people.groups, types)]))
        if len(typed) <= sample_rows(len(columns)):
            return read_in_order(marked, columns)
        return read_some(
            marked, columns, is_for_training=True, rows_each=self._settings.rows_each if is_private else None
        )


@contextmanager
def _reading_schema() -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnderstudyError(
            f"{_PLACE}: `schema` is not one model of a dbt schema file. Give a mapping with `columns`, "
            "each with a `name`."
        ) from None
