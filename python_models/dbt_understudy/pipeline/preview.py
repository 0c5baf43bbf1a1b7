"""A table's structure as `sync` shows it: learned as a fit would learn it, from a sample of the untreated rows."""

import numpy as np

from dbt_understudy.config.family import Family
from dbt_understudy.pipeline.fit import training_source
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile, split, stored
from dbt_understudy.pipeline.sources import read_source
from dbt_understudy.structure.learning import declared_structure, learn_structure
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.tabular.sql import Relation, row_hash

PREVIEW_CELLS, MIN_PREVIEW_ROWS = 300_000, 2_000
# On a wider table the search would double the time of every sync, so it is left to the build.
MAX_PREVIEW_COLUMNS = 500


def preview_structure(plan: TablePlan, rows: Relation | None) -> TableStructure:
    """With no `rows`, or for an engine that may not learn from them, it is what the project declares."""
    alone, references = _without_parents(plan), tuple(plan.family.parents(plan.model))
    if rows is None or not plan.settings.capabilities.learns_from_values or len(plan.columns) > MAX_PREVIEW_COLUMNS:
        structure = declared_structure(read_source(PreparedTable(alone, None)))
    else:
        with stored(split(alone, _some_individuals(alone, rows), key="preview")) as prepared:
            source = training_source(PreparedTable(alone, prepared), read_profile(profile(alone, prepared)))
            structure = learn_structure(source, np.random.default_rng(0))[0]
    return structure.model_copy(update={"references": references, "individual": plan.individual})


def _without_parents(plan: TablePlan) -> TablePlan:
    """A child's rows are grouped by their owner's key. Treatments need dbt, so those columns are left out."""
    owner, columns = plan.family.owner(plan.model), []
    for column in plan.columns:
        changes: dict[str, object] = {"is_individual": column.column == owner.columns[0]} if owner else {}
        columns.append(column.model_copy(update=changes | {"treatment": "withhold"} if column.treated else changes))
    return plan.model_copy(update={"columns": columns, "family": Family()})


def _some_individuals(plan: TablePlan, rows: Relation) -> Relation:
    most, whole_row = max(PREVIEW_CELLS // len(plan.columns), MIN_PREVIEW_ROWS), row_hash(plan.types)
    if plan.source_rows <= most:
        return rows
    key = plan.individual.key_sql(plan.types) if plan.individual else "null"
    sample = rows.filter(f"hash(if({key} is null, {whole_row}, hash({key}))) % {plan.source_rows} < {most}")
    return sample.limit(5 * most)
