"""Reads the policy and the marked models, as `sync` and `review` both begin by doing."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dbt_understudy.dbt.decisions import Decided, decide_all
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.generated import generated_paths, seed_files
from dbt_understudy.dbt.lineage import Tracer
from dbt_understudy.dbt.manifest import MarkedModel, marked_models
from dbt_understudy.dbt.runner import Dbt, DbtOptions
from dbt_understudy.errors import Problems, UnderstudyError, listed
from dbt_understudy.policy.account import AccountEntry, account
from dbt_understudy.policy.rulebook import project_rules
from dbt_understudy.policy.rules import Rule
from dbt_understudy.progress import Log
from dbt_understudy.storage.files import write_whole


@dataclass(frozen=True)
class Examined:
    rules: list[Rule]
    decided: list[Decided]
    account: list[AccountEntry]


def examine(folders: Folders, options: DbtOptions, echo: Log, *, is_for_review: bool = False) -> Examined:
    """Decides every marked model, and writes nothing. A review decides them as if all were accepted."""
    problems, rules, decided = Problems(), None, []
    with problems.caught():
        rules = project_rules(folders)
    with problems.caught():
        generated_paths(folders)
    with problems.caught(), closing(Dbt(folders, options)) as dbt:
        models = marked_models(dbt.manifest, folders, problems)
        models = _built(dbt, folders, models, echo, problems)
        if read := [model.name for model in models if model.is_read]:
            dbt.compile(read)
        with dbt.warehouse() as warehouse:
            tracer = Tracer(dbt.manifest, warehouse, echo, problems)
            decided = decide_all(folders, warehouse, models, tracer, rules, echo, problems, is_for_review=is_for_review)
    problems.refuse()
    assert rules is not None
    private = {model.config.model: model.decision for model in decided if not model.config.settings.public}
    return Examined(rules, decided, account(rules, private))


def missing_seeds(folders: Folders) -> list[Path]:
    """The package's models read the seeds, so the project cannot be parsed without them."""
    if not folders.seeds.is_dir():
        raise UnderstudyError(f"{folders.root} does not have understudy yet. Run `understudy init` first.")
    return [path for path in seed_files(folders, []) if not path.exists()]


def _built(
    dbt: Dbt, folders: Folders, models: Sequence[MarkedModel], echo: Log, problems: Problems
) -> list[MarkedModel]:
    """Builds each model that is not in the warehouse, or whose code changed. Leaves out those that dbt cannot build."""
    record, read = folders.private("sync", "code.json"), [model for model in models if model.is_read]
    try:
        last = dict(json.loads(record.read_text())) if record.exists() else {}
    except (ValueError, TypeError):
        last = {model.name: "" for model in read}
    with dbt.warehouse() as warehouse:
        needed = [m.name for m in read if last.get(m.name, m.code) != m.code or not _exists(warehouse, m)]
    unbuilt = set[str]()
    if needed:
        echo(f"Building {listed(needed, 10)} to read the columns.")
        unbuilt = dbt.build(needed, problems)
    write_whole(record, json.dumps({m.name: "" if m.name in unbuilt else m.code for m in read}).encode())
    return [model for model in models if model.name not in unbuilt]


def _exists(warehouse: duckdb.DuckDBPyConnection, model: MarkedModel) -> bool:
    try:
        warehouse.sql(f"select * from {model.node.relation_name}")
    except duckdb.Error:
        return False
    return True
