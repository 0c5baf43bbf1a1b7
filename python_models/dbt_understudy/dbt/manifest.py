"""Finds the marked models in dbt's manifest, and what the project already declares about them."""

import re
from dataclasses import dataclass
from typing import Any

from dbt_understudy.config.declarations import Declaration, read_declarations
from dbt_understudy.config.model_config import ModelConfig, is_marked, settings_in
from dbt_understudy.config.settings import META_KEY
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.engines.registry import engine_of
from dbt_understudy.errors import Problems, UnderstudyError
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.storage.digests import digest
from dbt_understudy.tabular.macros import call_macro

_CONFIG = re.compile(r"\{\{-?\s*config\s*\(.*?\)\s*-?\}\}", re.DOTALL)


@dataclass(frozen=True)
class MarkedModel:
    name: str
    node: Any
    ancestors: list[Any]
    declarations: tuple[Declaration, ...]
    column_meta: dict[str, dict[str, Any]]
    # The settings on the columns of its ancestors.
    upstream: dict[str, dict[str, Any]]

    @property
    def is_read(self) -> bool:
        """Whether its engine reads real rows. If not, the model is not built either."""
        return bool(engine_of(settings_in(self.node.config.meta)).settings.capabilities.reads_real_rows)

    @property
    def code(self) -> str:
        """Changes when the code of the model, or of anything upstream, does. Its config is no part of that."""
        return digest(
            {node.unique_id: _code(node) for node in [self.node, *self.ancestors] if hasattr(node, "checksum")}
        )

    def config(self, columns: list[str], problems: Problems) -> ModelConfig:
        return parse_model_config(
            model=self.name,
            path=_path(self.node),
            meta=self.node.config.meta,
            column_meta=self.column_meta,
            columns=columns,
            upstream=self.upstream if self.is_read else {},
            declarations=self.declarations,
            problems=problems,
        )


def marked_models(manifest: Any, folders: Folders, problems: Problems) -> list[MarkedModel]:
    """The manifest is read by the macros that a build reads it with, so the two agree."""
    found, unmarked, graph = [], [], manifest.flat_graph
    for node in manifest.nodes.values():
        folder = (folders.root / node.original_file_path).parent
        is_generated = folder == folders.seeds or folders.models in folder.parents
        is_ours = node.package_name == manifest.metadata.project_name and not is_generated
        if not is_ours or node.resource_type not in ("model", "seed", "snapshot"):
            continue
        with problems.caught():
            if not is_marked(node.config.meta, place_of(node)):
                unmarked.append(node)
            elif getattr(node, "version", None) is None or node.is_latest_version:
                _require_markable(node)
                flat = graph["nodes"][node.unique_id]
                declarations = read_declarations(**call_macro("declared_tests", flat, graph))
                meta, upstream = call_macro("column_meta", flat), call_macro("upstream_settings", flat, graph)
                found.append(MarkedModel(node.name, node, _ancestors(manifest, node), declarations, meta, upstream))
    read = {ancestor.unique_id for model in found for ancestor in model.ancestors}
    problems.add(
        f"{place_of(node)}: its columns have understudy settings, but the model is not marked, and no marked "
        "model reads it. Add `understudy: {}` to the model's `meta`, or `understudy: false` to leave it out."
        for node in unmarked
        if META_KEY not in node.config.meta
        and node.unique_id not in read
        and any(META_KEY in meta for meta in column_meta(manifest, node).values())
    )
    return sorted(found, key=lambda model: model.name)


def place_of(node: Any) -> str:
    return f"{_path(node)}, {node.name}"


def column_meta(manifest: Any, node: Any) -> dict[str, dict[str, Any]]:
    graph = manifest.flat_graph
    return dict(call_macro("column_meta", graph["nodes"].get(node.unique_id) or graph["sources"][node.unique_id]))


def parents_of(manifest: Any, node: Any) -> list[Any]:
    ids = dict.fromkeys(getattr(getattr(node, "depends_on", None), "nodes", ()))
    return [parent for id_ in ids if (parent := manifest.nodes.get(id_) or manifest.sources.get(id_))]


def _path(node: Any) -> str:
    return str(node.patch_path or node.original_file_path).split("://")[-1]


def _code(node: Any) -> str:
    return _CONFIG.sub("", node.raw_code).strip() or str(node.checksum.checksum)


def _require_markable(node: Any) -> None:
    if node.config.materialized == "ephemeral":
        raise UnderstudyError(
            f"{place_of(node)}: an ephemeral model cannot be marked. Materialize it as a view or a table."
        )
    if not re.fullmatch(r"[A-Za-z0-9_]+", node.name):
        raise UnderstudyError(
            f"{place_of(node)}: a marked model's name may hold only letters, digits and _. Rename it."
        )


def _ancestors(manifest: Any, node: Any) -> list[Any]:
    found, waiting = {}, parents_of(manifest, node)
    while waiting:
        if (current := waiting.pop()).unique_id not in found:
            found[current.unique_id] = current
            waiting += parents_of(manifest, current)
    return list(found.values())
