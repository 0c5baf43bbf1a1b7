"""What the generator, candidate and audit nodes share: the prepared rows, and keys and randomness tied to them."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.audit.matches import RealRows
from dbt_understudy.domain.conditions import Stratum, parse_strata, resembling
from dbt_understudy.domain.digests import folder_digest
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.layout import LIBRARY
from dbt_understudy.domain.secret import load_secret
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.sql import as_text
from dbt_understudy.nodes.cache import Cache
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import Relation, log, only_row, project
from dbt_understudy.release.ledger import Entry, Keys, Ledger
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.storage import restore

_ORDER = "_understudy_row, _understudy_individual, _understudy_split"


class Inputs:
    def __init__(self, plan: Relation, prepared: Relation) -> None:
        self.plan = Plan.read(plan)
        self.model = self.plan.model
        self._prepared = prepared
        self._secret = load_secret(project())
        data = f"sha256(string_agg(concat({_ORDER}), '' order by {_ORDER}))"
        summary = only_row(prepared.aggregate(f"{data} as data, any_value(_understudy_spec) as spec"))
        if summary["spec"] != self.plan.spec_fingerprint:
            raise self._stale("prepared")
        self.cache = Cache(self.model, self.plan.target)
        self._data, self.note = summary["data"], ""
        self._kept = self._release_to_keep()
        if self._kept and self._kept.keys:
            self._data = self._kept.keys.data
            until = self._kept_until(self._kept)
            self.note = f"The data changed, and `keep_days` keeps the release until {until:%Y-%m-%d %H:%M} UTC."

    def keys(self, fingerprint: str, audit: str) -> Keys:
        if self._kept and self._kept.keys and self._kept.rows_fingerprint == fingerprint:
            return self._kept.keys
        # Thresholds leave the generator as it is, so they are no way around a revocation.
        levels = [(column.column, column.treatment, column.min_individuals) for column in self.plan.columns]
        generator = self._secret.derive(self._data, levels, self.plan.settings.regularisation)
        return Keys(config=self._config, data=self._data, generator=generator, audit=audit)

    @cached_property
    def _config(self) -> str:
        """Everything that shapes the rows or their audit, but the data."""
        own = self.plan.model_dump(mode="json", include={"columns", "policy"})
        settings = self.plan.settings.model_dump(exclude={"keep_days", "export_targets", "purpose"})
        return self._secret.derive(own, settings, folder_digest(LIBRARY))

    def _release_to_keep(self) -> Entry | None:
        """Under `keep_days`, every step stands on the released data's cached results, and reads no real row."""
        live = Ledger(project()).live(self.model) if self.plan.settings.keep_days else None
        if not (live and live.keys) or live.keys.config != self._config or live.keys.data == self._data:
            return None
        steps = {
            "generator": self._key_for(live.keys.data, "generator"),
            "candidate": self._key_for(live.keys.data, "candidate", self.plan.request),
            "audit": live.keys.audit,
        }
        is_cached = all(self.cache.has(*step) for step in steps.items())
        return live if is_cached and self.plan.started < self._kept_until(live) else None

    def _kept_until(self, live: Entry) -> datetime:
        return (live.released_at or live.at) + timedelta(self.plan.settings.keep_days)

    def key(self, *purpose: object) -> str:
        """Changes with the data, the column policy, `regularisation`, the library and the secret."""
        return self._key_for(self._data, *purpose)

    def _key_for(self, data: str, *purpose: object) -> str:
        policy = [column.model_dump() for column in self.plan.columns]
        return self._secret.derive(data, policy, self.plan.settings.regularisation, folder_digest(LIBRARY), *purpose)

    def rng(self, step: str) -> np.random.Generator:
        """Leaves the thresholds out, so that nudging one is no way to roll the dice again."""
        return self._secret.rng(self._data, step)

    def log(self, message: str) -> None:
        log(self.model, message)

    @cached_property
    def source(self) -> Source:
        own = {"_understudy_individual": "VARCHAR", "_understudy_split": "VARCHAR"}
        text = as_text(self._prepared.order(_ORDER), self.plan.types | own)
        individual, split = (text[name] for name in own)
        return Source(
            rows=text.select(list(self.plan.types)),
            columns=self.plan.columns,
            person=pc.index_in(individual, value_set=pc.unique(individual)).to_numpy().astype(np.int64),
            training=pc.equal(split, "training").to_numpy(),
            holdout=pc.equal(split, "holdout").to_numpy(),
        )

    def generator(self, relation: Relation) -> Generator:
        stored = only_row(relation)
        if stored["key"] != self.key("generator"):
            raise self._stale("generator")
        return restore(stored["blueprint"], stored["weights"], f"{self.model}__generator")

    def strata(self, generator: Generator) -> list[Stratum]:
        return parse_strata(self.plan.settings, self.plan.columns, generator.blueprint.shown, self.plan.place)

    def focused_source(self, generator: Generator) -> Source:
        strata = self.strata(generator)
        if not strata[0].terms:
            return self.source
        focus = np.zeros(len(self.source.rows), dtype=bool)
        for part in (self.source.training, self.source.holdout):
            focus[part] = resembling(strata, self.source.rows.filter(part), self.rng("focus"))
        return replace(self.source, focus=focus)

    def sample(self, generator: Generator) -> tuple[pa.Table, bool]:
        """The candidate's rows as text, and whether they were reused."""

        def draw() -> pa.Table:
            real, strata = RealRows(self.source), self.strata(generator)
            reject = real.matches if real.demands_zero else None
            training = self.source.rows.filter(self.source.training) if strata[0].terms else None
            batches = list(generator.sample(self.plan.rows, self.rng("sample"), strata, reject=reject, real=training))
            if sum(map(len, batches)) < self.plan.rows:
                raise UnderstudyError(
                    f"{self.plan.place}: nearly every row the generator draws equals a real one. Add more individuals."
                )
            return pa.Table.from_batches(batches)

        return self.cache.get("candidate", self.key("candidate", self.plan.request), draw)

    def _stale(self, step: str) -> UnderstudyError:
        return UnderstudyError(f"{self.model}__{step} was built from other data, config or code. Run `dbt build`.")
