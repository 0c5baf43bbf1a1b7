"""Installs the dbt package, and ends each build with a summary.

dbt loads this for every command in every project, so it imports little, and acts only where `understudy init` has run.
"""

import os
import shutil
from pathlib import Path
from typing import Any

import click
from dbt.flags import get_flags
from dbt.plugins.manager import dbtPlugin
from dbt_common.events.event_manager_client import get_event_manager

from dbt_understudy.storage.files import apply_changes, differences
from dbt_understudy.storage.layout import BUNDLE, Layout


class Understudy(dbtPlugin):  # type: ignore[misc]
    def initialize(self) -> None:
        context = click.get_current_context(silent=True)
        project = (context.obj or {}).get("project") if context else None
        if project is None:
            return
        root = Path(project.project_root).resolve()
        seeds = root / (project.seed_paths or ["seeds"])[0] / "understudy"
        if seeds.is_dir():
            install_package(Layout(root).package)
            link_package(Layout(root).package, root / project.packages_install_path / "understudy")
            get_event_manager().add_callback(_Watcher(Layout(root), seeds))


def install_package(folder: Path) -> None:
    """Copies in the dbt package that belongs with this library, so that no project commits it or holds a stale one."""
    sources = [path for part in ("macros", "models", "tests/generic") for path in (BUNDLE / part).rglob("*.*")]
    # pip compiles the Python models as it installs.
    wanted = {
        folder / path.relative_to(BUNDLE): path.read_text("utf-8")
        for path in [BUNDLE / "dbt_project.yml", *sources]
        if path.suffix != ".pyc"
    }
    present = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".partial"]
    apply_changes(wanted, differences(wanted, present))


def link_package(folder: Path, installed: Path) -> None:
    """Does for this package what `dbt deps` would, without fetching the project's others."""
    if installed.resolve() == folder.resolve():
        return
    if installed.is_symlink():
        installed.unlink()
    elif installed.exists():
        shutil.rmtree(installed)
    installed.parent.mkdir(parents=True, exist_ok=True)
    installed.symlink_to(os.path.relpath(folder, installed.parent.resolve()))


class _Watcher:
    """Notes how each node ends, and prints the summary after dbt's own."""

    def __init__(self, layout: Layout, seeds: Path) -> None:
        self._layout, self._seeds = layout, seeds
        self._results: dict[str, tuple[str, str]] = {}

    def __call__(self, event: Any) -> None:
        if event.info.name == "NodeFinished" and get_flags().WHICH in ("build", "run", "retry", "clone"):
            result = event.data.run_result
            self._results[event.data.node_info.node_name] = result.status, result.message
        elif event.info.name == "CommandCompleted" and self._results:
            from dbt_understudy.dbt.build_summary import print_summary

            print_summary(self._layout, self._seeds, self._results)
