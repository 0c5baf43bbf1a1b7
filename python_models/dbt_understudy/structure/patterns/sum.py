"""Columns that add up to another, or to a constant, in every row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import strictest
from dbt_understudy.structure.patterns.formula import Formula, rounded_like, where_both_exist
from dbt_understudy.structure.patterns.pattern import Pattern, can_join
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import kind_of, quote
from dbt_understudy.tabular.text_columns import is_same
from dbt_understudy.tabular.values import Floats, Ints, Mask

# A sum's columns lie within half a window of one another, at the least.
WINDOW, SCREENED_ROWS, MAX_TERMS, KEPT = 96, 2_000, 24, 60
MAX_NULL_SHARE = 0.3


@dataclass(frozen=True)
class Identity:
    """The signed columns and the constant come to zero."""

    signs: dict[str, int]
    constant: float


class Sum(Formula):
    kind: Literal["sum"] = "sum"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """The column that varies most is the one worked out, so that the parts' errors are small beside it."""
        numbers = table.amounts
        for total in _identities(numbers, table.person, strictest(table.source.columns), rng):
            # A declared difference is better drawn as parts and a total, and only then worked out as it was written.
            others = [other for other in earlier if set(other.columns) != set(total.signs)]
            for name in sorted(total.signs, key=lambda name: -np.nanstd(numbers[name])):
                null_is_zero = _holds(total, numbers, name)
                if not null_is_zero and not _holds(total, numbers, None):
                    continue
                sql = rounded_like(_solved_for(name, total, table, null_is_zero=null_is_zero), name, table)
                found = cls(column=name, sql=sql, when=where_both_exist(name, sql), inputs=tuple(total.signs))
                if can_join(found, others):
                    yield found
                    break

    def broken(self, rows: pa.Table, types: Mapping[str, str]) -> Mask:
        return ~is_same(rows[self.column], self.value(rows, types))


def _solved_for(name: str, total: Identity, table: TrainingTable, *, null_is_zero: bool) -> str:
    sql = f"{-total.constant * total.signs[name]:.6f}" if total.constant else "0"
    for part, sign in total.signs.items():
        if part != name:
            value = f"{quote(part)}::hugeint" if kind_of(table.columns[part].data_type) == "integer" else quote(part)
            term = f"coalesce({value}, 0)" if null_is_zero else value
            sql += f" {'-' if sign == total.signs[name] else '+'} {term}"
    return sql


def _identities(numbers: Mapping[str, Floats], person: Ints, minimum: int, rng: np.random.Generator) -> list[Identity]:
    """NULL is tried both as zero, and as leaving its row out."""
    names, rows, found = list(numbers), rng.permutation(len(person))[:SCREENED_ROWS], dict[frozenset[str], Identity]()
    for start in range(0, max(len(names) - WINDOW // 2, 1), WINDOW // 2):
        window = names[start : start + WINDOW]
        if len(window) < 2:
            break
        sample = np.stack([numbers[name][rows] for name in window])
        full = np.isnan(sample).mean(1) <= MAX_NULL_SHARE
        whole = sample[full][:, ~np.isnan(sample[full]).any(0)]
        for columns, table in ((window, np.nan_to_num(sample)), (np.array(window)[full].tolist(), whole)):
            for total in _dependencies(columns, table):
                is_borne_out = all(_holders(numbers[name], person) >= minimum for name in total.signs)
                if is_borne_out and (
                    _holds(total, numbers, None) or any(_holds(total, numbers, n) for n in total.signs)
                ):
                    found.setdefault(frozenset(total.signs), total)
    return sorted(found.values(), key=lambda total: len(total.signs))[:KEPT]


def _holds(total: Identity, numbers: Mapping[str, Floats], target: str | None) -> bool:
    """In every row with no NULL or, given a `target`, in every row that has it, with NULL as zero elsewhere."""
    terms = np.stack([sign * numbers[name] for name, sign in total.signs.items()])
    rows = ~np.isnan(terms).any(0) if target is None else ~np.isnan(numbers[target])
    terms = np.nan_to_num(terms[:, rows])
    return bool(rows.any() and (np.abs(terms.sum(0) + total.constant) <= 1e-12 * np.abs(terms).sum(0)).all())


def _holders(numbers: Floats, person: Ints) -> int:
    return len(np.unique(person[np.nan_to_num(numbers) != np.nanmedian(np.nan_to_num(numbers))]))


def _dependencies(names: list[str], table: Floats) -> Iterator[Identity]:
    """Regresses each column on the independent ones before it."""
    if table.shape[1] < 2 * len(names) or len(names) < 2:
        return
    centred = table - table.mean(1, keepdims=True)
    sizes = np.linalg.norm(centred, axis=1)
    unit = centred / np.maximum(sizes, 1e-300)[:, None]
    gram, basis = unit @ unit.T, list[int]()
    for j in np.flatnonzero(sizes > 0).tolist():
        weights = np.linalg.solve(gram[np.ix_(basis, basis)], gram[basis, j])
        if 1 - weights @ gram[basis, j] > 1e-12:
            basis.append(j)
            continue
        signs = np.round(weights * sizes[j] / sizes[basis]).astype(int)
        if np.abs(signs).max(initial=0) == 1 and np.count_nonzero(signs) < MAX_TERMS:
            terms = {names[i]: sign for i, sign in zip(basis, signs.tolist(), strict=True) if sign} | {names[j]: -1}
            yield Identity(terms, round(float(np.median(table[j] - signs @ table[basis])), 6) + 0.0)
