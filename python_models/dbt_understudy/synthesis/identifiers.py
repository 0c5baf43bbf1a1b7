"""Stand-ins for identifiers and free text. None depends on the value or the row that it replaces.

Codes come from a range or prefix that no real value is in. Skipping over real values instead would reveal them.
"""

import itertools
import re
import uuid
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from faker import Faker

from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.sql import is_ordered, kind_of
from dbt_understudy.domain.values import Mask, from_axis, to_axis

_INTEGER_BITS = {"TINYINT": 8, "SMALLINT": 16, "INTEGER": 32, "BIGINT": 64, "HUGEINT": 128}
_TIME_UNITS = {"DATE": 1.0, "TIME": 1.0, "INTERVAL": 1e6}
_CEILINGS = {"FLOAT": 2**24, "DOUBLE": 2**53, "DATE": 2**30, "TIME": 86_400 * 10**6}
_MAX_NAMES = 20_000


class StandIns(Record):
    """All that is kept about an identifying column: how often values repeat, and where they are not."""

    distinct_share: float
    reserved_prefix: int = 0
    magnitude: int = 0
    has_negatives: bool = False


def fit_stand_ins(real: pa.ChunkedArray, column: ColumnPolicy) -> StandIns:
    distinct = pc.unique(real).drop_null()
    share = len(distinct) / max(len(real) - real.null_count, 1)
    if is_ordered(column.data_type):
        axis = to_axis(distinct, column.data_type) / _unit(column.data_type)
        axis = axis[np.isfinite(axis)]
        digits = len(str(int(np.abs(axis).max(initial=0))))
        return StandIns(distinct_share=share, magnitude=digits, has_negatives=bool((axis < 0).any()))
    # The first choice is taken only where the source is itself synthetic.
    free = next(
        attempt
        for attempt in itertools.count()
        if not pc.any(pc.match_substring(distinct, _marker(column, attempt), ignore_case=True)).as_py()
    )
    return StandIns(distinct_share=share, reserved_prefix=free)


def draw_stand_ins(stand_ins: StandIns, column: ColumnPolicy, present: Mask, rng: np.random.Generator) -> pa.Array:
    needed = int(present.sum())
    distinct = max(1, round(needed * stand_ins.distinct_share))
    picks = np.zeros(len(present), dtype=np.int64)
    picks[present] = rng.permutation(np.r_[np.arange(distinct), rng.integers(distinct, size=needed)][:needed])
    make = _numbers if is_ordered(column.data_type) else _texts
    return pa.array(make(stand_ins, column, distinct, rng), pa.string()).take(pa.array(picks, mask=~present))


def _marker(column: ColumnPolicy, attempt: int) -> str:
    """Text that every stand-in of this column contains, and no real value."""
    suffix = str(attempt or "")
    if column.data_type == "UUID":
        return f"{attempt:08x}-0000-8000-"
    if column.treatment == "fake_phone":
        return f"+999{suffix} "  # No country has this calling code.
    return f"@synthetic{suffix}.example" if column.treatment == "fake_email" else f"syn{suffix}_"


def _texts(stand_ins: StandIns, column: ColumnPolicy, count: int, rng: np.random.Generator) -> list[str]:
    if column.data_type not in ("VARCHAR", "UUID"):
        raise _no_room(column)
    marker, width = _marker(column, stand_ins.reserved_prefix), len(str(count))
    serials = range(1, count + 1)
    if column.data_type == "UUID":
        return [str(uuid.UUID(f"{marker}8000{serial:012x}")) for serial in serials]
    if column.treatment == "fake_phone":
        return [f"{marker}{100_000_000 + serial}" for serial in serials]
    if column.treatment == "fake_text":
        return [f"{marker}{serial:0{width}d} (text withheld)" for serial in serials]
    if column.treatment == "fake_code":
        return [f"{marker}{serial:0{width}d}" for serial in serials]

    fake = Faker("en_US", use_weighting=False)
    fake.seed_instance(int(rng.integers(2**63)))
    makers: dict[str, Callable[[], str]] = {
        "fake_first_name": fake.first_name,
        "fake_last_name": fake.last_name,
        # The initial keeps a made-up name from being a common real one.
        "fake_full_name": lambda: f"{fake.first_name()} {fake.random_uppercase_letter()}. {fake.last_name()}",
        "fake_address": fake.street_address,
        "fake_email": lambda: f"{fake.first_name()}.{fake.last_name()}".lower(),
    }
    names = itertools.cycle([makers[column.treatment]() for _ in range(min(count, _MAX_NAMES))])
    if column.treatment == "fake_email":
        return [f"{next(names)}{serial}{marker}" for serial in serials]
    return [f"{next(names)} {marker}{serial}" if column.is_key else next(names) for serial in serials]


def _numbers(stand_ins: StandIns, column: ColumnPolicy, count: int, _: np.random.Generator) -> list[str]:
    """Numbers with one more digit than any real one or, where the type cannot hold those, negative numbers."""
    first, ceiling = 10**stand_ins.magnitude + 1, _ceiling(column.data_type)
    signed = not column.data_type.startswith("U") and column.data_type != "TIME"
    if first + count - 1 <= ceiling:
        numbers = range(first, first + count)
    elif signed and not stand_ins.has_negatives and count <= ceiling:
        numbers = range(-1, -count - 1, -1)
    else:
        raise _no_room(column)
    if kind_of(column.data_type) in ("date", "time"):
        return list(from_axis(np.array(numbers) * _unit(column.data_type), column.data_type).to_pylist())
    return [str(number) for number in numbers]


def _unit(data_type: str) -> float:
    return _TIME_UNITS.get(data_type, 1e6 if data_type.startswith("TIMESTAMP") else 1.0)


def _ceiling(data_type: str) -> int:
    if decimal := re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", data_type):
        return int(Decimal(10) ** (int(decimal[1]) - int(decimal[2]))) - 1
    if bits := _INTEGER_BITS.get(data_type.removeprefix("U")):
        return int(2 ** (bits - (not data_type.startswith("U")))) - 1
    return _CEILINGS.get(data_type, 9 * 10**9)


def _no_room(column: ColumnPolicy) -> UnderstudyError:
    return UnderstudyError(
        f"{column.model}.{column.column}: {column.data_type} has no room for made-up identifiers apart from the real "
        "ones. Cast the column to BIGINT or VARCHAR in the model, and run `understudy sync`."
    )
