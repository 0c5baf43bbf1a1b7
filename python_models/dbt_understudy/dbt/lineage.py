"""Traces each column of a model back through its ancestors, with sqlglot's column lineage."""

import logging
from collections.abc import Iterator
from typing import Any

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.lineage import Node, lineage

from dbt_understudy.config.model_config import parse_columns
from dbt_understudy.config.settings import ColumnSettings
from dbt_understudy.dbt.manifest import column_meta, parents_of, place_of
from dbt_understudy.errors import Problems
from dbt_understudy.policy.ruling import Lineage
from dbt_understudy.progress import Log
from dbt_understudy.tabular.sql import column_types

# dbt inlines an ephemeral model as a CTE with this prefix.
_EPHEMERAL = "__dbt__cte__"
Origins = dict[str, list[tuple[Any, str, bool]]]


class Tracer:
    """`manifest` holds compiled SQL for the marked models and their ancestors."""

    def __init__(self, manifest: Any, warehouse: duckdb.DuckDBPyConnection, echo: Log, problems: Problems) -> None:
        self._manifest, self._warehouse, self._echo = manifest, warehouse, echo
        self._problems = problems
        self._traced: dict[str, dict[str, Lineage]] = {}
        # sqlglot warns about each piece of syntax that it passes over.
        logging.getLogger("sqlglot").setLevel(logging.ERROR)

    def columns(self, node: Any) -> dict[str, Lineage]:
        """By lower-case name."""
        if node.unique_id not in self._traced:
            self._traced[node.unique_id] = self._trace(node)
        return self._traced[node.unique_id]

    def _trace(self, node: Any) -> dict[str, Lineage]:
        types = self._types(node)
        names = list(types)
        declared = {name.strip('"').lower(): column for name, column in node.columns.items()}
        settings, problems = parse_columns(column_meta(self._manifest, node), names, place_of(node))
        self._problems.add(problems)

        origins, traced = self._origins(node, names), {}
        for name in names:
            found = origins.get(name.lower(), [])
            parents = {
                # A column of a file or table outside the project still has a name to go by.
                (id(owner), source): (self.columns(owner).get(source) if owner else None)
                or Lineage(source, f"{source} in {node.name}")
                for owner, source, _ in found
            }
            traced[name.lower()] = Lineage(
                name=name,
                place=f"{place_of(node)}.{name}",
                data_type=types[name],
                description=declared[name.lower()].description if name.lower() in declared else "",
                settings=settings.get(name, ColumnSettings()),
                parents=tuple(parents.values()),
                is_copy=bool(found) and all(is_copy for *_, is_copy in found),
                table=node.name,
            )
        return traced

    def _types(self, node: Any) -> dict[str, str]:
        code = getattr(node, "compiled_code", None) if getattr(node, "language", "") == "sql" else None
        for query in filter(None, [node.relation_name and f"from {node.relation_name}", code]):
            try:
                return column_types(self._warehouse.sql(query))
            except duckdb.Error:
                continue
        return dict.fromkeys(node.columns, "VARCHAR")

    def _origins(self, node: Any, names: list[str]) -> Origins:
        parents = parents_of(self._manifest, node)
        # Traced before the try, so that a parent's bad settings are not blamed on this model's SQL.
        inherited = [(parent, self.columns(parent)) for parent in parents]
        by_name = {n: [(p, n, True) for p, has in inherited if n in has] for n in map(str.lower, names)}
        if getattr(node, "language", "") == "sql" and getattr(node, "compiled_code", None):
            try:
                return by_name | self._parsed_origins(node, parents)
            # sqlglot does not know all of DuckDB, and fails on it in more ways than its own error.
            except Exception:
                if parents:
                    self._echo(
                        f"{node.name}: its SQL is beyond the lineage parser, so its columns inherit by name only."
                    )
        return by_name

    def _parsed_origins(self, node: Any, parents: list[Any]) -> Origins:
        """Leaves out the columns of a star that cannot be expanded."""
        query = sqlglot.parse_one(node.compiled_code, dialect="duckdb")
        for inlined in [cte for cte in query.find_all(exp.CTE) if cte.alias.startswith(_EPHEMERAL)]:
            holder = inlined.parent
            inlined.pop()
            if holder is not None and not holder.expressions:
                holder.pop()
        # Each parent gets a plain name, so that one schema can describe tables, files and ephemeral models alike.
        known = {_spelling(parent): f"parent_{number}" for number, parent in enumerate(parents)}
        for table in list(query.find_all(exp.Table)):
            if short := known.get(exp.table_name(table, dialect="duckdb", identify=True).lower() if table.name else ""):
                alias = table.args.get("alias") or exp.TableAlias(this=table.this.copy())
                table.replace(exp.Table(this=exp.to_identifier(short), alias=alias))
        owners = {f"parent_{number}": parent for number, parent in enumerate(parents)}
        schema = {short: dict.fromkeys(self.columns(p), "unknown") for short, p in owners.items() if self.columns(p)}
        roots = lineage(None, query, schema, dialect="duckdb", trim_selects=False)
        return {
            name.lower(): [
                (owners.get(table), column, copy) for table, column, copy in _leaves(root, True) if column != "*"
            ]
            for name, root in roots.items()
        }


def _spelling(node: Any) -> str:
    relation = node.relation_name or f"{_EPHEMERAL}{node.alias}"
    try:
        return exp.table_name(exp.to_table(relation, dialect="duckdb"), dialect="duckdb", identify=True).lower()
    except sqlglot.errors.SqlglotError:
        return str(relation)


def _leaves(node: Node, is_copy: bool) -> Iterator[tuple[str, str, bool]]:
    """The (table, column) pairs that a value is made from, and whether it is an unchanged copy of each."""
    if not node.downstream and isinstance(node.expression, exp.Table | exp.Placeholder):
        yield node.expression.name, _column_name(node.name), is_copy
        return
    value = node.expression.unalias()
    while isinstance(value, exp.Cast | exp.Paren):
        value = value.this
    passes_through = isinstance(value, exp.Column | exp.Star | exp.Query)
    for child in node.downstream:
        yield from _leaves(child, is_copy and passes_through)


def _column_name(qualified: str) -> str:
    return exp.to_column(qualified, dialect="duckdb").name.lower() if not qualified.endswith("*") else "*"
