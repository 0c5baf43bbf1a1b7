"""Builds the next `release/` beside the current one, then switches it in. No released file is ever changed in place."""

import filecmp
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
from filelock import FileLock

from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.files import flush
from dbt_understudy.domain.layout import Layout, mart_name
from dbt_understudy.domain.sql import as_typed, connect, glob_literal, quote
from dbt_understudy.release.parquet import restoring_casts, stored_types, write_parquet
from dbt_understudy.release.swap import recover, switch_in

DATA = "data.parquet"
DATABASE = "marts.duckdb"


@dataclass(frozen=True)
class Mart:
    text: pa.Table
    types: Mapping[str, str]


def publish(layout: Layout, marts: Mapping[str, Mart]) -> bool:
    """Releases these models' marts together, keeping all others. Returns whether anything changed."""
    live = layout.release.resolve()
    staged, spare = (live.with_name(f".{live.name}.{suffix}") for suffix in ("next", "previous"))
    with FileLock(layout.private("release.lock")):
        try:
            recover(live, spare)
            _discard(staged, spare)
            changed = _stage(staged, live, {mart_name(model): mart for model, mart in marts.items()})
            if changed:
                switch_in(staged, live, spare)
                flush(live.parent)
        except (OSError, duckdb.IOException) as error:
            raise UnderstudyError(
                f"release/: the new release could not be written ({error}). The last one is untouched. "
                "Check that the disk has room and that the folder can be renamed, then run `dbt build`."
            ) from None
        finally:
            recover(live, spare)
            _discard(staged, spare)
    return changed


def _stage(staged: Path, live: Path, marts: Mapping[str, Mart]) -> bool:
    for name, mart in marts.items():
        (staged / name).mkdir(parents=True)
        with connect() as connection:
            write_parquet(as_typed(connection, mart.text, mart.types), staged / name / DATA)
    filecmp.clear_cache()
    same, _, _ = filecmp.cmpfiles(staged, live, [f"{name}/{DATA}" for name in marts], shallow=False)
    if len(same) == len(marts) and (live / DATABASE).exists():
        return False

    if live.exists():
        replaced = [*marts, DATABASE, f"{DATABASE}.wal"]
        shutil.copytree(
            live,
            staged,
            symlinks=True,
            ignore=lambda folder, _: replaced if Path(folder) == live else [],
            copy_function=_link_or_copy,
            dirs_exist_ok=True,
        )
    _write_database(staged)
    for path in [*(staged / name / part for name in marts for part in (DATA, "")), staged / DATABASE, staged]:
        flush(path)
    return True


def _write_database(staged: Path) -> None:
    """A fresh file each time: a reused one keeps the bytes of dropped tables, and a reader's lock would block us."""
    with connect(str(staged / DATABASE)) as connection:
        for path in sorted(staged.glob(f"{mart_name('*')}/{DATA}")):
            types = stored_types(path)
            casts = restoring_casts(types)
            select = ", ".join(casts.get(name, quote(name)) for name in types)
            source = f"read_parquet({glob_literal(path)}, hive_partitioning = false)"
            connection.execute(f"create table {quote(path.parent.name)} as select {select} from {source}")
        # Closing would checkpoint too, but would hide a full disk.
        connection.execute("checkpoint")


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _discard(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
