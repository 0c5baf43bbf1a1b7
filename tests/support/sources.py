"""Makes a `Source` as the pipeline does, for tests of the generator and the audit."""

from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.run import run_audit
from dbt_understudy.config.columns import types_of
from dbt_understudy.config.people import People, individual_key
from dbt_understudy.datasets.source import Source
from dbt_understudy.datasets.subset import GROUP, PERSON, SPLIT
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import DEFAULT_ENGINE, ENGINES, parse_settings
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.prepare import profile, read_profile
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.sql import as_text, as_typed, connect
from dbt_understudy.tabular.text_columns import beside, codes_of


@cache
def connection():
    """One for all, since the audit joins real rows with synthetic ones."""
    return connect()


def relation(table):
    """`table` is SQL, an Arrow table or a dict of columns."""
    return connection().sql(table) if isinstance(table, str) else connection().from_arrow(pa.table(table))


def decision(table, *, keys=(), settings=None, overrides=None, rules=None, lineage=None):
    rows = relation(table)
    config = parse_model_config(
        model="people",
        path="models/schema.yml",
        meta={"understudy": settings},
        column_meta={name: {"understudy": meta} for name, meta in (overrides or {}).items()},
        columns=rows.columns,
    )
    rules = read_pack(find_policy("gdpr")) if rules is None else rules
    return decide(config, rows, Declared(keys, lineage), Judge(rules))


def decided(table, **policy):
    return {column.column: column for column in decision(table, **policy).with_groups()[0]}


def make_source(table, *, seed=0, **policy):
    """Its rows are in the table's order, and nobody's are capped."""
    columns, people = decision(table, **policy).with_groups()
    rows, whose = as_text(relation(table), types_of(columns)), individual_key(columns, people)

    def codes(group):
        found = codes_of(relation(table).project(group.key_sql(types_of(columns))).to_arrow_table().column(0))
        return np.where(found < 0, len(found) + np.arange(len(found)), found)

    person = codes(whose) if whose else np.arange(len(rows))
    holdout = (np.random.default_rng([seed, 1]).random(person.max() + 1) < 0.2)[person]
    groups = {group: codes(group) for group in people.groups}
    return with_prepared(Source(rows, columns, person, ~holdout, holdout, groups=groups))


def with_prepared(source):
    """Gives rows in memory the prepared table and the profile that they could have been read from."""
    added = {PERSON: source.person, SPLIT: np.where(source.holdout, "holdout", "training")}
    added |= {f"{GROUP}{place}": codes for place, codes in enumerate(source.groups.values())}
    types = types_of(source.columns) | dict.fromkeys(added, "BIGINT") | {SPLIT: "VARCHAR"}
    prepared = as_typed(connection(), beside(source.rows, pa.table(added)), types)
    settings = parse_settings({}, "people")
    plan = TablePlan(model="", place="", source_rows=0, settings=settings, columns=source.columns, people=People())
    return replace(source, prepared=prepared, counts=read_profile(profile(plan, prepared)))


def fit_generator(source, rng, notify=print, **settings):
    engine, context = ENGINES[DEFAULT_ENGINE], FitContext(rng, lambda _: None, notify)
    return Generator(engine, *engine.fit(source, parse_settings(settings, "people"), context))


def audit_rows(source, rows, as_drawn, rng=None, **options):
    """With no `as_drawn`, the rows are another tool's."""
    candidate = as_typed(connection(), rows, types_of(source.columns))
    options |= {"rng": rng or np.random.default_rng(0), "is_ours": as_drawn is not None}
    return run_audit(source=source, candidate=candidate, attacked=rows, as_drawn=as_drawn, **options).findings
