"""An amount that moves with another more finely than their bins can show. Its ratio to that one is drawn instead.

A tie is a ratio of one, and a small difference a ratio near one, so each row picks its own relation.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column
from dbt_understudy.structure.patterns.formula import Formula, rounded_like, where_both_exist
from dbt_understudy.structure.patterns.pattern import FORMULA_REACH, HiddenColumn, Pattern, can_join
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import MAX_DISCRETE_VALUES, OWN_MODE_SHARE
from dbt_understudy.tabular.grains import GRAINS, are_often_round, coarsest_grains
from dbt_understudy.tabular.sql import quote
from dbt_understudy.tabular.values import Floats, Ints, Mask, comparable

SCREENED_ROWS, FEWEST_ROWS, MIN_CORRELATION = 6_000, 400, 0.4
# About as many ranges as the network tells apart, and what a ratio must add to them, in nats a row.
BINS, MIN_GAIN = 16, 0.05
# Each costs the network a column or two.
KEPT = 16
# A tie counts as a ratio that is known this closely.
FINEST = 1e-3


class Proportion(Formula):
    """Where the amounts are often round, a further hidden column says how round each is."""

    kind: Literal["proportion"] = "proportion"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """Each amount follows at most one other: the tree with the best held-out likelihood (Chow and Liu 1968)."""
        gains = dict(_gains(table, earlier, rng.permutation(len(table.rows))[:SCREENED_ROWS]))
        for anchor, name in sorted(_best_tree(gains), key=lambda pair: -gains[pair])[:KEPT]:
            hidden = [f"{RESERVED_PREFIX}ratio_{name}"]
            sql, step = f"({quote(anchor)}::double * {quote(hidden[0])})", table.studied[name].step
            light = table.amounts[name][_ratios(table, name, anchor) > 0]
            if are_often_round(coarsest_grains(light, step), step):
                hidden.append(f"{RESERVED_PREFIX}grain_{name}")
                grain = f"{quote(hidden[1])}::double"
                sql = f"coalesce(round(sign({sql}) * greatest(round(abs({sql}) / {grain}), 1) * {grain}, 4), {sql})"
            sql = rounded_like(sql, name, table)
            when = f"{where_both_exist(name, sql)} and {quote(anchor)} != 0"
            if can_join(found := cls(column=name, sql=sql, when=when, inputs=(name, anchor, *hidden)), earlier):
                yield found

    @property
    def is_approximate(self) -> bool:
        return True

    def is_loose(self, rows: pa.Table) -> Mask:
        """An unusual ratio is known only roughly. A tie is exact."""
        return np.asarray(comparable(rows[self.inputs[2]], "DOUBLE") != 1)

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        name, anchor, *hidden = self.inputs
        ratios, grains = _ratios(table, name, anchor), coarsest_grains(table.amounts[name], table.studied[name].step)
        is_absent = ~(ratios > 0)
        cells = (
            ("DOUBLE", pa.array(ratios, mask=is_absent)),
            ("VARCHAR", pa.array(GRAINS[grains], mask=is_absent | (ratios == 1) | (grains < 0))),
        )
        return [
            HiddenColumn(
                helper_column(part, table.columns[name], data_type), pa.chunked_array([text.cast(pa.string())])
            )
            for part, (data_type, text) in zip(hidden, cells, strict=False)
        ]


def _ratios(table: TrainingTable, name: str, anchor: str) -> Floats:
    """NaN where there is none, or where the amount is a mode of its own."""
    below = np.where(table.is_light(name, OWN_MODE_SHARE) & (table.amounts[anchor] != 0), table.amounts[anchor], np.nan)
    with np.errstate(over="ignore"):
        return np.asarray(table.amounts[name] / below)


def _gains(table: TrainingTable, earlier: Sequence[Pattern], rows: Ints) -> Iterator[tuple[tuple[str, str], float]]:
    """For each anchor and target."""
    with np.errstate(divide="ignore"):
        logs = {
            name: np.log(np.abs(amounts[rows]))
            for name, amounts in table.amounts.items()
            if not (table.studied[name].code_set.is_nominal or name.startswith(RESERVED_PREFIX))
        }
    taken = {pattern.target for pattern in earlier}
    for name, own in logs.items():
        if name in taken or table.columns[name].treated or table.studied[name].values.null <= MAX_DISCRETE_VALUES:
            continue
        is_usable = np.isfinite(own) & table.is_light(name, OWN_MODE_SHARE)[rows]
        for anchor in (other for other in table.near(name, FORMULA_REACH) if other in logs):
            both = is_usable & np.isfinite(logs[anchor])
            target, base = own[both], logs[anchor][both]
            if len(target) >= FEWEST_ROWS and np.ptp(base) * np.ptp(target) and _move_together(target, base):
                # Whole numbers are spread over their step, or a ratio of small ones would seem exact.
                finest = np.maximum(table.studied[name].step / np.exp(target), FINEST)
                ranges = _bins(base, BINS)[0]
                gain = _likelihood(target - base, ranges // 4, finest) - _likelihood(target, ranges, finest)
                if gain * both.mean() >= MIN_GAIN:
                    yield (anchor, name), float(gain * both.mean())


def _move_together(first: Floats, second: Floats) -> bool:
    return bool(np.corrcoef(first, second)[0, 1] >= MIN_CORRELATION)


def _bins(numbers: Floats, count: int) -> tuple[Ints, Floats]:
    """Each number's quantile bin, and that bin's width."""
    edges = np.quantile(numbers, np.linspace(0.005, 0.995, count + 1))
    bins = np.searchsorted(edges[1:-1], numbers)
    return bins, np.diff(edges)[bins]


def _likelihood(numbers: Floats, given: Ints, finest: Floats) -> float:
    """The mean log density of a histogram for each `given` range, with each row left out of its own."""
    bins, widths = _bins(numbers, BINS)
    values, counts = np.unique(numbers, return_inverse=True, return_counts=True)[1:]
    is_heap = counts[values] > len(numbers) / BINS
    cells = given * (BINS + 1) + np.where(is_heap, BINS, bins)
    shares = (np.bincount(cells)[cells] - 0.5) / (np.bincount(given)[given] + BINS / 2)
    return float(np.log(shares / np.maximum(widths * ~is_heap, finest)).mean())


def _best_tree(gains: dict[tuple[str, str], float]) -> list[tuple[str, str]]:
    if not gains:
        return []
    import networkx

    graph = networkx.DiGraph((*pair, {"weight": gain}) for pair, gain in gains.items())
    return sorted(networkx.maximum_branching(graph).edges)
