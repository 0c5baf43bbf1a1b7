"""Adds understudy to a dbt project with no network, and without disturbing the user's files."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from ruamel.yaml import YAML

from dbt_understudy.dbt.folders import Folders, read_yaml
from dbt_understudy.dbt.generated import generated_paths, seed_files
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.storage.files import apply_changes, write_whole
from dbt_understudy.storage.secret import load_secret

IGNORED = (".understudy/", "/release/", "/.release.*/", "*.duckdb", "*.duckdb.wal", "/vendor/understudy/")


def add_to_project(directory: Path, policies: Sequence[str]) -> None:
    folders = Folders.of(directory)
    packs = _packs_to_copy(folders, policies)
    generated_paths(folders)
    _declare_package(folders)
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


def _declare_package(folders: Folders) -> None:
    dependencies = folders.root / "dependencies.yml"
    path = dependencies if "packages" in read_yaml(dependencies) else folders.root / "packages.yml"
    content, local = read_yaml(path), folders.package.relative_to(folders.root).as_posix()
    packages = content.get("packages") or []
    if any(isinstance(package, dict) and package.get("local") == local for package in packages):
        return
    if folders.package.exists() and read_yaml(folders.package / "dbt_project.yml").get("name") != "understudy":
        raise UnderstudyError(f"{local} already holds something else. Move it away, and try again.")

    # Adding one line keeps every other byte; only a list written in [brackets] has to be written out again.
    text = path.read_bytes().decode() if path.exists() else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    text += newline if text and not text.endswith("\n") else ""
    if "packages" not in content:
        text += f"packages:{newline}  - local: {local}{newline}"
    elif heading := re.search(r"^\ufeff?packages:[ \t]*(#.*)?\r?\n(?!\s*\[)", text, re.MULTILINE):
        item = re.search(r"^( *)-", text[heading.end() :], re.MULTILINE) if packages else None
        text = f"{text[: heading.end()]}{item[1] if item else '  '}- local: {local}{newline}{text[heading.end() :]}"
    else:
        content["packages"] = packages
        packages.append({"local": local})
        out = io.StringIO()
        YAML().dump(content, out)
        text = out.getvalue()
    write_whole(path, text.encode())
