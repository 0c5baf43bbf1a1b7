"""`understudy sync`: from the policy and the marked models to the seed, thin models and contracts."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.compatibility import settings_problems, unit_problems
from dbt_understudy.domain.constraints import Constraint, read_constraints, unique_sets
from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.extents import missing_metadata, read_extents
from dbt_understudy.domain.family import Family, Reference
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.people import People
from dbt_understudy.domain.scale import cap_memory
from dbt_understudy.domain.schema import declared_types
from dbt_understudy.domain.settings import EngineTerms, Marking, Synced, find_column
from dbt_understudy.domain.source import floor_problems, individual_key, size_problems, source_problems
from dbt_understudy.domain.treatments import Step
from dbt_understudy.policy.decide import Decision, Declared, decide, engine_terms
from dbt_understudy.policy.files import policy_digest, policy_files
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Lineage
from dbt_understudy.policy.seed import DUTIES_SEED, SEED_NAME, read_seed, seed_digest, write_seed
from dbt_understudy.project.changes import changes, summary
from dbt_understudy.project.dbt_runner import Dbt, DbtOptions
from dbt_understudy.project.families import Families
from dbt_understudy.project.folders import Folders, apply, differences
from dbt_understudy.project.generated import generated_paths, model_files, seed_files
from dbt_understudy.project.install import link_package, package_changes
from dbt_understudy.project.lineage import Tracer
from dbt_understudy.project.marked import MarkedModel, marked_models, place_of
from dbt_understudy.project.references import Table, read_references
from dbt_understudy.release.budget_ledger import start_history
from dbt_understudy.release.committed import COMMITTED, Committed
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.withdraw import withdraw_unmarked

Echo = Callable[[str], None]
# The rows or, where none may be read, the columns' types.
Contents = duckdb.DuckDBPyRelation | dict[str, str]
RESERVED_PREFIX = "_understudy_"


@dataclass(frozen=True)
class Decided:
    marking: Marking
    decision: Decision
    columns: list[ColumnPolicy]
    treatments: dict[str, tuple[Step, ...]]
    descriptions: dict[str, str]
    terms: dict[str, EngineTerms]
    family: Family = field(default_factory=Family)
    people: People = field(default_factory=People)

    def within(self, families: Families) -> "Decided":
        name = self.marking.model
        family, columns = families.of(name), families.columns[name]
        if self.marking.settings.public:
            return replace(self, columns=columns, family=family, treatments={})
        owner = family.owner(name)
        columns, people = self.decision.with_groups(columns, owner.columns if owner else ())
        return replace(self, columns=columns, family=family, people=people)

    @property
    def problems(self) -> list[str]:
        """The warehouse synced against may be a small development copy, so these stop the build and not the sync."""
        settings, place, counts = self.marking.settings, self.marking.place, self.decision.counts
        if settings.public:
            return []
        problems = settings_problems(self.marking, self.columns, self.family, self.treatments, self.terms)
        if settings.engine != "gan":
            own = {c.column: counts[c.column] for c in self.columns if c.is_individual and counts}
            return problems + unit_problems(self.marking, self.decision.repeated, own)
        problems += source_problems(place, self.columns, counts)
        if self.family.owner(self.marking.model) or not self.decision.finder:
            return problems
        individuals, rows = self.decision.finder.count, counts[self.columns[0].column].rows
        whose = individual_key(self.columns, self.people)
        return problems + floor_problems(place, individuals, rows, whose, is_found=not settings.individual)


def sync_project(directory: Path, options: DbtOptions, echo: Echo, *, check: bool = False) -> list[Path]:
    """Returns the files that changed or, with `check`, that would."""
    folders = Folders.of(directory)
    if not folders.vendored.is_dir():
        raise UnderstudyError(f"{folders.root} does not have the understudy package. Run `understudy init` first.")
    rules, owned = load_rules(policy_files(folders), folders.policy_cache), generated_paths(folders)
    changed = package_changes(folders)
    missing = [path for path in seed_files(folders, []) if not path.exists()]
    if check and (changed or missing):
        return [path.relative_to(folders.root) for path in changed + missing]
    apply({**folders.package_files(), **seed_files(folders, [])}, changed + missing)
    link_package(folders)

    with closing(Dbt(folders, options)) as dbt:
        models = marked_models(dbt.manifest, folders)
        read = [model for model in models if model.is_read]
        _build_if_needed(dbt, folders, read, echo)
        if read:
            dbt.compile([model.name for model in read])
        with dbt.warehouse() as warehouse:
            decided = _decide_all(folders, warehouse, models, Tracer(dbt.manifest, warehouse, echo), rules, echo)

    columns = [column for model in decided for column in model.columns]
    policy = policy_digest(folders)
    engines: dict[str, str] = {model.marking.model: model.marking.settings.engine for model in decided}
    wanted = dict(seed_files(folders, columns, rules))
    for model in decided:
        name = model.marking.model
        seed = seed_digest(read_seed(write_seed(model.columns)), name)
        synced = Synced(
            settings=model.marking.digest(),
            policy=policy,
            seed=seed,
            family=model.family,
            people=model.people,
            treatments=model.treatments,
            terms=model.terms,
        )
        readings = read_constraints(model.marking, model.columns)
        wanted |= model_files(folders, model.columns, synced, model.descriptions, readings, engines)
        if engines[name] == "metadata":
            _require_metadata(model, [reading.constraint for reading in readings if reading.constraint])
        notes = [f"  {reading.note}." for reading in readings if reading.note]
        refusals = [f"  `dbt build` will refuse this model. {problem}" for problem in model.problems]
        echo("\n".join(summary(name, model.columns, model.family, model.people) + notes + refusals))
    if moved := changes((folders.seeds / f"{SEED_NAME}.csv").read_text("utf-8-sig"), columns):
        echo("\n".join(moved))
    if duties := sorted({rule.duty for rule in rules} - {""}):
        echo(f"Duties left to people ({', '.join(duties)}) are listed in {DUTIES_SEED}.csv.")
    if not decided:
        echo("No model is marked. Add `understudy: {}` to a model's `meta`, and sync again.")
    stale = differences(wanted, owned)
    is_private = "dp_gan" in engines.values()
    history = _sync_history(folders, is_private=is_private, check=check)
    if not check:
        apply(wanted, stale)
        for mart in withdraw_unmarked(folders, [model.name for model in models]):
            echo(f"Withdrew {mart}, since its model is no longer marked.")
    return [path.relative_to(folders.root) for path in changed + stale + history]


def _sync_history(folders: Folders, *, is_private: bool, check: bool) -> list[Path]:
    """Commits revocations that only the ledger has, and names the ledger once a model spends a privacy budget."""
    wanted = Ledger(folders).with_revocations()
    is_unnamed = is_private and not wanted.budget_ledger
    if wanted == Committed.read(folders) and not is_unnamed:
        return []
    if not check:
        wanted.write(folders)
        if is_unnamed:
            start_history(folders)
    return [folders.root / COMMITTED]


def _require_metadata(model: Decided, constraints: list[Constraint]) -> None:
    place, known = model.marking.place, [rule for rule in constraints if "{{" not in rule.sql]
    # Jinja is rendered by the build, which checks those columns then.
    later = {name for rule in constraints if rule not in known for name in rule.columns}
    columns = [column for column in model.columns if column.column not in later]
    lacking = missing_metadata(place, columns, read_extents(model.marking, columns, known), known)
    refuse([f"{place}: declare `rows`, the number to make."] * (not model.marking.settings.rows) + lacking)


def _build_if_needed(dbt: Dbt, folders: Folders, models: Sequence[MarkedModel], echo: Echo) -> None:
    """Builds a model that is not in the warehouse, or whose code has changed since the last sync."""
    record = folders.private("sync", "code.json")
    try:
        last = dict(json.loads(record.read_text())) if record.exists() else {}
    except (ValueError, TypeError):
        last = {model.name: "" for model in models}
    with dbt.warehouse() as warehouse:
        needed = [m.name for m in models if last.get(m.name, m.code) != m.code or not _exists(warehouse, m)]
    if needed:
        echo(f"Building {', '.join(needed)} to read the columns.")
        dbt.build(needed)
    write_whole(record, json.dumps({model.name: model.code for model in models}).encode())


def _exists(warehouse: duckdb.DuckDBPyConnection, model: MarkedModel) -> bool:
    try:
        warehouse.sql(f"select * from {model.node.relation_name}")
    except duckdb.Error:
        return False
    return True


def _decide_all(
    folders: Folders,
    warehouse: duckdb.DuckDBPyConnection,
    models: Sequence[MarkedModel],
    tracer: Tracer,
    rules: list[Rule],
    echo: Echo,
) -> list[Decided]:
    tables, contents, decided = {}, {}, {}
    for model in models:
        with _reading(folders, model.name, place_of(model.node)):
            tables[model.name], contents[model.name] = _read(warehouse, model)
    with _reading(folders, "sync", "The related models"):
        references = read_references(tables, warehouse, echo)
    for model in models:
        with _reading(folders, model.name, place_of(model.node)):
            decided[model.name] = _decide(model, tables, contents[model.name], references, tracer, rules, echo)
    with _reading(folders, "sync", "The related models"):
        families = Families(tables, {name: own.columns for name, own in decided.items()}, references, warehouse, echo)
    return [own.within(families) for own in decided.values()]


@contextmanager
def _reading(folders: Folders, step: str, place: str) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        details = folders.keep_private(step, error)
        raise UnderstudyError(f"{place}: its rows cannot be read. Correct its SQL. {details}") from None


def _read(warehouse: duckdb.DuckDBPyConnection, model: MarkedModel) -> tuple[Table, Contents]:
    if not model.is_read:
        types = declared_types(place_of(model.node), {name: own.data_type for name, own in model.node.columns.items()})
        marking = model.marking(list(types))
        return Table(marking, None, list(types)), types
    table = warehouse.sql(f"select * from {model.node.relation_name}")
    names, rows = table.columns, len(table)
    marking = model.marking(names)
    reserved = [
        f'{marking.place}: column "{name}" starts with {RESERVED_PREFIX}, which is reserved. Rename it.'
        for name in names
        if name.lower().startswith(RESERVED_PREFIX)
    ]
    refuse(size_problems(marking.place, rows, len(names)) + reserved)
    cap_memory(warehouse, rows, len(names))
    return Table(marking, model.node.relation_name, names), table


def _decide(
    model: MarkedModel,
    tables: Mapping[str, Table],
    contents: Contents,
    references: Sequence[Reference],
    tracer: Tracer,
    rules: list[Rule],
    echo: Echo,
) -> Decided:
    marking, names = tables[model.name].marking, tables[model.name].names
    traced = tracer.columns(model.node) if model.is_read else {}
    described = {
        found: own.description for name, own in model.node.columns.items() if (found := find_column(name, names))
    }
    keys = [*unique_sets(model.declarations, names), *(r.parent_columns for r in references if r.parent == model.name)]
    declared = Declared(
        keys={key[0] for key in keys if len(key) == 1},
        lineage={name: traced.get(name.lower()) or Lineage(name, description=described[name]) for name in names},
        references={r.columns: tables[r.parent].marking.settings.public for r in references if r.child == model.name},
    )
    decision = decide(marking, contents, declared, rules, log=lambda text: echo(f"{model.name}: {text}"))
    columns, treatments = decision.columns, decision.treatments
    if not model.is_read:
        # No real value is there to treat.
        columns, treatments = [column.model_copy(update={"treated": ""}) for column in columns], {}
    return Decided(marking, decision, columns, treatments, described, engine_terms(columns, rules))
