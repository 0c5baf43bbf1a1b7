"""Reads a CSV file as people save it: any separator, a title above the header, empty rows, padded cells."""

import re
from functools import reduce
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.source import size_problems
from dbt_understudy.domain.sql import as_typed, glob_literal
from dbt_understudy.project.csv_types import infer_types

MAX_TITLE_ROWS = 30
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
    body = body.filter(pc.invert(reduce(pc.and_, repeats)))
    refuse(size_problems(str(file), len(body), body.num_columns))

    text, types = infer_types(connection, _named(file, header, body), str(file))
    return as_typed(connection, text, types)


def _cells(connection: duckdb.DuckDBPyConnection, file: Path) -> pa.Table:
    """Every row that holds anything, as trimmed text."""
    if file.stat().st_size == 0:
        return pa.table({})
    options = """header = false, all_varchar = true, null_padding = true, parallel = false, sample_size = -1,
        quote = '"', comment = '', skip = 0, hive_partitioning = false"""
    trimmed = r"nullif(trim(columns(*), e' \t\r' || chr(160)), '')"
    try:
        rows = connection.sql(f"select {trimmed} from read_csv({glob_literal(file.resolve())}, {options})")
        cells = rows.to_arrow_table()
        return cells.filter(reduce(pc.or_, map(pc.is_valid, cells.columns)))
    except duckdb.InvalidInputException as error:
        # DuckDB's message quotes the line, so only its number is passed on.
        line = re.search(r"Line: (\d+)", str(error))
        place = f"{file}, line {line[1]}" if line else str(file)
        if re.search(r"unicode|utf-8", str(error), re.IGNORECASE):
            raise UnderstudyError(f'{place}: the text is not UTF-8. Save it again as "CSV UTF-8".') from None
        raise UnderstudyError(
            f"{place}: this does not read as CSV. Check for a quote that is never closed, and for mixed separators "
            "or line endings."
        ) from None


def _named(file: Path, header: list[str | None], body: pa.Table) -> pa.Table:
    named = [(name, column) for name, column in zip(header, body.columns, strict=True) if name]
    # A first row of data would publish one person's values as column names.
    suspects = sum(
        bool(_LOOKS_LIKE_DATA.fullmatch(name)) or pc.index(column, name).as_py() >= 0 for name, column in named
    )
    if 2 * suspects >= len(named):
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
