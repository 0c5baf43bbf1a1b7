"""Fits the conditional GAN to a source's training rows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.gan.device import CUDA_COLUMNS, uses_cuda
from dbt_understudy.engines.gan.discriminator import train_selector
from dbt_understudy.engines.gan.network import Gan, train
from dbt_understudy.engines.gan.settings import MAX_REGULARISATION, GanSettings
from dbt_understudy.engines.interface import FitContext, Fitted
from dbt_understudy.structure.patterns.pattern import RowPattern, of_kind
from dbt_understudy.synthesis.coarsening import STEPS
from dbt_understudy.synthesis.constraints.enforcing import any_of, enforce, modes_once_enforced
from dbt_understudy.synthesis.constraints.settling import settle
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.synthesis.training_data import TrainingData, prepare_training
from dbt_understudy.tabular.values import Ints

TRIAL_ROWS = 3_000
FEWEST_JUDGED_ROWS, MAX_JUDGED_ROWS, MAX_RARE_SHARE = 1_000, 20_000, 0.05


def fit_gan(source: Source, settings: GanSettings, context: FitContext) -> Fitted:
    regularisation = min(settings.regularisation + STEPS[context.coarsening].regularisation, MAX_REGULARISATION)
    # Raising the setting must give other rows, as after a revocation, even where coarsening has already raised it.
    rng = context.rng.spawn(settings.regularisation)[-1] if settings.regularisation else context.rng

    def train_helper(spec: GeneratorSpec, encoded: Sequence[Encoded], person: Ints) -> Weights:
        return train(spec, encoded, person, regularisation, rng, context.progress)[0]

    data = prepare_training(source, train_helper, rng, context.notify, context.coarsening)
    spec, on_cuda = data.spec, uses_cuda(settings.device, pays_off=data.spec.drawn >= CUDA_COLUMNS)
    # A row of a sequence cannot be dropped, so there the adversarial stage moves amounts instead.
    is_sequence = data.relational.counts is not None
    weights, attempts = train(
        spec,
        data.encoded,
        data.person,
        regularisation,
        rng,
        context.progress,
        is_refined=is_sequence and not context.is_shadow,
        on_cuda=on_cuda,
    )
    if len(attempts) > 1:
        level = attempts[-1].regularisation
        context.notify(f"training showed signs of memorising, and was redone with `regularisation` {level}.")
    network = Gan(spec, weights, on_cuda)
    if of_kind(spec.patterns, RowPattern):
        spec = settle(spec, _trial_rows(network, data, TRIAL_ROWS, rng)[1], rng, context.notify)
    # A discriminator would win back the detail that coarsening gives up.
    if not (is_sequence or context.is_shadow or regularisation):
        weights = {**weights, **_selector(spec, network, data, rng)}
    return Fitted(spec.model_copy(update={"attempts": attempts}), {**weights, **data.weights}, data.relational)


def _selector(spec: GeneratorSpec, network: Gan, data: TrainingData, rng: np.random.Generator) -> Weights:
    """Real rows with a value that protection removes would teach it only that."""
    real_modes = np.stack([column.modes for column in data.encoded[: len(spec.modelled)]])
    is_rare = real_modes == np.array([[codec.modes] for codec in spec.codecs[: len(real_modes)]])
    picked = rng.permutation(np.flatnonzero(~is_rare[is_rare.mean(1) < MAX_RARE_SHARE].any(0)))[:MAX_JUDGED_ROWS]
    if len(picked) < FEWEST_JUDGED_ROWS:
        return {}
    modes, rows = _trial_rows(network, data, min(2 * len(picked), MAX_JUDGED_ROWS), rng)
    rows, broken = enforce(rows, spec, rng)
    is_kept = ~any_of(broken, len(rows))
    if is_kept.sum() < FEWEST_JUDGED_ROWS:
        return {}
    drawn = modes_once_enforced(modes, rows, spec)[:, is_kept], rows.filter(is_kept)
    return train_selector(spec, (real_modes[:, picked], data.rows.take(picked)), data.person[picked], drawn, rng)


def _trial_rows(network: Gan, data: TrainingData, size: int, rng: np.random.Generator) -> tuple[Ints, pa.Table]:
    """Rows drawn in the contexts of real ones, with their modes."""
    picked = rng.integers(len(data.person), size=size)
    fixed = np.stack([column.modes[picked] for column in data.encoded])
    fixed[: data.spec.drawn] = -1
    modes = network.complete(fixed, rng)
    return data.spec.decode(modes, network.place(modes, rng), {})
