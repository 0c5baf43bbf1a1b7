"""Reads the marked models in the warehouse, and decides each one's columns, people and joins."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import duckdb

from dbt_understudy.config.columns import RESERVED_PREFIX, ColumnPolicy
from dbt_understudy.config.constraints import Constraint, Reading, read_constraints, unique_sets
from dbt_understudy.config.extents import missing_metadata, read_extents
from dbt_understudy.config.family import Family, Reference
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people import People, individual_key
from dbt_understudy.config.schema import declared_types
from dbt_understudy.config.settings import find_column
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step
from dbt_understudy.datasets.limits import size_problems, source_problems
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.lineage import Tracer
from dbt_understudy.dbt.manifest import MarkedModel, place_of
from dbt_understudy.errors import Problems, refuse
from dbt_understudy.pipeline.compatibility import floor_problems, settings_problems, unit_problems
from dbt_understudy.pipeline.plan import TablePlan
from dbt_understudy.pipeline.preview import preview_structure
from dbt_understudy.policy.decide import Decision, Declared, decide, engine_terms
from dbt_understudy.policy.nested import with_fields
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Judge, Lineage
from dbt_understudy.progress import Log
from dbt_understudy.structure.keys.families import Families
from dbt_understudy.structure.keys.references import Table, read_references
from dbt_understudy.structure.record import TableStructure
from dbt_understudy.tabular.memory import cap_memory

# The rows or, where none may be read, the columns' types.
Contents = duckdb.DuckDBPyRelation | dict[str, str]


@dataclass(frozen=True)
class Decided:
    config: ModelConfig
    decision: Decision
    columns: list[ColumnPolicy]
    treatments: dict[str, tuple[Step, ...]]
    descriptions: dict[str, str]
    terms: dict[str, EngineTerms]
    family: Family = field(default_factory=Family)
    people: People = field(default_factory=People)
    readings: Sequence[Reading] = ()
    structure: TableStructure | None = None

    def within(self, families: Families) -> "Decided":
        name = self.config.model
        family, columns = families.of(name), families.columns[name]
        if self.config.settings.public:
            return replace(self, columns=columns, family=family, treatments={})
        owner = family.owner(name)
        columns, people = self.decision.with_groups(columns, owner.columns if owner else ())
        return replace(self, columns=columns, family=family, people=people)

    def with_structure(self, contents: Contents, *, is_wanted: bool) -> "Decided":
        """Reads its constraints and, if it `is_wanted`, learns its structure from a sample."""
        found = replace(self, readings=read_constraints(self.config, self.columns))
        constraints = [reading.constraint for reading in found.readings if reading.constraint]
        # Jinja is rendered by the build, which checks those columns then.
        known = [rule for rule in constraints if "{{" not in rule.sql]
        if isinstance(contents, dict):
            later = {name for rule in constraints if rule not in known for name in rule.columns}
            _require_metadata(self.config, [column for column in self.columns if column.column not in later], known)
        if not is_wanted or self.config.settings.public:
            return found
        plan = TablePlan(
            **self.config.model_dump(include={"model", "place"}),
            settings=self.config.settings,
            source_rows=0 if isinstance(contents, dict) else len(contents),
            columns=self.columns,
            people=self.people,
            family=self.family,
            constraints=known,
        )
        rows = None if isinstance(contents, dict) or self.problems else contents
        return replace(found, structure=preview_structure(plan, rows))

    @property
    def problems(self) -> list[str]:
        """The warehouse synced against may be a small development copy, so these stop the build and not the sync."""
        settings, place, counts = self.config.settings, self.config.place, self.decision.counts
        if settings.public:
            return []
        problems = settings_problems(self.config, self.columns, self.family, self.treatments, self.terms)
        if not settings.capabilities.learns_from_values:
            of_individual = {c.column: counts[c.column] for c in self.columns if c.is_individual and counts}
            return problems + unit_problems(self.config, self.decision.repeated, of_individual)
        problems += source_problems(place, self.columns, counts)
        if self.family.owner(self.config.model) or not self.decision.finder:
            return problems
        individuals, rows = self.decision.finder.count, counts[self.columns[0].column].rows
        whose = individual_key(self.columns, self.people)
        return problems + floor_problems(place, individuals, rows, whose, is_found=not settings.individual)


def decide_all(
    folders: Folders,
    warehouse: duckdb.DuckDBPyConnection,
    models: Sequence[MarkedModel],
    tracer: Tracer,
    rules: list[Rule] | None,
    echo: Log,
    problems: Problems,
    *,
    is_for_review: bool = False,
) -> list[Decided]:
    """Goes as far as it can with each model, and adds to `problems`. `rules` is None where the policy has one."""
    tables, contents, decided, references = {}, {}, {}, list[Reference]()
    for model in models:
        with _reading(folders, model.name, place_of(model.node), problems):
            tables[model.name], contents[model.name] = _read(warehouse, model, problems)
    # A parent that could not be read would pass for one that is not marked.
    echo = echo if len(tables) == len(models) else lambda _: None
    with _reading(folders, "sync", "The related models", problems):
        references = read_references(tables, warehouse, echo)
    for model in models:
        if model.name in tables and rules is not None:
            with _reading(folders, model.name, place_of(model.node), problems):
                judge = Judge(rules, as_if_accepted=is_for_review)
                decided[model.name] = _decide(model, tables, contents[model.name], references, tracer, judge, echo)
    if is_for_review:
        return list(decided.values())
    tables = {name: tables[name] for name in decided}
    references = [reference for reference in references if {reference.child, reference.parent} <= set(decided)]
    with _reading(folders, "sync", "The related models", problems):
        families = Families(
            tables, {name: member.columns for name, member in decided.items()}, references, warehouse, echo
        )
        decided = {name: member.within(families) for name, member in decided.items()}
        for name, member in decided.items():
            with _reading(folders, name, member.config.place, problems):
                decided[name] = member.with_structure(contents[name], is_wanted=not problems)
    return list(decided.values())


@contextmanager
def _reading(folders: Folders, step: str, place: str, problems: Problems) -> Iterator[None]:
    try:
        with problems.caught():
            yield
    except duckdb.Error as error:
        details = folders.keep_private(step, error)
        problems.add([f"{place}: its rows cannot be read. Correct its SQL. {details}"])


def _read(warehouse: duckdb.DuckDBPyConnection, model: MarkedModel, problems: Problems) -> tuple[Table, Contents]:
    if not model.is_read:
        types = declared_types(
            place_of(model.node), {name: column.data_type for name, column in model.node.columns.items()}
        )
        config = model.config(list(types), problems)
        return Table(config, None, list(types)), types
    table = warehouse.sql(f"select * from {model.node.relation_name}")
    names, rows = table.columns, len(table)
    config = model.config(names, problems)
    reserved = [
        f'{config.place}: column "{name}" starts with {RESERVED_PREFIX}, which is reserved. Rename it.'
        for name in names
        if name.lower().startswith(RESERVED_PREFIX)
    ]
    refuse(size_problems(config.place, rows, len(names)) + reserved)
    cap_memory(warehouse, rows, len(names))
    return Table(config, model.node.relation_name, names), table


def _decide(
    model: MarkedModel,
    tables: Mapping[str, Table],
    contents: Contents,
    references: Sequence[Reference],
    tracer: Tracer,
    judge: Judge,
    echo: Log,
) -> Decided:
    config, names = tables[model.name].config, tables[model.name].names
    traced = tracer.columns(model.node) if model.is_read else {}
    described = {
        found: column.description for name, column in model.node.columns.items() if (found := find_column(name, names))
    }
    keys = [*unique_sets(model.declarations, names), *(r.parent_columns for r in references if r.parent == model.name)]
    declared = Declared(
        keys={key[0] for key in keys if len(key) == 1},
        lineage={name: traced.get(name.lower()) or Lineage(name, description=described[name]) for name in names},
        references={r.columns: tables[r.parent].config.settings.public for r in references if r.child == model.name},
    )
    decision = decide(config, contents, declared, judge, log=lambda text: echo(f"{model.name}: {text}"))
    if not isinstance(contents, dict):
        decision = with_fields(decision, config, contents, declared, judge)
    columns, treatments = decision.columns, decision.treatments
    if not model.is_read:
        # No real value is there to treat.
        columns, treatments = [column.model_copy(update={"treated": ""}) for column in columns], {}
    return Decided(config, decision, columns, treatments, described, engine_terms(columns, judge.rules))


def _require_metadata(config: ModelConfig, columns: Sequence[ColumnPolicy], constraints: Sequence[Constraint]) -> None:
    lacking = missing_metadata(config.place, columns, read_extents(config, columns, constraints), constraints)
    refuse(lacking if config.settings.rows else [f"{config.place}: declare `rows`, the number to make.", *lacking])
