"""The adversarial stage for independent rows. A discriminator learns to tell finished rows from real ones.

Each drawn row is then kept with a chance that follows its odds of being real (Azadi et al. 2019).
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.engines.gan.device import alone, seeded
from dbt_understudy.engines.gan.layers import Adam, Dense, weights
from dbt_understudy.engines.gan.sharp_features import CODES, SharpFeatures
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.values import Floats, Ints

PREFIX = "discriminator."
WIDTH, BATCH, RATE, DECAY = 48, 192, 0.006, 1.0
EPOCHS, MIN_STEPS, MAX_STEPS = 6, 100, 300
VALIDATION_SHARE = 0.15
# It is used only if its AUC on people it never saw is over a half by this much, and by this many standard errors.
MIN_LEAD, MIN_EVIDENCE = 0.05, 2.5
KEPT_SHARE, BALANCING_ROUNDS = 0.55, 6
# Its log odds count this many times, since weight decay has shrunk them.
SHARPNESS = 1.5


class Discriminator(nn.Module):
    def __init__(self, features: int, rng: torch.Generator) -> None:
        super().__init__()
        self.own = weights(features, CODES, WIDTH, scale=0.3, rng=rng)
        # Summed along a feature, so that neighbouring ranges learn together.
        self.steps = weights(features, CODES, WIDTH, scale=0.3, rng=rng)
        self.second = Dense(WIDTH, WIDTH, rng)
        self.last = Dense(WIDTH, 1, rng, gain=0.1)

    def forward(self, entries: Tensor) -> Tensor:
        """The log odds that each row is real."""
        reached = self.steps.cumsum(1)
        table = (self.own + reached - reached.mean(1, keepdim=True)).flatten(0, 1) * len(self.own) ** -0.5
        hidden = functional.relu(functional.embedding_bag(entries, table, mode="sum"))
        output: Tensor = self.last(hidden + functional.relu(self.second(hidden)))
        return output[:, 0]


class Selector:
    """A trained discriminator, ready to choose among drawn rows."""

    def __init__(self, spec: GeneratorSpec, stored: Weights) -> None:
        self._spec, self._features = spec, SharpFeatures.stored_in(stored, PREFIX)
        self._balance = stored[f"{PREFIX}balance"]
        self._network = Discriminator(len(self._features), torch.Generator())
        self._network.load_state_dict(
            {name: torch.tensor(stored[PREFIX + name]) for name in self._network.state_dict()}
        )

    def chances(self, modes: Ints, rows: pa.Table) -> Floats:
        entries = _entries(self._features.codes(self._spec, modes, rows))
        with alone(on_cuda=False), torch.no_grad():
            odds = self._network(entries).numpy()
        return _chances(odds, self._balance, entries.numpy())


def train_selector(
    spec: GeneratorSpec,
    real: tuple[Ints, pa.Table],
    person: Ints,
    drawn: tuple[Ints, pa.Table],
    rng: np.random.Generator,
) -> Weights:
    """Each side has its modes and its rows. Gives nothing where the discriminator cannot tell them apart."""
    features = SharpFeatures.fit(spec, drawn[1])
    if not len(features):
        return {}
    sides = [_entries(features.codes(spec, *side)) for side in (real, drawn)]
    is_tested = [rng.random(person.max() + 1)[person] < VALIDATION_SHARE, rng.random(len(sides[1])) < VALIDATION_SHARE]
    with alone(on_cuda=False):
        network = Discriminator(len(features), torch_rng := seeded(rng, on_cuda=False))
        _train(network, [side[~tested] for side, tested in zip(sides, is_tested, strict=True)], torch_rng)
        with torch.no_grad():
            real_odds, odds = (network(side).numpy() for side in sides)
    if not _tells_apart(real_odds[is_tested[0]], odds[is_tested[1]], len(np.unique(person[is_tested[0]]))):
        return {}
    balance = _balanced(odds, sides[1].numpy()[:, : len(features.columns)])
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()} | vars(features)
    return {PREFIX + name: np.ascontiguousarray(array) for name, array in (arrays | {"balance": balance}).items()}


def _entries(codes: Ints) -> Tensor:
    return torch.as_tensor(codes.T + CODES * np.arange(len(codes))).contiguous()


def _train(network: Discriminator, sides: Sequence[Tensor], rng: torch.Generator) -> None:
    optimiser, is_real = Adam(network, (0.9, 0.99)), (torch.arange(2 * BATCH) < BATCH).float()
    steps = min(max(EPOCHS * len(sides[0]) // BATCH, MIN_STEPS), MAX_STEPS) if all(map(len, sides)) else 0
    for step in range(steps):
        batch = torch.cat([side[torch.randint(len(side), (BATCH,), generator=rng)] for side in sides])
        loss = functional.binary_cross_entropy_with_logits(network(batch), is_real)
        optimiser.step(torch.autograd.grad(loss, optimiser.parameters), RATE * (1 - step / steps), DECAY)


def _tells_apart(real: Floats, drawn: Floats, individuals: int) -> bool:
    if not individuals or not len(drawn):
        return False
    auc = np.searchsorted(np.sort(drawn), real).mean() / len(drawn)
    return bool(auc - 0.5 >= max(MIN_LEAD, MIN_EVIDENCE * ((1 / individuals + 1 / len(drawn)) / 12) ** 0.5))


def _balanced(odds: Floats, entries: Ints) -> Floats:
    """Log odds to add for each entry of each column, so that every column keeps the shape that it was drawn with."""
    balance, counts = (
        np.zeros(entries.shape[1] * CODES),
        np.bincount(entries.ravel(), minlength=entries.shape[1] * CODES),
    )
    shifted = SHARPNESS * odds.astype(np.float64)
    for column in (column for _ in range(BALANCING_ROUNDS) for column in entries.T):
        kept = np.bincount(column, np.exp(np.minimum(shifted, 0)), len(balance))
        is_here = np.bincount(column, minlength=len(balance)) > 0
        change = is_here * np.log((KEPT_SHARE * counts + 1) / (kept + 1))
        balance += change
        shifted += change[column]
    return balance


def _chances(odds: Floats, balance: Floats, entries: Ints) -> Floats:
    return np.asarray(np.exp(np.minimum(SHARPNESS * odds + balance[entries[:, : len(balance) // CODES]].sum(1), 0)))
