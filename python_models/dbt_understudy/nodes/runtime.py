"""What every node needs from the dbt run around it: the project, the log, and errors that are safe to print."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import duckdb
import pyarrow as pa
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.invocation import get_invocation_id

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.storage.layout import Layout
from dbt_understudy.tabular.sql import Relation

Session = duckdb.DuckDBPyConnection
# The nodes of related models, by name.
Refs = Mapping[str, Relation]
ALONE: Refs = {}
P = ParamSpec("P")

_logger = AdapterLogger("Understudy")


class Refusal(Exception):
    """dbt-duckdb prints a Python model's whole traceback. This has none, so the user reads only the message."""

    __module__ = "understudy"
    __traceback__ = property(lambda self: None, lambda self, value: None)


def project() -> Layout:
    return Layout(Path(get_flags().PROJECT_DIR).resolve())


def log(model: str, message: str) -> None:
    _logger.info(f"{model}: {message}")


def record(model: str, **changes: object) -> None:
    """Moves this run's entry in the ledger on."""
    Ledger(project()).record(model, get_invocation_id(), **changes)


def only_row(relation: Relation) -> dict[str, Any]:
    rows = relation.to_arrow_table().to_pylist()
    if len(rows) != 1:
        raise UnderstudyError("An earlier step's table is empty or was changed by hand. Run `dbt build`.")
    return dict(rows[0])


def one_row(session: Session, **values: object) -> Relation:
    return session.from_arrow(pa.Table.from_pylist([values]))


def node(function: Callable[Concatenate[Session, P], Relation]) -> Callable[Concatenate[Session, P], Relation]:
    """Keeps any error but our own out of dbt's logs, since libraries quote the values they fail on."""

    @wraps(function)
    def guarded(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> Relation:
        try:
            # A user's pre-hook may have left a result unread, which would block every relation.
            session.execute("select 1").fetchall()
            return function(session, *args, **kwargs)
        except UnderstudyError as error:
            message = str(error)
        except Exception as error:
            step = function.__name__
            message = f"The {step} step stopped with {type(error).__name__}. {project().keep_private(step, error)}"
        if args:
            _record_failure(args[0], message)
        raise Refusal(message)

    return guarded


def _record_failure(first_ref: Any, message: str) -> None:
    # The fault may be in that very table, or in the ledger. The message must reach the user either way.
    with suppress(UnderstudyError, OSError, KeyError, duckdb.Error):
        row = only_row(first_ref)
        record(row["model"], outcome="failed", reason=message, target=row["target"])
