"""Counts synthetic cells that hold a real identifier, a rare category or a rare extreme."""

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding, counted, judge
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.rarity import holders
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.sql import connect
from dbt_understudy.domain.values import Floats, Ints

CHECK = "no_private_values"
_FIX = "The generator never writes these. Rebuild the candidate with `dbt build`."
# The share of made-up values that may equal a real one by chance. For a code it is none.
_CHANCE = {"fake_first_name": 1.0, "fake_last_name": 1.0, "fake_full_name": 0.02, "fake_address": 0.02}


def rare_values(column: Compared, source: Source) -> Finding:
    minimum, on_axis = column.policy.min_individuals, len(column.axis)
    private = holders(column.real, source.person, column.null + 1) < minimum
    private[column.null] = False
    placed = column.real < on_axis
    numbers, person = column.axis[column.real[placed]], source.person[placed]
    low, high = -_reached_by(-numbers, person, minimum), _reached_by(numbers, person, minimum)
    private[:on_axis] = (column.axis < low) | (column.axis > high)
    cells = int(private[column.synthetic].sum())
    figure = f"{cells:,} cells hold a value or an extreme that fewer than {minimum} individuals have"
    return judge(CHECK, column.name, "rare_cells", counted(cells), 0, figure=figure, fix=_FIX)


def real_identifiers(column: ColumnPolicy, source: Source, candidate: pa.Table) -> Finding:
    """For a replaced column, cells equal to a real value. For a withheld one, cells that are not NULL."""
    made = candidate[column.column]
    if column.treatment == "withhold":
        cells = len(made) - made.null_count
    else:
        with connect() as connection:
            connection.register("made", pa.table({"x": made}))
            connection.register("actual", pa.table({"x": source.rows[column.column]}))
            query = "select count(*) from made where lower(trim(x)) in (select lower(trim(x)) from actual)"
            [(cells,)] = connection.execute(query).fetchall()
    limit = int(np.ceil(_CHANCE.get(column.treatment, 0) * len(made)))
    figure = f"{cells:,} cells hold a real value that should have been replaced"
    return judge(CHECK, column.column, "real_cells", counted(cells), limit, figure=figure, fix=_FIX)


def _reached_by(numbers: Floats, person: Ints, individuals: int) -> float:
    """The greatest number that this many individuals reach or exceed."""
    greatest = np.full(int(person.max(initial=0)) + individuals, -np.inf)
    np.maximum.at(greatest, person, numbers)
    return float(np.sort(greatest)[-individuals])
