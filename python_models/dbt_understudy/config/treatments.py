"""What a pack or a column's `meta` can demand be done to real values before anything learns from them."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from dbt_understudy.records import Record
from dbt_understudy.tabular.sql import kind_of

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Width = Annotated[int, Field(ge=0, le=100)]
Limit = int | Annotated[float, Field(allow_inf_nan=False)] | str

_NUMBERS, _DATES = ("integer", "fraction"), ("date", "timestamp")
# Numbers and dates are also held as text, and dates as numbers.
_SPELT = (*_NUMBERS, *_DATES, "text")
# The kinds of column that each treatment takes, and how the seed and the report word it.
_TREATMENTS: dict[str, tuple[tuple[str, ...] | None, str]] = {
    "swap": (None, "swapped in {:.0%} of rows"),
    "add_noise": ((*_NUMBERS, *_DATES), "noise of {:g} added"),
    "multiply_noise": (_NUMBERS, "multiplied by noise of {:.0%}"),
    "microaggregate": (_NUMBERS, "averaged in groups of {}"),
    "bottom_code": (_SPELT, "raised to at least {}"),
    "top_code": (_SPELT, "capped at {}"),
    "max_age": (_SPELT, "no more than {} years ago"),
    "band": (_NUMBERS, "in bands of {}"),
    "grid": (_NUMBERS, "on a grid of {:g}"),
    "date_part": (_SPELT, "cut to the {}"),
    "prefix": ((*_NUMBERS, "text"), "cut to {0[length]} characters"),
    "hierarchy": (("text",), "generalised by a hierarchy"),
    "suppress": (None, "suppressed"),
}


class Prefix(Record):
    length: Annotated[int, Field(ge=1, le=100)]
    # The length of a whole code, so that one which lost its leading zeros gets them back. Codes may have several.
    width: Width | tuple[Width, ...] = 0
    # Prefixes that become zeros.
    hide: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_length(cls, raw: object) -> object:
        return {"length": raw} if isinstance(raw, int) else raw


class Step(Record):
    """One treatment, named as its macro is."""

    name: str
    argument: Any

    def fits(self, data_type: str) -> bool:
        kinds = _TREATMENTS[self.name][0]
        kind = "text" if data_type == "VARCHAR" else "timestamp" if data_type[:9] == "TIMESTAMP" else kind_of(data_type)
        if self.name in ("top_code", "bottom_code") and isinstance(self.argument, str) != (kind in _DATES):
            return False
        return kinds is None or kind in kinds

    @property
    def words(self) -> str:
        """Never lists a hierarchy's labels, some of which may be rare."""
        shown = f"{self.argument:.15g}" if self.name == "band" and isinstance(self.argument, float) else self.argument
        return _TREATMENTS[self.name][1].format(shown)


class Treat(Record):
    """Those that are set apply in this order."""

    swap: Annotated[float, Field(gt=0, le=1)] | None = None
    add_noise: Positive | None = None
    multiply_noise: Annotated[float, Field(gt=0, le=1)] | None = None
    microaggregate: Annotated[int, Field(ge=2)] | None = None
    bottom_code: Limit | None = None
    top_code: Limit | None = None
    max_age: Annotated[int, Field(ge=1, le=200)] | None = None
    band: Positive | Annotated[list[int | float], Field(min_length=1, max_length=1_000)] | None = None
    grid: Positive | None = None
    date_part: Literal["year", "quarter", "month", "week", "day", "hour"] | None = None
    prefix: Prefix | None = None
    hierarchy: Annotated[dict[str, list[str]], Field(min_length=1)] | None = None
    suppress: Literal[True] | None = None
    # Drops the treatments that a rule or an upstream column demands.
    instead: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, raw: object) -> object:
        if isinstance(raw, dict):
            # YAML reads an unquoted date as one.
            return {name: str(value) if hasattr(value, "isoformat") else value for name, value in raw.items()}
        return {"suppress": True} if raw == "suppress" else {"instead": True} if raw == "none" else raw

    @property
    def steps(self) -> tuple[Step, ...]:
        chosen = self.model_dump(mode="json", exclude_none=True, exclude={"instead"})
        return tuple(Step(name=name, argument=argument) for name, argument in chosen.items())
