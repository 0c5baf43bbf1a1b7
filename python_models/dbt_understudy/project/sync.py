"""`understudy sync`: from the policy and the marked models to the seed, thin models and contracts."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.errors import UnderstudyError, keep_private, refuse
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.settings import Marking, Synced, find_column
from dbt_understudy.domain.source import size_problems, source_problems
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.evidence import gather
from dbt_understudy.policy.files import policy_digest, policy_files
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.seed import DUTIES_SEED, SEED_NAME, read_seed, seed_digest, write_seed
from dbt_understudy.project.changes import changes, summary
from dbt_understudy.project.dbt_runner import Dbt, DbtOptions
from dbt_understudy.project.folders import Folders, apply, differences
from dbt_understudy.project.generated import generated_paths, model_files, seed_files
from dbt_understudy.project.install import link_package, package_changes
from dbt_understudy.project.lineage import Tracer
from dbt_understudy.project.marked import MarkedModel, marked_models, place_of
from dbt_understudy.release.withdraw import withdraw_unmarked

Echo = Callable[[str], None]
RESERVED_PREFIX = "_understudy_"


@dataclass(frozen=True)
class Decided:
    marking: Marking
    columns: list[ColumnPolicy]
    # The warehouse synced against may be a small development copy, so these stop the build and not the sync.
    problems: list[str]
    descriptions: dict[str, str]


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
        _build_if_needed(dbt, folders, models, echo)
        if models:
            dbt.compile([model.name for model in models])
        with dbt.warehouse() as warehouse:
            tracer = Tracer(dbt.manifest, warehouse, echo)
            decided = [_decide(folders, warehouse, model, tracer, rules) for model in models]

    columns = [column for model in decided for column in model.columns]
    policy = policy_digest(folders)
    wanted = dict(seed_files(folders, columns, rules))
    for model in decided:
        name = model.marking.model
        seed = seed_digest(read_seed(write_seed(model.columns)), name)
        synced = Synced(settings=model.marking.digest(), policy=policy, seed=seed)
        wanted |= model_files(folders, name, model.columns, synced, model.descriptions)
        refusals = [f"  `dbt build` will refuse this model. {problem}" for problem in model.problems]
        echo("\n".join(summary(name, model.columns) + refusals))
    if moved := changes((folders.seeds / f"{SEED_NAME}.csv").read_text("utf-8-sig"), columns):
        echo("\n".join(moved))
    if duties := sorted({rule.duty for rule in rules} - {""}):
        echo(f"Duties left to people ({', '.join(duties)}) are listed in {DUTIES_SEED}.csv.")
    if not decided:
        echo("No model is marked. Add `understudy: {}` to a model's `meta`, and sync again.")
    stale = differences(wanted, owned)
    if not check:
        apply(wanted, stale)
        for mart in withdraw_unmarked(folders, [model.name for model in models]):
            echo(f"Withdrew {mart}, since its model is no longer marked.")
    return [path.relative_to(folders.root) for path in changed + stale]


def _build_if_needed(dbt: Dbt, folders: Folders, models: Sequence[MarkedModel], echo: Echo) -> None:
    """Builds a model that is not in the warehouse, or whose code has changed since the last sync."""
    record = folders.private("sync", "code.json")
    last = json.loads(record.read_text()) if record.exists() else {}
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


def _decide(
    folders: Folders, warehouse: duckdb.DuckDBPyConnection, model: MarkedModel, tracer: Tracer, rules: list[Rule]
) -> Decided:
    try:
        table = warehouse.sql(f"select * from {model.node.relation_name}")
        names, rows = table.columns, len(table)
        marking = model.marking(names)
        reserved = [
            f'{marking.place}: column "{name}" starts with {RESERVED_PREFIX}, which is reserved. Rename it.'
            for name in names
            if name.lower().startswith(RESERVED_PREFIX)
        ]
        refuse(size_problems(marking.place, rows, len(names)) + reserved)
        evidence = gather(table, rows)
    except duckdb.Error as error:
        details = keep_private(folders, model.name, error)
        raise UnderstudyError(f"{place_of(model.node)}: its rows cannot be read. Correct its SQL. {details}") from None
    traced = tracer.columns(model.node)
    declared = Declared(
        keys={found for key in model.keys if (found := find_column(key, names))},
        lineage={name: traced[name.lower()] for name in names},
    )
    columns = decide(marking, evidence, declared, rules)
    problems = source_problems(marking.place, columns, {e.name: e.counts for e in evidence})
    described = {
        found: own.description for name, own in model.node.columns.items() if (found := find_column(name, names))
    }
    return Decided(marking, columns, problems, described)
