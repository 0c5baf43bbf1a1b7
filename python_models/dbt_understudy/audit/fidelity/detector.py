"""Boosted trees try to tell synthetic rows from real ones. This sees joint faults that pairs of columns do not show."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.fidelity.rules import rules_kept
from dbt_understudy.audit.fidelity.sharp import sharp_detection
from dbt_understudy.audit.fidelity.sides import Sides
from dbt_understudy.audit.finding import Finding, judge, not_applicable
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.statistics import auc
from dbt_understudy.datasets.source import Source
from dbt_understudy.tabular.rarity import first_rows

CHECK = "detector_below"
MAX_AUC = 0.9
MAX_COLUMNS, MAX_ROWS, MIN_ROWS = 30, 4_000, 50
# Bins are coarser than what protection blurs.
NUMBER_BINS, LABELS = 10, 200
# A column that loses more of its rows to protection is left out. In the others, those rows are.
MAX_PROTECTED_SHARE = 0.02


def detector_below(inputs: AuditInputs) -> list[Finding]:
    plain, sides = _detect(inputs.unchanged, inputs.source, inputs.context, inputs.rng), Sides.of(inputs)
    # Under differential privacy, which rules the real rows keep was not paid for.
    rules = [] if inputs.context.privacy else rules_kept(sides, CHECK)
    return [plain, *sharp_detection(sides, CHECK, inputs.context.table_alpha), *rules]


def _detect(columns: Sequence[Compared], source: Source, context: AuditContext, rng: np.random.Generator) -> Finding:
    rows = np.flatnonzero(source.in_focus(source.training))
    rows = rng.permutation(rows[first_rows(source.person[rows])])[: 2 * MAX_ROWS]
    binned = (
        (column, column.bins(NUMBER_BINS, LABELS)) for column in map(columns.__getitem__, rng.permutation(len(columns)))
    )
    kept = [(c, bins) for c, bins in binned if (bins[c.real[rows]] == 0).sum() <= MAX_PROTECTED_SHARE * len(rows)][
        :MAX_COLUMNS
    ]
    if not kept:
        return not_applicable(CHECK, "auc", "protection leaves no column to compare")
    drawn = rng.permutation(len(kept[0][0].synthetic))[: 2 * MAX_ROWS]
    real = np.column_stack([bins[column.real[rows]] for column, bins in kept])
    synthetic = np.column_stack([bins[column.synthetic[drawn]] for column, bins in kept])
    real, synthetic = (side[(side > 0).all(axis=1)] for side in (real, synthetic))
    half = min(len(real), len(synthetic), MAX_ROWS) // 2
    if 2 * half < MIN_ROWS:
        return not_applicable(CHECK, "auc", f"there are under {MIN_ROWS} rows to learn from")

    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(max_iter=60, early_stopping=False, random_state=0)
    model.fit(np.r_[real[:half], synthetic[:half]], np.arange(2 * half) >= half)
    found = auc(
        np.array([model.decision_function(side[half : 2 * half]) for side in (synthetic, real)]), context.table_alpha
    )
    return judge(
        CHECK,
        None,
        "auc",
        found,
        # Noise and coarse cells are meant to be there, and a tree finds them.
        None if context.privacy else MAX_AUC,
        figure=f"a model tells synthetic rows from real ones with an AUC of {found.value:.3f}",
        fix=context.joint_fix,
        baseline=0.5,
        sampled=f"{2 * half:,} rows of each kind, in {len(kept):,} columns",
    )
