"""The limits on a table's size, and the words in which one past them is refused."""

from collections.abc import Mapping, Sequence

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.tabular.sql import is_ordered
from dbt_understudy.tabular.values import Counts

# With a fifth held out, fewer individuals leave an attack's 95% interval too wide to conclude from.
MIN_INDIVIDUALS = 500
MAX_COLUMNS = 3_000
MAX_ROWS, MAX_LABELS = 2_000_000_000, 1_000_000
# For what is held in memory whole.
MAX_CELLS = 50_000_000
# A child's sample has every row of at least this many individuals.
MIN_OWNERS = 1_000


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


HELD = (
    "for a lookup or a second parent, or its owner, which is held in memory. Use fewer rows or columns, or remove the "
    "reference."
)
