"""The adversarial stage for sequences. It settles how amounts move together, more finely than their bins can.

A refiner takes a row's modes and noise, and shifts each amount along its column, against a discriminator that sees
whole rows. The shifts only decide which row gets which of the drawn amounts, so every column keeps its shape.
"""

from collections.abc import Container, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.engines.gan.layers import Adam, Dense, weights
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.tabular.values import Floats, Ints

WIDTH = 64
BATCH = 128
EPOCHS = 6
MIN_STEPS, MAX_STEPS = 300, 600
REFINER_RATE, DISCRIMINATOR_RATE = 1e-3, 2e-3
AVERAGING = 0.98
SHIFT_SCALE = 0.1
# The price of a squared shift. It keeps the refiner from undoing detail that the discriminator cannot see.
SHIFT_COST = 10.0
MIN_CORRELATION = 0.5


class RefinerInputs:
    """One section's rows as both networks see them: modes, and a normal score for each ordered column."""

    def __init__(self, codecs: Mapping[int, Codec], movable: Container[int]) -> None:
        self.columns = list(codecs)
        self.scored = [n for n, codec in enumerate(codecs.values()) if codec.ordered_modes > 2]
        entries, moves, starts, widths = [], [], [], []
        for j, codec in codecs.items():
            moves.append(np.r_[codec.is_binned & (j in movable), False])
            # Bins share one entry, or a network would see that an amount had left its bin.
            entries.append(np.where(moves[-1], moves[-1].argmax(), np.arange(codec.modes + 1)))
            shares = np.r_[codec.mode_rows, 0] * (np.arange(codec.modes + 1) < codec.ordered_modes)
            shares /= max(shares.sum(), 1)
            widths.append(shares * moves[-1])
            starts.append(np.where(shares > 0, np.cumsum(shares) - (shares + widths[-1]) / 2, 0.5))
        self.size = sum(map(len, entries))
        self._offsets = np.cumsum([0, *map(len, entries[:-1])])[:, None]
        self._entries = np.concatenate(
            [column_entries + first for column_entries, first in zip(entries, self._offsets, strict=True)]
        )
        self._moves, self._starts, self._widths = map(np.concatenate, (moves, starts, widths))
        self.has_movable_amounts = any(moves[n].any() for n in self.scored)

    def read(self, modes: Ints, positions: Floats) -> tuple[Tensor, Tensor, Tensor]:
        """For each row: its embedding entries, its scores, and which of the scores may move."""
        cells = modes[self.columns] + self._offsets
        scored = cells[self.scored]
        ranks = self._starts[scored] + self._widths[scored] * positions[np.take(self.columns, self.scored)]
        scores = torch.special.ndtri(torch.tensor(0.002 + 0.996 * ranks.T, dtype=torch.float32))
        return (
            torch.tensor(self._entries[cells].T).contiguous(),
            scores.contiguous(),
            torch.tensor(self._moves[scored].T),
        )


class MLP(nn.Module):
    """A small network over a row, and over the contrasts in which real rows vary least."""

    contrasts: Tensor

    def __init__(
        self, inputs: RefinerInputs, contrasts: Tensor, outputs: int, gain: float, rng: torch.Generator
    ) -> None:
        super().__init__()
        self.register_buffer("contrasts", contrasts)
        features = contrasts.shape[0] + 2 * contrasts.shape[1]
        self.embedding = weights(inputs.size, WIDTH, scale=0.1, rng=rng)
        self.first = Dense(features, WIDTH, rng, gain=0.6)
        self.second = Dense(WIDTH, WIDTH, rng, gain=0.6)
        self.last = Dense(WIDTH, outputs, rng, gain)
        self.direct = Dense(features, outputs, rng, gain=0.0)

    def forward(self, entries: Tensor, scores: Tensor) -> Tensor:
        contrasts = scores @ self.contrasts
        sizes = (1 + 1.5 * contrasts.abs()).log()
        features = torch.cat([scores, 0.7 * sizes * contrasts.detach().sign(), sizes - 0.9], dim=1)
        condition = functional.embedding_bag(entries, self.embedding, mode="sum")
        hidden = functional.leaky_relu(self.first(features).add(condition, alpha=entries.shape[1] ** -0.5), 0.2)
        output: Tensor = self.last(functional.leaky_relu(self.second(hidden), 0.2)) + self.direct(features)
        return output


def new_refiner(inputs: RefinerInputs, contrasts: Tensor, rng: torch.Generator) -> MLP:
    """Starts out shifting nothing."""
    return MLP(inputs, contrasts, len(inputs.scored), 0.0, rng)


def find_contrasts(scores: Tensor) -> Tensor:
    """Each column less its regression on the others, and the differences of closely correlated pairs."""
    count = scores.shape[1]
    standard = (scores - scores.mean(0)) / (scores.std(0) + 1e-6)
    correlation = standard.T @ standard / len(scores)
    precision = torch.linalg.inv(correlation + max(1e-3, count / len(scores)) * torch.eye(count))
    closeness, pairs = correlation.abs().triu(1).flatten().topk(min(2 * count, count * count))
    pairs = pairs[closeness > MIN_CORRELATION]
    # `torch.unravel_index` would import SymPy.
    first, second = pairs // count, pairs % count
    differences = torch.eye(count)[:, first] - torch.eye(count)[:, second] * correlation[first, second].sign()
    contrasts = torch.cat([precision / precision.diag(), differences], dim=1)
    return contrasts / ((scores @ contrasts).abs().median(0).values + 0.02)


def train_adversarially(
    refiner: MLP, inputs: RefinerInputs, real: tuple[Ints, Floats], drawn: tuple[Ints, Floats], rng: torch.Generator
) -> None:
    """Trains with the relativistic loss (Jolicoeur-Martineau 2019).

    The refiner is left at its averaged weights.
    """
    (real_entries, real_scores, _), (entries, scores, moves) = inputs.read(*real), inputs.read(*drawn)
    discriminator = MLP(inputs, refiner.contrasts, 1, 0.6, rng)
    refiner_optimiser, discriminator_optimiser = Adam(refiner, (0.5, 0.99)), Adam(discriminator, (0.5, 0.99))
    averages = [parameter.detach().clone() for parameter in refiner_optimiser.parameters]
    steps = min(max(EPOCHS * len(real_scores) // BATCH, MIN_STEPS), MAX_STEPS)
    weight = _log_frequency_weights(real_entries, inputs.size)
    batches = [
        torch.multinomial(weight[side].sum(1), steps * BATCH, replacement=True, generator=rng).view(steps, BATCH)
        for side in (real_entries, entries)
    ]
    for real_rows, rows in zip(*batches, strict=True):
        shifts = SHIFT_SCALE * refiner(entries[rows], scores[rows]) * moves[rows]
        both = (
            torch.cat([real_entries[real_rows], entries[rows]]),
            torch.cat([real_scores[real_rows], scores[rows] + shifts]),
        )
        lead = torch.sub(*discriminator(*both).chunk(2))
        discriminator_loss = functional.softplus(-lead).mean()
        refiner_loss = functional.softplus(lead).mean() + SHIFT_COST * shifts.square().sum(1).mean()
        discriminator_gradients = torch.autograd.grad(
            discriminator_loss, discriminator_optimiser.parameters, retain_graph=True
        )
        refiner_optimiser.step(torch.autograd.grad(refiner_loss, refiner_optimiser.parameters), REFINER_RATE)
        discriminator_optimiser.step(discriminator_gradients, DISCRIMINATOR_RATE)
        for average, parameter in zip(averages, refiner_optimiser.parameters, strict=True):
            average.lerp_(parameter.detach(), 1 - AVERAGING)
    for average, parameter in zip(averages, refiner_optimiser.parameters, strict=True):
        parameter.data.copy_(average)


def refine(refiner: MLP, inputs: RefinerInputs, modes: Ints, positions: Floats, chunk: int) -> None:
    """Deals each column's drawn amounts out again, in the order of their shifted scores."""
    parts = []
    for start in range(0, modes.shape[1], chunk):
        entries, scores, moves = inputs.read(modes[:, start : start + chunk], positions[:, start : start + chunk])
        parts.append((scores.T, (scores + SHIFT_SCALE * refiner(entries, scores)).T, moves.T))
    wholes = (torch.cat(chunks, dim=1).cpu().numpy() for chunks in zip(*parts, strict=True))
    for n, before, after, movable in zip(inputs.scored, *wholes, strict=True):
        j, rows = inputs.columns[n], np.flatnonzero(movable)
        givers, takers = rows[np.argsort(before[rows])], rows[np.argsort(after[rows])]
        modes[j, takers], positions[j, takers] = modes[j, givers], positions[j, givers]


def _log_frequency_weights(entries: Tensor, size: int) -> Tensor:
    """Training by sampling (Xu et al. 2019): pick a column, then one of its modes by log frequency, then a row.

    Real and drawn rows are picked alike, so training sees its rare classes without making them commoner.
    """
    weight = torch.full((size,), 1e-12)
    for column in entries.T:
        counts = torch.bincount(column, minlength=size).float()
        weight += counts.log1p() / counts.log1p().sum() / counts.clamp(min=1)
    return weight
