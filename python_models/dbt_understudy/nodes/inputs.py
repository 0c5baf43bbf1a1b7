"""What the generator, candidate and audit nodes share: the prepared rows, and keys and randomness tied to them."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np
import pyarrow as pa

from dbt_understudy.config.privacy import unit_of
from dbt_understudy.config.settings import Assessment, PrivateSettings
from dbt_understudy.datasets.subset import PERSON, ROW, SPLIT
from dbt_understudy.engines.storage import restore
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.nodes.cache import Cache
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import Refs, log, only_row, project
from dbt_understudy.pipeline.prepare import PreparedTable, Relatives
from dbt_understudy.pipeline.sources import missing_keys
from dbt_understudy.release.ledger import Cost, Entry, Keys, Ledger
from dbt_understudy.storage.digests import digest, folder_digest
from dbt_understudy.storage.layout import LIBRARY
from dbt_understudy.storage.secret import load_secret
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.sql import Relation, rows_checksum, rows_fingerprint


class Inputs:
    def __init__(self, plan: Relation, prepared: Relation | None, relatives: Refs) -> None:
        self.plan = Plan.read(plan)
        self.model = self.plan.model
        self.table = PreparedTable(self.plan, prepared, _by_model(relatives))
        self._secret, self.cache = load_secret(project()), Cache(self.model, self.plan.target)
        real = [] if prepared is None else [prepared]
        if any(
            rows.project("_understudy_spec").limit(1).fetchall() != [(self.plan.spec_fingerprint[:12],)]
            for rows in real
        ):
            raise self._stale("prepared")
        ancestors = self.plan.family.ancestors(self.model)
        # The synthetic rows of the ancestors, which these rows are drawn to join.
        candidates = {name: self.table.relatives.candidates[name] for name in ancestors}
        self.parent_fingerprints = {
            name: self.fingerprint(name, rows, rows_checksum(rows)) for name, rows in candidates.items()
        }
        real += [self.table.relatives.prepared[name] for name in ancestors if name in self.table.relatives.prepared]
        missing = {name: rows_fingerprint(keys) for name, keys in missing_keys(self.table).items()}
        treatments = self.plan.model_dump(mode="json")["treatments"]
        is_dated = any(step.name == "max_age" for steps in self.plan.treatments.values() for step in steps)
        data = digest([*map(_real_digest, real), missing, treatments, self.plan.started.year if is_dated else 0])
        self._data, self.note = self._secret.derive(data), ""
        self._kept = self._release_to_keep()
        if self._kept and self._kept.keys:
            self._data = self._kept.keys.data
            until = self._kept_until(self._kept)
            self.note = f"The data changed, and `keep_days` keeps the release until {until:%Y-%m-%d %H:%M} UTC."

    def fingerprint(self, model: str, rows: Relation, checksum: str) -> str:
        """Of a model's candidate. It is taken afresh only when the quicker checksum changes."""
        step = f"fingerprint{digest(model)[:12]}"
        known, _ = self.cache.get(step, checksum, lambda: pa.table({"rows": [rows_fingerprint(rows)]}))
        return str(known["rows"][0].as_py())

    def keys(self, fingerprint: str, audit: str, stored: Relation) -> Keys:
        if self._kept and self._kept.keys and self._kept.rows_fingerprint == fingerprint:
            return self._kept.keys
        # Thresholds leave the generator as it is, so they are no way around a revocation.
        levels = [(column.column, column.treatment, column.min_individuals) for column in self.plan.columns]
        if self.plan.settings.capabilities.learns_from_values:
            generator = self._secret.derive(self._data, levels, *self.plan.settings.retraining)
        else:
            generator = self.identity(stored)
        return Keys(config=self._config, data=self._data, generator=generator, audit=audit)

    def identity(self, stored: Relation) -> str:
        """Tells two generators apart even where their inputs were the same, as a private one's can be."""
        return self._secret.derive(only_row(stored)["key"], only_row(stored)["spec"])

    def cost(self, identity: str = "") -> Cost | None:
        settings = self.plan.settings
        if not isinstance(settings, PrivateSettings):
            return None
        return Cost(generator=identity, population=settings.population, epsilon=settings.epsilon, delta=settings.delta)

    @cached_property
    def _config(self) -> str:
        """Everything that shapes the rows or their audit, but the data."""
        terms = self.plan.model_dump(
            mode="json", include={"columns", "policy", "constraints", "family", "extents", "nestings"}
        )
        settings = self.plan.settings.model_dump(
            exclude={
                "keep_days",
                "export_targets",
                "purpose",
                "epsilon_budget",
                "device",
                "spark",
                *Assessment.model_fields,
            }
        )
        return self._secret.derive(terms, settings, self.parent_fingerprints, folder_digest(LIBRARY))

    def _release_to_keep(self) -> Entry | None:
        """Under `keep_days`, every step stands on the released data's cached results, and reads no real row."""
        live = Ledger(project()).live(self.model) if self.plan.settings.keep_days else None
        if not (live and live.keys) or live.keys.config != self._config or live.keys.data == self._data:
            return None
        steps = {
            "generator": self._key_for(live.keys.data, "generator"),
            "audit": live.keys.audit,
        }
        is_cached = all(self.cache.has(*step) for step in steps.items()) and self.cache.has_any("candidate")
        return live if is_cached and self.plan.started < self._kept_until(live) else None

    def _kept_until(self, live: Entry) -> datetime:
        return (live.released_at or live.at) + timedelta(self.plan.settings.keep_days)

    def key(self, *purpose: object) -> str:
        """Changes with the data, the policy, the rules, the parents, the settings, the library and the secret."""
        return self._key_for(self._data, *purpose)

    def _key_for(self, data: str, *purpose: object) -> str:
        terms = self.plan.model_dump(mode="json", include={"columns", "constraints", "family", "extents"})
        settings, code = self.plan.settings.training, folder_digest(LIBRARY)
        if self.plan.settings.capabilities.is_differentially_private and purpose == ("generator",):
            # Training again costs privacy, so neither a threshold nor an upgrade is cause for it.
            terms["columns"] = [(c.column, c.data_type, c.treatment, c.min_individuals) for c in self.plan.columns]
            terms["constraints"] = [
                rule.model_dump(mode="json", exclude={"is_expression"}) for rule in self.plan.constraints
            ]
            code = ""
        else:
            terms["people"] = self.plan.people.model_dump()
        return self._secret.derive(data, terms, settings, self.parent_fingerprints, code, *purpose)

    def rng(self, step: str, generator: Generator | None = None) -> np.random.Generator:
        """Leaves the thresholds out, so that nudging one is no way to roll the dice again.

        A private generator's rows must owe nothing more to the data, so they follow from its own weights.
        """
        return self._secret.rng(_noise(generator) or [self._data, self.model], step)

    def log(self, message: str) -> None:
        log(self.model, message)

    def generator(self, relation: Relation) -> Generator:
        stored = only_row(relation)
        if stored["key"] != self.key("generator"):
            raise self._stale("generator")
        found = restore(stored["spec"], stored["weights"], f"{self.model}__generator")
        if privacy := found.spec.privacy:
            # A private generator outlives changes to the seed.
            unit = privacy.model_copy(update={"unit": unit_of(self.plan.columns)})
            current = {"columns": self.plan.columns, "privacy": unit}
            return replace(found, spec=found.spec.model_copy(update=current))
        return found

    def candidate_key(self, generator: Generator) -> str:
        return self.key("candidate", self.plan.request, _noise(generator))

    def _stale(self, step: str) -> UnderstudyError:
        return UnderstudyError(f"{self.model}__{step} was built from other data, config or code. Run `dbt build`.")


def _real_digest(prepared: Relation) -> str:
    """The rows' hashes are keyed, so their sums identify the rows and the split."""
    sums = f"count(*), sum({ROW}), sum(xor({ROW}, {PERSON})), sum({ROW}) filter ({SPLIT} = 'training')"
    return str(prepared.aggregate(sums).fetchall())


def _noise(generator: Generator | None) -> str:
    if generator is None or generator.spec.privacy is None:
        return ""
    return digest({name: array.tolist() for name, array in generator.weights.items()})


def _by_model(refs: Refs) -> Relatives:
    def of_step(step: str) -> dict[str, Relation]:
        return {name.removesuffix(step): rows for name, rows in refs.items() if name.endswith(step)}

    plans = {model: Plan.read(row) for model, row in of_step("__plan").items()}
    return Relatives(plans, of_step("__prepared"), of_step("__candidate"))
