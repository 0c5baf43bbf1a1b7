"""An amount held as text, such as $1,204.50 or 12,5 %."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.spelled import Spelled
from dbt_understudy.structure.value_formats import ColumnValues, find_code_set
from dbt_understudy.tabular.sql import literal
from dbt_understudy.tabular.units import CURRENCY, SUFFIX, grid_step
from dbt_understudy.tabular.values import to_axis

_AMOUNT = re.compile(rf"-?({CURRENCY})?-?([\d.,]*\d)({SUFFIX})?")
MAX_DECIMALS = 9


class TextAmount(Spelled):
    kind: Literal["text_amount"] = "text_amount"
    prefix: str
    suffix: str
    point: Literal[".", ","]
    has_thousands: bool
    # The least and the most digits after the point. Zeros past the least are left off.
    decimals: tuple[int, int]

    @classmethod
    def guesses(cls, column: ColumnPolicy, texts: Sequence[str]) -> list[Self]:
        found = [match for text in texts if (match := _AMOUNT.fullmatch(text))] if column.data_type == "VARCHAR" else []
        if 2 * len(found) < len(texts):
            return []
        [((prefix, suffix), _)] = Counter((match[1] or "", match[3] or "") for match in found).most_common(1)
        guesses, shared = [], {"column": column.column, "stored_type": "VARCHAR", "prefix": prefix, "suffix": suffix}
        for point in ".,":
            [(usual, _)] = Counter(len(match[2].partition(point)[2]) for match in found).most_common(1)
            guesses += [
                cls.model_validate(shared | {"point": point, "has_thousands": has_thousands, "decimals": decimals})
                for decimals in ((min(usual, MAX_DECIMALS),) * 2, (1, MAX_DECIMALS), (0, MAX_DECIMALS))
                for has_thousands in (False, True)
            ]
        return guesses

    def is_apt(self, studied: ColumnValues, column: ColumnPolicy) -> bool:
        """Whole numbers may be codes, which are better left as labels."""
        numbers = to_axis(self.encode(pa.table({self.column: studied.values.labels}))[0], "DOUBLE")
        order = np.argsort(numbers)[: np.isfinite(numbers).sum()]
        typed, step = column.model_copy(update={"data_type": self.modelled_type}), grid_step(numbers[order], "DOUBLE")
        return not find_code_set(numbers[order], studied.held[order], step, typed).is_nominal

    @property
    def modelled_type(self) -> str:
        return "DOUBLE" if self.decimals[1] else "BIGINT"

    def read_sql(self, text: str) -> str:
        digits = f"replace(regexp_replace({text}, '[^-0-9{self.point}]', '', 'g'), ',', '.')"
        prefix, suffix = (affix.replace("$", "[$]") for affix in (self.prefix, self.suffix))
        shape = literal(f"-?{prefix}-?[0-9.,]+{suffix}")
        return f"if(regexp_full_match({text}, {shape}), try_cast({digits} as double), null)"

    def write_sql(self, value: str) -> str:
        least, most = self.decimals
        text = f"format('{{:{',' if self.has_thousands else ''}.{most}f}}', abs({value})::double)"
        if least < most:
            text = f"rtrim(regexp_replace({text}, '(\\.\\d{{{least},}}?)0*$', '\\1'), '.')"
        if self.point == ",":
            text = f"translate({text}, '.,', ',.')"
        return f"if({value} < 0, '-', '') || {literal(self.prefix)} || {text} || {literal(self.suffix)}"
