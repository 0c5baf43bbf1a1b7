"""A date held as a whole number, such as 20240325."""

import re
from collections.abc import Sequence
from typing import Literal, Self

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.spelled import Spelled
from dbt_understudy.tabular.sql import kind_of

_DIGITS = "(18|19|20|21)[0-9]{6}"


class CompactDate(Spelled):
    kind: Literal["compact_date"] = "compact_date"

    @classmethod
    def guesses(cls, column: ColumnPolicy, texts: Sequence[str]) -> list[Self]:
        is_likely = kind_of(column.data_type) == "integer" and re.fullmatch(_DIGITS, texts[len(texts) // 2])
        return [cls(column=column.column, stored_type=column.data_type)] if is_likely else []

    @property
    def modelled_type(self) -> str:
        return "DATE"

    def read_sql(self, text: str) -> str:
        return f"if(regexp_full_match({text}, '{_DIGITS}'), strptime({text}, '%Y%m%d'), null)"

    def write_sql(self, value: str) -> str:
        return f"strftime({value}, '%Y%m%d')"
