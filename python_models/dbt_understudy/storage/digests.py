"""Content digests of configuration and code."""

import hashlib
import json
from functools import cache
from pathlib import Path


def digest(value: object) -> str:
    """SHA-256 of anything JSON can hold. Unkeyed: real rows go through `Secret` instead."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def folder_digest(folder: Path) -> str:
    """Identifies the code in a folder. An upgrade must not reuse cached work, even when the version has not moved."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))).hexdigest()
