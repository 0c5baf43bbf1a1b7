"""Builds the next `release/` beside the current one, then switches it in. No released file is ever changed in place."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.database import DATABASE, write_database
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.swap import recover, switch_in
from dbt_understudy.storage.files import flush
from dbt_understudy.storage.layout import Layout, mart_name

REVOKED = "revoked.json"
# Fills a model's folder. None takes the folder out of the release.
Writer = Callable[[Path], None] | None
Publish = Callable[[Mapping[str, Writer]], None]


@contextmanager
def publishing(layout: Layout) -> Iterator[Publish]:
    """Holds the release still. The function given changes some models' marts together, keeping all others."""
    live = layout.release.resolve()
    staged, spare = (live.with_name(f".{live.name}.{suffix}") for suffix in ("next", "previous"))

    def tidy() -> None:
        recover(live, spare)
        for folder in (staged, spare):
            shutil.rmtree(folder, ignore_errors=True)

    def publish(writers: Mapping[str, Writer]) -> None:
        try:
            _stage(layout, staged, live, writers)
            switch_in(staged, live, spare)
            flush(live.parent)
        except (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise UnderstudyError(
                f"release/: the new release could not be written ({error}). The last one is untouched. "
                "Check that the disk has room and that the folder can be renamed, then try again."
            ) from None
        finally:
            tidy()

    with FileLock(layout.private("release.lock")):
        tidy()
        yield publish


def _stage(layout: Layout, staged: Path, live: Path, writers: Mapping[str, Writer]) -> None:
    staged.mkdir(parents=True)
    if live.exists():
        replaced = [*map(mart_name, writers), DATABASE, f"{DATABASE}.wal", REVOKED]
        shutil.copytree(
            live,
            staged,
            symlinks=True,
            ignore=lambda folder, _: replaced if Path(folder) == live else [],
            copy_function=_link_or_copy,
            dirs_exist_ok=True,
        )
    written = [staged / DATABASE]
    for model, writer in writers.items():
        if writer:
            (folder := staged / mart_name(model)).mkdir()
            writer(folder)
            written += [*folder.iterdir(), folder]
    if recalled := Ledger(layout).recalled():
        listed = [
            {
                "mart": mart_name(e.model),
                "release": e.release,
                "rows_fingerprint": e.rows_fingerprint,
                "at": e.at.isoformat(),
            }
            for e in recalled
        ]
        (staged / REVOKED).write_text(json.dumps({"format": 1, "revoked": listed}, indent=1))
        written.append(staged / REVOKED)
    write_database(staged)
    for path in [*written, staged]:
        flush(path)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
