"""Stand-ins for identifiers and free text. None depends on the value or the row that it replaces.

Codes come from a range or prefix that no real value is in. Skipping over real values instead would reveal them.
"""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.records import Record
from dbt_understudy.synthesis.identifiers.formats import (
    MAX_FORMATS,
    MIN_FREE_SHARE,
    Format,
    draw_codes,
    fit_formats,
    spread,
)
from dbt_understudy.synthesis.identifiers.issuing import scheme_of
from dbt_understudy.synthesis.identifiers.locales import DEFAULT, locale_of_streets
from dbt_understudy.synthesis.identifiers.names import draw_names
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes
from dbt_understudy.tabular.rarity import first_rows
from dbt_understudy.tabular.sql import is_ordered, kind_of, scalar
from dbt_understudy.tabular.units import DAY, decimal_digits
from dbt_understudy.tabular.values import Floats, Ints, Mask, axis_sql, from_axis, to_axis

_INTEGER_BITS = {"TINYINT": 8, "SMALLINT": 16, "INTEGER": 32, "BIGINT": 64, "HUGEINT": 128}
_TIME_UNITS = {"DATE": 1.0, "TIME": 1.0, "INTERVAL": 1e6}
_CEILINGS = {"FLOAT": 2**24, "DOUBLE": 2**53, "DATE": 2**30, "TIME": int(DAY)}
FORMAT_SAMPLE = 5_000


class StandIns(Record):
    """All that is kept about an identifying column: how often values repeat, their form, and where they are not."""

    distinct_share: float
    # Text takes one of these formats. With none, it carries the marker of this number.
    formats: list[Format] = Field(default_factory=list)
    marker: int = 0
    # Numbers come from this block, as a start and a size. Past it, they have more digits than any real one.
    block: tuple[int, int] = (0, 0)
    magnitude: int = 0
    has_negatives: bool = False
    # Of an address.
    locale: str = DEFAULT


@dataclass(frozen=True)
class Chunk:
    """Where some rows lie among all that are drawn. `seed` is the same for every chunk."""

    index: int = 0
    count: int = 1
    # The most rows that a chunk has.
    rows: int = 0
    seed: int = 0


class Dealt(NamedTuple):
    """Each row's place among some of `total` serial numbers, and the randomness that turns those into values."""

    picks: Ints
    serials: range
    total: int
    rng: np.random.Generator


def fit_stand_ins(
    sample: pa.ChunkedArray, person: Ints, column: ColumnPolicy, rng: np.random.Generator, real: RealCodes | None = None
) -> StandIns:
    """`real` has every value to keep clear of, where the `sample` does not."""
    real = real or RealCodes.of(sample)
    share = real.distinct / max(len(real.rows), 1)
    held = rng.permutation(np.flatnonzero(pc.is_valid(sample).to_numpy()))
    codes = pc.unique(sample.take(held[first_rows(person[held])]))[:FORMAT_SAMPLE].to_pylist()
    if kind_of(column.data_type) == "integer" and scheme_of(codes):
        formats = fit_formats(codes, real, column.min_individuals, rng)
        # It must not lose a leading zero, or outgrow its type however many rows are drawn.
        fits = (
            form.places[0][0] != "0" and 10 ** (len(form.places) + 2) < ceiling(column.data_type) for form in formats
        )
        if formats and all(fits):
            return StandIns(distinct_share=share, formats=formats)
    if is_ordered(column.data_type):
        numbers = RealCodes(
            real.mapped(f"{axis_sql(column.data_type)} / {_unit(column.data_type)}").rows.filter("isfinite(x)")
        )
        return StandIns(
            distinct_share=share,
            block=_free_block(to_axis(sample.drop_null(), column.data_type), numbers, column, rng),
            magnitude=len(str(int(scalar(numbers.rows, "max(abs(x))") or 0))),
            has_negatives=numbers.has("x < 0"),
        )
    # The first choice is taken only where the source is itself synthetic.
    free = next(attempt for attempt in itertools.count() if not real.contains(marker_of(column, attempt)))
    if column.treatment in ("fake_code", "fake_phone") and column.data_type in ("VARCHAR", "UUID"):
        formats = fit_formats(codes, real, column.min_individuals, rng, is_phone=column.treatment == "fake_phone")
        # A UUID cannot widen, so it needs room for any number of rows.
        if formats and (column.data_type == "VARCHAR" or formats[0].room > 2**40):
            return StandIns(distinct_share=share, formats=formats, marker=free)
    locale = locale_of_streets(codes[:500]) if column.treatment == "fake_address" else DEFAULT
    return StandIns(distinct_share=share, marker=free, locale=locale)


def reserved_stand_ins(column: ColumnPolicy) -> StandIns:
    """Without a look at any real value: text carries a marker, and numbers come from the top tenth of their type."""
    top = min(ceiling(column.data_type), 2**53) if kind_of(column.data_type) in ("integer", "fraction") else 0
    unit = 10 ** max(len(str(top)) - 2, 0)
    start = top * 9 // 10 // unit * unit
    return StandIns(distinct_share=1, block=(start, top - start), magnitude=len(str(ceiling(column.data_type))))


def draw_stand_ins(
    stand_ins: StandIns, column: ColumnPolicy, present: Mask, rng: np.random.Generator, chunk: Chunk | None = None
) -> pa.Array:
    dealt = deal(stand_ins.distinct_share, column.column, present, rng, chunk)
    make = _numbers if is_ordered(column.data_type) and not stand_ins.formats else _texts
    stand_in_text = pa.array(make(stand_ins, column, dealt.serials, dealt.total, dealt.rng), pa.string())
    return stand_in_text.take(pa.array(dealt.picks, mask=~present))


def deal(distinct_share: float, name: str, present: Mask, rng: np.random.Generator, chunk: Chunk | None) -> Dealt:
    """Each chunk has serial numbers of its own, unless the values are so few that all chunks share them."""
    needed, values_rng = int(present.sum()), rng
    first, count = 0, max(1, round(needed * distinct_share))
    total = count
    if chunk and chunk.count > 1:
        each = math.ceil(chunk.rows * distinct_share) + MAX_FORMATS
        first, total = chunk.index * each, chunk.count * each
        if (few := max(round(chunk.count * chunk.rows * distinct_share), 1)) <= chunk.rows // 2:
            first, count, total, values_rng = 0, few, few, np.random.default_rng([chunk.seed, *name.encode()])
    picks = np.zeros(len(present), dtype=np.int64)
    picks[present] = rng.permutation(np.r_[np.arange(count), rng.integers(count, size=needed)][:needed])
    return Dealt(picks, range(first, first + count), total, values_rng)


def marker_of(column: ColumnPolicy, attempt: int) -> str:
    """Text that every stand-in of this column contains, and no real value."""
    suffix = str(attempt or "")
    if column.data_type == "UUID":
        return f"{attempt:08x}-0000-8000-"
    if column.treatment == "fake_phone":
        return f"+999{suffix} "  # No country has this calling code.
    return f"@synthetic{suffix}.example" if column.treatment == "fake_email" else f"syn{suffix}_"


def _texts(stand_ins: StandIns, column: ColumnPolicy, places: range, total: int, rng: np.random.Generator) -> list[str]:
    if stand_ins.formats:
        return draw_codes(stand_ins.formats, places, total, rng)
    if column.data_type not in ("VARCHAR", "UUID"):
        raise _no_room(column)

    marker, width = marker_of(column, stand_ins.marker), len(str(total))
    serials = range(places.start + 1, places.stop + 1)
    if column.data_type == "UUID":
        return [f"{marker}8000-{serial:012x}" for serial in serials]
    if column.treatment == "fake_phone":
        return [f"{marker}{100_000_000 + serial}" for serial in serials]
    if column.treatment == "fake_text":
        return [f"{marker}{serial:0{width}d} (text withheld)" for serial in serials]
    if column.treatment == "fake_code":
        return [f"{marker}{serial:0{width}d}" for serial in serials]
    names = zip(serials, draw_names(column.treatment, stand_ins.locale, len(places), rng), strict=True)
    if column.treatment == "fake_email":
        return [f"{name}{serial}{marker}" for serial, name in names]
    return [f"{name} {marker}{serial}" if column.is_key else name for serial, name in names]


def _free_block(sample: Floats, real: RealCodes, column: ColumnPolicy, rng: np.random.Generator) -> tuple[int, int]:
    """A random run of numbers as long as most real ones, with none of them in it, if such runs are plentiful."""
    sample = np.unique(sample[np.isfinite(sample)])
    if kind_of(column.data_type) not in ("integer", "fraction") or len(sample) < column.min_individuals:
        return 0, 0
    low = 10 ** (len(str(int(abs(np.median(sample))))) - 1)
    # Blocks are far longer than a double's error, and that error is allowed for at their edges.
    size = max(10 ** math.ceil(math.log10(real.distinct)), low // 10**6)
    blocks = range(-(-low // size), min(10 * low, ceiling(column.data_type)) // size)
    if not blocks:
        return 0, 0
    taken = real.mapped(f"unnest([floor(x * (1 - 1e-15) / {size}), floor(x * (1 + 1e-15) / {size})])")
    taken = RealCodes(taken.rows.filter(f"x between {blocks[0]} and {blocks[-1]}"))
    if taken.distinct > (1 - MIN_FREE_SHARE) * len(blocks):
        return 0, 0
    while taken.has(f"x = {(block := blocks[rng.integers(len(blocks))])}"):
        pass
    return block * size, size


def _numbers(
    stand_ins: StandIns, column: ColumnPolicy, places: range, total: int, rng: np.random.Generator
) -> list[str]:
    """From the free block; else with one more digit than any real number; else, if the type is too small, negative."""
    start, size = stand_ins.block
    if total <= size:
        return [
            str(start + offset) for offset in spread(min(size, 2**62), places.start, len(places), total, rng).tolist()
        ]
    first, top = 10**stand_ins.magnitude + 1, ceiling(column.data_type)
    signed = not column.data_type.startswith("U") and column.data_type != "TIME"
    if first + total - 1 <= top:
        numbers = range(first + places.start, first + places.stop)
    elif signed and not stand_ins.has_negatives and total <= top:
        numbers = range(-1 - places.start, -1 - places.stop, -1)
    else:
        raise _no_room(column)
    if kind_of(column.data_type) in ("date", "time"):
        return list(from_axis(np.array(numbers) * _unit(column.data_type), column.data_type).to_pylist())
    return [str(number) for number in numbers]


def _unit(data_type: str) -> float:
    return _TIME_UNITS.get(data_type, 1e6 if data_type.startswith("TIMESTAMP") else 1.0)


def ceiling(data_type: str) -> int:
    if decimal := decimal_digits(data_type):
        return int(10 ** (decimal[0] - decimal[1])) - 1
    if bits := _INTEGER_BITS.get(data_type.removeprefix("U")):
        return int(2 ** (bits - (not data_type.startswith("U")))) - 1
    return _CEILINGS.get(data_type, 9 * 10**9)


def _no_room(column: ColumnPolicy) -> UnderstudyError:
    return UnderstudyError(
        f"{column.model}.{column.column}: {column.data_type} has no room for made-up identifiers apart from the real "
        "ones. Cast the column to BIGINT or VARCHAR in the model, and run `understudy sync`."
    )
