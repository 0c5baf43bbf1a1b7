"""Reads `policy_rules/`: the built-in levels and categories, and the packs in force."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbt_understudy.domain.columns import Level, Record, Replacement, Role
from dbt_understudy.domain.digests import digest
from dbt_understudy.domain.errors import UnderstudyError, did_you_mean, refuse
from dbt_understudy.domain.layout import BUNDLE, Layout
from dbt_understudy.domain.settings import Ceilings, parse

BUILT_IN = BUNDLE / "policy_rules"
DEFAULT_PACK = "gdpr"


class Thresholds(Record):
    min_individuals: int
    max_ks: float
    max_attack_excess: float


class Category(Record):
    role: Role
    replacement: Replacement = "fake_code"
    names: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


class Taxonomy(Record):
    subject: tuple[str, ...]
    other_person: tuple[str, ...]
    code: tuple[str, ...]
    categories: dict[str, Category]


class Rule(Ceilings):
    id: str
    location: str
    summary: str = ""
    categories: tuple[str, ...]
    sensitivity: Level


class Pack(Record):
    format: Literal[1]
    rules: tuple[dict[str, Any], ...]


@cache
def levels() -> dict[Level, Thresholds]:
    return {level: Thresholds(**figures) for level, figures in _read(BUILT_IN / "levels.yml").items()}


@cache
def taxonomy() -> Taxonomy:
    return Taxonomy(**_read(BUILT_IN / "categories.yml"))


def find_pack(name_or_file: str) -> Path:
    packs = {path.stem: path for path in sorted((BUILT_IN / "packs").iterdir())}
    if name_or_file in packs:
        return packs[name_or_file]
    if Path(name_or_file).is_file():
        return Path(name_or_file)
    raise UnderstudyError(
        f'--policy: "{name_or_file}" is neither a file nor a pack. {did_you_mean(name_or_file, packs)}'
    )


def policy_files(layout: Layout) -> list[Path]:
    """The project's own policy files or, where it has none, the default pack."""
    folder = layout.policy_rules
    visible = (p for p in folder.rglob("*") if not any(part.startswith(".") for part in p.relative_to(folder).parts))
    return sorted(path for path in visible if path.is_file()) or [find_pack(DEFAULT_PACK)]


def policy_digest(layout: Layout) -> str:
    """Changes whenever the same columns could get another decision."""
    files = [BUILT_IN / "levels.yml", BUILT_IN / "categories.yml", *policy_files(layout)]
    # Git may check a file out with either line ending.
    return digest([hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() for path in files])


def load_rules(files: Sequence[Path]) -> list[Rule]:
    rules: dict[str, Rule] = {}
    problems = []
    for path in files:
        place = f"policy_rules/{path.name}"
        if path.suffix.lower() not in (".yml", ".yaml"):
            raise UnderstudyError(
                f"{place}: only YAML packs can be read, and a policy is never skipped. "
                "Write its rules as a pack (see docs/policy.md), and move this file out of policy_rules/."
            )
        for number, raw in enumerate(parse(Pack, _read(path), place).rules, start=1):
            rule = parse(Rule, raw, f"{place}, rule {number}")
            if rules.setdefault(rule.id, rule) != rule:
                problems.append(f'{place}: another rule has the id "{rule.id}". Give each its own.')
            known = taxonomy().categories
            problems += [
                f'{place}, {rule.id}: "{name}" is not a category. {did_you_mean(name, known)}'
                for name in rule.categories
                if name not in known
            ]
    refuse(problems)
    return list(rules.values())


def _read(path: Path) -> Any:
    try:
        return YAML(typ="safe").load(path)
    except YAMLError as error:
        raise UnderstudyError(f"policy_rules/{path.name}: this is not valid YAML. Correct it:\n{error}") from None
