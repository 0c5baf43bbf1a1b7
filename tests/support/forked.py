"""Runs the real `dbt` or `understudy` in a fork of a process that has done their imports, which halves a test."""

import gc
import multiprocessing
import os
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        *("dbt.cli.main", "dbt.adapters.duckdb", "dbt.task.build", "pandas", "pyarrow.parquet", "pyarrow.dataset"),
        *(
            "torch",
            "scipy.stats",
            "sklearn.ensemble",
            "sklearn.linear_model",
            "sqlglot.dialects.duckdb",
            "sqlglot.lineage",
            "faker",
        ),
        *(f"dbt_understudy.{name}" for name in ("nodes", "dbt.scaffold", "engines.gan.fitting")),
    ]
)


def run_forked(program, arguments, folder, environment):
    """The exit code and the output."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "output"
        process = _context.Process(target=_main, args=(program, arguments, folder, environment, log))
        process.start()
        process.join()
        return process.exitcode, log.read_text()


def _main(program, arguments, folder, environment, log):
    gc.freeze()
    # A fork runs no exit handlers, so its temporary folders go where the parent removes them.
    tempfile.tempdir = str(log.parent)
    output = os.open(log, os.O_WRONLY | os.O_CREAT)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdout.reconfigure(line_buffering=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [program, *arguments]
    [command] = set(entry_points(group="console_scripts", name=program))
    command.load()()
