"""Keeps each step's last result in the state's folder, so that an unchanged rebuild does no work.

Deleting it ends a `keep_days` early, and costs a private model its epsilon again. Otherwise it loses only time.
A result that is damaged counts as deleted.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from dbt_understudy.nodes.runtime import project
from dbt_understudy.storage.digests import digest, file_digest
from dbt_understudy.storage.files import flush, write_whole

_DIGEST = "sha256"


class Cache:
    """Each target has its own, so that a development build evicts nothing of production's."""

    def __init__(self, model: str, target: str) -> None:
        self._folder = ("cache", model, digest(target)[:12])

    def has(self, step: str, key: str) -> bool:
        return _read(self._path(step, key)) is not None

    def has_any(self, step: str) -> bool:
        """For a step whose result is a folder."""
        return any(map(_is_whole, self._path(step, "").parent.glob(f"{step}-*")))

    def get(self, step: str, key: str, compute: Callable[[], pa.Table]) -> tuple[pa.Table, bool]:
        """The step's result, and whether it was reused."""
        path = self._path(step, key)
        if (table := _read(path)) is not None:
            return table, True
        table = compute()
        sink = pa.BufferOutputStream()
        with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(table)
        for older in path.parent.glob(f"*{step}-*"):
            older.unlink(missing_ok=True)
        write_whole(path, memoryview(sink.getvalue()))
        write_whole(path.with_suffix(f".{_DIGEST}"), str(file_digest(path)).encode())
        return table, False

    def folder(self, step: str, key: str, fill: Callable[[Path], None]) -> tuple[Path, bool]:
        """The same, for a result of several files."""
        path = self._path(step, key).with_suffix("")
        if _is_whole(path):
            return path, True
        with TemporaryDirectory(dir=path.parent, prefix=f".{step}-") as draft:
            (filled := Path(draft) / "files").mkdir()
            fill(filled)
            (filled / _DIGEST).write_bytes(_folder_digest(filled))
            for older in set(path.parent.glob(f"*{step}-*")) - {Path(draft)}:
                shutil.rmtree(older) if older.is_dir() else older.unlink()
            for file in filled.iterdir():
                flush(file)
            filled.rename(path)
        return path, False

    def _path(self, step: str, key: str) -> Path:
        return project().private(*self._folder, f"{step}-{digest(key)}.arrow")


def _read(path: Path) -> pa.Table | None:
    """A generator of format 2 was stored with no digest beside it, and carries one of its weights."""
    recorded = path.with_suffix(f".{_DIGEST}")
    if not path.exists() or (recorded.exists() and recorded.read_bytes() != str(file_digest(path)).encode()):
        return None
    try:
        return pa.ipc.open_file(path.read_bytes()).read_all()
    except (pa.ArrowException, OSError):
        return None


def _is_whole(folder: Path) -> bool:
    return (folder / _DIGEST).is_file() and (folder / _DIGEST).read_bytes() == _folder_digest(folder)


def _folder_digest(folder: Path) -> bytes:
    return digest({path.name: file_digest(path) for path in folder.iterdir() if path.name != _DIGEST}).encode()
