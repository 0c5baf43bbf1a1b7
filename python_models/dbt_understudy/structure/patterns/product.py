"""A column that is a product of up to three others and a constant: a total, a ratio, a share, a body mass index."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np

from dbt_understudy.structure.patterns.formula import rounded_like
from dbt_understudy.structure.patterns.found_formula import FoundFormula
from dbt_understudy.structure.patterns.pattern import FORMULA_REACH, Pattern
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.sql import quote
from dbt_understudy.tabular.values import Floats, Ints

# Past the second figure of amounts, a target's factors lie within the first of it.
WIDE_REACH, WIDE = 8, 100
SCREENED_ROWS, EXTENDED, FORMS, MIN_DISTINCT = 48, 8, 8, 13
MIN_SCREENED_SHARE = 0.7
POWERS = (1, -1, 2, -2)


class Factor(NamedTuple):
    column: str
    sql: str
    power: int
    values: Floats


class Product(FoundFormula):
    kind: Literal["product"] = "product"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        names = [name for name in table.amounts if not table.studied[name].code_set.is_nominal]
        factors, reach = (
            [_factors(name, table.amounts[name]) for name in names],
            FORMULA_REACH if len(names) <= WIDE else WIDE_REACH,
        )
        suspects = []
        for place, name in enumerate(names):
            if len(rows := screened_rows(table, name, rng)):
                near = [
                    f for some in factors[max(place - reach, 0) : place + reach + 1] for f in some if f.column != name
                ]
                suspects += [(name, found) for found in _screened(table, name, near, rows)]
        for _, name, inputs, sql in sorted(_ranked(table, name, found) for name, found in suspects):
            if sql and not any(set(other.columns) >= {name, *inputs} for other in earlier if other.target):
                yield from filter(None, [cls.tried(table, earlier, name, sql, inputs)])


def _ranked(table: TrainingTable, name: str, factors: list[Factor]) -> tuple[tuple[float, ...], str, list[str], str]:
    """One rule has several forms. The most exact goes first, and then the simplest, which divides least."""
    with np.errstate(all="ignore"):
        product = np.prod([factor.values**factor.power for factor in factors], axis=0)
    constant, share = constant_of(table.amounts[name], product, table.studied[name].step)
    terms = "".join(f" {'*' if f.power > 0 else '/'} {f.sql}" for f in factors for _ in range(abs(f.power)))
    rank = (-round(share, 2), len(factors), sum(f.power < 0 for f in factors), -table.studied[name].values.null)
    sql = rounded_like(f"({constant!r}::double{terms})", name, table) if constant else ""
    return rank, name, [factor.column for factor in factors], sql


def screened_rows(table: TrainingTable, name: str, rng: np.random.Generator) -> Ints:
    """Rows with different values, which are large enough for their rounding to matter little."""
    studied = table.studied[name]
    rows = rng.permutation(len(table.rows))[:2_000]
    rows = rows[np.abs(table.amounts[name][rows]) > 10 * studied.step]
    distinct = rng.permutation(rows[np.unique(studied.values.codes[rows], return_index=True)[1]])
    return distinct[:SCREENED_ROWS] if len(distinct) >= MIN_DISTINCT else distinct[:0]


def constant_of(target: Floats, product: Floats, step: float) -> tuple[float, float]:
    """The roundest number that takes the product to the target about as often as any does, and how often that is."""
    known = np.isfinite(target + product) & (product != 0) & (target != 0)
    if not known.any():
        return 0, 0
    target, product = target[known][:5_000], product[known][:5_000]
    larger = np.abs(target) >= np.median(np.abs(target))
    estimate = float(np.median((target / product)[larger]))
    if not estimate or not math.isfinite(estimate):
        return 0, 0
    tried = [c for n in range(1, 13) for c in (float(f"{estimate:.{n}g}"), 1 / float(f"{1 / estimate:.{n}g}"))]
    hits = np.array([(np.abs(c * product - target) <= 0.501 * step + 1e-9 * np.abs(target)).sum() for c in tried])
    return tried[int(np.argmax(hits >= 0.99 * hits.max()))], float(hits.max() / len(target))


def _factors(name: str, values: Floats) -> list[Factor]:
    """A rate may also be taken off, as a discount is, or put on, as a tax is."""
    found = [Factor(name, quote(name), power, values) for power in POWERS]
    if np.nanmin(values) >= 0 and (most := np.nanmax(values)) <= 100:
        whole = 1 if most <= 1 else 100
        found += [
            Factor(name, f"({whole}.0 + {sign} * {quote(name)}::double)", 1, whole + sign * values) for sign in (1, -1)
        ]
    return found


def _screened(table: TrainingTable, name: str, factors: list[Factor], rows: Ints) -> list[list[Factor]]:
    """From one row to the next, the factors' logarithms must change as the target's does."""
    if not factors:
        return []
    target = np.abs(table.amounts[name][rows])
    with np.errstate(all="ignore"):
        changes = np.diff([factor.power * np.log(np.abs(factor.values[rows])) for factor in factors], axis=1)
    changes = np.where(np.isfinite(changes), changes, 1e3).astype(np.float32)
    blur = 0.6 * table.studied[name].step / target + 1e-5
    wanted, slack = np.diff(np.log(target)).astype(np.float32), blur[1:] + blur[:-1]
    columns = np.unique([factor.column for factor in factors], return_inverse=True)[1]

    multiples = columns[(np.abs(wanted - changes) <= slack).mean(1) >= MIN_SCREENED_SHARE]
    chosen, left, found = np.zeros((1, 0), dtype=np.int64), wanted[None], list[list[Factor]]()
    for kept in (len(factors), EXTENDED, 0):
        misses = np.abs(left[:, None] - changes)
        is_new = (columns[chosen][:, :, None] != columns).all(1) & ~np.isin(columns, multiples if chosen.size else [])
        shares = np.where(is_new, (misses <= slack).mean(2), 0)
        best = np.argwhere((shares == shares.max()) & (shares >= MIN_SCREENED_SHARE))[:FORMS]
        found += [[factors[n] for n in (*chosen[before], last)] for before, last in best.tolist()]
        # A column that is a multiple of another may be a product of two more, which is the rule behind them both.
        is_open = is_new & ~np.isin(columns, multiples)
        nearest = np.argsort(np.where(is_open, np.minimum(misses, 1).mean(2), np.inf), axis=None)
        before, last = np.unravel_index(nearest[: min(kept, int(is_open.sum()))], shares.shape)
        if not len(last) or (len(best) and chosen.size):
            break
        chosen, left = np.column_stack([chosen[before], last]), left[before] - changes[last]
    return found
