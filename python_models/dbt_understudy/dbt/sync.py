"""`understudy sync`: from the policy and the marked models to the seed, thin models and contracts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.synced import Synced
from dbt_understudy.dbt.decisions import Decided
from dbt_understudy.dbt.examining import examine, missing_seeds
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.generated import GIT_ATTRIBUTES, NOTICE, generated_paths, seed_files
from dbt_understudy.dbt.properties import node_properties
from dbt_understudy.dbt.runner import DbtOptions
from dbt_understudy.dbt.sync_summary import changes, summary
from dbt_understudy.dbt.thin_models import exporter, thin_models
from dbt_understudy.dbt.yaml_text import compact, dump_yaml
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.account import stopping
from dbt_understudy.policy.files import policy_digest
from dbt_understudy.policy.seed import DUTIES_SEED, SEED_NAME, read_seed, seed_digest, write_seed
from dbt_understudy.progress import Log
from dbt_understudy.release.budget_ledger import start_history
from dbt_understudy.release.committed import COMMITTED, Committed
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.withdraw import withdraw_unmarked
from dbt_understudy.storage.files import Files, apply_changes, differences


class Stopped(UnderstudyError):
    """Some clauses must be reviewed first."""


def sync_project(directory: Path, options: DbtOptions, echo: Log, *, check: bool = False) -> list[Path]:
    """Returns the files that changed or, with `check`, that would."""
    folders = Folders.of(directory)
    missing = missing_seeds(folders)
    if check and missing:
        return [path.relative_to(folders.root) for path in missing]
    apply_changes(seed_files(folders, []), missing)
    examined = examine(folders, options, echo)
    if stops := stopping(examined.account):
        raise Stopped("\n".join(stops))

    rules, decided = examined.rules, examined.decided
    columns = [column for model in decided for column in model.columns]
    capabilities = {model.config.model: model.config.settings.capabilities for model in decided}
    wanted, policy = dict(seed_files(folders, columns, rules, examined.account)), policy_digest(folders)
    wanted |= _model_files(folders, decided, policy, capabilities)
    for model in decided:
        echo("\n".join(summary(model)))
    if moved := changes((folders.seeds / f"{SEED_NAME}.csv").read_text("utf-8-sig"), columns):
        echo("\n".join(moved))
    if duties := sorted({rule.duty for rule in rules} - {""}):
        echo(f"Duties left to people ({', '.join(duties)}) are listed in {DUTIES_SEED}.csv.")
    if waiting := sum(entry.awaits_review for entry in examined.account):
        echo(f"{waiting} of the policy's clauses would loosen columns once accepted. Run `understudy review`.")
    if not decided:
        echo("No model is marked. Add `understudy: {}` to a model's `meta`, and sync again.")
    stale = differences(wanted, generated_paths(folders))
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
            nestings=model.decision.nestings,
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
