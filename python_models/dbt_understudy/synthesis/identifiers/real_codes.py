"""Asks DuckDB about all of an identifying column's real values, however many there are."""

from functools import cached_property

import duckdb
import pyarrow as pa

from dbt_understudy.tabular.sql import literal, scalar, scratch


class RealCodes:
    """`rows` has one column of text, `x`."""

    def __init__(self, rows: duckdb.DuckDBPyRelation) -> None:
        self.rows = rows.filter("x is not null")

    @classmethod
    def of(cls, text: pa.Array | pa.ChunkedArray) -> "RealCodes":
        return cls(scratch().from_arrow(pa.table({"x": text})))

    @cached_property
    def distinct(self) -> int:
        return int(scalar(self.rows, "count(distinct hash(x))"))

    def has(self, condition: str) -> bool:
        return bool(self.rows.filter(condition).limit(1).fetchall())

    def contains(self, text: str) -> bool:
        return self.has(f"contains(lower(x), {literal(text.lower())})")

    def like(self, pattern: str) -> "RealCodes":
        """Those that match, in lower case and without padding."""
        plain = self.rows.project("lower(trim(x, ' ' || chr(9) || chr(10) || chr(13) || chr(160))) as x")
        return RealCodes(plain.filter(f"regexp_full_match(x, {literal(pattern)})"))

    def mapped(self, sql: str) -> "RealCodes":
        return RealCodes(self.rows.project(f"{sql} as x"))
