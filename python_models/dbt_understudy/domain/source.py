"""The real rows of one model, and the limits on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import duckdb
import numpy as np
import pyarrow as pa

from dbt_understudy.domain import answers
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.constraints import Constraint
from dbt_understudy.domain.extents import Extent
from dbt_understudy.domain.family import Reference
from dbt_understudy.domain.people import Group, People
from dbt_understudy.domain.sql import is_ordered
from dbt_understudy.domain.values import Floats, Ints, Mask

# With a fifth held out, fewer individuals leave an attack's 95% interval too wide to conclude from.
MIN_INDIVIDUALS = 500
MAX_COLUMNS = 3_000
MAX_ROWS, MAX_LABELS = 2_000_000_000, 1_000_000
# For what is held in memory whole.
MAX_CELLS = 50_000_000
# A child's sample has every row of at least this many individuals.
MIN_OWNERS = 1_000


@dataclass(frozen=True)
class Source:
    """Rows as text, in an order that does not depend on how they were stored.

    A row that is neither training nor holdout is surplus: its individual has more rows than the cap.
    """

    rows: pa.Table
    columns: Sequence[ColumnPolicy]
    person: Ints
    training: Mask
    holdout: Mask
    # The rows that the release is to resemble, where `where` or `rebalance` asks for other than all.
    focus: Mask | None = None
    constraints: Sequence[Constraint] = ()
    parents: Sequence["Parent"] = ()
    order_by: str | None = None
    whole: "Whole | None" = None
    # The chance that an individual is among the training rows.
    training_share: float = 1.0
    extents: Mapping[str, Extent] = field(default_factory=dict)
    # By key: its values as text, with those that rows elsewhere refer to and no row here has. All are real identifiers.
    known_keys: Mapping[str, duckdb.DuckDBPyRelation] = field(default_factory=dict)
    # Rows that a sample took for what they hold or own, and not by chance. They would bias a count.
    added: Mask | None = None
    # Each row's household, doctor or store. A row with none has a number that only its individual's rows share.
    groups: Mapping[Group, Ints] = field(default_factory=dict)

    def holders_of(self, column: ColumnPolicy) -> Ints:
        """A line for each way in which the holders of this column's values are counted."""
        return np.stack([self.person, *(rows for group, rows in self.groups.items() if group.counts_in(column))])

    @property
    def is_fair(self) -> Mask:
        return np.ones(len(self.rows), dtype=bool) if self.added is None else ~self.added

    def in_focus(self, part: Mask) -> Mask:
        return part if self.focus is None else part & self.focus

    @property
    def owner(self) -> "Parent | None":
        return next((parent for parent in self.parents if parent.reference.kind == "owner"), None)


@dataclass(frozen=True)
class Whole:
    """Where a source is a sample: the table that it was taken from."""

    rows: duckdb.DuckDBPyRelation
    training_rows: int
    # For each sampled row: how many rows it stands for, and its individual's place in the draw, from 0 to 1.
    weights: Floats
    draws: Floats


@dataclass(frozen=True)
class Parent:
    """A table that rows refer to. Its columns, and those of its owners beside them, are named `model.column`."""

    reference: Reference
    real: Source
    synthetic: pa.Table
    # For each real row of the child: its row here, or -1.
    row: Ints
    # Of an owner: the synthetic rows that are in the sample only for their children.
    made_added: Mask | None = None
    # Of a second parent: how many rows of the whole child each real and each synthetic row has.
    totals: Ints | None = None
    made_totals: Ints | None = None


@dataclass(frozen=True)
class Counts:
    """One column's size, which says nothing about its values."""

    rows: int
    present: int
    distinct: int


def types_of(columns: Sequence[ColumnPolicy]) -> dict[str, str]:
    return {column.column: column.data_type for column in columns}


def size_problems(place: str, rows: int, columns: int, held: str = "") -> list[str]:
    """`held` says why all the rows must be in memory at once, if they must, and what to do instead."""
    if rows == 0:
        return [f"{place}: the table is empty, so there is nothing to learn from. Load its rows and try again."]
    if columns > MAX_COLUMNS:
        return [f"{place}: {columns:,} columns is over the limit of {MAX_COLUMNS:,}. Select fewer."]
    if held and rows * columns > MAX_CELLS:
        return [f"{place}: {rows:,} rows of {columns:,} columns is over the limit of {MAX_CELLS:,} cells {held}"]
    if rows > MAX_ROWS:
        return [f"{place}: {rows:,} rows is over the limit of {MAX_ROWS:,}. Use fewer."]
    return []


def child_problems(place: str, rows: int, columns: int, owners: int) -> list[str]:
    read = min(MIN_OWNERS, owners)
    held = (
        f"for the rows of {read:,} individuals, which training needs whole. Keep fewer for each, "
        "such as a shorter period."
    )
    return size_problems(place, rows * read // owners, columns, held)


def target_problems(place: str, columns: Sequence[ColumnPolicy], target: str | None) -> list[str]:
    return [
        f'{place}: the `target` "{target}" is replaced or withheld, so nothing can predict it. Choose another column.'
        for column in columns
        if column.column == target and column.treatment != "synthesise"
    ]


def source_problems(place: str, columns: Sequence[ColumnPolicy], counts: Mapping[str, Counts]) -> list[str]:
    """Why the columns of a table that is not empty still cannot be synthesised."""
    problems = []
    for column in columns:
        count = counts[column.column]
        if column.is_key and count.distinct < count.present:
            problems.append(
                f'{place}: the key "{column.column}" has duplicates ({count.present:,} values, {count.distinct:,} '
                "distinct). Remove the duplicate rows. If one individual may have several, delete the column's "
                "`unique` test, name it as `individual` and run `understudy sync`."
            )
        if column.treatment == "synthesise" and not is_ordered(column.scale_type) and count.distinct > MAX_LABELS:
            problems.append(
                f'{place}: "{column.column}" has {count.distinct:,} labels, which is over the limit of {MAX_LABELS:,}. '
                "Give it `role: identifier`, or coarsen it with `treat`."
            )
    return problems


def individual_key(columns: Sequence[ColumnPolicy], people: People) -> Group | None:
    """What says whose row it is. None where each row is an individual."""
    return people.block or next((Group(key=(column.column,)) for column in columns if column.is_individual), None)


def floor_problems(place: str, individuals: int, rows: int, whose: Group | None, *, is_found: bool) -> list[str]:
    """`is_found` says that the values chose the individual, and not a setting or a parent."""
    if individuals >= MIN_INDIVIDUALS:
        return []
    counted = f"counted by {answers.in_words(whose)}" if whose else "one a row"
    problem = (
        f"{place}: too few rows to audit. The table has {individuals:,} individuals ({counted}), and an audit needs "
        f"at least {MIN_INDIVIDUALS}. Add more individuals' rows"
    )
    if whose and is_found and rows >= MIN_INDIVIDUALS:
        return [f"{problem}, or say what they are. {answers.too_few(whose)}"]
    return [
        f"{problem}, or correct `individual`. For rows from its schema alone, set `engine: metadata`. For a lookup "
        "about nobody, set `public: true` and a `reason`."
    ]
