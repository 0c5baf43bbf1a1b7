"""Reads a model's prepared rows, with the real rows of the tables that they refer to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.family import Reference
from dbt_understudy.domain.joining import totals
from dbt_understudy.domain.kin import as_parent, codes_of, match, without_orphans
from dbt_understudy.domain.rarity import first_of_each
from dbt_understudy.domain.scale import sample_rows
from dbt_understudy.domain.source import Parent, Source
from dbt_understudy.domain.sql import no_rows, quote, text_of
from dbt_understudy.domain.subset import HOLDOUT_ONE_IN, PERSON, SPLIT, Subset, of_people, read_all, read_some
from dbt_understudy.nodes.made_parents import held_parents
from dbt_understudy.nodes.planning import Plan
from dbt_understudy.nodes.runtime import Relation, Relatives


def read_source(
    plan: Plan, prepared: Relation | None, relatives: Relatives, *, is_for_training: bool = False
) -> Source:
    """A tall table gives a sample. The `metadata` engine has no `prepared`, and gets no rows."""
    if prepared is None:
        found = Subset(no_rows([*plan.types, PERSON, SPLIT]))
    else:
        found = read_some(
            prepared,
            plan.columns,
            is_for_training=is_for_training,
            rows_each=plan.settings.rows_each if plan.settings.engine == "dp_gan" else None,
            is_child=plan.family.owner(plan.model) is not None,
        )
    parents = [
        _owner(reference, plan, found, relatives)
        if reference.kind == "owner"
        else _picked(reference, plan, found, prepared, relatives)
        for reference in plan.family.parents(plan.model)
    ]
    return _source(plan, found, parents)


def missing_keys(plan: Plan, prepared: Relation, relatives: Relatives) -> dict[str, Relation]:
    """The keys that children refer to and this model lacks, as text. A stand-in must not equal one of those either."""
    found: dict[str, Relation] = {}
    for reference in plan.family.children(plan.model):
        for theirs, name in zip(reference.columns, reference.parent_columns, strict=True):
            wanted = relatives[f"{reference.child}__prepared"].project(
                f"try_cast({quote(theirs)} as {plan.types[name]}) as x"
            )
            own = prepared.project(f"{quote(name)} as own")
            absent = wanted.filter("x is not null").set_alias("wanted").join(own.set_alias("own"), "x = own", "anti")
            text = absent.distinct().project(f"{text_of('x', plan.types[name])} as x")
            found[name] = found[name].union(text) if name in found else text
    return found


def _source(plan: Plan, found: Subset, parents: Sequence[Parent]) -> Source:
    person = codes_of(found.text[PERSON])
    training, holdout = (pc.equal(found.text[SPLIT], side).to_numpy() for side in ("training", "holdout"))
    if plan.settings.engine == "dp_gan":
        # The usual cap depends on how many rows other people have.
        is_held_out, is_kept = found.people % HOLDOUT_ONE_IN == 0, first_of_each(person, plan.settings.rows_each)
        training, holdout = is_kept & ~is_held_out, is_kept & is_held_out
    source = Source(
        rows=found.text.select(list(plan.types)),
        columns=plan.columns,
        person=person,
        training=training,
        holdout=holdout,
        training_share=1 - 1 / HOLDOUT_ONE_IN,
        extents=plan.extents,
        whole=found.whole,
        added=found.added,
        constraints=plan.constraints,
        parents=parents,
        order_by=plan.settings.order_by,
        groups=found.groups(plan.people.groups),
    )
    return without_orphans(source)


def _owner(reference: Reference, child: Plan, rows: Subset, relatives: Relatives) -> Parent:
    """The owners of these rows, and a fair sample of all owners. The synthetic ones are read as they are needed."""
    plans = [Plan.read(relatives[f"{name}__plan"]) for name in child.family.line(reference.parent)]
    most = sample_rows(sum(len(plan.columns) for plan in plans))
    share = min(rows.share, most / max(plan.source_rows for plan in plans))
    real = _real(reference.parent, relatives, share, np.unique(rows.people).tolist())
    return Parent(reference, real, no_rows(real.rows.column_names), match(reference, child.types, rows.text, real.rows))


def _picked(reference: Reference, child: Plan, rows: Subset, prepared: Relation | None, relatives: Relatives) -> Parent:
    """A lookup or a second parent, whole. A public or a described table has only its candidate's rows."""
    synthetic = held_parents(reference, relatives)
    if prepared is None or reference.kind == "lookup":
        columns, everyone = Plan.read(relatives[f"{reference.parent}__plan"]).columns, np.ones(len(synthetic), bool)
        source = Source(synthetic, columns, np.arange(len(synthetic)), everyone, ~everyone)
        real, counts = as_parent(reference.parent, source), None
    else:
        real = _real(reference.parent, relatives, 1, ())
        counts = totals(prepared.filter(f"{SPLIT} != 'surplus'"), reference, real.rows)
    return Parent(reference, real, synthetic, match(reference, child.types, rows.text, real.rows), totals=counts)


def _real(model: str, relatives: Relatives, share: float, people: Sequence[int]) -> Source:
    plan = Plan.read(relatives[f"{model}__plan"])
    found = replace(read_all(of_people(relatives[f"{model}__prepared"], share, people), plan.columns), share=share)
    parents = []
    if owner := plan.family.owner(model):
        real = _real(owner.parent, relatives, share, people)
        parents.append(Parent(owner, real, pa.table({}), match(owner, plan.types, found.text, real.rows)))
    return as_parent(model, _source(plan, found, parents))
