"""The `where` and `rebalance` settings: which rows are wanted, and in what shares.

A condition is parsed, checked to hold only comparisons, and written out again. It never runs as the user typed it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
import sqlglot
from sqlglot import exp

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.settings import ModelSettings, find_column
from dbt_understudy.errors import UnderstudyError, did_you_mean
from dbt_understudy.tabular.sql import literal
from dbt_understudy.tabular.values import Ints, Mask, evaluate

Shown = Callable[[ColumnPolicy], tuple[pa.Array, bool]]
MAX_LENGTH = 10_000
MAX_CLASSES = 100
_ALLOWED = (
    *(exp.And, exp.Or, exp.Not, exp.Paren, exp.Column, exp.Identifier),
    *(exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between, exp.Is),
    *(exp.Literal, exp.Neg, exp.Boolean, exp.Null, exp.Cast, exp.DataType),
)
_GRAMMAR = (
    "Compare a column with constants, using =, !=, <, >, IN, BETWEEN or IS NULL, and join columns with AND, "
    "as in: region = 'north' and age >= 65. Put a name with spaces in double quotes."
)


@dataclass(frozen=True)
class Term:
    """A test of one column, as SQL over its text `x`."""

    column: str
    sql: str
    # One test for each value that the term names. All must be common values.
    named: tuple[str, ...] = ()

    def holds(self, text: pa.Array, place: str) -> Mask:
        try:
            return np.asarray(evaluate(f"({self.sql}) is true", text).to_numpy())
        except duckdb.Error:
            raise UnderstudyError(
                f'{place}: "{self.column}" is compared with a constant of another type. Correct the constant.'
            ) from None


@dataclass(frozen=True)
class Stratum:
    """A share of the rows, all of which meet these terms. No error quotes a term, since it may name a rare value."""

    terms: tuple[Term, ...] = ()
    share: float = 1.0
    place: str = ""

    def holds(self, rows: pa.Table) -> Mask:
        met = np.ones(len(rows), dtype=bool)
        for term in self.terms:
            met &= term.holds(rows[term.column], self.place)
        return met


def parse_strata(settings: ModelSettings, columns: Sequence[ColumnPolicy], shown: Shown, place: str) -> list[Stratum]:
    """`shown` gives the values that a column can take, and whether it holds amounts."""
    where = _terms(settings.where, columns, f"{place}, `where`") if settings.where is not None else ()
    if settings.rebalance is None:
        return [Stratum(where, 1.0, f"{place}, `where`")]
    place = f"{place}, `rebalance`"
    if isinstance(settings.rebalance, str):
        column = _column(settings.rebalance, columns, place)
        labels, holds_amounts = shown(column)
        labels = labels.drop_null()
        if holds_amounts or len(labels) > MAX_CLASSES:
            raise UnderstudyError(
                f'{place}: "{column.column}" holds amounts, or over {MAX_CLASSES} classes. Give each condition its '
                'share, as in {"age >= 65": 0.5}.'
            )
        narrowed = Stratum(tuple(term for term in where if term.column == column.column), place=place)
        labels = labels.filter(narrowed.holds(pa.table({column.column: labels})))
        if not len(labels):
            raise UnderstudyError(f'{place}: "{column.column}" has no class to show. Choose another column.')
        terms = [Term(column.column, f"x = {literal(label)}") for label in labels.to_pylist()]
        return [Stratum((*where, term), 1 / len(terms), place) for term in terms]

    parts = [_terms(text, columns, place) for text in settings.rebalance]
    names, left = {term.column for part in parts for term in part}, 1 - sum(settings.rebalance.values())
    if len(names) != 1 or left < -1e-9:
        raise UnderstudyError(f"{place}: write conditions on one column, with shares that add up to 1 or less.")
    name = names.pop()
    tests = [" and ".join(f"({term.sql})" for term in part) for part in parts]
    values = shown(_column(name, columns, place))[0]
    if np.sum([Term(name, test).holds(values, place) for test in tests], axis=0).max() > 1:
        raise UnderstudyError(f'{place}: a value of "{name}" meets two conditions. Make them exclude each other.')
    rest = (Term(name, f"({' or '.join(tests)}) is not true"),)
    shares = zip([*parts, rest], [*settings.rebalance.values(), left], strict=True)
    return [Stratum((*where, *part), share, place) for part, share in shares if share > 1e-9]


def apportion(strata: Sequence[Stratum], rows: int) -> Ints:
    """Whole numbers of rows that add up."""
    return np.diff(np.round(np.cumsum([0, *(stratum.share for stratum in strata)]) * rows)).astype(np.int64)


def resembling(strata: Sequence[Stratum], rows: pa.Table, rng: np.random.Generator) -> Mask:
    """As many of the real rows as can be had in the strata's shares."""
    members = [rng.permutation(np.flatnonzero(stratum.holds(rows))) for stratum in strata]
    total = min(len(places) / stratum.share for places, stratum in zip(members, strata, strict=True))
    chosen = np.zeros(len(rows), dtype=bool)
    for places, stratum in zip(members, strata, strict=True):
        chosen[places[: round(total * stratum.share)]] = True
    return chosen


def _terms(text: str, columns: Sequence[ColumnPolicy], place: str) -> tuple[Term, ...]:
    try:
        statements = sqlglot.parse(text, dialect="duckdb") if len(text) <= MAX_LENGTH else []
    except (sqlglot.errors.SqlglotError, RecursionError):
        statements = []
    tree = statements[0] if len(statements) == 1 else None
    if tree is None or not all(type(node) in _ALLOWED for node in tree.walk()):
        raise UnderstudyError(f"{place}: the condition cannot be read. {_GRAMMAR}")
    tree = tree.unnest()
    return tuple(_term(part, columns, place) for part in (tree.flatten() if isinstance(tree, exp.And) else [tree]))


def _term(tree: exp.Expr, columns: Sequence[ColumnPolicy], place: str) -> Term:
    names = {node.name.lower(): node.name for node in tree.find_all(exp.Column)}
    if len(names) != 1:
        raise UnderstudyError(
            f"{place}: each part of a condition must name one column. Put text in single quotes. {_GRAMMAR}"
        )
    column = _column(names.popitem()[1], columns, place)
    typed = exp.cast("x", column.data_type, dialect="duckdb")
    tree = tree.transform(lambda node: typed.copy() if isinstance(node, exp.Column) else node)
    named = [node.this.eq(value) for node in tree.find_all(exp.In) for value in node.expressions]
    named += [node.left.eq(node.right) for node in tree.find_all(exp.EQ, exp.NEQ)]
    sql = [node.sql("duckdb", comments=False) for node in (tree, *named)]
    return Term(column.column, sql[0], tuple(sql[1:]))


def _column(name: str, columns: Sequence[ColumnPolicy], place: str) -> ColumnPolicy:
    by_name = {column.column: column for column in columns}
    if (found := find_column(name, by_name)) is None:
        raise UnderstudyError(f'{place}: "{name}" is not a column. {did_you_mean(name, by_name)}')
    if by_name[found].treatment != "synthesise":
        raise UnderstudyError(f'{place}: "{found}" is replaced or withheld, so it has no values to choose by.')
    return by_name[found]
