"""Fits the stand-ins of all a table's identifiers."""

import numpy as np
import pyarrow.compute as pc

from dbt_understudy.datasets.sequences import sibling_groups
from dbt_understudy.datasets.source import Source
from dbt_understudy.structure.patterns.group_constant import GroupConstant
from dbt_understudy.structure.patterns.parent_copy import ParentCopy
from dbt_understudy.structure.patterns.pattern import of_kind
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.synthesis.identifiers.persona_fitting import fit_personas
from dbt_understudy.synthesis.identifiers.personas import Persona
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes
from dbt_understudy.synthesis.identifiers.stand_ins import StandIns, fit_stand_ins
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.sql import quote, text_of


def fit_table_stand_ins(
    source: Source, structure: TableStructure, rng: np.random.Generator
) -> tuple[dict[str, StandIns], list[Persona]]:
    """One that is constant in a group is made up once for it. One that alone can keep a key unique never repeats."""
    assert source.prepared is not None
    replaced, stand_ins = {column.column for column in source.columns if column.is_replaced}, {}
    unique = {name for key in structure.keys if set(key) <= replaced for name in key}
    constants = {pattern.column for pattern in of_kind(structure.patterns, GroupConstant)}
    group = sibling_groups(source) if constants else None
    for column in (column for column in source.columns if column.treatment.startswith("fake_")):
        name, text = column.column, source.rows[column.column]
        real = source.prepared.project(f"{text_of(quote(name), column.data_type)} as x")
        real = real.union(source.missing_keys[name]) if name in source.missing_keys else real
        fitted = fit_stand_ins(text, source.person, column, rng, RealCodes(real))
        share = 1.0 if name in unique else fitted.distinct_share
        if name in constants and group is not None:
            text = text.take(first_rows(group)).drop_null()
            share = len(pc.unique(text)) / max(len(text), 1)
        stand_ins[name] = fitted.model_copy(update={"distinct_share": share})
    # A name that must never repeat has a serial number of its own. A handle always has one.
    apart = {c.column for c in source.columns if c.column in unique and c.treatment not in ("fake_email", "fake_code")}
    apart |= {pattern.column for pattern in of_kind(structure.patterns, ParentCopy)}
    return stand_ins, fit_personas(source, stand_ins, constants, apart, rng)
