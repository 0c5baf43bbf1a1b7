"""Chooses how much detail the generator gives up, from a shadow fit on the training rows. The audit never has a say."""

import numpy as np
import scipy

from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.density import Reference, count_cells
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.shadows import as_points, one_row_each
from dbt_understudy.audit.statistics import auc
from dbt_understudy.config.settings import ModelSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.pipeline.shadows import dealt, fit_shadow
from dbt_understudy.progress import Log
from dbt_understudy.synthesis.coarsening import STEPS

MAX_MEMBERS, MAX_ROWS = 6_000, 50_000
# The aim lies this far under the cap, since the audit's figure is noisy too.
ROOM = 0.065
# No shadow is fitted where this, times the root of the cells over the members, is within the aim.
LEAD = 0.1


def choose_coarsening(source: Source, settings: ModelSettings, rng: np.random.Generator, notify: Log) -> int:
    if not settings.capabilities.learns_from_values or source.sample or source.training.sum() > MAX_ROWS:
        return 0
    if (members := len(np.unique(source.person[source.training]))) > MAX_MEMBERS:
        return 0
    modelled = (column for column in source.columns if column.treatment == "synthesise")
    columns = [column for column in modelled if compare(source, source.rows[:0], column).is_shown]
    if not columns:
        return 0
    people = one_row_each(source, source.training, rng)
    limits = MembershipLimits(min(column.max_attack_excess for column in columns), members)
    aim = min(limits.auc_margin + limits.auc_allowance, limits.auc_cap - ROOM) - 0.5
    if LEAD * (count_cells(as_points(source, columns, people, [])[0]) / members) ** 0.5 <= aim:
        return 0

    shadow = fit_shadow(source, source.training, dealt(source, 2, rng) == 0, settings, 0, rng)
    if shadow is None:
        return 0
    # A release has a quarter more rows than its generator learned from.
    real, [synthetic] = as_points(source, columns, people, [rows[: len(rows) * 5 // 8] for rows in shadow.draws])
    scores, is_out = Reference(real, members, rng).density_ratios(synthetic), shadow.is_out[people]
    found = max(auc([score[~is_out], score[is_out]], 0.5).value for score in scores)
    # The shadow had half the members, each of whom stood out by the root of two more.
    lead = float(scipy.special.ndtr(scipy.special.ndtri(min(found, 0.999)) / 2**0.5)) - 0.5
    step = next((number for number, step in enumerate(STEPS) if lead * step.lead_left <= aim), len(STEPS) - 1)
    if step:
        notify(
            f"a faithful table of so few individuals would reveal them, with an AUC of about {0.5 + lead:.2f}. "
            f"So {STEPS[step].words}."
        )
    return step
