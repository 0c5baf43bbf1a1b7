"""Takes a nested value apart into fields, in SQL, and puts it together again."""

from dataclasses import dataclass, field
from itertools import combinations, pairwise

from duckdb.sqltypes import DuckDBPyType

from dbt_understudy.config.nesting import Rule
from dbt_understudy.tabular.sql import Relation, kind_of, literal, published_type, quote

MAX_ITEMS = 8
# Ends the name of the field that tells an empty list from none.
IS_LISTED = "[]"
# A list has a field for each place that this many individuals, and this share of its rows, fill.
FEWEST_HOLDERS, MIN_SHARE = 60, 0.01


@dataclass
class Splitter:
    """`whose` is SQL for each row's individual."""

    rows: Relation
    whose: str
    # By name: the SQL that reads each field.
    reads: dict[str, str] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)

    def split(self, name: str, sql: str, data_type: DuckDBPyType) -> str:
        """Adds the fields of a value, and gives the SQL that writes it from them. What has no field is left NULL."""
        if data_type.id == "struct":
            return self._struct(name, sql, data_type)
        if data_type.id == "list":
            return self._list(name, sql, data_type)
        if kind_of(published_type(str(data_type))) == "opaque":
            return "null"
        self.reads[name] = sql
        return quote(name)

    def _struct(self, name: str, sql: str, data_type: DuckDBPyType) -> str:
        """One whose fields are all NULL is NULL itself."""
        before = len(self.reads)
        parts = [
            f"{literal(key)}: {self.split(f'{name}.{key}', f'struct_extract({sql}, {literal(key)})', kind)}"
            for key, kind in _children(data_type)
        ]
        return f"if({_any_present(list(self.reads)[before:])}, {{{', '.join(parts)}}}, null)"

    def _list(self, name: str, sql: str, data_type: DuckDBPyType) -> str:
        """Each place in it is a field. NULL items are left out."""
        [(_, kind)], items = _children(data_type), f"list_filter({sql}, lambda item: item is not null)"
        self.reads[name + IS_LISTED], parts, places = f"nullif({sql} is not null, false)", [], [[name + IS_LISTED]]
        for place in range(1, self._usual_length(items) + 1):
            before = len(self.reads)
            parts.append(self.split(f"{name}[{place}]", f"{items}[{place}]", kind))
            places.append(list(self.reads)[before:])
        for earlier, later in pairwise(places):
            self.rules.append(
                Rule(columns=(*earlier, *later), sql=f"{_any_present(earlier)} or not {_any_present(later)}")
            )
        if kind.id == "varchar" and not len(self.rows.filter(f"list_unique({items}) < len({items})").limit(1)):
            pairs = combinations((names[0] for names in places[1:] if names), 2)
            self.rules += [Rule(columns=pair, sql=" != ".join(map(quote, pair)), reads_values=True) for pair in pairs]
        whole = f"list_filter([{', '.join(parts)}]::{published_type(str(data_type))}, lambda item: item is not null)"
        return f"if({quote(name + IS_LISTED)} is not null, {whole}, null)"

    def _usual_length(self, items: str) -> int:
        lengths = self.rows.project(f"len({items}) as length, {self.whose} as whose")
        filled = (
            f"count(distinct whose) filter (length >= {n}) >= {FEWEST_HOLDERS} "
            f"and avg((length >= {n})::int) >= {MIN_SHARE}"
            for n in range(1, MAX_ITEMS + 1)
        )
        return sum(map(bool, lengths.aggregate(", ".join(filled)).fetchall()[0]))


def _children(data_type: DuckDBPyType) -> list[tuple[str, DuckDBPyType]]:
    return [(key, kind) for key, kind in data_type.children if isinstance(kind, DuckDBPyType)]


def _any_present(names: list[str]) -> str:
    return f"({' or '.join(f'{quote(name)} is not null' for name in names) or 'false'})"
