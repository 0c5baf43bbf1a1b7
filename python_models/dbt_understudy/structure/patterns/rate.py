"""An amount that is another times a rate, which a label sets: a tax by country, or a charge by tariff."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np

from dbt_understudy.structure.patterns.formula import rounded_like
from dbt_understudy.structure.patterns.found_formula import MIN_SHARE, FoundFormula
from dbt_understudy.structure.patterns.pattern import FORMULA_REACH, Pattern
from dbt_understudy.structure.patterns.product import MIN_SCREENED_SHARE, constant_of, screened_rows
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.tabular.rarity import SURELY_SHOWN, holders
from dbt_understudy.tabular.sql import literal, quote, text_of
from dbt_understudy.tabular.values import Ints

MAX_LABELS, MIN_PAIRS = 100, 8


class Rate(FoundFormula):
    kind: Literal["rate"] = "rate"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """The later of the two amounts is tried as the target first, as a table is usually laid out."""
        for name in reversed(table.columns):
            if name not in table.amounts or not len(rows := screened_rows(table, name, rng)):
                continue
            for base, label in _suspects(table, name, table.near(name, FORMULA_REACH), rows):
                is_known = any(set(other.columns) >= {name, base} for other in earlier if other.target)
                if not is_known and (sql := _by_label(table, name, base, label)):
                    yield from filter(None, [cls.tried(table, earlier, name, sql, (base, label))])


def _suspects(table: TrainingTable, name: str, near: list[str], rows: Ints) -> Iterator[tuple[str, str]]:
    """Rows with one label must have one ratio."""
    bases = [other for other in near if other in table.amounts]
    labels = [
        n for n in near if table.columns[n].treatment == "synthesise" and table.studied[n].values.null <= MAX_LABELS
    ]
    target = np.abs(table.amounts[name][rows])
    with np.errstate(all="ignore"):
        ratios = np.log(target / np.abs([table.amounts[base][rows] for base in bases]).reshape(-1, len(rows)))
    ratios, blur = np.where(np.isfinite(ratios), ratios, np.nan), 0.6 * table.studied[name].step / target + 1e-6
    for label in sorted(labels, key=lambda label: table.studied[label].values.null):
        codes = table.studied[label].values.codes[rows]
        order = np.argsort(codes)
        first, second = (side[np.diff(codes[order]) == 0] for side in (order[:-1], order[1:]))
        if len(first) >= MIN_PAIRS:
            shares = (np.abs(ratios[:, first] - ratios[:, second]) <= blur[first] + blur[second]).mean(1)
            yield from ((bases[n], label) for n in np.flatnonzero(shares >= MIN_SCREENED_SHARE) if bases[n] != label)


def _by_label(table: TrainingTable, name: str, base: str, label: str) -> str | None:
    """A label that few hold gets no rate."""
    values, column, cases = table.studied[label].values, table.columns[label], []
    known = np.isfinite(table.amounts[name] + table.amounts[base])
    held = holders(values.codes[known], table.holders_of(table.columns[name])[:, known], values.null + 1)
    minimum = max(column.min_individuals, table.columns[name].min_individuals)
    for code in np.flatnonzero(np.minimum(held, table.studied[label].held)[:-1] >= SURELY_SHOWN * minimum).tolist():
        target, amounts = (table.amounts[side][values.codes == code] for side in (name, base))
        rate, share = constant_of(target, amounts, table.studied[name].step)
        # Where rows differ, the middle one's rate would be that row's own.
        if not np.nan_to_num(target).any() or share >= MIN_SHARE:
            cases.append(f"when {literal(values.labels[code].as_py())} then {rate!r}::double")
    rates = f"case {text_of(quote(label), column.data_type)} {' '.join(cases)} end"
    return rounded_like(f"({rates}) * {quote(base)}", name, table) if cases else None
