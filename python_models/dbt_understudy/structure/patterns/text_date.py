"""A date, a time or a timestamp held as text, such as 04Nov2020."""

from collections.abc import Sequence
from typing import Literal, Self, get_args

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.spelled import Spelled
from dbt_understudy.tabular.date_formats import formats_like
from dbt_understudy.tabular.sql import literal

Case = Literal["", "upper", "lower"]
# Codes can spell dates too, but hardly all within these years.
FIRST_YEAR, LAST_YEAR = 1800, 2199


class TextDate(Spelled):
    kind: Literal["text_date"] = "text_date"
    spelling: str
    case: Case = ""

    @classmethod
    def guesses(cls, column: ColumnPolicy, texts: Sequence[str]) -> list[Self]:
        spellings = formats_like(texts) if column.data_type == "VARCHAR" else []
        return [
            cls(column=column.column, stored_type="VARCHAR", spelling=spelling, case=case)
            for spelling in spellings
            for case in (get_args(Case) if "%b" in spelling.lower() else ("",))
        ]

    @property
    def modelled_type(self) -> str:
        return "TIMESTAMP" if "%M" in self.spelling else "DATE"

    def read_sql(self, text: str) -> str:
        instant = f"try_strptime({text}, {literal(self.spelling)})"
        return f"if(year({instant}) between {FIRST_YEAR} and {LAST_YEAR}, {instant}, null)"

    def write_sql(self, value: str) -> str:
        return f"{self.case}(strftime({value}, {literal(self.spelling)}))"
