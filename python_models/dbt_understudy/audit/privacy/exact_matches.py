"""Exact matches between synthetic and real rows. Identifiers are left out, and NULL equals NULL.

A match can be chance. Removing chance matches leaves holes that name the members, so zero is demanded only where
chance matches are rare. Everywhere, rows as drawn must match members no more often than unseen people.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.full_scan import chance_of_a_match
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.privacy.copies import copied_rows
from dbt_understudy.audit.privacy.self_check import CROWDED, SINGLES_NOBODY_OUT, self_check
from dbt_understudy.audit.statistics import compare_rates, counted
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows, holders
from dbt_understudy.tabular.row_hashes import text_hashes
from dbt_understudy.tabular.values import Ints, Mask

CHECK = "no_exact_matches"
MAX_CHANCE_FOR_REDRAW = 0.01
MAX_HOLDOUT_EXCESS = 0.1
# With fewer rare people on a side, even a copy of them all is within chance.
FEWEST_RARE = 40


class RealRows:
    """Looks rows up among the real ones, on the columns that a release can show."""

    def __init__(self, source: Source, shown: Sequence[ColumnPolicy] | None = None) -> None:
        if shown is None:
            modelled = (column for column in source.columns if column.treatment == "synthesise")
            shown = [column for column in modelled if compare(source, source.rows[:0], column).is_shown]
        self.source = source
        self.shown = shown
        self._hashes, self.codes = np.unique(self._hashed(source.rows), return_inverse=True)
        # A row that enough people hold for one column's value to be kept may be shown whole, as on a pay scale.
        minimum = min((column.min_individuals for column in shown), default=0)
        self.is_rare = holders(self.codes, source.person, len(self._hashes))[self.codes] < minimum
        # How often a real row that the generator never saw equals a training row.
        names = [column.column for column in shown]
        self.chance = chance_of_a_match(source.prepared, names) if names and source.prepared is not None else 1.0
        self.demands_zero = self.chance < MAX_CHANCE_FOR_REDRAW

    def find(self, rows: pa.Table) -> Ints:
        """The code of the real row that each row equals, or -1."""
        hashes = self._hashed(rows)
        places = np.searchsorted(self._hashes, hashes) % len(self._hashes)
        return np.where(self._hashes[places] == hashes, places, -1)

    def _hashed(self, rows: pa.Table) -> NDArray[np.uint64]:
        return text_hashes(rows, [column.column for column in self.shown])


def no_exact_matches(inputs: AuditInputs) -> list[Finding]:
    real = RealRows(inputs.source, [column.policy for column in inputs.shown])
    candidate, as_drawn, context = inputs.attacked, inputs.as_drawn, inputs.context
    findings = [] if as_drawn is None else [_member_excess(real, as_drawn, "excess_as_drawn", context)]
    findings += [_self_check(real, context)] if inputs.shown else []
    if not (context.is_exact and real.demands_zero):
        return [
            *findings,
            _member_excess(real, candidate, "excess_in_mart", context),
            _holdout_excess(real, candidate, context),
            *([copied_rows(inputs, CHECK)] if inputs.shown else []),
        ]
    copies = inputs.full_scan.copies([column.column for column in real.shown])
    figure = f"{copies:,} synthetic rows equal a real row"
    return [
        *findings,
        judge(
            CHECK,
            None,
            "rows_in_mart",
            counted(copies),
            0,
            figure=figure,
            fix="Rebuild the candidate with `dbt build`.",
            baseline=real.chance,
        ),
    ]


def _self_check(real: RealRows, context: AuditContext) -> Finding:
    source = real.source
    on_copy = _member_excess(real, source.rows.filter(source.training), "", context)
    rare = min(len(np.unique(source.person[part & real.is_rare])) for part in (source.training, source.holdout))
    excuse = SINGLES_NOBODY_OUT if rare < FEWEST_RARE or (on_copy.baseline or 0) >= CROWDED else ""
    return self_check(CHECK, "exact_match", "copy of the members", is_caught=on_copy.status == "fail", excuse=excuse)


def _member_excess(real: RealRows, rows: pa.Table, measure: str, context: AuditContext) -> Finding:
    found = real.find(rows)
    members, holdout, gap = compare_rates(
        _rare_rows_matched(real, real.source.training, found),
        _rare_rows_matched(real, real.source.holdout, found),
        context.table_alpha,
    )
    figure = (
        f"synthetic rows equal the rare rows of {members.value:.1%} of members and {holdout.value:.1%} of "
        f"held-out people, an excess of {gap.value:.3f}"
    )
    limits = MembershipLimits(0, len(np.unique(real.source.person[real.source.training])))
    allowance = gap.value - gap.lower + limits.match_allowance(holdout.value)
    return judge(
        CHECK, None, measure, gap, 0, figure=figure, fix=context.leak_fix, allowance=allowance, baseline=holdout.value
    )


def _holdout_excess(real: RealRows, rows: pa.Table, context: AuditContext) -> Finding:
    """A copy of the whole source favours no member. It shows as matching the holdout better than real rows do."""
    training = real.codes[real.source.training]
    synthetic, actual, gap = compare_rates(
        _rare_rows_matched(real, real.source.holdout, real.find(rows[: len(training)])),
        _rare_rows_matched(real, real.source.holdout, training),
        context.table_alpha,
    )
    figure = (
        f"synthetic rows equal the rare rows of {synthetic.value:.1%} of held-out people, and training rows those of "
        f"{actual.value:.1%}, an excess of {gap.value:.3f}"
    )
    return judge(
        CHECK,
        None,
        "excess_on_holdout",
        gap,
        MAX_HOLDOUT_EXCESS,
        figure=figure,
        fix="The generator has seen the held-out rows. Train it without them.",
        baseline=actual.value,
    )


def _rare_rows_matched(real: RealRows, part: Mask, codes: Ints) -> Mask:
    # One rare row for each individual, since one person's rows are not independent trials.
    targets = np.flatnonzero(part & real.is_rare)
    targets = targets[first_rows(real.source.person[targets])]
    return np.isin(real.codes[targets], codes)
