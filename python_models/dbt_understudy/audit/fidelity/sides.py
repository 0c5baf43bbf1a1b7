"""Real and synthetic rows side by side, with their amounts as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.units import grid_step
from dbt_understudy.tabular.values import Floats, Ints

MAX_ROWS, MAX_COLUMNS = 4_000, 40


@dataclass(frozen=True)
class Sides:
    """Each array has the real side and then the synthetic one, with a line for each column and as many rows."""

    columns: Sequence[Compared]
    codes: Ints
    amounts: Sequence[Compared]
    # NaN for NULL.
    numbers: Floats

    @classmethod
    def of(cls, inputs: AuditInputs) -> "Sides":
        """Of a wide table, a run of neighbouring columns, since those are the likeliest to be tied."""
        source, rng, columns = inputs.source, inputs.rng, inputs.unchanged
        start = int(rng.integers(max(len(columns) - MAX_COLUMNS, 0) + 1))
        columns, real = columns[start : start + MAX_COLUMNS], np.flatnonzero(source.in_focus(source.training))
        real, drawn = rng.permutation(real[first_rows(source.person[real])]), rng.permutation(len(inputs.attacked))
        size = min(len(real), len(drawn), MAX_ROWS)
        codes = np.array([(c.real[real[:size]], c.synthetic[drawn[:size]]) for c in columns], dtype=np.int64)
        codes = codes.reshape(len(columns), 2, size)
        places = [j for j, column in enumerate(columns) if _is_amount(column)]
        numbers = [np.append(columns[j].axis, np.nan)[np.minimum(codes[j], len(columns[j].axis))] for j in places]
        amounts = [columns[j] for j in places]
        return cls(columns, codes.swapaxes(0, 1), amounts, np.reshape(numbers, (len(places), 2, size)).swapaxes(0, 1))

    @property
    def size(self) -> int:
        return int(self.codes.shape[2])

    @property
    def steps(self) -> Floats:
        return np.array([grid_step(column.axis, "DOUBLE") for column in self.amounts])


def _is_amount(column: Compared) -> bool:
    kind = kind_of(column.policy.scale_type)
    return len(column.axis) > 2 and (kind in ("integer", "fraction") or column.reading is not None)
