"""A bounded, repeatable sample of a tall table's individuals, and of a tall candidate's rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.config.columns import ColumnPolicy, types_of
from dbt_understudy.config.people import Group
from dbt_understudy.datasets.limits import MIN_OWNERS
from dbt_understudy.datasets.source import Sample
from dbt_understudy.tabular.memory import chunk_rows, sample_rows
from dbt_understudy.tabular.sql import Relation, as_text, quote, row_hash, scalar
from dbt_understudy.tabular.text_columns import codes_of
from dbt_understudy.tabular.values import Ints, Mask

# A uniform 64-bit hash of the individual, a hash of the row, and the side of the split.
PERSON, ROW, SPLIT = "_understudy_individual", "_understudy_row", "_understudy_split"
# Each group has a column of hashes, named by this and its place in the list.
GROUP = "_understudy_group_"
# Whether the individual is held out, even where the row is surplus.
HELD_OUT = "_understudy_is_held_out"
_PLACE = f"row_number() over (partition by {PERSON} order by {ROW})"
# Where individuals have very many rows each, this many are taken all the same, with some of their rows.
MIN_PEOPLE = 5_000
# Holders of rare classes may add this share of rows. Columns of more classes than this have none that count as one.
MAX_ADDED, MAX_CLASSES = 0.1, 5_000


@dataclass(frozen=True)
class Subset:
    """Rows as text, with `PERSON` and `SPLIT`. `sample` is None where these are all the rows."""

    text: pa.Table
    sample: Sample | None = None
    # Everyone whose hash is in this lowest share is here.
    share: float = 1.0

    @property
    def people(self) -> NDArray[np.uint64]:
        return np.asarray(self.text[PERSON].cast(pa.uint64()).to_numpy())

    def groups(self, groups: Sequence[Group]) -> dict[Group, Ints]:
        return {group: codes_of(self.text[f"{GROUP}{place}"]) for place, group in enumerate(groups)}

    @property
    def added(self) -> Mask:
        return self.people > np.uint64(_last_hash(self.share))


def group_cells(groups: Sequence[Group], types: Mapping[str, str]) -> list[str]:
    """The select items for the groups' columns. A row with no group goes by its `PERSON`."""
    keys = (group.key_sql(types) for group in groups)
    return [f"if({key} is null, {PERSON}, hash({key})) as {GROUP}{place}" for place, key in enumerate(keys)]


def read_all(rows: Relation, columns: Sequence[ColumnPolicy]) -> Subset:
    groups = {name: "UBIGINT" for name in rows.columns if name.startswith(GROUP)}
    types = types_of(columns) | {PERSON: "UBIGINT", SPLIT: "VARCHAR"} | groups
    return Subset(as_text(rows.order(f"{ROW}, {PERSON}, {SPLIT}"), types))


def read_some(
    rows: Relation,
    columns: Sequence[ColumnPolicy],
    *,
    is_for_training: bool,
    rows_each: int | None,
    is_child: bool = False,
) -> Subset:
    """The individuals with the lowest hashes. For training, also enough holders of each class that those would miss.

    `rows_each` is the cap of a private fit, which is given twice the rows that it needs, and picks by noise alone.
    A child's individuals keep all their rows, since their number is to be learned.
    """
    size, most = len(rows), sample_rows(len(columns))
    if size <= most:
        return read_all(_split_within(rows, rows_each) if rows_each else rows, columns)
    people, training = scalar(rows, f"approx_count_distinct({PERSON})"), rows.filter(f"{SPLIT} = 'training'")
    if rows_each:
        counts = rows.filter(f"not {HELD_OUT}").aggregate(f"least(count(*), {rows_each}) as n", PERSON)
        counted = int(scalar(counts, "sum(n)") or 0)
        share = min((1 + is_for_training) * most / max(counted, 1), 1)
    else:
        counted, share = len(training), max(most / size, min((MIN_OWNERS if is_child else MIN_PEOPLE) / people, 1))
    added = (
        _rare_holders(training, columns, share, MAX_ADDED * most * people / size)
        if is_for_training and not rows_each
        else {}
    )
    chosen = of_people(rows, share, added)
    if rows_each:
        chosen = _split_within(chosen, rows_each).filter(f"{SPLIT} != 'surplus'")
    elif share > most / size and not is_child:
        chosen = chosen.project(f"*, {_PLACE} as _understudy_place")
        chosen = chosen.filter(f"_understudy_place <= {int(most / (share * people)) + 1}")
    text = read_all(chosen, columns).text
    person = text[PERSON].cast(pa.uint64()).to_numpy()
    weights = np.array([added.get(individual, 1 / share) for individual in person.tolist()])
    return Subset(text, Sample(counted, weights, person / 2.0**64), share)


def _split_within(rows: Relation, rows_each: int) -> Relation:
    """The usual cap depends on how many rows other people have, which differential privacy does not allow."""
    side = f"case when {_PLACE} > {rows_each} then 'surplus' when {HELD_OUT} then 'holdout' else 'training' end"
    return rows.project(f"* replace ({side} as {SPLIT})")


def of_people(rows: Relation, share: float, others: Iterable[int] = ()) -> Relation:
    """The rows of the individuals with the lowest hashes, and of these others."""
    last = _last_hash(share)
    return rows.filter(f"{PERSON} <= {last} or {_is_in(PERSON, (person for person in others if person > last))}")


def _last_hash(share: float) -> int:
    return min(int(share * 2**64), 2**64 - 1)


def _rare_holders(training: Relation, columns: Sequence[ColumnPolicy], share: float, room: float) -> dict[int, float]:
    """Each individual to add, and how many they stand for. Columns of few classes go first, as do commoner classes."""
    modelled = [column for column in columns if column.treatment == "synthesise"]
    [sizes] = training.aggregate(
        ", ".join(["count(*)", *(f"approx_count_distinct({quote(c.column)})" for c in modelled)])
    ).fetchall()
    added: dict[int, float] = {}
    for size, column in sorted(zip(sizes[1:], modelled, strict=True), key=lambda pair: pair[0]):
        if size > MAX_CLASSES or len(added) >= room:
            break
        classes, enough = (
            training.project(f"hash({quote(column.column)}) as class, {PERSON}"),
            2 * column.min_individuals,
        )
        counts = classes.aggregate(f"class, approx_count_distinct({PERSON}) as n", "class")
        thin = counts.filter(f"n >= {enough // 4} and n * {share} < {enough}").project("class").fetchall()
        holders = classes.filter(_is_in("class", (row[0] for row in thin))).distinct()
        found = holders.aggregate(f"count(*) as n, min({PERSON}, {enough}) as people", "class")
        for count, people in found.filter(f"n >= {column.min_individuals}").order("n desc, people").fetchall():
            if len(added) < room:
                added |= {person: min(count / len(people), added.get(person, np.inf)) for person in people}
    return added


def _is_in(column: str, numbers: Iterable[int]) -> str:
    """As a join, since DuckDB would try a long list one by one."""
    return f"{column} in (select unnest('[{','.join(map(str, numbers))}]'::ubigint[]))"


def some_rows(rows: Relation, types: dict[str, str], individual: str | None = None) -> pa.Table:
    """About a chunk of a synthetic table, as text. Each `individual` is in it with all their rows, or with none."""
    size, most = len(rows), chunk_rows(len(types))
    key = row_hash([individual] if individual in types and individual else types)
    return as_text(rows if size <= most else rows.filter(f"hash({key}) % {size} < {most}"), types)
