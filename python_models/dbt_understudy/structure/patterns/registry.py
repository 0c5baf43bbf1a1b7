"""Every kind of pattern, in the order in which they are looked for."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, SerializeAsAny

from dbt_understudy.structure.patterns.calendar_effect import CalendarEffect
from dbt_understudy.structure.patterns.compact_date import CompactDate
from dbt_understudy.structure.patterns.coordinate import Coordinate
from dbt_understudy.structure.patterns.date_part import DatePart
from dbt_understudy.structure.patterns.declared_formula import DeclaredFormula
from dbt_understudy.structure.patterns.duration import Duration
from dbt_understudy.structure.patterns.group_constant import GroupConstant
from dbt_understudy.structure.patterns.offset import Offset
from dbt_understudy.structure.patterns.ordering import Ordering
from dbt_understudy.structure.patterns.parent_copy import ParentCopy
from dbt_understudy.structure.patterns.pattern import Pattern
from dbt_understudy.structure.patterns.product import Product
from dbt_understudy.structure.patterns.proportion import Proportion
from dbt_understudy.structure.patterns.rate import Rate
from dbt_understudy.structure.patterns.shared_key import SharedKey
from dbt_understudy.structure.patterns.sum import Sum
from dbt_understudy.structure.patterns.text_amount import TextAmount
from dbt_understudy.structure.patterns.text_date import TextDate
from dbt_understudy.structure.patterns.tie import Tie
from dbt_understudy.structure.patterns.time_order import TimeOrder

KINDS: list[type[Pattern]] = [
    ParentCopy,
    CompactDate,
    TextDate,
    TextAmount,
    SharedKey,
    GroupConstant,
    TimeOrder,
    DeclaredFormula,
    Sum,
    DatePart,
    Duration,
    Product,
    Rate,
    Coordinate,
    Ordering,
    Offset,
    Proportion,
    Tie,
    CalendarEffect,
]


def _as_its_kind(stored: object) -> object:
    if not isinstance(stored, Mapping):
        return stored
    return {kind.model_fields["kind"].default: kind for kind in KINDS}[stored["kind"]].model_validate(stored)


# For a record's field: it is stored with its kind's own fields, and read back as that kind.
AnyPattern = Annotated[SerializeAsAny[Pattern], BeforeValidator(_as_its_kind)]
