"""Comparing files, and writing them so that a crash leaves the old one or the new one."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path


def flush(path: Path) -> None:
    """Forces a file or a directory to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: bytes | memoryview | Path) -> None:
    """A path is copied."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if isinstance(content, Path):
            shutil.copyfile(content, partial)
        else:
            partial.write_bytes(content)
        flush(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def holds(path: Path, text: str) -> bool:
    """Whether the file has this text, with either line ending."""
    return path.is_file() and path.read_text("utf-8", "replace") == text


Files = Mapping[Path, str]


def differences(wanted: Files, owned: list[Path]) -> list[Path]:
    """The files to write or, being ours and no longer wanted, to delete."""
    stale = [path for path, text in wanted.items() if not holds(path, text)]
    return sorted(stale + [path for path in owned if path not in wanted])


def apply_changes(wanted: Files, changed: list[Path]) -> None:
    for path in changed:
        if path in wanted:
            write_whole(path, wanted[path].encode())
        else:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
