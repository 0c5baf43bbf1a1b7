"""`understudy sync`: from the policy and the marked models to the seed, thin models and contracts."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dbt_understudy.domain.columns import LEVELS, ColumnPolicy
from dbt_understudy.domain.errors import UnderstudyError, keep_private, refuse
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.settings import Marking, Synced, find_column, parse_marking
from dbt_understudy.domain.source import size_problems, source_problems
from dbt_understudy.policy.decide import decide
from dbt_understudy.policy.evidence import gather
from dbt_understudy.policy.rulebook import Rule, load_rules, policy_digest, policy_files
from dbt_understudy.policy.seed import read_seed, seed_digest, write_seed
from dbt_understudy.project.dbt_runner import Dbt, DbtOptions
from dbt_understudy.project.folders import Folders, apply, differences
from dbt_understudy.project.generated import generated_paths, model_files, seed_files
from dbt_understudy.project.install import link_package, package_changes
from dbt_understudy.project.marked import MarkedModel, marked_models

Echo = Callable[[str], None]
RESERVED_PREFIX = "_understudy_"


@dataclass(frozen=True)
class Decided:
    marking: Marking
    columns: list[ColumnPolicy]
    # The warehouse synced against may be a small development copy, so these stop the build and not the sync.
    problems: list[str]


def sync_project(directory: Path, options: DbtOptions, echo: Echo, *, check: bool = False) -> list[Path]:
    """Returns the files that changed or, with `check`, that would."""
    folders = Folders.of(directory)
    if not folders.vendored.is_dir():
        raise UnderstudyError(f"{folders.root} does not have the understudy package. Run `understudy init` first.")
    rules, owned = load_rules(policy_files(folders)), generated_paths(folders)
    changed = package_changes(folders)
    missing = [path for path in seed_files(folders, []) if not path.exists()]
    if check and (changed or missing):
        return [path.relative_to(folders.root) for path in changed + missing]
    apply({**folders.package_files(), **seed_files(folders, [])}, changed + missing)
    link_package(folders)

    with closing(Dbt(folders, options)) as dbt:
        models = marked_models(dbt.manifest, folders)
        _build_if_needed(dbt, folders, models, echo)
        with dbt.warehouse() as warehouse:
            decided = [_decide(folders, warehouse, model, rules) for model in models]

    wanted = dict(seed_files(folders, [column for model in decided for column in model.columns]))
    for model in decided:
        name = model.marking.model
        seed = seed_digest(read_seed(write_seed(model.columns)), name)
        synced = Synced(settings=model.marking.digest(), policy=policy_digest(folders), seed=seed)
        wanted |= model_files(folders, name, model.columns, synced)
        echo(_summary(model))
    if not decided:
        echo("No model is marked. Add `understudy: {}` to a model's `meta`, and sync again.")
    stale = differences(wanted, owned)
    if not check:
        apply(wanted, stale)
    return [path.relative_to(folders.root) for path in changed + stale]


def _build_if_needed(dbt: Dbt, folders: Folders, models: Sequence[MarkedModel], echo: Echo) -> None:
    """Builds a model that is not in the warehouse, or whose code has changed since the last sync."""
    record = folders.private("sync", "lineage.json")
    last = json.loads(record.read_text()) if record.exists() else {}
    with dbt.warehouse() as warehouse:
        needed = [m.name for m in models if last.get(m.name, m.lineage) != m.lineage or not _exists(warehouse, m)]
    if needed:
        echo(f"Building {', '.join(needed)} to read the columns.")
        dbt.build(needed)
    write_whole(record, json.dumps({model.name: model.lineage for model in models}).encode())


def _exists(warehouse: duckdb.DuckDBPyConnection, model: MarkedModel) -> bool:
    try:
        warehouse.sql(f"select * from {model.relation}")
    except duckdb.Error:
        return False
    return True


def _decide(folders: Folders, warehouse: duckdb.DuckDBPyConnection, model: MarkedModel, rules: list[Rule]) -> Decided:
    try:
        table = warehouse.sql(f"select * from {model.relation}")
        names, rows = table.columns, len(table)
        marking = parse_marking(
            model=model.name, path=model.path, meta=model.meta, column_meta=model.column_meta, columns=names
        )
        reserved = [name for name in names if name.lower().startswith(RESERVED_PREFIX)]
        refuse(
            size_problems(marking.place, rows, len(names))
            + [
                f'{marking.place}: column "{name}" starts with {RESERVED_PREFIX}, which is reserved. Rename it.'
                for name in reserved
            ]
        )
        evidence = gather(table, rows)
    except duckdb.Error as error:
        details = keep_private(folders, model.name, error)
        raise UnderstudyError(
            f"{model.path}, {model.name}: its rows cannot be read. Correct its SQL. {details}"
        ) from None
    keys = {found for key in model.keys if (found := find_column(key, names))}
    columns = decide(marking, evidence, keys, rules)
    return Decided(marking, columns, source_problems(marking.place, columns, {e.name: e.counts for e in evidence}))


def _summary(model: Decided) -> str:
    levels = Counter(column.sensitivity for column in model.columns)
    groups = {
        "individual": [c.column for c in model.columns if c.is_individual] or ["each row"],
        "replaced": [c.column for c in model.columns if c.is_replaced],
        "withheld as NULL": [c.column for c in model.columns if c.treatment == "withhold"],
        "covered by no rule": [c.column for c in model.columns if not c.rule_id],
    }
    counts = ", ".join(f"{levels[level]} {level}" for level in reversed(LEVELS) if levels[level])
    lines = [f"{model.marking.model}: {len(model.columns)} columns ({counts})"]
    for label, names in groups.items():
        if names:
            lines.append(f"  {label}: {', '.join(names[:8])}{f' and {len(names) - 8} more' if len(names) > 8 else ''}")
    return "\n".join(lines + [f"  `dbt build` will refuse this model. {problem}" for problem in model.problems])
