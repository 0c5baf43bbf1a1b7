"""Fits the conditional GAN to a source's training rows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.gan.device import CUDA_COLUMNS, uses_cuda
from dbt_understudy.engines.gan.network import Gan, train
from dbt_understudy.engines.gan.settings import MAX_REGULARISATION, GanSettings
from dbt_understudy.engines.interface import FitContext, Fitted
from dbt_understudy.structure.patterns.pattern import RowPattern, of_kind
from dbt_understudy.synthesis.coarsening import STEPS
from dbt_understudy.synthesis.constraints.settling import settle
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.synthesis.training_data import TrainingData, prepare_training
from dbt_understudy.tabular.values import Ints

TRIAL_ROWS = 3_000


def fit_gan(source: Source, settings: GanSettings, context: FitContext) -> Fitted:
    regularisation = min(settings.regularisation + STEPS[context.coarsening].regularisation, MAX_REGULARISATION)
    # Raising the setting must give other rows, as after a revocation, even where coarsening has already raised it.
    rng = context.rng.spawn(settings.regularisation)[-1] if settings.regularisation else context.rng

    def train_helper(spec: GeneratorSpec, encoded: Sequence[Encoded], person: Ints) -> Weights:
        return train(spec, encoded, person, regularisation, rng, context.progress, is_adversarial=False)[0]

    data = prepare_training(source, train_helper, rng, context.notify, context.coarsening)
    spec, on_cuda = data.spec, uses_cuda(settings.device, pays_off=data.spec.drawn >= CUDA_COLUMNS)
    weights, attempts = train(
        spec,
        data.encoded,
        data.person,
        regularisation,
        rng,
        context.progress,
        is_adversarial=not context.is_shadow,
        on_cuda=on_cuda,
    )
    if len(attempts) > 1:
        level = attempts[-1].regularisation
        context.notify(f"training showed signs of memorising, and was redone with `regularisation` {level}.")
    if of_kind(spec.patterns, RowPattern):
        spec = settle(spec, _trial_rows(Gan(spec, weights), data, rng), rng, context.notify)
    return Fitted(spec.model_copy(update={"attempts": attempts}), {**weights, **data.weights}, data.relational)


def _trial_rows(network: Gan, data: TrainingData, rng: np.random.Generator) -> pa.Table:
    """Rows drawn in the contexts of real ones."""
    picked = rng.integers(len(data.person), size=TRIAL_ROWS)
    fixed = np.stack([column.modes[picked] for column in data.encoded])
    fixed[: data.spec.drawn] = -1
    modes = network.complete(fixed, rng)
    return data.spec.decode(modes, network.place(modes, rng), {})[1]
