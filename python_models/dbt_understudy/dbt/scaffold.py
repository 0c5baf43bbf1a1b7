"""`understudy init DIR --from FILE...`: a whole synced dbt project, with one marked model for each table."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import duckdb

from dbt_understudy.dbt.install import add_to_project, ignore
from dbt_understudy.dbt.mart_tests import key_text
from dbt_understudy.dbt.runner import DbtOptions
from dbt_understudy.dbt.sync import Stopped, sync_project
from dbt_understudy.dbt.yaml_text import as_jinja_text, dump_yaml
from dbt_understudy.errors import UnderstudyError, did_you_mean, refuse
from dbt_understudy.ingest.tables import read_tables
from dbt_understudy.policy.keys import propose
from dbt_understudy.release.parquet import restoring_casts, write_parquet
from dbt_understudy.storage.layout import Layout
from dbt_understudy.structure.keys.proposals import Proposal
from dbt_understudy.tabular.memory import cap_memory
from dbt_understudy.tabular.sql import column_types, connect, glob_literal

WAREHOUSE = "warehouse.duckdb"
_MADE = (
    *("dbt_project.yml", "profiles.yml", "packages.yml", "dependencies.yml", WAREHOUSE, ".understudy"),
    *("data", "models", "seeds", "policy_rules", "vendor", "dbt_packages", "release"),
)
_PROJECT = """\
name: synthetic_marts
version: "1.0.0"
config-version: 2
profile: synthetic_marts

flags:
  send_anonymous_usage_stats: false
"""
_PROFILE = f"""\
synthetic_marts:
  target: local
  outputs:
    local:
      type: duckdb
      path: {WAREHOUSE}
      threads: 4
      config_options:
        autoinstall_known_extensions: false
"""


def make_project(
    directory: Path,
    files: Sequence[Path],
    policies: Sequence[str],
    public: Mapping[str, str],
    echo: Callable[[str], None],
) -> None:
    """Works in a temporary folder, so that bad input leaves nothing behind. `public` has a reason for each table."""
    if taken := [name for name in _MADE if (directory / name).exists()]:
        raise UnderstudyError(
            f"{directory} already has {taken[0]}, and nothing is ever overwritten. Choose a new folder or, to add "
            "understudy to the project there, run `understudy init` in it without --from."
        )
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch).resolve()
        (draft / "dbt_project.yml").write_text(_PROJECT)
        (draft / "profiles.yml").write_text(_PROFILE)
        add_to_project(draft, policies)
        for folder in ("data", "models"):
            (draft / folder).mkdir()
        names = [_add_model(draft, _model_name(n), rows, file) for file in files for n, rows in read_tables(file)]
        reasons = {_model_name(name): reason for name, reason in public.items()}
        refuse([f'--public: no table is named "{n}". {did_you_mean(n, names)}' for n in reasons if n not in names])
        with connect() as connection:
            paths = {name: glob_literal(draft / "data" / f"{name}.parquet") for name in names}
            tables = {n: connection.sql(f"from read_parquet({p}, hive_partitioning = false)") for n, p in paths.items()}
            cap_memory(connection, max(map(len, tables.values())), max(len(table.columns) for table in tables.values()))
            for proposal in propose(tables).values():
                _describe(draft, proposal, reasons.get(proposal.name))
        stopped = None
        try:
            sync_project(draft, DbtOptions(profiles_dir=draft, target="local"), echo)
        except Stopped as error:
            # A review needs the project, so it is kept.
            stopped = error

        # These remember the temporary folder's path.
        for folder in ("target", "logs"):
            shutil.rmtree((state := Layout(draft).state) / "sync" / folder, ignore_errors=True)
        directory.mkdir(parents=True, exist_ok=True)
        ignored = (draft / ".gitignore").read_text().splitlines()
        ignore(directory, [*ignored, "/data/", "/target/", "/logs/", "/dbt_packages/", ".user.yml"])
        if state.resolve().is_relative_to(draft.resolve()):
            Layout(directory).state.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(state, Layout(directory).state)
        for name in _MADE:
            if (draft / name).exists():
                shutil.move(draft / name, directory / name)
        _repoint_views(directory.resolve(), draft)
    if stopped:
        raise UnderstudyError(f"{directory} is made, but is not synced yet.\n{stopped}")


def _repoint_views(root: Path, draft: Path) -> None:
    """Each model's view names its file, which has moved. Without this, the next `sync` would build them all again."""
    old, new = (glob_literal(folder)[1:-1] for folder in (draft, root))
    with connect(str(root / WAREHOUSE)) as connection:
        for (sql,) in connection.sql("select sql from duckdb_views() where not internal").fetchall():
            connection.execute(sql.replace("CREATE VIEW", "create or replace view", 1).replace(old, new))


def _model_name(table: str) -> str:
    plain = unicodedata.normalize("NFKD", table).encode("ascii", "ignore").decode().lower()
    name = re.sub(r"[^a-z0-9]+", "_", plain).strip("_")
    return name if name[:1].isalpha() else f"table_{name}".rstrip("_")


def _add_model(draft: Path, name: str, rows: duckdb.DuckDBPyRelation, file: Path) -> str:
    data = draft / "data" / f"{name}.parquet"
    refuse([f'{file}: another table is also named "{name}". Rename one of the two.'] if data.exists() else [])
    write_parquet(rows, data)
    casts = as_jinja_text(", ".join(restoring_casts(column_types(rows)).values()))
    (draft / "models" / f"{name}.sql").write_text(
        f"select *{f' replace ({casts})' if casts else ''}\n"
        f'from read_parquet({{{{ understudy.project_path("data/{name}.parquet") }}}}, hive_partitioning = false)\n',
        encoding="utf-8",
    )
    return name


def _describe(draft: Path, proposal: Proposal, reason: str | None) -> None:
    name, settings = proposal.name, {} if reason is None else {"public": True, "reason": as_jinja_text(reason)}
    tests: list[tuple[str, tuple[str, ...], dict[str, str]]] = [("unique", key, {}) for key in proposal.keys]
    for reference in proposal.references:
        target = {"to": f"ref('{reference.parent}')", "field": key_text(reference.parent_columns)}
        tests.append(("relationships", reference.columns, target))
    on_columns: dict[str | None, list[object]] = {}
    for test, columns, arguments in tests:
        arguments |= {"column_name": key_text(columns)} if len(columns) > 1 else {}
        # Failing outright would skip understudy's own handling. Stored failures would be real ids.
        body = {"arguments": arguments} if arguments else {}
        config = {"config": {"severity": "warn", "store_failures": False}}
        on_columns.setdefault(columns[0] if len(columns) == 1 else None, []).append({test: body | config})
    model: dict[str, object] = {"name": name, "config": {"meta": {"understudy": settings}}}
    if None in on_columns:
        model["data_tests"] = on_columns[None]
    if listed := [
        {"name": as_jinja_text(n), "quote": True, "data_tests": column_tests}
        for n, column_tests in on_columns.items()
        if n
    ]:
        model["columns"] = listed
    comment = "Yours to edit. Run `understudy sync` after a change."
    (draft / "models" / f"{name}.yml").write_text(
        dump_yaml({"version": 2, "models": [model]}, comment), encoding="utf-8"
    )
