"""The exact checks. They read every real row and every synthetic one, in DuckDB, at any size."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from dbt_understudy.audit.readings import Reading
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.people import Group
from dbt_understudy.datasets.joins import is_filled_sql
from dbt_understudy.datasets.subset import GROUP, PERSON, SPLIT
from dbt_understudy.progress import Log, Progress
from dbt_understudy.tabular.sql import Relation, is_ordered, literal, quote, row_hash, scalar

# A query reads about this many cells, so a wide table's columns go together and a tall one's go singly.
CELLS_PER_QUERY, MAX_COLUMNS_PER_QUERY = 5_000_000, 1_000
# Most extremes are common enough to be cleared by this many rows.
SCREENED_ROWS = 200_000


def chance_of_a_match(real: Relation, columns: Sequence[str]) -> float:
    """How often a held-out row equals a training row."""
    holdout, training = (
        _keys(real.filter(f"{SPLIT} = '{side}'"), row_hash(columns)) for side in ("holdout", "training")
    )
    return _among(holdout, training) / max(len(holdout), 1)


def plain_text(sql: str) -> str:
    """A value without its letter case and padding. A blank becomes NULL."""
    return f"nullif(lower(trim({sql}::varchar)), '')"


@dataclass(frozen=True)
class FullScan:
    """`real` has the prepared rows."""

    real: Relation
    candidate: Relation
    log: Log = lambda _: None
    # The columns that may have labels which no real row has, in any letter case or padding.
    made_up: Container[str] = ()

    def copies(self, columns: Sequence[str]) -> int:
        return _among(*(_keys(rows, row_hash(columns)) for rows in (self.candidate, self.real)))

    def real_cells(self, column: ColumnPolicy) -> int:
        plain = plain_text(quote(column.column))
        return _among(*(_keys(rows, plain).filter("key is not null") for rows in (self.candidate, self.real)))

    def busy_groups(self, key: tuple[str, ...], minimum: int) -> int:
        """How many synthetic groups have more rows than all but the `minimum` busiest individuals' do."""
        listed = ", ".join(map(quote, key))
        real, synthetic = (
            rows.filter(is_filled_sql(key)) for rows in (self.real.filter(f"{SPLIT} != 'surplus'"), self.candidate)
        )
        groups = real.aggregate(f"{PERSON}, count(*) as _understudy_rows", f"{PERSON}, {listed}")
        most = groups.aggregate("max(_understudy_rows) as n", PERSON).order("n desc").limit(minimum)
        return len(synthetic.aggregate("count(*) as n", listed).filter(f"n > {scalar(most, 'min(n)') or 0}"))

    def rare_cells(self, columns: Sequence[ColumnPolicy], groups: Sequence[Group] = ()) -> dict[str, int]:
        """For each column, the cells with a label or an extreme that too few individuals, or groups, hold."""
        size = min(max(CELLS_PER_QUERY // max(len(self.real), len(self.candidate)), 1), MAX_COLUMNS_PER_QUERY)
        found = dict.fromkeys((column.column for column in columns), 0)
        progress = Progress(self.log, len(columns), "columns searched for rare values")
        for start in range(0, len(columns), size):
            batch = columns[start : start + size]
            counted = {f"{GROUP}{n}": [c for c in batch if group.counts_in(c)] for n, group in enumerate(groups)}
            for holder, held in ({PERSON: batch} | counted).items():
                for name, cells in (self._rare_labels(held, holder) + self._rare_extremes(held, holder)).items():
                    found[name] = max(found[name], cells)
            progress.reach(start + len(batch))
        return found

    def rare_cells_as_read(self, column: ColumnPolicy, read: Reading, groups: Sequence[Group]) -> int:
        """The same for text: its rare extremes as a number, and its rare labels where it spells none."""
        name, found = quote(column.column), 0
        for data_type, cell in {"DOUBLE": read(name), "VARCHAR": f"if({read(name)} is null, {name}, null)"}.items():
            real, candidate = (rows.project(f"* replace ({cell} as {name})") for rows in (self.real, self.candidate))
            typed = column.model_copy(update={"data_type": data_type})
            found += FullScan(real, candidate).rare_cells([typed], groups)[column.column]
        return found

    def _rare_labels(self, columns: Sequence[ColumnPolicy], holder: str) -> Counter[str]:
        tests = {column: test for column in columns if (test := _is_label(column))}
        if not tests:
            return Counter()
        hashes = [f"if({test}, hash({quote(column.column)}), null)" for column, test in tests.items()]
        shown = _stacked(self.candidate, hashes, "0").aggregate("place, cell, count(*) as cells", "place, cell")
        held = _stacked(self.real, hashes, holder).aggregate("place, cell, count(distinct holder) as n", "place, cell")
        common = held.filter(f"n >= {[column.min_individuals for column in tests]}[place + 1]")
        rare = shown.set_alias("shown").join(common.set_alias("common"), "place, cell", "anti")
        names = [column.column for column in tests]
        found = Counter({names[place]: int(n) for place, n in rare.aggregate("place, sum(cells)", "place").fetchall()})
        for column in (column for column in tests if column.column in self.made_up):
            filled = scalar(self.candidate, f"count({plain_text(quote(column.column))})")
            found[column.column] -= filled - self.real_cells(column)
        return found

    def _rare_extremes(self, columns: Sequence[ColumnPolicy], holder: str) -> Counter[str]:
        ends = [(column, end) for column in columns if is_ordered(column.scale_type) for end in ("min", "max")]
        if not ends:
            return Counter()
        numbers = (f"{end}({_number(column)})::varchar" for column, end in ends)
        [extremes] = self.candidate.aggregate(", ".join(numbers)).fetchall()
        doubtful = [(column, end, text) for (column, end), text in zip(ends, extremes, strict=True) if text is not None]
        for rows in (self.real.limit(SCREENED_ROWS), self.real) if len(self.real) > SCREENED_ROWS else (self.real,):
            if doubtful:
                reached = _stacked(rows, [f"if({_reaches(*extreme)}, 1, null)" for extreme in doubtful], holder)
                held = dict(reached.aggregate("place, count(distinct holder)", "place").fetchall())
                doubtful = [one for place, one in enumerate(doubtful) if held.get(place, 0) < one[0].min_individuals]
        rare = dict.fromkeys(column for column, _, _ in doubtful)
        return Counter({column.column: self._cells_past_the_common(column, holder) for column in rare})

    def _cells_past_the_common(self, column: ColumnPolicy, holder: str) -> int:
        numbers = common = self.candidate.project(f"{_number(column)} as x").filter("x is not null")
        for end, order, within in (("min", "x", ">="), ("max", "x desc", "<=")):
            furthest = self.real.aggregate(f"{end}({_number(column)}) as x", holder).filter("x is not null")
            last = furthest.order(order).limit(1, offset=column.min_individuals - 1).project("x::varchar").fetchall()
            common = common.filter(f"x {within} cast({literal(last[0][0])} as {column.data_type})" if last else "false")
        return len(numbers) - len(common)


def _has_infinities(column: ColumnPolicy) -> bool:
    return column.data_type.startswith(("DATE", "TIMESTAMP", "FLOAT", "DOUBLE"))


def _is_label(column: ColumnPolicy) -> str | None:
    """SQL for whether a cell is a label. NaN and infinities lie on no line, so they are."""
    if not is_ordered(column.scale_type):
        return f"{quote(column.column)} is not null"
    return f"not isfinite({quote(column.column)})" if _has_infinities(column) else None


def _number(column: ColumnPolicy) -> str:
    name = quote(column.column)
    return f"if(isfinite({name}), {name}, null)" if _has_infinities(column) else name


def _reaches(column: ColumnPolicy, end: str, extreme: str) -> str:
    return f"{_number(column)} {'<=' if end == 'min' else '>='} cast({literal(extreme)} as {column.data_type})"


def _stacked(rows: Relation, cells: Sequence[str], holder: str) -> Relation:
    """A row of (place, cell, holder) for each of these cells that is not NULL."""
    listed = f"unnest(range({len(cells)})) as place, unnest([{', '.join(cells)}]) as cell, {holder} as holder"
    return rows.project(listed).filter("cell is not null")


def _keys(rows: Relation, key: str) -> Relation:
    return rows.project(f"{key} as key")


def _among(keys: Relation, others: Relation) -> int:
    return len(keys.set_alias("keys").join(others.set_alias("others"), "keys.key = others.key", "semi"))
