"""Stage 2, the adversarial game: a network turns modes and noise into positions, against a discriminator."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.gan.layers import Dense, weights

WIDTH = 64
BATCH = 128
MIN_STEPS, MAX_STEPS = 100, 600
EPOCHS = 8
AVERAGING = 0.98


class Conditioned(nn.Module):
    """A small network over a row's modes and one number for each column with positions."""

    def __init__(self, codecs: Sequence[Codec], outputs: int, rng: torch.Generator, gain: float) -> None:
        super().__init__()
        sizes = torch.tensor([codec.modes + 1 for codec in codecs])
        self.offsets = sizes.cumsum(0) - sizes
        self.placed = [j for j, codec in enumerate(codecs) if codec.has_positions]
        self.counts = sizes[self.placed]
        self.embedding = weights(int(sizes.sum()), WIDTH, scale=0.3 / len(codecs) ** 0.5, rng=rng)
        self.first = Dense(2 * len(self.placed), WIDTH, rng)
        self.second = Dense(WIDTH, WIDTH, rng)
        self.last = Dense(WIDTH, outputs, rng, gain)

    def condition(self, modes: Tensor) -> Tensor:
        return functional.embedding_bag(modes + self.offsets, self.embedding, mode="sum")

    def forward(self, modes: Tensor, numbers: Tensor) -> Tensor:
        ranks = 2 * modes[:, self.placed] / self.counts - 1
        hidden = functional.leaky_relu(self.condition(modes) + self.first(torch.cat([ranks, numbers], dim=1)), 0.2)
        output: Tensor = self.last(functional.leaky_relu(self.second(hidden), 0.2))
        return output


class PositionNetwork(Conditioned):
    """Starts out drawing uniform positions, which is right for each column alone, and learns how they move together."""

    def __init__(self, codecs: Sequence[Codec], rng: torch.Generator) -> None:
        super().__init__(codecs, sum(codec.has_positions for codec in codecs), rng, gain=0.0)

    def draw(self, modes: Tensor, rng: torch.Generator) -> Tensor:
        noise = torch.randn(len(modes), len(self.placed), generator=rng)
        positions: Tensor = torch.special.ndtr(noise + self(modes, noise))
        return positions


def play(
    network: PositionNetwork,
    codecs: Sequence[Codec],
    modes: Tensor,
    positions: Tensor,
    rng: torch.Generator,
    log: Callable[[str], None],
) -> None:
    """Trains with the relativistic loss (Jolicoeur-Martineau 2019), and leaves the network at its averaged weights."""
    discriminator = Conditioned(codecs, 1, rng, gain=1.0)
    own, rival = list(network.parameters()), list(discriminator.parameters())
    own_optimiser = torch.optim.Adam(own, 3e-4, (0.5, 0.99), fused=True)
    rival_optimiser = torch.optim.Adam(rival, 1e-3, (0.5, 0.99), fused=True)
    averages = [parameter.detach().clone() for parameter in own]
    steps = min(max(EPOCHS * len(modes) // BATCH, MIN_STEPS), MAX_STEPS)
    batches = torch.multinomial(_row_weights(modes), steps * BATCH, replacement=True, generator=rng).view(steps, BATCH)

    for step, rows in enumerate(batches, start=1):
        both = torch.cat([positions[rows][:, network.placed], network.draw(modes[rows], rng)])
        real, fake = discriminator(modes[rows].repeat(2, 1), 4 * both - 2).chunk(2)
        own_optimiser.zero_grad()
        rival_optimiser.zero_grad()
        rival_loss = functional.softplus(fake - real).mean()
        torch.autograd.backward(rival_loss, inputs=rival, retain_graph=True)
        torch.autograd.backward(functional.softplus(real - fake).mean(), inputs=own)
        own_optimiser.step()
        rival_optimiser.step()
        for average, parameter in zip(averages, own, strict=True):
            average.lerp_(parameter.detach(), 1 - AVERAGING)
        if step * 2 % steps < 2:
            log(f"training positions: step {step} of {steps}, discriminator loss {rival_loss.item():.2f}")
    for average, parameter in zip(averages, own, strict=True):
        parameter.data.copy_(average)


def _row_weights(modes: Tensor) -> Tensor:
    """Training by sampling (Xu et al. 2019): pick a column, then one of its modes by log frequency, then a row.

    Positions are conditional on modes, so this shows the game its rare modes without making them commoner.
    """
    total = torch.zeros(len(modes))
    for column in modes.T:
        counts = torch.bincount(column).float()
        total += (counts.log1p() / counts.log1p().sum() / counts)[column]
    return total
