"""Decides each column's role, level, thresholds and treatment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from dbt_understudy.domain.columns import ColumnPolicy, Level, Treatment
from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.settings import ColumnSettings, Marking
from dbt_understudy.domain.sql import kind_of
from dbt_understudy.policy.classify import Classification
from dbt_understudy.policy.evidence import Evidence
from dbt_understudy.policy.individual import default_individual
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Judge, Lineage, Ruling
from dbt_understudy.policy.taxonomy import categories


@dataclass(frozen=True)
class Declared:
    """What the project says about a model's columns, apart from their settings."""

    keys: Collection[str] = ()
    lineage: Mapping[str, Lineage] | None = None


def decide(
    marking: Marking, table: Sequence[Evidence], declared: Declared, rules: Sequence[Rule], uncovered: Level = "high"
) -> list[ColumnPolicy]:
    judge = Judge(rules, uncovered)
    lineage = {
        column.name: replace(
            (declared.lineage or {}).get(column.name, Lineage(column.name)),
            place=f"{marking.place}.{column.name}",
            settings=marking.columns.get(column.name, ColumnSettings()),
        )
        for column in table
    }
    rulings, problems = {}, []
    for column in table:
        must_identify = None
        if column.name in declared.keys:
            must_identify = Classification("record_id", "key")
        elif column.name == marking.settings.individual:
            must_identify = Classification("person_id", "individual")
        try:
            rulings[column.name] = judge.rule_on(column, lineage[column.name], must_identify)
        except UnderstudyError as problem:
            problems.append(str(problem))
    refuse(list(dict.fromkeys(problems)))

    identifying = {name: r.found.category if r.role == "identifier" else "" for name, r in rulings.items()}
    individual = marking.settings.individual or default_individual(table, identifying, declared.keys)
    return [
        ColumnPolicy.model_validate(
            {
                "model": marking.model,
                "column": column.name,
                "role": ruling.role,
                "category": ruling.found.category,
                "sensitivity": ruling.level,
                "rule_id": ruling.rule.clause.rule_id if ruling.rule else "",
                "basis": _basis(ruling),
                "treatment": _treatment(column, ruling),
                "data_type": column.data_type,
                "is_key": column.name in declared.keys,
                "is_individual": column.name == individual,
                **ruling.thresholds,
                "max_t": ruling.thresholds.get("max_t") if ruling.role == "sensitive" else None,
            }
        )
        for column, ruling in zip(table, rulings.values(), strict=True)
    ]


def _basis(ruling: Ruling) -> str:
    basis = [f"category from {ruling.found.basis}"] if ruling.found.basis else []
    return "; ".join([*basis, *([] if ruling.rule else ["no rule covers it"]), *ruling.notes]) or "the rule names it"


def _treatment(column: Evidence, ruling: Ruling) -> Treatment:
    if kind_of(column.data_type) == "opaque":
        return "withhold"
    if ruling.role != "identifier":
        return "synthesise"
    definition = categories().get(ruling.found.category)
    return definition.replacement if definition and column.data_type == "VARCHAR" else "fake_code"
