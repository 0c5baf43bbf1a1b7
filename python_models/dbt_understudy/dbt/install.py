"""Adds understudy to a dbt project with no network, and without disturbing the user's files."""

from collections.abc import Sequence
from pathlib import Path

from dbt_understudy.dbt.folders import Folders
from dbt_understudy.dbt.generated import generated_paths, seed_files
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.storage.files import apply_changes, write_whole
from dbt_understudy.storage.secret import load_secret

IGNORED = (".understudy/", "/release/", "/.release.*/", "*.duckdb", "*.duckdb.wal")


def add_to_project(directory: Path, policies: Sequence[str]) -> None:
    folders = Folders.of(directory)
    packs = _packs_to_copy(folders, policies)
    generated_paths(folders)
    # The package's models read the seed, so the project needs one to parse before its first sync.
    empty = seed_files(folders, [])
    apply_changes(empty, [path for path in empty if not path.exists()])
    folders.policy_rules.mkdir(exist_ok=True)
    for path, content in packs.items():
        write_whole(path, content)
    ignore(folders.root, IGNORED)
    load_secret(folders)


def ignore(root: Path, patterns: Sequence[str]) -> None:
    path = root / ".gitignore"
    content = path.read_bytes() if path.exists() else b""
    if missing := [pattern for pattern in patterns if pattern.encode() not in content.splitlines()]:
        gap = b"\n" if content and not content.endswith(b"\n") else b""
        write_whole(path, content + gap + "".join(f"{pattern}\n" for pattern in missing).encode())


def _packs_to_copy(folders: Folders, policies: Sequence[str]) -> dict[Path, bytes]:
    sources = [find_policy(policy) for policy in policies]
    load_rules(sources, folders.policy_cache)
    packs: dict[Path, bytes] = {}
    for source in sources:
        target, content = folders.policy_rules / source.name, source.read_bytes()
        if packs.setdefault(target, target.read_bytes() if target.exists() else content) != content:
            raise UnderstudyError(f"policy_rules/{source.name} is already another policy. Rename one of the two.")
    return packs
