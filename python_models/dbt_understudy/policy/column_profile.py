"""What a column's values suggest. A sample of them is looked at, and only counts and shares are kept."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any, Literal, cast

import duckdb

from dbt_understudy.policy.dates import are_dates, are_years, have_years
from dbt_understudy.policy.shapes import card_share, could_be_degrees, text_shares, zip_share
from dbt_understudy.policy.taxonomy import matching, snake
from dbt_understudy.progress import Log, Progress
from dbt_understudy.tabular.sql import column_types, is_instant, kind_of, quote
from dbt_understudy.tabular.units import CURRENCY, SUFFIX
from dbt_understudy.tabular.values import Counts

# Past these rows, a column is counted on its own, and only its distinct values become text.
COLUMNS_PER_QUERY, TALL_ROWS = 200, 100_000
SAMPLE, SPELLINGS_SAMPLE = 300, 60
# Sampling distinct values by digest lets no common filler such as "none" hide the rest, in any row order.
_SUMMARY = f"""
    select place::int, sum(copies), count(*), max(try_cast(cell as double)) - min(try_cast(cell as double)),
        min_by(left(trim(cell), 500), md5(cell), {SAMPLE})
    from ({{}})
    group by all
"""
_NUMBER = re.compile(rf"-?({CURRENCY})?-?(0|[1-9]\d{{0,8}}|[1-9]\d{{0,2}}([.,]\d{{3}}){{1,2}})([.,]\d+)?({SUFFIX})?")
_CLOCK = re.compile(r"([01]?\d|2[0-3])(:[0-5]\d){1,2}( [AP]M)?")
_MANY_COLUMNS = "select place, cell, count(*) as copies from cells unpivot (cell for place in (*)) group by all"
_ONE_COLUMN = "select {} as place, x::varchar as cell, count(*) as copies from cells where x is not null group by x"


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    data_type: str
    counts: Counts
    mean_words: float = 0
    is_serial: bool = False
    shares: dict[str, float] = field(default_factory=dict)
    # What text or numbers spell, if it is a time. A date such as 3/25/24 has no century.
    spells: Literal["dates", "dates_without_century", "years", ""] = ""
    # Whether text spells numbers: plain whole ones, which codes are too, or ones with a point, a colon or a unit.
    numbers: Literal["whole", "amounts", ""] = ""
    # False where no value was looked at.
    is_seen: bool = True

    @property
    def holds_dates(self) -> bool:
        return is_instant(self.data_type) or self.spells.startswith("dates")

    @property
    def distinct_share(self) -> float:
        return self.counts.distinct / max(self.counts.present, 1)


def unread_profiles(types: Mapping[str, str], listed: Collection[str] = ()) -> list[ColumnProfile]:
    """For an engine that may not look at values. Only a plainly identifying name is borne out, if not `listed`."""
    profiles = []
    for name, data_type in types.items():
        is_code = "record_id" in matching("names", snake(name, unglue=True))
        distinct = 2 if name in listed else 200 if is_code else 50
        profiles.append(
            ColumnProfile(name, data_type, Counts(rows=10_000, present=10_000, distinct=distinct), is_seen=False)
        )
    return profiles


def gather(table: duckdb.DuckDBPyRelation, rows: int, log: Log = lambda _: None) -> list[ColumnProfile]:
    types = column_types(table)
    measured: dict[int, tuple[Any, ...]] = {}
    numbered, progress = enumerate(types), Progress(log, len(types), "columns read")
    while batch := list(islice(numbered, 1 if rows > TALL_ROWS else COLUMNS_PER_QUERY)):
        if rows > TALL_ROWS:
            cells, counted = table.project(f"{quote(batch[0][1])} as x"), _ONE_COLUMN.format(batch[0][0])
        else:
            cells = table.project(", ".join(f'cast({quote(name)} as varchar) as "{place}"' for place, name in batch))
            counted = _MANY_COLUMNS
        found = cast(duckdb.DuckDBPyRelation, cells.query("cells", _SUMMARY.format(counted)))
        measured |= {row[0]: row[1:] for row in found.fetchall()}
        progress.reach(batch[-1][0] + 1)

    profiles, in_degrees = [], []
    for place, (name, data_type) in enumerate(types.items()):
        present, distinct, span, sample = measured.get(place, (0, 0, 0.0, []))
        column = ColumnProfile(name, data_type, Counts(rows=rows, present=present, distinct=distinct))
        column = replace(column, spells=_spelling(sample, data_type))
        if data_type == "VARCHAR":
            words = sum(len(value.split()) for value in sample) / max(len(sample), 1)
            column = replace(column, mean_words=words, shares=text_shares(sample) | {"zip": zip_share(sample)})
            column = replace(column, numbers=_numbers(sample))
        elif kind_of(data_type) == "integer" and sample:
            # Numbers that were handed out, not measured, are packed close or all equally long.
            is_long = len({*map(len, sample)}) == 1 and len(sample[0]) >= 6 and not column.holds_dates
            serial = span < 3 * distinct or is_long
            column = replace(
                column, is_serial=serial, shares={"account_number": card_share(sample) if distinct > 4 else 0}
            )
        elif sample and all(value.endswith(".0") for value in sample):
            # A serial that was saved as 1.0, 2.0 and so on skips nothing. Whole amounts do.
            column = replace(column, is_serial=span < 1.05 * distinct)
        profiles.append(column)
        in_degrees.append(kind_of(data_type) == "fraction" and could_be_degrees(sample))

    # One such column could be any measurement. Exactly two, side by side, are a position.
    for first, second in pairwise(range(len(profiles))):
        if in_degrees[first] and in_degrees[second] and sum(in_degrees[max(first - 1, 0) : second + 2]) == 2:
            for place in (first, second):
                profiles[place] = replace(profiles[place], shares={"degrees": 1.0})
    return profiles


def _numbers(sample: list[str]) -> Literal["whole", "amounts", ""]:
    numbers = [text for text in sample if _NUMBER.fullmatch(text) or _CLOCK.fullmatch(text)]
    if len(numbers) <= 0.9 * len(sample):
        return ""
    return "whole" if 2 * sum(map(str.isdecimal, numbers)) > len(numbers) else "amounts"


def _spelling(sample: list[str], data_type: str) -> Literal["dates", "dates_without_century", "years", ""]:
    few = sample[:SPELLINGS_SAMPLE]
    if data_type != "VARCHAR" and (
        kind_of(data_type) not in ("integer", "fraction") or max(map(len, few), default=0) < 4
    ):
        return ""
    if are_dates(few):
        return "dates" if have_years(few) else "dates_without_century"
    return "years" if are_years(few) else ""
