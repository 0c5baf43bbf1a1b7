"""Proposes keys for `init --from`, from the names and the values of columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import duckdb

from dbt_understudy.config.family import Reference
from dbt_understudy.tabular.sql import kind_of, quote
from dbt_understudy.tabular.values import Counts

# The share of a column's values that a parent must have, where their names agree and where they do not.
MIN_FOUND, MIN_FOUND_UNNAMED = 0.5, 0.9
MIN_DISTINCT = 3
MAX_KEYS, MAX_PARTS = 8, 12
_CODE = re.compile(r"(id|key|code|no|nr|num|number|line|seq|index)$")


class KeyCandidate(NamedTuple):
    name: str
    # Its name in lower snake case and standard spellings.
    words: str
    data_type: str
    counts: Counts


@dataclass
class Proposal:
    name: str
    # As for a column.
    words: str
    rows: duckdb.DuckDBPyRelation
    columns: dict[str, KeyCandidate]
    keys: list[tuple[str, ...]] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)

    def values(self, columns: Sequence[str]) -> duckdb.DuckDBPyRelation:
        """The distinct whole values, as text in which 7 and 7.0 are alike."""
        cells = (f"regexp_replace({quote(name)}::varchar, '[.]0+$', '')" for name in columns)
        return self.rows.project(" || '|' || ".join(cells) + " as value").filter("value is not null").distinct()

    def is_unique(self, columns: Sequence[str]) -> bool:
        return len(self.values(columns)) == len(self.rows)


def propose_references(proposals: Mapping[str, Proposal]) -> None:
    """Adds the references, and the keys that they need. The tables are on one connection."""
    # Where two tables could each be the other's parent, the one with more rows is.
    pairs = [
        (a, b) for b in sorted(proposals.values(), key=lambda proposal: -len(proposal.rows)) for a in proposals.values()
    ]
    for child, parent in pairs:
        if child.name not in _ancestors(parent.name, proposals):
            _add(child, parent, list(_simple_references(child, parent)))
    for proposal in proposals.values():
        proposal.keys += [] if proposal.keys else list(_composite_key(proposal))
    for child, parent in pairs:
        for key in (key for key in parent.keys if len(key) > 1 and set(key) <= set(child.columns)):
            is_free = child.name not in _ancestors(parent.name, proposals)
            if is_free and _share_found(child, key, parent, key) >= MIN_FOUND_UNNAMED:
                _add(child, parent, [(key, key)])


def _add(child: Proposal, parent: Proposal, found: Sequence[tuple[tuple[str, ...], tuple[str, ...]]]) -> None:
    for columns, key in found:
        child.references.append(Reference(child=child.name, columns=columns, parent=parent.name, parent_columns=key))
        parent.keys += [] if key in parent.keys else [key]


def _ancestors(name: str, proposals: Mapping[str, Proposal]) -> list[str]:
    found = [name]
    for member in found:
        found += [reference.parent for reference in proposals[member].references if reference.parent not in found]
    return found


def _simple_references(child: Proposal, parent: Proposal) -> Iterator[tuple[tuple[str], tuple[str]]]:
    """Every column that refers to the first of the parent's keys that any does. A copy of one is passed over."""
    whole = [c for c in parent.columns.values() if c.counts.distinct == c.counts.rows and _could_be_a_key(c)]
    keys = dict.fromkeys([*(key[0] for key in parent.keys if len(key) == 1), *(column.name for column in whole)])
    taken = {name for reference in child.references for name in reference.columns}
    for key in list(keys)[:MAX_KEYS]:
        found: list[str] = []
        for candidate in child.columns.values():
            needed = _share_needed(candidate, parent.columns[key], parent.words)
            if (
                needed
                and candidate.name not in taken
                and _share_found(child, [candidate.name], parent, [key]) >= needed
            ):
                differ = (f"{quote(candidate.name)}::varchar is distinct from {quote(name)}::varchar" for name in found)
                found += [candidate.name] if all(child.rows.filter(test).limit(1).fetchall() for test in differ) else []
        if found:
            yield from (((name,), (key,)) for name in found)
            return


def _could_be_a_key(column: KeyCandidate) -> bool:
    return column.data_type in ("VARCHAR", "UUID") or _is_code(column)


def _is_code(column: KeyCandidate) -> bool:
    return kind_of(column.data_type) in ("integer", "fraction", "category") and bool(_CODE.search(column.name.lower()))


def _share_needed(candidate: KeyCandidate, key: KeyCandidate, table: str) -> float | None:
    """Small whole numbers are in any serial key by chance, so for numbers the names must agree."""
    is_text = [column.data_type in ("VARCHAR", "UUID") for column in (candidate, key)]
    if is_text[0] != is_text[1] or not (is_text[0] or kind_of(candidate.data_type) in ("integer", "fraction")):
        return None
    name, key_name = candidate.words, key.words
    stem = re.sub(r"^(dim|stg|raw)_|s$", "", re.sub(r"ies$", "y", table))
    endings = [f"{stem}_{key_name}", f"{stem.removesuffix('e')}_{key_name}", stem]
    # Without their digits, "c2" and "c5" would be one name.
    is_numbered = key.name[-1].isdigit() and not candidate.name.lower().endswith(key.name.lower())
    endings += [] if _CODE.fullmatch(key_name) or is_numbered else [key_name]
    if any(name == ending or name.endswith(f"_{ending}") for ending in endings):
        return MIN_FOUND
    return MIN_FOUND_UNNAMED if is_text[0] and candidate.counts.distinct >= MIN_DISTINCT else None


def _share_found(child: Proposal, columns: Sequence[str], parent: Proposal, key: Sequence[str]) -> float:
    values = child.values(columns)
    return len(values.intersect(parent.values(key))) / max(len(values), 1)


def _composite_key(proposal: Proposal) -> Iterator[tuple[str, ...]]:
    """A foreign key and a number within it, such as an order and its line; or two foreign keys."""
    foreign = [reference.columns[0] for reference in proposal.references]
    early = [c for c in list(proposal.columns.values())[:MAX_PARTS] if c.counts.present == c.counts.rows]
    local = [column.name for column in early if _is_code(column) and column.name not in foreign]
    for columns in [*((first, second) for first in foreign for second in local), *combinations(foreign, 2)]:
        if proposal.is_unique(columns):
            yield columns
            return
