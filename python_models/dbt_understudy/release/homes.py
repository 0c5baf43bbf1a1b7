"""The databases that hold a mart and the tables that could restore it, and dropping them there."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import duckdb

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.ledger import Home
from dbt_understudy.storage.layout import Layout
from dbt_understudy.tabular.sql import connect, quote

Session = duckdb.DuckDBPyConnection


def homes_of(layout: Layout, session: Session, tables: Sequence[Sequence[str]]) -> list[Home]:
    """Each of the `tables` is a database, a schema and a name. One in memory needs no home."""
    homes = []
    for name, path, kind in _databases(session):
        held = [(schema, table) for database, schema, table in tables if database.lower() == name.lower()]
        if held and kind != "duckdb":
            # Its path may hold a password.
            homes.append(Home(warehouse=name, tables=held, is_file=False))
        elif held and path:
            homes.append(Home(warehouse=layout.shown(Path(path).resolve()), tables=held))
    return homes


def drop_tables(layout: Layout, mart: str, homes: Iterable[Home], session: Session | None) -> None:
    """`session` is a build's own connection, which holds its databases open."""
    held = {Path(path).resolve(): name for name, path, _ in (_databases(session) if session else ()) if path}
    left = []
    for home in {(home.warehouse, tuple(home.tables)): home for home in homes}.values():
        path, names = (
            (layout.root / home.warehouse).resolve(),
            [".".join(map(quote, table_name)) for table_name in home.tables],
        )
        if not home.is_file:
            left.append(f"{home.warehouse}: {mart} has left release/, but not this database. Drop {', '.join(names)}.")
        elif path.is_file():
            try:
                with nullcontext(session) if session and path in held else connect(str(path)) as connection:
                    [(database,)] = (
                        [(held[path],)] if path in held else connection.sql("select current_database()").fetchall()
                    )
                    for name in names:
                        connection.execute(f"drop table if exists {quote(database)}.{name}")
            except duckdb.Error:
                left.append(
                    f"{home.warehouse}: {mart} has left release/, but not this warehouse, which another program holds "
                    f"open. Close that, and run `understudy revoke {mart}`."
                )
    if left:
        raise UnderstudyError("\n".join(left))


def _databases(session: Session) -> list[tuple[str, str | None, str]]:
    return session.sql("select database_name, path, type from duckdb_databases() where not internal").fetchall()
