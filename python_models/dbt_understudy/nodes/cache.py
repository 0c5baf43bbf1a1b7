"""Keeps each step's last result in `.understudy/`, so that an unchanged rebuild does no work.

Every step is a pure function of its inputs, so deleting the cache loses nothing but time.
"""

from collections.abc import Callable

import pyarrow as pa

from dbt_understudy.domain.digests import digest
from dbt_understudy.domain.files import write_whole
from dbt_understudy.nodes.runtime import project


def cached(model: str, step: str, key: str, compute: Callable[[], pa.Table]) -> tuple[pa.Table, bool]:
    """The step's result, and whether it was reused."""
    path = project().private("cache", model, f"{step}-{digest(key)}.arrow")
    if path.exists():
        return pa.ipc.open_file(path.read_bytes()).read_all(), True
    table = compute()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    for older in path.parent.glob(f"*{step}-*"):
        older.unlink(missing_ok=True)
    write_whole(path, memoryview(sink.getvalue()))
    return table, False
