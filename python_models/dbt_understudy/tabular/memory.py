"""How much of a table is held in memory at once. The rest stays in DuckDB."""

import duckdb

from dbt_understudy.tabular.sql import scratch

# The real rows that training and the attacks read, and the synthetic rows drawn or attacked at once: as cells, then as
# the least and the most rows.
_SAMPLE, _CHUNK = (8_000_000, 10_000, 400_000), (5_000_000, 2_000, 250_000)
TALL_ROWS = 1_000_000
_SETTING = "select current_setting('memory_limit'), current_setting('threads')"


def sample_rows(columns: int) -> int:
    return min(max(_SAMPLE[0] // columns, _SAMPLE[1]), _SAMPLE[2])


def chunk_rows(columns: int) -> int:
    return min(max(_CHUNK[0] // columns, _CHUNK[1]), _CHUNK[2])


def cap_memory(connection: duckdb.DuckDBPyConnection, rows: int, columns: int, megabytes: int = 1_200) -> int | None:
    """Has DuckDB spill a tall table to disk, unless its user set a limit. Left alone, it fills most of the machine."""
    if rows < TALL_ROWS:
        return None
    [(limit, threads)], [(usual, _)] = (session.sql(_SETTING).fetchall() for session in (connection, scratch()))
    if limit != usual:
        return None
    megabytes = max(megabytes, threads * max(250, 5 * columns))
    connection.execute(f"set memory_limit = '{megabytes}MB'")
    return megabytes
