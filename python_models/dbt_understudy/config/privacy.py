"""The guarantee that a differentially private generator carries. All of it is public."""

from collections.abc import Sequence

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record


class Spend(Record):
    item: str
    how: str
    # What it adds to the items before it.
    epsilon: float


class Privacy(Record):
    epsilon: float
    delta: float
    rows_each: int
    # What is added or removed. Generators and receipts of format 2 do not say.
    unit: str = ""
    spent: tuple[Spend, ...]
    # The noisy number of rows that the generator stands for.
    rows: int
    # How far noise may take each column's distribution, and how much dependence it may cost.
    allowances: dict[str, float]
    joint_allowance: float


def unit_of(columns: Sequence[ColumnPolicy]) -> str:
    return next((f'all rows with one value of "{c.column}"' for c in columns if c.is_individual), "one row")
