"""A column whose cells hold several values. Each field of it is modelled and audited as a column of its own."""

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record


class Field(Record):
    policy: ColumnPolicy
    # SQL for its value, from the whole cell.
    read: str


class Rule(Record):
    """SQL that is never false of a cell's fields, such as that a list has no gap."""

    columns: tuple[str, ...]
    sql: str
    # Whether it reads more than which fields are NULL.
    reads_values: bool = False


class Nesting(Record):
    column: str
    data_type: str
    fields: tuple[Field, ...]
    # SQL for the whole cell, from its fields.
    write: str
    rules: tuple[Rule, ...]

    @property
    def policies(self) -> list[ColumnPolicy]:
        return [field.policy for field in self.fields]
