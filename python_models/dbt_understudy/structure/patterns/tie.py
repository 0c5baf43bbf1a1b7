"""An amount that often just equals another, as a payment does its bill. A hidden column says when, and which."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import RESERVED_PREFIX, helper_column
from dbt_understudy.structure.patterns.formula import Formula, where_both_exist
from dbt_understudy.structure.patterns.pattern import FORMULA_REACH, HiddenColumn, Pattern, can_join
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import OWN_MODE_SHARE
from dbt_understudy.tabular.rarity import SURELY_SHOWN
from dbt_understudy.tabular.sql import quote

SCREENED_ROWS, MAX_ANCHORS, KEPT = 4_000, 3, 24
MIN_SHARE = 0.02


class Tie(Formula):
    kind: Literal["tie"] = "tie"

    @classmethod
    def find(cls, table: TrainingTable, earlier: Sequence[Pattern], rng: np.random.Generator) -> Iterator[Self]:
        """A column is tied to earlier ones. Each must be equal far more often than the next row's near value is."""
        names, found = [name for name in table.amounts if not table.columns[name].treated], 0
        rows = rng.permutation(len(table.rows))[:SCREENED_ROWS]
        sample = np.array([table.amounts[name][rows] for name in names])
        for place, name in enumerate(names):
            first, own = (
                max(place - FORMULA_REACH, 0),
                np.where(table.is_light(name, OWN_MODE_SHARE)[rows], sample[place], np.nan),
            )
            step = table.studied[name].step
            ties, near = (
                (np.abs(np.abs(sample[first:place] - own) - gap) < 1e-9).sum(1) for gap in (0, step or np.inf)
            )
            least = max(MIN_SHARE * len(rows), SURELY_SHOWN * table.columns[name].min_individuals)
            anchors = [names[first + n] for n in np.argsort(-ties)[:MAX_ANCHORS] if ties[n] - 2 * near[n] >= least]
            if anchors and found < KEPT:
                which = f"{RESERVED_PREFIX}equals_{name}"
                cases = " ".join(f"when '{n}' then {quote(anchor)}" for n, anchor in enumerate(anchors))
                sql = f"case {quote(which)} {cases} end"
                tie = cls(column=name, sql=sql, when=where_both_exist(name, sql), inputs=(name, *anchors, which))
                if can_join(tie, earlier):
                    found += 1
                    yield tie

    def encode(self, table: TrainingTable) -> list[HiddenColumn]:
        name, *anchors, which = self.inputs
        is_equal = [
            (table.amounts[name] == table.amounts[anchor]) & table.is_light(name, OWN_MODE_SHARE) for anchor in anchors
        ]
        text = np.select(is_equal, [str(n) for n in range(len(anchors))], "none")
        return [HiddenColumn(helper_column(which, table.columns[name], "VARCHAR"), pa.chunked_array([text]))]
