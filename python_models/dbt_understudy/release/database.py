"""`marts.duckdb`: every released mart, and a catalogue of them."""

from pathlib import Path

from dbt_understudy.release.parquet import DATA, read_parquet, require_marks
from dbt_understudy.release.receipt import SCORES, read_receipt
from dbt_understudy.storage.layout import mart_name
from dbt_understudy.tabular.memory import cap_memory
from dbt_understudy.tabular.sql import connect, literal, quote

DATABASE = "marts.duckdb"
_SCORES = ("mean_distance", *SCORES)


def write_database(release: Path) -> None:
    """A fresh file each time: a reused one keeps the bytes of dropped tables, and a reader's lock would block us."""
    with connect(str(release / DATABASE)) as connection:
        connection.execute(
            "begin; create schema understudy; create table understudy.catalogue (mart varchar, description varchar, "
            "release varchar, released_at timestamp, row_count bigint, policy_hash varchar, "
            f"{', '.join(f'{score} double' for score in _SCORES)});"
            "comment on table understudy.catalogue is 'The release of each synthetic mart. Times are in UTC.'"
        )
        for path in sorted(release.glob(f"{mart_name('*')}/{DATA}")):
            name, marks = path.parent.name, require_marks(path)
            rows = read_parquet(connection, path)
            cap_memory(connection, len(rows), len(marks.types), megabytes=600)
            rows.query("released", f"create table {quote(name)} as from released")
            connection.execute(
                f"comment on table {quote(name)} is {literal(f'{marks.notice} {marks.description}'.strip())}"
            )
            for column, description in marks.descriptions.items():
                connection.execute(f"comment on column {quote(name)}.{quote(column)} is {literal(description)}")
            if receipt := read_receipt(path.parent):
                row = [name, marks.description, receipt.release, receipt.released_at.replace(tzinfo=None)]
                cells = [*row, receipt.rows, receipt.policy_hash, *map(receipt.scores.get, _SCORES)]
                connection.execute(f"insert into understudy.catalogue values ({', '.join('?' * len(cells))})", cells)
        # Closing would checkpoint too, but would hide a full disk.
        connection.execute("commit; checkpoint")
