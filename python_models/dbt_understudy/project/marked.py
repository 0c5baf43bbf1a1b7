"""Finds the marked models in dbt's manifest, and what the project already declares about them."""

import re
from dataclasses import dataclass
from typing import Any

from dbt_understudy.domain.digests import digest
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.settings import is_marked
from dbt_understudy.project.folders import Folders


@dataclass(frozen=True)
class MarkedModel:
    name: str
    relation: str
    path: str
    meta: dict[str, Any]
    column_meta: dict[str, dict[str, Any]]
    keys: list[str]
    # Changes when the code of the model, or of anything upstream, does.
    lineage: str


def marked_models(manifest: Any, folders: Folders) -> list[MarkedModel]:
    found = []
    for node in manifest.nodes.values():
        if (
            node.resource_type not in ("model", "seed", "snapshot")
            or node.package_name != manifest.metadata.project_name
        ):
            continue
        generated = (folders.root / node.original_file_path).parent
        if generated == folders.seeds or folders.models in generated.parents:
            continue
        path = (node.patch_path or node.original_file_path).split("://")[-1]
        place = f"{path}, {node.name}"
        column_meta = {name: column.meta | column.config.meta for name, column in node.columns.items()}
        if not is_marked(node.config.meta, place):
            if "understudy" not in node.config.meta and any("understudy" in meta for meta in column_meta.values()):
                raise UnderstudyError(
                    f"{place}: its columns have understudy settings, but the model is not marked. "
                    "Add `understudy: {}` to the model's `meta`, or `understudy: false` to leave it out."
                )
            continue
        if getattr(node, "version", None) is not None and not node.is_latest_version:
            continue
        if node.config.materialized == "ephemeral":
            raise UnderstudyError(f"{place}: an ephemeral model cannot be marked. Materialize it as a view or a table.")
        if not re.fullmatch(r"[A-Za-z0-9_]+", node.name):
            raise UnderstudyError(f"{place}: a marked model's name may hold only letters, digits and _. Rename it.")
        found.append(
            MarkedModel(
                name=node.name,
                relation=node.relation_name,
                path=path,
                meta=node.config.meta,
                column_meta=column_meta,
                keys=_keys(manifest, node),
                lineage=_lineage(manifest, node),
            )
        )
    return sorted(found, key=lambda model: model.name)


def _keys(manifest: Any, node: Any) -> list[str]:
    """Columns with a `unique` test, or a one-column unique or primary key constraint."""
    unique = ("unique", "primary_key")
    keys = [name for name, column in node.columns.items() if any(c.type in unique for c in column.constraints)]
    keys += [c.columns[0] for c in getattr(node, "constraints", ()) if c.type in unique and len(c.columns) == 1]
    for test in manifest.nodes.values():
        if getattr(test, "attached_node", None) == node.unique_id and test.test_metadata.name == "unique":
            keys += [] if test.config.where else [test.test_metadata.kwargs.get("column_name", "")]
    return keys


def _lineage(manifest: Any, node: Any) -> str:
    checksums, waiting = {}, [node.unique_id]
    while waiting:
        current = manifest.nodes.get(waiting.pop())
        if current and current.unique_id not in checksums:
            checksums[current.unique_id] = current.checksum.checksum
            waiting += current.depends_on_nodes
    return digest(checksums)
