"""Makes a `Source` as the dbt graph would, for tests of the generator and the audit."""

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.kin import codes_of
from dbt_understudy.domain.settings import parse_marking
from dbt_understudy.domain.source import Source, individual_key, types_of
from dbt_understudy.domain.sql import as_text, connect
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack


def relation(table):
    """`table` is SQL, an Arrow table or a dict of columns."""
    connection = connect()
    return connection.sql(table) if isinstance(table, str) else connection.from_arrow(pa.table(table))


def decision(table, *, keys=(), settings=None, overrides=None, rules=None, lineage=None):
    rows = relation(table)
    marking = parse_marking(
        model="people",
        path="models/schema.yml",
        meta={"understudy": settings},
        column_meta={name: {"understudy": own} for name, own in (overrides or {}).items()},
        columns=rows.columns,
    )
    rules = read_pack(find_policy("gdpr")) if rules is None else rules
    return decide(marking, rows, Declared(keys, lineage), rules)


def decided(table, **policy):
    return {column.column: column for column in decision(table, **policy).with_groups()[0]}


def make_source(table, *, seed=0, **policy):
    columns, people = decision(table, **policy).with_groups()
    rows, whose = as_text(relation(table), types_of(columns)), individual_key(columns, people)

    def codes(group):
        found = codes_of(relation(table).project(group.key_sql(types_of(columns))).to_arrow_table().column(0))
        return np.where(found < 0, len(found) + np.arange(len(found)), found)

    person = codes(whose) if whose else np.arange(len(rows))
    holdout = (np.random.default_rng([seed, 1]).random(person.max() + 1) < 0.2)[person]
    return Source(rows, columns, person, ~holdout, holdout, groups={own: codes(own) for own in people.groups})
