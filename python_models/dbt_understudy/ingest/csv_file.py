"""Reads a CSV file as people save it: any separator, a title above the header, empty rows, padded cells."""

import mmap
import re
import shutil
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.datasets.limits import MAX_CELLS, size_problems
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.ingest.csv_types import infer_types
from dbt_understudy.tabular.sql import as_typed, glob_literal, literal

MAX_TITLE_ROWS = 30
HEAD_LINES = 200
# The comma loses a tie, since it may be marking decimals.
SEPARATORS = ("\t", ";", "|", ",")
_LOOKS_LIKE_DATA = re.compile(r"[-+]?[\d.,]+|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.*|\S+@\S+\.\S+")


def read_csv(connection: duckdb.DuckDBPyConnection, file: Path) -> duckdb.DuckDBPyRelation:
    cells = _cells(connection, file)
    refuse(size_problems(str(file), len(cells), cells.num_columns))
    top = [list(row.values()) for row in cells[:MAX_TITLE_ROWS].to_pylist()]
    filled = [sum(cell is not None for cell in row) for row in top]
    # A title fills a cell or two; the header fills nearly as many as any row.
    start = next(i for i, count in enumerate(filled) if count >= max(filled) - max(max(filled) // 4, max(filled) > 2))
    header, body = top[start], cells[start + 1 :]
    # Files joined end to end repeat their header.
    repeats = [
        pc.equal(column, name).fill_null(False) for name, column in zip(header, body.columns, strict=True) if name
    ]
    body = _without_footer(body.filter(pc.invert(reduce(pc.and_, repeats))))
    refuse(size_problems(str(file), len(body), body.num_columns))

    text, types = infer_types(connection, _named(file, header, body), str(file))
    return as_typed(connection, _without_empty_rows(text), types)


def _cells(connection: duckdb.DuckDBPyConnection, file: Path) -> pa.Table:
    """Every row that holds anything, as trimmed text."""
    separator, width = _shape(file)
    refuse(size_problems(str(file), min(width, 1), width))
    _refuse_open_quote(file, separator)
    columns = {f"c{number}": "varchar" for number in range(width)}
    options = f"""auto_detect = false, header = false, delim = {literal(separator)}, quote = '"', escape = '"',
        columns = {columns}, null_padding = true, parallel = false, hive_partitioning = false"""
    trimmed = r"nullif(trim(columns(*), e' \t\r' || chr(160)), '')"
    try:
        with _even_line_ends(file) as path:
            rows = connection.sql(f"select {trimmed} from read_csv({glob_literal(path)}, {options})")
            cells = rows.limit(MAX_CELLS // width + 1).to_arrow_table()
    except duckdb.InvalidInputException as error:
        # DuckDB's message quotes the line, so only its number is passed on.
        line = re.search(r"Line: (\d+)", str(error))
        place = f"{file}, line {line[1]}" if line else str(file)
        if not _is_utf8(file):
            raise UnderstudyError(f'{place}: the text is not UTF-8. Save it again as "CSV UTF-8".') from None
        raise UnderstudyError(
            f"{place}: this does not read as CSV. Check for a quote that is never closed, and a cell that holds a "
            'separator without quotes; or save it again as "CSV UTF-8".'
        ) from None
    if len(cells) * width > MAX_CELLS:
        raise UnderstudyError(f"{file}: it is over the limit of {MAX_CELLS:,} cells for CSV. Convert it to Parquet.")
    return _without_empty_rows(cells)


def _is_utf8(file: Path) -> bool:
    try:
        with file.open(encoding="utf-8") as lines:
            deque(lines, maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


@contextmanager
def _even_line_ends(file: Path) -> Iterator[Path]:
    """DuckDB refuses a file whose lines end in two ways, as those of files joined end to end can."""
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "rows.csv"
        # Latin-1 passes every byte through.
        with file.open(encoding="latin-1") as lines, copy.open("w", encoding="latin-1", newline="\n") as even:
            shutil.copyfileobj(lines, even)
        yield copy


def _without_empty_rows(cells: pa.Table) -> pa.Table:
    return cells.filter(reduce(pc.or_, map(pc.is_valid, cells.columns)))


def _shape(file: Path) -> tuple[str, int]:
    """The separator that splits the first lines most evenly, and their greatest width.

    DuckDB's own sniffer takes a file with both a title and a footnote for a single column.
    """
    with file.open("rb") as stream:
        head = b"".join(islice(stream, HEAD_LINES))
    lines = [line for line in re.sub(rb'"[^"]*"', b"x", head).splitlines() if line.strip()]
    counts = {mark: Counter(line.count(mark.encode()) for line in lines) for mark in SEPARATORS}
    even = {mark: max((n for seen, n in counts[mark].items() if seen), default=0) for mark in SEPARATORS}
    separator = max(SEPARATORS, key=lambda mark: even[mark]) if any(even.values()) else ","
    return separator, max(counts[separator], default=-1) + 1


def _refuse_open_quote(file: Path, separator: str) -> None:
    """DuckDB silently drops everything after a quote that is never closed."""
    # A quote in the middle of a cell, as in 5" pipe, opens nothing. BF ends a byte order mark.
    balanced = rb'(?:[^"]++|(?<=[^%b\r\n "\xbf])"|"[^"]*+")*+' % separator.encode()
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        end = found.end() if (found := re.match(balanced, content)) else 0
        if end < len(content):
            line = content[:end].count(b"\n") + 1
            raise UnderstudyError(f"{file}, line {line}: it has a quote that is never closed. Close or remove it.")


def _without_footer(body: pa.Table) -> pa.Table:
    """Drops a last row of totals, and notes under the table."""
    while len(body) and body.num_columns > 2:
        first, *rest = body[-1:].to_pylist()[0].values()
        is_note = not any(rest) and not re.fullmatch(r"\S*\w\S*", first)
        if not (is_note or re.fullmatch(r"(grand )?totals?:?", first or "", re.IGNORECASE)):
            break
        body = body[:-1]
    return body


def _named(file: Path, header: list[str | None], body: pa.Table) -> pa.Table:
    named = [(name, column) for name, column in zip(header, body.columns, strict=True) if name]
    # A first row of data would publish one person's values as column names.
    shaped = {name for name, _ in named if _LOOKS_LIKE_DATA.fullmatch(name)}
    recurring = {name for name, column in named if pc.index(column, name).as_py() >= 0}
    # Years can be headings, and a column named "male" can hold "male". Both together, or an email, is a row.
    is_a_row = (shaped and recurring) or any("@" in name for name in shaped)
    if is_a_row or 2 * sum(name in shaped | recurring for name, _ in named) >= len(named):
        raise UnderstudyError(
            f"{file}: the first row looks like data, not a header. Add a row of column names above it."
        )
    columns: dict[str, pa.ChunkedArray] = {}
    for number, (name, column) in enumerate(zip(header, body.columns, strict=True), start=1):
        if name is None and column.null_count == len(column):
            continue
        if name is None and number > 1:
            row = pc.index(pc.is_valid(column), True).as_py() + 1
            raise UnderstudyError(
                f"{file}: column {number} has no name, but data row {row:,} has a value in it. Name the column, or put "
                "quotes around the cell in that row that holds a separator."
            )
        # pandas and R save their row numbers under an empty heading.
        name = name or "row_id"
        if name.lower() in map(str.lower, columns):
            raise UnderstudyError(f'{file}: two columns are named "{name}". Rename one of the two.')
        columns[name] = column
    return pa.table(columns)
