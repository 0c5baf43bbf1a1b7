"""`understudy sync`: from the policy and the marked models to the seed, thin models and contracts."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import duckdb

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.synced import Synced
from dbt_understudy.dbt.decisions import Decided, decide_all
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.generated import GIT_ATTRIBUTES, NOTICE, generated_paths, seed_files
from dbt_understudy.dbt.lineage import Tracer
from dbt_understudy.dbt.manifest import MarkedModel, marked_models
from dbt_understudy.dbt.properties import node_properties
from dbt_understudy.dbt.runner import Dbt, DbtOptions
from dbt_understudy.dbt.sync_summary import changes, summary
from dbt_understudy.dbt.thin_models import exporter, thin_models
from dbt_understudy.dbt.yaml_text import compact, dump_yaml
from dbt_understudy.errors import Problems, UnderstudyError, listed
from dbt_understudy.policy.files import policy_digest, policy_files
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.policy.seed import DUTIES_SEED, SEED_NAME, read_seed, seed_digest, write_seed
from dbt_understudy.progress import Log
from dbt_understudy.release.budget_ledger import start_history
from dbt_understudy.release.committed import COMMITTED, Committed
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.withdraw import withdraw_unmarked
from dbt_understudy.storage.files import Files, apply_changes, differences, write_whole


def sync_project(directory: Path, options: DbtOptions, echo: Log, *, check: bool = False) -> list[Path]:
    """Returns the files that changed or, with `check`, that would."""
    folders = Folders.of(directory)
    if not folders.seeds.is_dir():
        raise UnderstudyError(f"{folders.root} does not have understudy yet. Run `understudy init` first.")
    # The package's models read the seeds, so the project cannot be parsed without them.
    missing = [path for path in seed_files(folders, []) if not path.exists()]
    if check and missing:
        return [path.relative_to(folders.root) for path in missing]
    apply_changes(seed_files(folders, []), missing)

    problems, rules, owned, decided = Problems(), None, [], []
    with problems.caught():
        rules = load_rules(policy_files(folders), folders.policy_cache)
    with problems.caught():
        owned = generated_paths(folders)
    with problems.caught(), closing(Dbt(folders, options)) as dbt:
        models = marked_models(dbt.manifest, folders, problems)
        models = _built(dbt, folders, models, echo, problems)
        if read := [model.name for model in models if model.is_read]:
            dbt.compile(read)
        with dbt.warehouse() as warehouse:
            tracer = Tracer(dbt.manifest, warehouse, echo, problems)
            decided = decide_all(folders, warehouse, models, tracer, rules, echo, problems)
    problems.refuse()
    assert rules is not None

    columns = [column for model in decided for column in model.columns]
    capabilities = {model.config.model: model.config.settings.capabilities for model in decided}
    wanted, policy = dict(seed_files(folders, columns, rules)), policy_digest(folders)
    wanted |= _model_files(folders, decided, policy, capabilities)
    for model in decided:
        echo("\n".join(summary(model)))
    if moved := changes((folders.seeds / f"{SEED_NAME}.csv").read_text("utf-8-sig"), columns):
        echo("\n".join(moved))
    if duties := sorted({rule.duty for rule in rules} - {""}):
        echo(f"Duties left to people ({', '.join(duties)}) are listed in {DUTIES_SEED}.csv.")
    if not decided:
        echo("No model is marked. Add `understudy: {}` to a model's `meta`, and sync again.")
    stale = differences(wanted, owned)
    is_private = any(engine.is_differentially_private for engine in capabilities.values())
    history = _sync_history(folders, is_private=is_private, check=check)
    if not check:
        apply_changes(wanted, stale)
        for mart in withdraw_unmarked(folders, list(capabilities)):
            echo(f"Withdrew {mart}, since its model is no longer marked.")
    return [path.relative_to(folders.root) for path in missing + stale + history]


def _model_files(
    folders: Folders, decided: Sequence[Decided], policy: str, capabilities: Mapping[str, Capabilities]
) -> Files:
    """Related models share one file of properties, in the folder of the one that exports them."""
    files = {folders.models / ".gitattributes": GIT_ATTRIBUTES} if decided else {}
    properties: dict[str, list[object]] = {}
    for model in decided:
        name = model.config.model
        synced = Synced(
            settings=model.config.digest(),
            policy=policy,
            seed=seed_digest(read_seed(write_seed(model.columns)), name),
            family=model.family,
            people=model.people,
            treatments=model.treatments,
            terms=model.terms,
        )
        nodes = thin_models(model.columns, synced, capabilities)
        files |= {folders.models / name / file: text for file, text in nodes.items()}
        described = node_properties(model.columns, model.family, model.descriptions, model.readings, capabilities[name])
        properties.setdefault(exporter(name, model.family), []).extend(described)
    for name, listed_nodes in properties.items():
        files[folders.models / name / f"{name}.yml"] = dump_yaml(
            compact({"version": 2, "models": listed_nodes}), NOTICE
        )
    return files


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
