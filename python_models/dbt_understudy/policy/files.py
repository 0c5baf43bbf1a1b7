"""Finds policy files, built in and in the user's project."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbt_understudy.errors import UnderstudyError, did_you_mean
from dbt_understudy.storage.digests import digest
from dbt_understudy.storage.layout import BUNDLE, Layout

BUILT_IN = BUNDLE / "policy_rules"
DEFAULT_PACK = "gdpr"


@cache
def built_in(name: str) -> Any:
    return read_policy_yaml(BUILT_IN / name)


def read_policy_yaml(path: Path) -> Any:
    try:
        # The C parser, where it is installed, reads only YAML 1.1.
        return YAML(typ="safe", pure=True).load(path)
    except YAMLError as error:
        raise UnderstudyError(f"policy_rules/{path.name}: this is not valid YAML. Correct it:\n{error}") from None


def find_policy(name_or_file: str) -> Path:
    packs = {path.stem: path for path in sorted((BUILT_IN / "packs").iterdir())}
    if name_or_file in packs:
        return packs[name_or_file]
    if Path(name_or_file).is_file():
        return Path(name_or_file)
    raise UnderstudyError(f'"{name_or_file}" is neither a file nor a pack. {did_you_mean(name_or_file, packs)}')


def policy_files(layout: Layout) -> list[Path]:
    """The project's own policy files or, where it has none, the default pack."""
    folder = layout.policy_rules
    # Word keeps a lock file named ~$... beside a document while it is open.
    visible = (
        p for p in folder.rglob("*") if not any(part.startswith((".", "~$")) for part in p.relative_to(folder).parts)
    )
    return sorted(path for path in visible if path.is_file()) or [find_policy(DEFAULT_PACK)]


def policy_digest(layout: Layout) -> str:
    """Changes whenever the same columns could get another decision."""
    files = [*sorted(BUILT_IN.glob("*.yml")), *policy_files(layout), *filter(Path.exists, [layout.review])]
    # Git may check a file out with either line ending.
    return digest([hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() for path in files])
