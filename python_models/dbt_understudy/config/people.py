"""Whose rows a table holds, beyond the one column that may be its individual."""

from collections.abc import Mapping, Sequence

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import kind_of, quote, row_text

_SEPARATOR = "; "


class Group(Record):
    """The rows that share a code, or a block of values: a household, a doctor, a store."""

    key: tuple[str, ...]
    # A block has no code. Its first column is its most varied amount or date.
    is_block: bool = False
    # False where these may be the table's real individuals, so the audit must not allow for them.
    is_settled: bool = True

    @property
    def label(self) -> str:
        return " + ".join(self.key)

    def counts_in(self, column: ColumnPolicy) -> bool:
        """Whether the column's values are rare until enough of these groups hold them."""
        return f"{_SEPARATOR}{self.label}{_SEPARATOR}" in f"{_SEPARATOR}{column.counted_by}{_SEPARATOR}"

    def key_sql(self, types: Mapping[str, str]) -> str:
        """Equal for the rows of one group. It is NULL for a row with no code, or with no amount to tell it by."""
        first = quote(self.key[0])
        if len(self.key) == 1 and not self.is_block:
            return first
        is_amount = self.is_block and kind_of(types[self.key[0]]) in ("integer", "fraction")
        is_known = f"{first} != 0" if is_amount else f"{first} is not null"
        return f"case when {is_known} then {row_text({name: types[name] for name in self.key})} end"


class People(Record):
    # The individual, where no column names one.
    block: Group | None = None
    groups: tuple[Group, ...] = ()


def counted_by(groups: list[Group]) -> str:
    """The seed's words for the groups that count in a column."""
    return _SEPARATOR.join(group.label for group in groups)


def individual_key(columns: Sequence[ColumnPolicy], people: People) -> Group | None:
    """What says whose row it is. None where each row is an individual."""
    return people.block or next((Group(key=(column.column,)) for column in columns if column.is_individual), None)
