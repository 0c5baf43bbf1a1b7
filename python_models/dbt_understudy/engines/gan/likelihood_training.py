"""Trains the mode network by likelihood, and holds it back from memorising."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from dbt_understudy.engines.gan.device import half_precision
from dbt_understudy.engines.gan.layers import Adam
from dbt_understudy.engines.gan.mode_network import ModeNetwork
from dbt_understudy.progress import Progress
from dbt_understudy.synthesis.spec import Attempt

# Past so many rows, the number of steps grows with their root.
EPOCHS, PLENTY_OF_ROWS = 12, 14_000
MIN_STEPS, MAX_STEPS = 400, 2_500
GAP_CHECKS = 10
CHECK_ROWS = 2_000
PEAK_RATE, RISING_SHARE = 0.01, 0.15
# Much past the upper figure, the network forgets all dependence between columns.
MIN_DECAY, MAX_DECAY = 0.4, 6.0
DECAY_PER_ROW = 300
SMALL_TABLE_ROWS = 12_000
SMALL_TABLE_DROPOUT, DROPOUT_PER_LEVEL = 0.25, 0.1
# How much likelier, in nats, a training row of this many columns may be than an unseen one. It scales with their root.
GAP, GAP_COLUMNS = 1.1, 25
# Where the rows fill most of the combinations that they allow, even a small gap shows as exact matches. So the aim
# falls, down to a share of itself, once a row's entropy under the network is within this many nats of the log of
# their number.
ROOMY_NATS, MIN_AIM_SHARE = 8, 0.15
# Remembering rows is worth it only where much is learned that holds of others. The aim is at most this share of that.
GAP_PER_GAIN, MIN_EARNED = 0.25, 0.04
# A final gap of this many times that is taken for memorising.
MEMORISING = 1.5


class Gap:
    """Measures how much better the network fits rows it has seen than rows it has not."""

    def __init__(self, network: ModeNetwork, seen: Tensor, validation: Tensor, rng: torch.Generator) -> None:
        self._network, self._sets, self._rng = network, (seen, validation), rng
        # Before any training the two sets differ by chance alone, which is no sign of memory.
        self._untrained = self._losses()
        self.entropy = float(self._untrained[0].mean())

    def measure(self) -> tuple[float, float]:
        """The gap, and what unseen rows have gained. Each is taken a standard error on the hopeful side.

        Steering by noise would cripple small tables.
        """
        losses = self._losses()
        seen, validation = (now - before for now, before in zip(losses, self._untrained, strict=True))
        error = (seen.var(correction=0) / len(seen) + validation.var(correction=0) / len(validation)).sqrt()
        return float(validation.mean() - seen.mean() - error), float(error - validation.mean())

    @torch.no_grad()
    def _losses(self) -> list[Tensor]:
        return [
            torch.cat([self._network.losses(part, 0, self._rng) for part in torch.split(rows, 256, dim=1)])
            for rows in self._sets
        ]


def train_by_likelihood(
    network: ModeNetwork,
    train: Tensor,
    validation: Tensor,
    regularisation: int,
    rng: torch.Generator,
    log: Callable[[str], None],
) -> Attempt:
    """Weight decay rises while the gap is over its aim, and falls back while it is under.

    Each level of regularisation halves the steps and the gap that is aimed at, and adds dropout.
    """
    columns, size = sum(len(section.gate) for section in network.sections), train.shape[1]
    small = size < SMALL_TABLE_ROWS
    batch = min(size, 128 if small else 256)
    seen = EPOCHS * min(size, (size * PLENTY_OF_ROWS) ** 0.5)
    steps = min(max(int(seen) // batch, MIN_STEPS), MAX_STEPS) >> regularisation
    usual = GAP * (columns / GAP_COLUMNS) ** 0.5
    aim, drop = usual / 2**regularisation, (SMALL_TABLE_DROPOUT if small else 0) + DROPOUT_PER_LEVEL * regularisation
    decay = min(max(DECAY_PER_ROW * columns**0.5 / size, MIN_DECAY), MAX_DECAY)
    optimiser = Adam(network, (0.9, 0.99))
    gauge = Gap(network, train[:, torch.randperm(size, generator=rng)[:CHECK_ROWS]], validation, rng)

    queue, progress = torch.empty(0, dtype=torch.int64), Progress(log, steps, "training steps")
    for step in range(1, steps + 1):
        if len(queue) < batch:
            queue = torch.randperm(size, generator=rng)
        rows, queue = queue[:batch], queue[batch:]
        with half_precision(train.device):
            batch_loss = network.losses(train[:, rows], drop, rng).mean()
        optimiser.step(torch.autograd.grad(batch_loss, optimiser.parameters), _rate(step / steps), decay)
        if step * GAP_CHECKS % steps < GAP_CHECKS:
            gap, gain = gauge.measure()
            room = (gauge.entropy - gain - math.log(size)) / ROOMY_NATS if columns == len(train) else 1
            # What one section says to the next is faint, and is the first thing that more decay would lose.
            earned = max(GAP_PER_GAIN * gain, MIN_EARNED) if len(network.sections) == 1 else aim
            earned = min(earned, aim * min(max(room, MIN_AIM_SHARE), 1))
            decay = min(max(decay * min(max(gap / earned, 0.9), 1.3) ** 2, MIN_DECAY), MAX_DECAY)
        progress.reach(step)
    return Attempt(
        regularisation=regularisation, steps=steps, batch=batch, gap=round(gap, 2), limit=round(MEMORISING * usual, 2)
    )


def _rate(progress: float) -> float:
    """One cycle (Smith and Topin 2019): up to the peak, then down to nothing."""
    turn = progress / RISING_SHARE if progress < RISING_SHARE else 1 + (progress - RISING_SHARE) / (1 - RISING_SHARE)
    return PEAK_RATE * (1 - math.cos(math.pi * turn)) / 2
