"""The folders of a user's dbt project, and the files we generate in them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.storage.layout import Layout


@dataclass(frozen=True)
class Folders(Layout):
    models: Path
    seeds: Path

    @classmethod
    def of(cls, directory: Path) -> "Folders":
        root = directory.resolve()
        if not (root / "dbt_project.yml").is_file():
            raise UnderstudyError(
                f"{root} has no dbt_project.yml. Run this in a dbt project, "
                "or make one with `understudy init DIR --from FILE`."
            )
        settings = read_yaml(root / "dbt_project.yml")
        return cls(
            root,
            models=root / (settings.get("model-paths") or ["models"])[0] / "understudy",
            seeds=root / (settings.get("seed-paths") or ["seeds"])[0] / "understudy",
        )


def read_yaml(path: Path) -> Any:
    """The file as a mapping that remembers its comments and line numbers; empty if there is no file."""
    yaml = YAML()
    yaml.preserve_quotes = yaml.allow_duplicate_keys = True
    try:
        content = (yaml.load(path) if path.exists() else None) or {}
    except YAMLError as error:
        raise UnderstudyError(f"{path.name}: this is not valid YAML. Correct it:\n{error}") from None
    if not isinstance(content, dict):
        raise UnderstudyError(f"{path.name}: dbt expects `name: value` pairs here. Correct it.")
    return content
