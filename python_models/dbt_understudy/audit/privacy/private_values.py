"""Looks for real identifiers, rare categories and rare extremes in every synthetic row.

Our generator never writes one, so a single cell fails. In private or another tool's rows, and in an independent real
sample, one can turn up by chance. There, members' private values must turn up no more often than held-out people's.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.full_scan import plain_text
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.parent_groups import ParentGroups
from dbt_understudy.audit.statistics import compare_rates, counted
from dbt_understudy.config.columns import ColumnPolicy, strictest
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.datasets.nested import flattened
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import holders, reached_by
from dbt_understudy.tabular.sql import Relation, quote, scalar
from dbt_understudy.tabular.values import Mask, evaluate

CHECK = "no_private_values"
FIX = "The generator never writes these. Rebuild the candidate with `dbt build`."
# The share of made-up values that may equal a real one by chance. For a code it is none.
_CHANCE = {"fake_first_name": 1.0, "fake_last_name": 1.0, "fake_full_name": 0.02, "fake_address": 0.02}
# Where this share of held-out rows have a training row's code, as with a clinic's, it is not one person's own.
MAX_SHARED_CODES = 0.01


def no_private_values(inputs: AuditInputs) -> list[Finding]:
    source, context = inputs.source, inputs.context
    # A key into a public table may be picked from that table at random.
    exact = [column for column in inputs.modelled if context.is_exact and not column.policy.references]
    scan, groups = inputs.full_scan, list(source.groups)
    rare_cells = scan.rare_cells([column.policy for column in exact if not column.reading], groups)
    rare_cells |= {c.name: scan.rare_cells_as_read(c.policy, c.reading, groups) for c in exact if c.reading}
    findings = [_rare_cells(column.policy, rare_cells[column.name]) for column in exact]
    anywhere = np.zeros((2, len(source.rows)), dtype=bool)
    for column in (column for column in inputs.modelled if column.name not in rare_cells):
        held, shown = _private_codes(column, source)[column.real], np.isin(column.real, column.synthetic)
        anywhere |= [held, held & shown]
        findings.append(_excess_shown(column.name, held, held & shown, source, context))
    if not context.is_exact:
        findings.append(_excess_shown(None, anywhere[0], anywhere[1], source, context))
    findings += [_real_identifiers(column, inputs) for column in source.columns if column.treatment != "synthesise"]
    return [*findings, _busiest(inputs.owner, inputs)] if inputs.owner else findings


def stray_values(candidate: Relation, nesting: Nesting) -> Finding:
    """The other checks read a nested column's fields, so its cells must hold nothing else."""
    written = f"cast({nesting.write} as {nesting.data_type})"
    cells = len(
        flattened(candidate, [nesting], keeps_cells=True).filter(f"{written} is distinct from {quote(nesting.column)}")
    )
    figure = f"{cells:,} cells hold something besides the column's fields"
    return judge(CHECK, nesting.column, "stray_values", counted(cells), 0, figure=figure, fix=FIX)


def _rare_cells(column: ColumnPolicy, cells: int) -> Finding:
    whom = f"individuals, or groups by {column.counted_by}," if column.counted_by else "individuals"
    figure = f"{cells:,} cells hold a value or an extreme that fewer than {column.min_individuals} {whom} have"
    return judge(CHECK, column.column, "rare_cells", counted(cells), 0, figure=figure, fix=FIX)


def _busiest(groups: ParentGroups, inputs: AuditInputs) -> Finding:
    minimum = strictest(inputs.source.columns)
    over = inputs.full_scan.busy_groups(groups.key, minimum)
    figure = f"{over:,} of {groups.name} have more rows than any but the busiest {minimum} real individuals"
    return judge(CHECK, None, "extreme_counts", counted(over), 0, figure=figure, fix=FIX)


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


def _excess_shown(column: str | None, held: Mask, shown: Mask, source: Source, context: AuditContext) -> Finding:
    """`held` marks the real rows with a private value, and `shown` those whose value is in the synthetic rows."""
    alpha = context.table_alpha if column is None else context.column_alpha
    member_hits, holdout_hits = (
        np.isin(np.unique(source.person[held & part]), source.person[shown & part])
        for part in (source.training, source.holdout)
    )
    members, holdout, gap = compare_rates(member_hits, holdout_hits, alpha)
    figure = (
        f"of those with a private value, the rows repeat it for {members.value:.1%} of members and "
        f"{holdout.value:.1%} of held-out people, an excess of {gap.value:.3f}"
    )
    fix = (
        context.leak_fix
        if context.is_ours
        else "Replace identifiers, and remove rare values and extremes, before training."
    )
    return judge(CHECK, column, "excess_shown", gap, 0, figure=figure, fix=fix, baseline=holdout.value)


def _real_identifiers(column: ColumnPolicy, inputs: AuditInputs) -> Finding:
    """For a replaced column, cells equal to a real value. For a withheld one, cells that are not NULL."""
    source, context = inputs.source, inputs.context
    synthetic, real = inputs.attacked[column.column], source.rows[column.column]
    keys = (key for parent in source.parents for key in parent.real.columns if key.column == column.references)
    if not all(key.is_replaced for key in keys):
        return not_applicable(CHECK, "real_cells", f"its values are those of {column.references}", column.column)
    if not context.is_ours:
        shared = _among(real.filter(source.holdout), real.filter(source.training)).mean()
        if column.treatment in _CHANCE or shared >= MAX_SHARED_CODES:
            return _excess_shown(column.column, pc.is_valid(real).to_numpy(), _among(real, synthetic), source, context)
    if context.is_ours and column.treatment == "withhold":
        cells = scalar(inputs.candidate, f"count({quote(column.column)})")
    else:
        cells = inputs.full_scan.real_cells(column)
    limit = int(np.ceil(_CHANCE.get(column.treatment, 0) * len(inputs.candidate)))
    figure = f"{cells:,} cells hold a real value that should have been replaced"
    fix = FIX if context.is_ours else "Replace the column with values that no real row has, or leave it out."
    return judge(CHECK, column.column, "real_cells", counted(cells), limit, figure=figure, fix=fix)


def _among(values: pa.ChunkedArray, others: pa.ChunkedArray) -> Mask:
    """Ignores letter case and padding. NULL and blanks are among nothing."""
    plain, others = (evaluate(plain_text("x"), x) for x in (values, others))
    return np.asarray(pc.is_in(plain, value_set=others.combine_chunks(), skip_nulls=True).to_numpy())
