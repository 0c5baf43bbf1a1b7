"""Gives each CSV column a type, from all its values. A spelling that could mean two things is refused."""

import re
from dataclasses import dataclass
from functools import cached_property

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.ingest.csv_dates import read_dates

# These mean "no value" among numbers, dates and booleans. Among text they stay: NA is also a country.
_MISSING = r"(?i)^(n/?a|null|none|nan|\\n|[-.?]|#(n/a|div/0!|value!|ref!|name\?|num!|null!))$"
_BOOLEANS = ({"true", "false"}, {"yes", "no"}, {"t", "f"})
_TIDYING = (
    (r"^\((.*)\)$|^(.*\d)-$|^\x{2212}(.*)$", r"-\1\2\3"),
    (r"^(-?)[$€£¥] ?| ?[$€£¥%]$", r"\1"),
    (r"^(-?[1-9]\d{0,2}) (\d{3})(?: (\d{3}))?([.,]\d+)?$", r"\1\2\3\4"),
)
_WHOLE = r"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
_NUMBER = "^[-+]?(" + _WHOLE + r"({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?$|^-?(?i:inf)$"
# For each decimal mark, what may group the thousands.
_GROUPS = {".": r"[,'\x{2019}]", ",": r"[.'\x{2019}]"}
# A leading zero or + belongs to a code or a phone number, and would be lost in a number.
_CODE = r"^-?0\d|^\+\d{7,}$"


@dataclass(frozen=True)
class Column:
    place: str
    text: pa.ChunkedArray
    # Its distinct values, less those that mean "missing".
    values: pa.Array

    def rewrite(self, canonical: pa.Array) -> pa.ChunkedArray:
        return canonical.take(pc.index_in(self.text, value_set=self.values))

    @cached_property
    def plain(self) -> pa.Array:
        """The values without currency signs, accountants' negatives and the like."""
        plain = pc.utf8_normalize(self.values, "NFKC")
        for pattern, replacement in _TIDYING:
            plain = pc.replace_substring_regex(plain, pattern, replacement)
        return plain

    def share(self, pattern: str) -> float:
        return float(pc.mean(pc.match_substring_regex(self.plain, pattern)).as_py() or 0)


def infer_types(connection: duckdb.DuckDBPyConnection, cells: pa.Table, file: str) -> tuple[pa.Table, dict[str, str]]:
    """The cells in DuckDB's own spelling, and each column's type."""
    columns = {}
    for name, text in zip(cells.column_names, cells.columns, strict=True):
        distinct = pc.unique(text).drop_null()
        values = distinct.filter(pc.invert(pc.match_substring_regex(distinct, _MISSING)))
        columns[name] = Column(f'{file}, column "{name}"', text, values)
    marks = {name: _decimal_marks(column) for name, column in columns.items()}
    # Where 1,234 could be read either way, the columns that can be read only one way decide.
    settled = {found[0] for found in marks.values() if len(found) == 1}

    read = {}
    for name, column in columns.items():
        if marks[name]:
            read[name] = _numbers(column, marks[name] if len(marks[name]) == 1 else sorted(settled))
        elif len(column.values) and any(
            set(pc.utf8_lower(column.values[:9]).to_pylist()) <= words for words in _BOOLEANS
        ):
            read[name] = _booleans(column)
        elif dated := read_dates(connection, column.values, column.place):
            read[name] = column.rewrite(dated[0]), dated[1]
        else:
            _refuse_stray_words(column)
            read[name] = column.text, "VARCHAR"
    return pa.table({name: text for name, (text, _) in read.items()}), {name: kind for name, (_, kind) in read.items()}


def _decimal_marks(column: Column) -> list[str]:
    """The decimal marks under which every value is a number."""
    if column.share(_CODE):
        return []
    patterns = {mark: _NUMBER.format(group=group, mark=re.escape(mark)) for mark, group in _GROUPS.items()}
    return [mark for mark, pattern in patterns.items() if column.share(pattern) == 1]


def _numbers(column: Column, marks: list[str]) -> tuple[pa.ChunkedArray, str]:
    if len(marks) != 1 and column.share(r"[.,]") and (column.share(",") or marks):
        raise UnderstudyError(
            f"{column.place}: its numbers are written like 1,234 or 1.234, and the file does not show whether that "
            "mark groups thousands or starts decimals. Save it without thousands separators, with . for decimals."
        )
    mark = marks[0] if len(marks) == 1 else "."
    values = pc.replace_substring(pc.replace_substring_regex(column.plain, _GROUPS[mark], ""), mark, ".")
    if not pc.all(pc.match_substring_regex(values, r"^[-+]?\d+$")).as_py():
        return column.rewrite(values), "DOUBLE"
    if pc.max(pc.utf8_length(values)).as_py() > 18 and max(abs(int(value)) for value in values.to_pylist()) >= 2**63:
        return column.text, "VARCHAR"
    return column.rewrite(values), "BIGINT"


def _booleans(column: Column) -> tuple[pa.ChunkedArray, str]:
    is_true = pc.match_substring_regex(column.values, "^[ty]", ignore_case=True)
    return column.rewrite(is_true.cast(pa.string())), "BOOLEAN"


def _refuse_stray_words(column: Column) -> None:
    """One "unknown" must not turn a column of amounts into text, which would then be replaced as codes."""
    if len(column.values) <= 20 or column.share(_CODE):
        return
    numeric = pc.match_substring_regex(column.plain, r"^[-+]?[\d.,]+$")
    others = column.values.filter(pc.invert(numeric))
    # Among whole numbers, 1234A is one more code.
    are_codes = pc.all(pc.match_substring_regex(others, r"^\S*\d\S*$")).as_py() and column.share(r"\d[.,]\d") < 0.1
    if 0 < len(others) <= 0.05 * len(column.values) and not are_codes:
        row = pc.index(pc.is_in(column.text, others), True).as_py() + 1
        raise UnderstudyError(
            f"{column.place}: it holds numbers, but data row {row:,} holds words. Correct or empty such cells."
        )
