"""How a column holds its several values: as DuckDB's own nested type, as JSON, or as a list with separators."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from duckdb.sqltypes import DuckDBPyType

from dbt_understudy.structure.nested.fields import FEWEST_HOLDERS, MIN_SHARE
from dbt_understudy.tabular.sql import Relation, kind_of, literal, quote, scalar, scratch
from dbt_understudy.tabular.values import Counts

SAMPLE, MIN_CONFORMING = 5_000, 0.98
SEPARATORS = ("; ", ";", " | ", "|", ", ", ",", " ")
# Text is a list of choices where it has more combinations than this, and this share of rows has a rare one.
FEWEST_COMBINATIONS, MIN_RARE_SHARE, RARE_ROWS = 12, 0.02, 10
MAX_CHOICES, MAX_COMBINATIONS = 100, 100_000
# Any other key may itself be data, such as an address or a date.
_KEY = re.compile(r"[^\W\d][\w -]{0,63}")
_SCALARS = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


class Spelling(NamedTuple):
    # SQL for the cell as a nested value, and that value's type.
    sql: str
    data_type: DuckDBPyType
    # The SQL that goes before and after such a value, to make it a cell again.
    around: tuple[str, str] = ("", "")


def spelling_of(rows: Relation, name: str, data_type: str, counts: Counts, whose: str) -> Spelling | None:
    cell = quote(name)
    if data_type not in ("JSON", "VARCHAR"):
        kind = rows.types[rows.columns.index(name)]
        return Spelling(cell, kind) if kind_of(data_type) == "opaque" and kind.id in ("struct", "list") else None
    if data_type == "VARCHAR" and counts.distinct <= FEWEST_COMBINATIONS:
        return None
    is_json = f"json_valid({cell}) and left(ltrim({cell}), 1) in ('{{', '[')"
    if (scalar(rows.filter(f"{cell} is not null").limit(SAMPLE), f"avg(({is_json})::int)") or 0) >= MIN_CONFORMING:
        return _as_json(rows.filter(is_json), cell, is_json, whose)
    return _as_choices(rows, cell) if data_type == "VARCHAR" and counts.distinct <= MAX_COMBINATIONS else None


def _as_json(rows: Relation, cell: str, is_json: str, whose: str) -> Spelling | None:
    """One document of each individual is read, so a key that few have makes no field."""
    documents = rows.project(f"{cell}::varchar as text, {whose} as whose").aggregate(
        "min_by(text, md5(text)) x", "whose"
    )
    shape = _shape([[json.loads(text)] for (text,) in documents.order("md5(x)").limit(SAMPLE).fetchall()])
    if not isinstance(shape, dict | list):
        return None
    sql = f"from_json(if({is_json}, {cell}, null), {literal(json.dumps(shape))})"
    data_type = scratch().sql(f"select from_json('null', {literal(json.dumps(shape))})").types[0]
    # Merging leaves out the keys that have no value.
    return Spelling(sql, data_type, ("json_merge_patch('{}', to_json(", "))"))


def _shape(held: Sequence[Sequence[Any]]) -> Any:
    """The structure that `from_json` takes, from each individual's values. None where too few have any."""
    kinds = Counter(kind for values in held for kind in {type(value) for value in values if value is not None})
    if not kinds or kinds.most_common(1)[0][1] < FEWEST_HOLDERS:
        return None
    usual = kinds.most_common(1)[0][0]
    if usual is list:
        item = _shape([[item for value in values if isinstance(value, list) for item in value] for values in held])
        return item and [item]
    if usual is not dict:
        return _SCALARS[str if str in kinds else float if float in kinds and usual is int else usual]
    by_key = defaultdict[str, dict[int, list[Any]]](lambda: defaultdict(list))
    for person, values in enumerate(held):
        for key, inner in (pair for value in values if isinstance(value, dict) for pair in value.items()):
            by_key[key][person].append(inner)
    common = {key: own for key, own in by_key.items() if _KEY.fullmatch(key) and len(own) >= MIN_SHARE * len(held)}
    # DuckDB's keys have no letter case.
    distinct = {key.lower(): key for key in reversed(common)}.values()
    return {key: shape for key in common if key in distinct and (shape := _shape([*common[key].values()]))} or None


def _as_choices(rows: Relation, cell: str) -> Spelling | None:
    """Words of a name or a sentence are no choices: half of these must also be somebody's only one."""
    counted = rows.filter(f"{cell} != ''").aggregate(f"{cell}::varchar as x, count(*) as n", "x").order("n desc, x")
    cells: dict[str, int] = dict(counted.limit(SAMPLE).fetchall())
    if sum(count for count in cells.values() if count < RARE_ROWS) < MIN_RARE_SHARE * sum(cells.values()):
        return None
    for separator in (separator for separator in SEPARATORS if 2 * sum(separator in x for x in cells) > len(cells)):
        choices = Counter[str]()
        for text, count in cells.items():
            choices.update(dict.fromkeys(text.split(separator), count))
        common = {choice: count for choice, count in choices.items() if count >= RARE_ROWS}
        is_closed = sum(common.values()) >= 0.9 * choices.total() and len(common) <= min(MAX_CHOICES, len(cells) / 2)
        if is_closed and 2 * sum(choice in cells for choice in common) >= len(common):
            sql = f"if({cell} = '', [], string_split({cell}::varchar, {literal(separator)}))"
            return Spelling(sql, DuckDBPyType("VARCHAR[]"), ("array_to_string(", f", {literal(separator)})"))
    return None
