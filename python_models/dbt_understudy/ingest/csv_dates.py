"""Recognises a CSV column of dates or times, in the spellings that spreadsheets save."""

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.errors import UnderstudyError

_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"
_ISO = {
    "DATE": r"\d{4}-\d\d?-\d\d?",
    "TIMESTAMP": rf"\d{{4}}-\d\d-\d\d([T ]{_CLOCK})?",
    "TIMESTAMP WITH TIME ZONE": rf"\d{{4}}-\d\d-\d\d[T ]{_CLOCK} ?(Z|UTC|[-+]\d\d(:?\d\d)?)",
    "TIME": _CLOCK,
}
_SPELT = rf"(\d{{1,4}}|[a-z]{{3,9}})[-/. ]+(\d\d?|[a-z]{{3,9}})[-/., ]+(\d\d?|\d{{4}})([T, ]+{_CLOCK} ?([ap]m)?)?"
_VERSION = r"^\d\d?\W\d\d?\W\d$"
# Each is one way to read the column, once its separators have become spaces.
_READINGS = (
    ["%d %m %y", "%d %m %Y", "%Y %m %d"],
    ["%m %d %y", "%m %d %Y", "%Y %m %d"],
    ["%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %m %d"],
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def read_dates(connection: duckdb.DuckDBPyConnection, values: pa.Array, place: str) -> tuple[pa.Array, str] | None:
    """The values in DuckDB's spelling and their type, or None if they are not dates."""

    def evaluate(expression: str) -> pa.Array:
        rows = connection.from_arrow(pa.table({"x": values})).project(f"cast({expression} as varchar)")
        return rows.to_arrow_table().column(0).combine_chunks()

    for data_type, pattern in _ISO.items():
        if _all_match(values, pattern):
            value = f"try_cast(x as {data_type})"
            parsed = evaluate(f"timezone('UTC', {value})" if data_type.endswith("ZONE") else value)
            # Durations such as 37:10 look like times, and are left as text.
            return None if parsed.null_count and data_type == "TIME" else (_whole([parsed], place), data_type)
    if not _all_match(values, _SPELT) or pc.any(pc.match_substring_regex(values, _VERSION)).as_py():
        return None

    data_type = "TIMESTAMP" if pc.any(pc.match_substring(values, ":")).as_py() else "DATE"
    spaced = r"regexp_replace(x, '^(\w+)[-/. ]+(\w+)[-/., ]+(\d+)[T, ]*', '\1 \2 \3 ')"
    tidy = rf"trim(regexp_replace({spaced}, ' ?([ap]m)$', ' \1', 'i'))"
    formats = ([day + clock for day in reading for clock in _CLOCKS] for reading in _READINGS)
    readings = [evaluate(f"try_strptime({tidy}, {each!r})::{data_type}") for each in formats]
    # Version numbers and sort codes have the same shape, but few of them are dates.
    if min(reading.null_count for reading in readings) > 0.1 * len(values):
        return None
    return _whole(readings, place), data_type


def _all_match(values: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(values, f"^({pattern})$", ignore_case=True)).as_py())


def _whole(readings: list[pa.Array], place: str) -> pa.Array:
    """The one reading under which every value is a date."""
    whole = [reading for reading in readings if not reading.null_count]
    if not whole:
        raise UnderstudyError(
            f"{place}: some of its dates do not exist, or are in another order. Write all as YYYY-MM-DD."
        )
    if any(not reading.equals(whole[0]) for reading in whole):
        raise UnderstudyError(
            f"{place}: its dates could be day first or month first, and none shows which. Write them as YYYY-MM-DD."
        )
    return whole[0]
