"""The exact checks over every row, in DuckDB, for tables of which the rest of the audit sees only a sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import duckdb

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.joining import is_filled_sql
from dbt_understudy.domain.people import Group
from dbt_understudy.domain.progress import Log, Progress
from dbt_understudy.domain.sql import is_ordered, kind_of, literal, quote, row_hash, scalar
from dbt_understudy.domain.subset import GROUP, PERSON, SPLIT

Relation = duckdb.DuckDBPyRelation
T = TypeVar("T")


def chance_of_a_match(real: Relation, columns: Sequence[str]) -> float:
    """How often a held-out row equals a training row."""
    unseen, seen = (_keys(real.filter(f"{SPLIT} = '{side}'"), row_hash(columns)) for side in ("holdout", "training"))
    return _among(unseen, seen) / max(len(unseen), 1)


@dataclass(frozen=True)
class Census:
    real: Relation
    candidate: Relation
    log: Log = lambda _: None

    def each(self, columns: Sequence[T], what: str) -> Iterator[T]:
        """Says how far a pass over the columns has come."""
        progress = Progress(self.log, len(columns), what)
        for done, column in enumerate(columns, start=1):
            yield column
            progress.reach(done)

    def copies(self, columns: Sequence[str]) -> int:
        return _among(*(_keys(rows, row_hash(columns)) for rows in (self.candidate, self.real)))

    def real_cells(self, column: ColumnPolicy) -> int:
        """Ignores letter case and padding. NULL and blanks are among nothing."""
        plain = f"nullif(lower(trim({quote(column.column)}::varchar)), '')"
        return _among(
            *(_keys(rows.filter(f"{plain} is not null"), f"hash({plain})") for rows in (self.candidate, self.real))
        )

    def busy_groups(self, key: tuple[str, ...], minimum: int) -> int:
        """How many synthetic groups have more rows than all but the `minimum` busiest individuals' do."""
        listed = ", ".join(map(quote, key))
        real, made = (
            rows.filter(is_filled_sql(key)) for rows in (self.real.filter(f"{SPLIT} != 'surplus'"), self.candidate)
        )
        groups = real.aggregate(f"{PERSON}, count(*) as _understudy_rows", f"{PERSON}, {listed}")
        most = groups.aggregate("max(_understudy_rows) as n", PERSON).order("n desc").limit(minimum)
        return len(made.aggregate("count(*) as n", listed).filter(f"n > {scalar(most, 'min(n)') or 0}"))

    def rare_cells(self, column: ColumnPolicy, groups: Sequence[Group] = ()) -> int:
        counting = [f"{GROUP}{place}" for place, group in enumerate(groups) if group.counts_in(column)]
        return max(self._rare_cells(column, holder) for holder in [PERSON, *counting])

    def _rare_cells(self, column: ColumnPolicy, holder: str) -> int:
        name, minimum = quote(column.column), column.min_individuals
        made, real = (rows.filter(f"{name} is not null") for rows in (self.candidate, self.real))
        if not is_ordered(column.scale_type):
            return _rare_labels(made, real, column, holder)
        cells = 0
        if kind_of(column.data_type) == "date" or column.data_type.startswith(("TIMESTAMP", "FLOAT", "DOUBLE")):
            # NaN and infinities lie on no line, so they are labels.
            is_odd = f"not isfinite({name})"
            cells = _rare_labels(made.filter(is_odd), real.filter(is_odd), column, holder)
            made, real = (rows.filter(f"isfinite({name})") for rows in (made, real))
        for end, past in (("max", ">="), ("min", "<=")):
            extreme = f"cast({_literal(scalar(made, f'{end}({name})::varchar'))} as {column.data_type})"
            if len(real.filter(f"{name} {past} {extreme}").project(holder).distinct().limit(minimum)) < minimum:
                cells += len(made.filter(f"{name} = {extreme}"))
        return cells


def _rare_labels(made: Relation, real: Relation, column: ColumnPolicy, holder: str) -> int:
    if not (cells := len(made)):
        return 0
    key = f"hash({quote(column.column)})"
    holders = real.aggregate(f"{key} as key, count(distinct {holder}) as n", key)
    return cells - _among(_keys(made, key), holders.filter(f"n >= {column.min_individuals}").project("key"))


def _literal(text: str | None) -> str:
    return "null" if text is None else literal(text)


def _keys(rows: Relation, key: str) -> Relation:
    return rows.project(f"{key} as key")


def _among(keys: Relation, others: Relation) -> int:
    return len(keys.set_alias("own").join(others.set_alias("other"), "own.key = other.key", "semi"))
