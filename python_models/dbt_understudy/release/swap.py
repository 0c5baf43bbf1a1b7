"""Replaces one directory with another in a single step."""

import ctypes
import os
from pathlib import Path

_CURRENT_DIRECTORY = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS


def switch_in(new: Path, live: Path, spare: Path) -> None:
    """Afterwards `live` is the new directory, and the old one is at `new` or at `spare`."""
    if not live.exists():
        new.rename(live)
    elif not exchange(new, live):
        # Some network and virtual file systems cannot exchange. If we die between these two, `recover` mends it.
        live.rename(spare)
        new.rename(live)


def recover(live: Path, spare: Path) -> None:
    if spare.exists() and not live.exists():
        spare.rename(live)


def exchange(first: Path, second: Path) -> bool:
    libc = ctypes.CDLL(None)
    a, b = os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(_CURRENT_DIRECTORY, a, _CURRENT_DIRECTORY, b, _EXCHANGE) == 0)
    return hasattr(libc, "renamex_np") and libc.renamex_np(a, b, _EXCHANGE) == 0
