"""Chooses how much detail the generator gives up, from a shadow fit on the training rows. The audit never has a say."""

import numpy as np

from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.density import Reference, count_cells
from dbt_understudy.audit.membership_limits import MembershipLimits
from dbt_understudy.audit.shadows import as_points, one_row_each
from dbt_understudy.audit.statistics import auc
from dbt_understudy.config.settings import ModelSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.pipeline.shadows import dealt, fit_shadow, shadow_count
from dbt_understudy.progress import Log
from dbt_understudy.synthesis.coarsening import STEPS

MAX_MEMBERS, MAX_ROWS = 16_000, 50_000
# The aim lies this far under the cap, and this far into the allowance for noise, since both figures are noisy.
UNDER_CAP, INTO_NOISE = 0.04, 0.01
# Without cross-fitting, the allowance is wider. The aim then lies this far into it, over the root of the members.
INTO_HOLDOUT_NOISE = 1.6
# No shadow is fitted where this, times the root of the cells over the members, is within the aim.
LEAD = 0.45
# One member in this many is left out. The shadow then leaks about as much as the audit's stronger attackers will find.
FOLDS = 3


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
    room = INTO_NOISE if shadow_count(source) else INTO_HOLDOUT_NOISE / members**0.5
    aim = min(limits.auc_margin + limits.auc_allowance + room, limits.auc_cap - UNDER_CAP) - 0.5
    if LEAD * (count_cells(as_points(source, columns, people, [])[0]) / members) ** 0.5 <= aim:
        return 0

    shadow = fit_shadow(source, source.training, dealt(source, FOLDS, rng) == 0, settings, 0, rng)
    if shadow is None:
        return 0
    real, draws = as_points(source, columns, people, shadow.draws)
    reference, is_out, found = Reference(real, members, rng), shadow.is_out[people], []
    for rows in draws:
        reference.redraw(rng)
        found.append([auc([score[~is_out], score[is_out]], 0.5).value for score in reference.density_ratios(rows)])
    lead = float(np.mean(found, axis=0).max()) - 0.5
    step = next((number for number, step in enumerate(STEPS) if lead * step.lead_left <= aim), len(STEPS) - 1)
    if step:
        notify(
            f"a faithful table of so few individuals would reveal them, with an AUC of about {0.5 + lead:.2f}. "
            f"So {STEPS[step].words}."
        )
    return step
