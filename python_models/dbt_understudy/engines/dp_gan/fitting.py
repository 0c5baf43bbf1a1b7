"""Fits a generator that is differentially private for each individual. Its noise is fresh, and follows no seed."""

from collections import Counter

import numpy as np

from dbt_understudy.config.extents import Extent
from dbt_understudy.config.privacy import Privacy, unit_of
from dbt_understudy.config.settings import PrivateSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.dp_gan.budget import SAMPLE_RATE, STEPS, Budget
from dbt_understudy.engines.dp_gan.columns import CATEGORIES, DECIMALS, NUMBERS, describe, is_open, shares
from dbt_understudy.engines.dp_gan.training import train
from dbt_understudy.engines.interface import FitContext, Fitted
from dbt_understudy.structure.learning import declared_structure
from dbt_understudy.synthesis.constraints.enforcing import require_not_null
from dbt_understudy.synthesis.identifiers.stand_ins import reserved_stand_ins
from dbt_understudy.synthesis.relational.model import RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.memory import sample_rows
from dbt_understudy.tabular.rarity import first_of_each

ROW_COUNT, TRAINING = "Row count", "Dependence between columns"
# Dependence is all but lost where rows times epsilon, for each column, fall to this.
DROWNED = 100
_HOW = {
    ROW_COUNT: "One count, with OpenDP's Gaussian noise.",
    CATEGORIES: "Noisy counts. A label that is not declared must pass OpenDP's threshold.",
    NUMBERS: "Three rounds of noisy counts, on public grids.",
    DECIMALS: "Noisy counts of each unit.",
    TRAINING: f"DP-SGD: {STEPS} steps, each on {SAMPLE_RATE:.0%} of the individuals.",
}


def fit_privately(source: Source, settings: PrivateSettings, context: FitContext) -> Fitted:
    """Real rows reach the result through `budget` and `train` alone. The context's randomness is not used."""
    columns, structure = list(source.columns), declared_structure(source)
    extents = [source.extents.get(column.column, Extent()) for column in columns]
    wanted = sum((Counter(shares(*pair)) for pair in zip(columns, extents, strict=True)), Counter({ROW_COUNT: 1}))
    labelled = sum(map(is_open, columns, extents))
    budget = Budget(settings.epsilon, settings.delta, settings.rows_each, wanted, labelled)

    # The guarantee rests on this cap, so it is not left to the caller.
    kept = source.training.copy()
    kept[kept] = first_of_each(source.person[kept], settings.rows_each)
    everyone = max(
        float(budget.noisy(ROW_COUNT, 1, [source.sample.training_rows if source.sample else int(kept.sum())])[0]), 1
    )
    # How much of a tall table is read follows from the noisy count, and not from the true one.
    share = min(sample_rows(len(columns)) / everyone, 1)
    rng = np.random.default_rng()
    kept &= (source.sample.draws if source.sample else rng.random(source.person.max() + 1)[source.person]) < share
    rows, person, total = source.rows.filter(kept), source.person[kept], everyone * share
    described = [describe(rows[c.column], c, extent, budget, total) for c, extent in zip(columns, extents, strict=True)]
    for column, description in zip(columns, described, strict=True):
        if description.codec.is_empty and column.treatment != "withhold":
            context.notify(
                f'"{column.column}" will be NULL: the noise hides its values. Declare them, or raise `epsilon`.'
            )

    codecs = [description.codec for description in described]
    spec = GeneratorSpec(
        columns=columns,
        codecs=codecs,
        dependencies=[],
        stand_ins={column.column: reserved_stand_ins(column) for column in columns if column.is_replaced},
        patterns=structure.patterns,
        constraints=tuple(source.constraints),
        privacy=Privacy(
            epsilon=settings.epsilon,
            delta=settings.delta,
            rows_each=settings.rows_each,
            unit=unit_of(columns),
            spent=budget.itemised(_HOW, TRAINING),
            rows=round(everyone / source.training_share),
            allowances={
                c.column: round(min(description.allowance, 1), 3)
                for c, description in zip(columns, described, strict=True)
            },
            joint_allowance=round(DROWNED * len(columns) * settings.rows_each / (total * settings.epsilon), 3),
        ),
    )
    require_not_null(spec, ())
    modes = np.stack([description.modes for description in described])
    weights = train(codecs, modes, person, settings.rows_each, total, budget.noise_multiplier, context.progress)
    return Fitted(spec, weights, RelationalModel(references=structure.references))
