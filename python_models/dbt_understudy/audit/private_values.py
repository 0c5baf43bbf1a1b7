"""Looks for real identifiers, rare categories and rare extremes in every synthetic row.

Our generator never writes one, so a single cell fails. In private or another tool's rows, and in an independent real
sample, one can turn up by chance. There, members' private values must turn up no more often than held-out people's.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.audit.census import Census
from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.finding import Finding, Rules, counted, excess, judge, not_applicable, rate
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.rarity import holders, reached_by
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.sql import quote, scalar
from dbt_understudy.domain.values import Mask, evaluate

CHECK = "no_private_values"
FIX = "The generator never writes these. Rebuild the candidate with `dbt build`."
# The share of made-up values that may equal a real one by chance. For a code it is none.
_CHANCE = {"fake_first_name": 1.0, "fake_last_name": 1.0, "fake_full_name": 0.02, "fake_address": 0.02}
# Where this share of held-out rows have a training row's code, as with a clinic's, it is not one person's own.
MAX_SHARED_CODES = 0.01


def private_values(
    columns: Sequence[Compared], source: Source, candidate: pa.Table, rules: Rules, census: Census | None = None
) -> list[Finding]:
    findings, anywhere = [], np.zeros((2, len(source.rows)), dtype=bool)
    for column in census.each(columns, "columns searched for rare values") if census else columns:
        private = _private_codes(column, source)
        # A key into a public table may be picked from that table at random.
        if rules.is_exact and not column.policy.references:
            cells, minimum = (
                census.rare_cells(column.policy, list(source.groups))
                if census
                else int(private[column.synthetic].sum()),
                column.policy.min_individuals,
            )
            whom = "individuals" + f", or groups by {column.policy.counted_by}," * bool(column.policy.counted_by)
            figure = f"{cells:,} cells hold a value or an extreme that fewer than {minimum} {whom} have"
            findings.append(judge(CHECK, column.name, "rare_cells", counted(cells), 0, figure=figure, fix=FIX))
        else:
            held, shown = private[column.real], np.isin(column.real, column.synthetic)
            anywhere |= [held, held & shown]
            findings.append(_excess_shown(column.name, held, held & shown, source, rules))
    if not rules.is_exact:
        findings.append(_excess_shown(None, anywhere[0], anywhere[1], source, rules))
    replaced = (column for column in source.columns if column.treatment != "synthesise")
    return findings + [_real_identifiers(column, source, candidate, rules, census) for column in replaced]


def _private_codes(column: Compared, source: Source) -> Mask:
    minimum, on_axis = column.policy.min_individuals, len(column.axis)
    person = source.holders_of(column.policy)
    private = holders(column.real, person, column.null + 1) < minimum
    private[column.null] = False
    placed = column.real < on_axis
    numbers, person = column.axis[column.real[placed]], person[:, placed]
    low, high = -reached_by(-numbers, person, minimum), reached_by(numbers, person, minimum)
    private[:on_axis] = (column.axis < low) | (column.axis > high)
    return private


def _excess_shown(column: str | None, held: Mask, shown: Mask, source: Source, rules: Rules) -> Finding:
    """`held` marks the real rows with a private value, and `shown` those whose value is in the synthetic rows."""
    alpha = rules.table_alpha if column is None else rules.column_alpha
    members, unseen = (
        rate(len(np.unique(source.person[shown & part])), len(np.unique(source.person[held & part])), alpha)
        for part in (source.training, source.holdout)
    )
    gap = excess(members, unseen)
    figure = (
        f"of those with a private value, the rows repeat it for {members.value:.1%} of members and "
        f"{unseen.value:.1%} of held-out people, an excess of {gap.value:.3f}"
    )
    fix = (
        rules.leak_fix if rules.is_own else "Replace identifiers, and remove rare values and extremes, before training."
    )
    return judge(CHECK, column, "excess_shown", gap, 0, figure=figure, fix=fix, baseline=unseen.value)


def _real_identifiers(
    column: ColumnPolicy, source: Source, candidate: pa.Table, rules: Rules, census: Census | None
) -> Finding:
    """For a replaced column, cells equal to a real value. For a withheld one, cells that are not NULL."""
    made, real = candidate[column.column], source.rows[column.column]
    keys = (own for parent in source.parents for own in parent.real.columns if own.column == column.references)
    if not all(key.is_replaced for key in keys):
        return not_applicable(CHECK, "real_cells", f"its values are those of {column.references}", column.column)
    if not rules.is_own:
        shared = _among(real.filter(source.holdout), real.filter(source.training)).mean()
        if column.treatment in _CHANCE or shared >= MAX_SHARED_CODES:
            return _excess_shown(column.column, pc.is_valid(real).to_numpy(), _among(real, made), source, rules)
    is_withheld = rules.is_own and column.treatment == "withhold"
    cells, rows = len(made) - made.null_count if is_withheld else int(_among(made, real).sum()), len(made)
    if census:
        rows = len(census.candidate)
        cells = scalar(census.candidate, f"count({quote(column.column)})") if is_withheld else census.real_cells(column)
    limit = int(np.ceil(_CHANCE.get(column.treatment, 0) * rows))
    figure = f"{cells:,} cells hold a real value that should have been replaced"
    fix = FIX if rules.is_own else "Replace the column with values that no real row has, or leave it out."
    return judge(CHECK, column.column, "real_cells", counted(cells), limit, figure=figure, fix=fix)


def _among(values: pa.ChunkedArray, others: pa.ChunkedArray) -> Mask:
    """Ignores letter case and padding. NULL and blanks are among nothing."""
    own, theirs = (evaluate("nullif(lower(trim(x)), '')", x) for x in (values, others))
    return np.asarray(pc.is_in(own, value_set=theirs.combine_chunks(), skip_nulls=True).to_numpy())
