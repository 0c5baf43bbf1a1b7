"""Draws a job's chunks on a Spark cluster, one task each. A task that is lost is drawn again, to the same rows."""

import atexit
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from dbt_understudy.extras import require_extra
from dbt_understudy.pipeline.sampling_job import Job
from dbt_understudy.tabular.sql import as_typed, no_rows, scratch

UNAUDITED = "understudy_unaudited"
_LOCAL = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
# Other types reach Spark as text.
_NATIVE = ("BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL", "DATE", "TIMESTAMP")


def session_for(master: str) -> Any:
    """The running session, or else one for this master. "session" leaves the master to Spark's configuration."""
    require_extra("spark", "The `spark` setting")
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.appName("understudy").config("spark.ui.showConsoleProgress", "false")
    if master.startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        builder = builder.config(map=dict(_LOCAL))
    session = (builder if master == "session" else builder.master(master)).getOrCreate()
    # Left to its own shutdown, the JVM prints stack traces after dbt's last line.
    atexit.register(session.stop)
    return session


def stage(job: Job, session: Any, folder: Path) -> None:
    """Writes each chunk as text, in columns numbered from c0. The files sort in the chunks' order."""
    names = [f"c{j}" for j in range(len(job.generator.spec.released_types))]
    schema = ", ".join(f"{name} string" for name in names)
    _frame(job, session, schema, lambda rows: rows.rename_columns(names)).write.mode("append").parquet(
        f"file://{folder}"
    )


def unaudited_frame(job: Job, session: Any) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    columns = job.generator.spec.released_types
    types = {name: kind if kind.partition("(")[0] in _NATIVE else "VARCHAR" for name, kind in columns.items()}

    def typed(rows: pa.Table) -> pa.Table:
        return as_typed(scratch(), rows, types).project(f"*, true as {UNAUDITED}").to_arrow_table()

    return _frame(job, session, from_arrow_schema(typed(no_rows(types)).schema, prefer_timestamp_ntz=True), typed)


def _frame(job: Job, session: Any, schema: Any, finish: Callable[[pa.Table], pa.Table]) -> Any:
    shared = session.sparkContext.broadcast(job)

    def draw(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for index in (index for batch in batches for index in batch.column(0).to_pylist()):
            yield from finish(shared.value.chunk(index)).to_batches()

    return session.range(0, job.chunks, 1, job.chunks).mapInArrow(draw, schema)
