"""What a column's values suggest, measured in DuckDB. Only counts and shares leave the database."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

import duckdb

from dbt_understudy.domain.source import Counts
from dbt_understudy.domain.sql import column_types, kind_of, literal, quote
from dbt_understudy.policy.rulebook import taxonomy

COLUMNS_PER_QUERY = 200


@dataclass(frozen=True)
class Evidence:
    name: str
    data_type: str
    counts: Counts
    # These describe the distinct values, so that a common filler such as "none" hides nothing.
    mean_words: float
    is_serial: bool
    pattern_shares: dict[str, float]

    @property
    def distinct_share(self) -> float:
        return self.counts.distinct / max(self.counts.present, 1)


def gather(table: duckdb.DuckDBPyRelation, rows: int) -> list[Evidence]:
    types = column_types(table)
    patterns = {name: "|".join(c.values) for name, c in taxonomy().categories.items() if c.values}
    shares = "".join(f", avg(regexp_full_match(trim(cell), {literal(p)})::int)" for p in patterns.values())
    measured: dict[int, tuple[Any, ...]] = {}
    numbered = enumerate(types)
    while batch := list(islice(numbered, COLUMNS_PER_QUERY)):
        cells = table.project(", ".join(f'cast({quote(name)} as varchar) as "{place}"' for place, name in batch))
        summary = f"""
            select place::int, sum(copies), count(*), avg(len(string_split(trim(cell), ' '))),
                max(try_cast(cell as double)) - min(try_cast(cell as double)), min(len(cell)), max(len(cell)) {shares}
            from (select place, cell, count(*) as copies from cells unpivot (cell for place in (*)) group by all)
            group by all
        """
        measured |= {row[0]: row[1:] for row in cast(duckdb.DuckDBPyRelation, cells.query("cells", summary)).fetchall()}

    evidence = []
    for place, (name, data_type) in enumerate(types.items()):
        present, distinct, words, span, shortest, longest, *matched = measured.get(place, (0, 0, 0.0, 0.0, 0, 0))
        # Numbers that were handed out, not measured, are packed close or all equally long.
        serial = kind_of(data_type) == "integer" and (span < 3 * distinct or shortest == longest >= 6)
        counts = Counts(rows=rows, present=present, distinct=distinct)
        evidence.append(Evidence(name, data_type, counts, words, serial, dict(zip(patterns, matched, strict=False))))
    return evidence
