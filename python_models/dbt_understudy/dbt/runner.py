"""Runs dbt inside this process, quietly, and opens the warehouse the way the user's profile does."""

import json
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.contracts.connection import Connection
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.config.runtime import load_profile
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dbt_understudy.errors import Problems, UnderstudyError
from dbt_understudy.storage.layout import Layout


@dataclass(frozen=True)
class DbtOptions:
    profiles_dir: Path | None = None
    target: str | None = None
    variables: str = "{}"


class Dbt:
    """Its artefacts and logs go to the state's folder, so the user's own `target/` is left as it was."""

    def __init__(self, layout: Layout, options: DbtOptions) -> None:
        self._layout, self._root = layout, layout.root
        try:
            self._variables = dict(YAML(typ="safe", pure=True).load(options.variables), understudy_syncing=True)
        except (YAMLError, TypeError, ValueError):
            raise UnderstudyError("--vars: write a YAML mapping, such as '{region: north}'.") from None
        self._target = options.target
        self._flags = [
            *("--project-dir", str(layout.root), "--vars", json.dumps(self._variables, default=str)),
            *(
                "--target-path",
                str(layout.private("sync", "target")),
                "--log-path",
                str(layout.private("sync", "logs")),
            ),
            *("--log-level", "none", "--no-send-anonymous-usage-stats"),
            *(("--profiles-dir", str(options.profiles_dir.resolve())) if options.profiles_dir else ()),
            *(("--target", options.target) if options.target else ()),
        ]
        self.manifest = self._invoke(dbtRunner(), "parse").result
        adapter = self.manifest.metadata.adapter_type
        if adapter != "duckdb":
            raise UnderstudyError(
                f"profiles.yml: the target is {adapter}, and understudy needs dbt-duckdb. Pass --target."
            )

    def build(self, models: Sequence[str], problems: Problems) -> set[str]:
        """Builds these models and all they depend on, and names those that failed or were skipped."""
        kinds = [part for kind in ("model", "seed", "snapshot") for part in ("--resource-type", kind)]
        outcome = self._invoke(dbtRunner(), "build", *kinds, "--select", *(f"+{model}" for model in models))
        if failed := [result.node.original_file_path for result in outcome.result if result.status == "error"]:
            logs = self._layout.shown(self._layout.private("sync", "logs"))
            problems.add(
                f"{path}: dbt could not build this. Correct it and sync again. "
                f"dbt's error may quote real data, so it is in {logs}/dbt.log."
                for path in failed
            )
        return {result.node.name for result in outcome.result if result.status in ("error", "skipped")}

    def compile(self, models: Sequence[str]) -> None:
        """Puts the SQL of these models and their ancestors in the manifest."""
        selection = (f"+{model}" for model in models)
        self._invoke(
            dbtRunner(manifest=self.manifest), "compile", "--indirect-selection", "empty", "--select", *selection
        )

    @contextmanager
    def warehouse(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with chdir(self._root):
            credentials = load_profile(str(self._root), self._variables, target_override=self._target).credentials
            connection = Connection(type="duckdb", name="understudy", credentials=credentials)
            try:
                DuckDBConnectionManager.open(connection)
            except duckdb.Error as error:
                raise UnderstudyError(
                    f"The warehouse cannot be opened. Close any program that holds it.\n{error}"
                ) from None
            try:
                yield connection.handle.cursor()
            finally:
                connection.handle.close()

    def close(self) -> None:
        DuckDBConnectionManager.close_all_connections()

    def _invoke(self, runner: Any, *command: str) -> Any:
        # Relative paths in the profile and in models are relative to the project, as they are for `dbt build` there.
        with chdir(self._root):
            outcome = runner.invoke([*command, *self._flags])
        if outcome.exception:
            # Past parsing, a model's own queries run, and their errors can quote real values.
            details = (
                outcome.exception if command[0] == "parse" else self._layout.keep_private("sync", outcome.exception)
            )
            raise UnderstudyError(f"`dbt {command[0]}` failed. Correct this and sync again.\n{details}")
        return outcome
