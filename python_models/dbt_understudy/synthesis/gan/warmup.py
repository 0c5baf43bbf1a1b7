"""Stage 1: trains the mode network by likelihood, and holds it back from memorising."""

from collections.abc import Callable

import torch
from torch import Tensor

from dbt_understudy.synthesis.gan.modes import ModeNetwork

EPOCHS = 12
MIN_STEPS, MAX_STEPS = 300, 2_500
CHECKS = 10
PEAK_RATE = 0.01
WEIGHT_DECAY = 0.4
SMALL_TABLE_ROWS = 12_000
SMALL_TABLE_DROPOUT = 0.25
# How much likelier, in nats, the network may find a training row than an unseen one.
STEERED_GAP, MAX_GAP = 1.1, 1.6
CHECK_ROWS = 2_000
SHRINK, MAX_SHRINKS = 0.9, 30


def warm_up(
    network: ModeNetwork, train: Tensor, validation: Tensor, rng: torch.Generator, log: Callable[[str], None]
) -> None:
    small = len(train) < SMALL_TABLE_ROWS
    batch = min(len(train), 128 if small else 256)
    steps = min(max(EPOCHS * len(train) // batch, MIN_STEPS), MAX_STEPS)
    optimiser = torch.optim.AdamW(network.parameters(), PEAK_RATE, (0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, total_steps=steps, pct_start=0.15, cycle_momentum=False
    )
    seen = train[torch.randperm(len(train), generator=rng)[:CHECK_ROWS]]
    # Before any training the two sets differ by chance alone, which is no sign of memory.
    chance_gap = _loss(network, validation, rng) - _loss(network, seen, rng)

    def measure() -> tuple[float, float]:
        loss = _loss(network, validation, rng)
        return loss, loss - _loss(network, seen, rng) - chance_gap

    queue = torch.empty(0, dtype=torch.int64)
    for step in range(1, steps + 1):
        if len(queue) < batch:
            queue = torch.randperm(len(train), generator=rng)
        rows, queue = queue[:batch], queue[batch:]
        optimiser.zero_grad()
        torch.autograd.backward(network.loss(train[rows], SMALL_TABLE_DROPOUT * small, rng))
        optimiser.step()
        schedule.step()
        if step * CHECKS % steps < CHECKS:
            loss, gap = measure()
            log(f"training modes: step {step} of {steps}, validation loss {loss:.2f}, gap {gap:.2f}")
            group = optimiser.param_groups[0]
            group["weight_decay"] = min(max(group["weight_decay"] * min(gap / STEERED_GAP, 2) ** 2, WEIGHT_DECAY), 20)

    # What steering could not prevent is taken back by moving every column toward its own frequencies.
    for _ in range(MAX_SHRINKS):
        if gap <= MAX_GAP:
            break
        network.shrink(SHRINK)
        loss, gap = measure()


@torch.no_grad()
def _loss(network: ModeNetwork, rows: Tensor, rng: torch.Generator) -> float:
    return sum(float(network.loss(part, 0, rng)) * len(part) for part in torch.split(rows, 256)) / len(rows)
