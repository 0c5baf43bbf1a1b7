"""Reads a model's prepared rows into memory, with the real rows of the tables that they refer to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.config.family import Reference
from dbt_understudy.config.settings import PrivateSettings
from dbt_understudy.datasets.foreign_keys import as_parent, match, without_orphans
from dbt_understudy.datasets.joins import totals
from dbt_understudy.datasets.source import Parent, Source
from dbt_understudy.datasets.subset import GROUP, PERSON, SPLIT, Subset, of_people, read_all, read_some
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.prepare import PreparedTable, Relatives
from dbt_understudy.pipeline.synthetic_parents import held_parents
from dbt_understudy.tabular.memory import sample_rows
from dbt_understudy.tabular.sql import Relation, no_rows, quote, text_of
from dbt_understudy.tabular.text_columns import codes_of


def read_source(table: PreparedTable, *, is_for_training: bool = False) -> Source:
    """A tall table gives a sample."""
    plan, settings = table.plan, table.plan.settings
    if table.rows is None:
        found = Subset(no_rows([*plan.types, PERSON, SPLIT, *(f"{GROUP}{n}" for n in range(len(plan.people.groups)))]))
    else:
        found = read_some(
            table.rows,
            plan.columns,
            is_for_training=is_for_training,
            rows_each=settings.rows_each if isinstance(settings, PrivateSettings) else None,
            is_child=plan.family.owner(plan.model) is not None,
        )
    parents = [
        _owner(reference, table, found) if reference.kind == "owner" else _picked(reference, table, found)
        for reference in plan.family.parents(plan.model)
    ]
    return replace(_source(plan, found, parents), prepared=table.rows)


def missing_keys(table: PreparedTable) -> dict[str, Relation]:
    """The keys that children refer to and this model lacks, as text. A stand-in must not equal one of those either."""
    plan, found = table.plan, dict[str, Relation]()
    if table.rows is None:
        return found
    for reference in plan.family.children(plan.model):
        for foreign_key, name in zip(reference.columns, reference.parent_columns, strict=True):
            children, data_type = table.relatives.prepared[reference.child], plan.types[name]
            wanted = children.project(f"try_cast({quote(foreign_key)} as {data_type}) as x").filter("x is not null")
            keys = table.rows.project(f"{quote(name)} as key")
            absent = wanted.set_alias("wanted").join(keys.set_alias("keys"), "x = key", "anti")
            text = absent.distinct().project(f"{text_of('x', data_type)} as x")
            found[name] = found[name].union(text) if name in found else text
    return found


def _source(plan: TablePlan, found: Subset, parents: Sequence[Parent]) -> Source:
    training, holdout = (pc.equal(found.text[SPLIT], side).to_numpy() for side in ("training", "holdout"))
    source = Source(
        rows=found.text.select(list(plan.types)),
        columns=plan.columns,
        person=codes_of(found.text[PERSON]),
        person_hashes=found.people,
        training=training,
        holdout=holdout,
        individual=plan.individual,
        training_share=plan.training_share,
        extents=plan.extents,
        sample=found.sample,
        added=found.added,
        constraints=plan.constraints,
        parents=parents,
        order_by=plan.settings.order_by,
        groups=found.groups(plan.people.groups),
    )
    return without_orphans(source)


def _owner(reference: Reference, child: PreparedTable, rows: Subset) -> Parent:
    """The owners of these rows, and a fair sample of all owners. The synthetic ones are read as they are needed."""
    plans = [child.relatives.plans[name] for name in child.plan.family.line(reference.parent)]
    most = sample_rows(sum(len(plan.columns) for plan in plans))
    share = min(rows.share, most / max(plan.source_rows for plan in plans))
    real = _real(reference.parent, child.relatives, share, np.unique(rows.people).tolist())
    places = match(reference, child.plan.types, rows.text, real.rows)
    return Parent(reference, real, no_rows(real.rows.column_names), places)


def _picked(reference: Reference, child: PreparedTable, rows: Subset) -> Parent:
    """A lookup or a second parent, whole. A public or a described table has only its candidate's rows."""
    synthetic = held_parents(reference, child.relatives)
    if child.rows is None or reference.kind == "lookup":
        columns, everyone = child.relatives.plans[reference.parent].columns, np.ones(len(synthetic), bool)
        source = Source(synthetic, columns, np.arange(len(synthetic)), everyone, ~everyone)
        real, counts = as_parent(reference.parent, source), None
    else:
        real = _real(reference.parent, child.relatives, 1, ())
        counts = totals(child.rows.filter(f"{SPLIT} != 'surplus'"), reference, real.rows)
    return Parent(reference, real, synthetic, match(reference, child.plan.types, rows.text, real.rows), totals=counts)


def _real(model: str, relatives: Relatives, share: float, people: Sequence[int]) -> Source:
    plan = relatives.plans[model]
    found = replace(read_all(of_people(relatives.prepared[model], share, people), plan.columns), share=share)
    parents = []
    if owner := plan.family.owner(model):
        real = _real(owner.parent, relatives, share, people)
        parents.append(Parent(owner, real, pa.table({}), match(owner, plan.types, found.text, real.rows)))
    return as_parent(model, _source(plan, found, parents))
