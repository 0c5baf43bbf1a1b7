"""Opens the files given to `init --from`."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from dbt_understudy.datasets.limits import size_problems
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.ingest.csv_file import read_csv
from dbt_understudy.tabular.memory import cap_memory
from dbt_understudy.tabular.sql import connect, glob_literal, literal, quote

_NOT_READ = (".xlsx", ".xls", ".ods", ".numbers", ".json", ".jsonl", ".zip", ".gz", ".sav", ".dta", ".sqlite")


def read_tables(file: Path) -> Iterator[tuple[str, duckdb.DuckDBPyRelation]]:
    """Each table in the file, with its name."""
    with connect() as connection:
        try:
            tables = _open(connection, file)
            for number, (name, rows) in enumerate(tables):
                place = f"{file}, {name}" if len(tables) > 1 else str(file)
                refuse(size_problems(place, len(rows), len(rows.columns)))
                cap_memory(connection, len(rows), len(rows.columns))
                rows.create(f"loaded_{number}")
        except duckdb.Error as error:
            # DuckDB's message can quote the file's contents.
            raise UnderstudyError(
                f"{file}: DuckDB cannot read it ({type(error).__name__}). Check that it is whole, that its ending "
                "says what it is, and that no other program has it open."
            ) from None
        for number, (name, _) in enumerate(tables):
            yield name, connection.table(f"loaded_{number}")


def _open(connection: duckdb.DuckDBPyConnection, file: Path) -> list[tuple[str, duckdb.DuckDBPyRelation]]:
    ending = file.suffix.lower()
    if ending in _NOT_READ:
        raise UnderstudyError(f"{file}: only CSV, Parquet and DuckDB files are read. Save it as CSV.")
    if ending in (".parquet", ".pq"):
        return [
            (file.stem, connection.sql(f"from read_parquet({glob_literal(file.resolve())}, hive_partitioning = false)"))
        ]
    if ending not in (".duckdb", ".ddb", ".db"):
        return [(file.stem, read_csv(connection, file))]
    connection.execute(f"attach {literal(str(file.resolve()))} as given (type duckdb, read_only)")
    listing = "select schema_name, table_name from duckdb_tables() where database_name = 'given' order by all"
    tables = connection.execute(listing).fetchall()
    refuse([] if tables else [f"{file}: the database has no tables. Give a file that has some."])
    return [(table, connection.sql(f"from given.{quote(schema)}.{quote(table)}")) for schema, table in tables]
