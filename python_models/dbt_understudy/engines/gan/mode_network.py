"""The first half of the generator: draws each column's mode, conditional on the columns before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.engines.gan.layers import dropout, weights
from dbt_understudy.engines.gan.order import size_class
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.sections import SECTION_COLUMNS, sections

# The width of the context and of each column's own layer. A wide table gets the narrow pair, for time and memory.
SIZES, NARROW_SIZES = (64, 32), (32, 12)
BUMPS = (4, 12)
# Ordered modes lean on the smooth basis, so that neighbouring bins share what they learn.
FREE_WEIGHT_WHEN_ORDERED = 0.3
# How loudly earlier sections speak, beside the columns of one's own.
CARRIED_WEIGHT = 0.5
ABSENT = -1e4


@dataclass(frozen=True)
class Step:
    """All that is needed to draw one column. Heads and biases have a row for each mode, the rare one included."""

    column: int
    embedding: Tensor
    mix: Tensor
    context_bias: Tensor
    gate: Tensor
    gate_bias: Tensor
    head: Tensor
    bias: Tensor


class Block(nn.Module):
    """Embeddings and output heads for neighbouring columns of one size class, padded to one size."""

    basis: Tensor
    free_weight: Tensor
    prior: Tensor

    def __init__(self, codecs: Sequence[Codec], width: int, hidden: int, rng: torch.Generator) -> None:
        super().__init__()
        count, size = len(codecs), max(codec.modes for codec in codecs) + 1
        basis, free_weight, prior = (
            torch.zeros(count, size, sum(BUMPS)),
            torch.ones(count, size, 1),
            torch.zeros(count, size),
        )
        for j, codec in enumerate(codecs):
            rows = torch.tensor(np.r_[codec.mode_rows, codec.rare_rows, np.zeros(size - codec.modes - 1)])
            prior[j] = (rows / rows.sum()).log().clamp(min=ABSENT)
            if codec.ordered_modes > BUMPS[0]:
                place = torch.linspace(0, 1, codec.ordered_modes)[:, None]
                bumps = torch.cat([torch.exp(-(((place - torch.linspace(0, 1, n)) * (n - 1)) ** 2)) for n in BUMPS], 1)
                basis[j, : codec.ordered_modes] = bumps * (bumps > 1e-4)  # Denormals are slow.
                free_weight[j, : codec.ordered_modes] = (
                    1 if codec.is_nominal or codec.is_place else FREE_WEIGHT_WHEN_ORDERED
                )
        for name, buffer in (("basis", basis), ("free_weight", free_weight), ("prior", prior)):
            self.register_buffer(name, buffer, persistent=False)
        # Embeddings and heads lie side by side in the last dimension.
        self.widths = [width, hidden]
        scale = torch.cat([torch.full((width,), 0.3), torch.full((hidden,), 0.02)])
        self.smooth = nn.Parameter(torch.randn(count, sum(BUMPS), width + hidden, generator=rng) * scale)
        self.free = nn.Parameter(torch.randn(count, size, width + hidden, generator=rng) * scale)
        self.bias = nn.Parameter(torch.zeros(count, size), requires_grad=hidden > 0)

    def tables(self) -> tuple[Tensor, Tensor, Tensor]:
        embedding, head = torch.split(
            torch.baddbmm(self.free_weight * self.free, self.basis, self.smooth), self.widths, -1
        )
        return embedding, head, self.prior + self.bias


class Section(nn.Module):
    """A column's context is a weighted sum of the section's earlier embeddings, and of those carried in.

    Its first `given` columns are never drawn. They only give context, and have no heads.
    """

    order: Tensor
    mix: Tensor

    def __init__(
        self,
        codecs: Sequence[Codec],
        order: Tensor,
        mix: Tensor,
        given: int,
        sizes: tuple[int, int],
        rng: torch.Generator,
    ) -> None:
        super().__init__()
        width, hidden = sizes
        self.register_buffer("order", order)
        self.register_buffer("mix", mix)
        known, drawn_groups = (
            [list(group) for _, group in groupby((codecs[j] for j in part.tolist()), key=size_class)]
            for part in (order[:given], order[given:])
        )
        self.given, self.given_blocks, self.counts = given, len(known), [len(group) for group in known + drawn_groups]
        self.blocks = nn.ModuleList(
            Block(g, width, hidden if n >= len(known) else 0, rng) for n, g in enumerate(known + drawn_groups)
        )
        self.context_bias = nn.Parameter(torch.zeros(len(order) - given, 1, width))
        self.gate = weights(len(order) - given, 2 * hidden, width, scale=width**-0.5, rng=rng)
        self.gate_bias = nn.Parameter(torch.zeros(len(order) - given, 2 * hidden, 1))

    def losses(self, modes: Tensor, carried: Tensor | None, drop: float, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        """Each row's negative log-likelihood, and the embeddings of its modes."""
        targets, tables = torch.split(modes[self.order].long(), self.counts), self._tables()
        embedded = torch.cat(
            [
                functional.embedding(target + torch.arange(len(target))[:, None] * table.shape[1], table.flatten(0, 1))
                for target, (table, _, _) in zip(targets, tables, strict=True)
            ]
        )
        contexts = (self.mix[self.given :] @ embedded.flatten(1)).view_as(embedded[self.given :])
        # In half precision, adding a longer number would lengthen them all.
        added = self.context_bias if carried is None else self.context_bias + carried
        features = functional.gelu(contexts + added.to(contexts.dtype))
        hidden = dropout(gated(torch.baddbmm(self.gate_bias, self.gate, features.mT)), drop, rng)
        total, drawn = torch.zeros(modes.shape[1]), slice(self.given_blocks, None)
        for part, target, (_, head, bias) in zip(
            torch.split(hidden, self.counts[drawn]), targets[drawn], tables[drawn], strict=True
        ):
            logits = torch.baddbmm(bias[..., None], head, part)
            total = total + functional.cross_entropy(logits, target, reduction="none").sum(0)
        return total, embedded

    def steps(self, codecs: Sequence[Codec]) -> Iterator[Step]:
        tables = (column for block in self._tables()[self.given_blocks :] for column in zip(*block, strict=True))
        for j, (column, (embedding, head, bias)) in enumerate(
            zip(self.order[self.given :].tolist(), tables, strict=True)
        ):
            size = codecs[column].modes + bool(codecs[column].rare_rows)
            parameters = (
                self.mix[self.given + j, : self.given + j],
                self.context_bias[j],
                self.gate[j],
                self.gate_bias[j],
            )
            yield Step(column, embedding[:size], *parameters, head[:size].contiguous(), bias[:size, None])

    def given_embeddings(self) -> list[Tensor]:
        return [embedding for block, _, _ in self._tables()[: self.given_blocks] for embedding in block]

    def _tables(self) -> list[tuple[Tensor, Tensor, Tensor]]:
        return [block.tables() for block in self.blocks if isinstance(block, Block)]


class ModeNetwork(nn.Module):
    """Tables of modes have a row for each column here, so that the long dimension is the contiguous one."""

    def __init__(
        self, codecs: Sequence[Codec], plans: Sequence[tuple[Tensor, Tensor]], drawn: int, rng: torch.Generator
    ) -> None:
        """The columns after the first `drawn` are given."""
        super().__init__()
        sizes = SIZES if drawn <= SECTION_COLUMNS else NARROW_SIZES
        self.sections = [Section(codecs, order, mix, int((order >= drawn).sum()), sizes, rng) for order, mix in plans]
        for number, section in enumerate(self.sections):
            self.add_module(str(number), section)
        self.carried_weights = [CARRIED_WEIGHT / max(part[0], 1) ** 0.5 for part in sections(drawn)]

    def losses(self, modes: Tensor, drop: float, rng: torch.Generator) -> Tensor:
        """The negative log-likelihood of each row, in nats."""
        total, carried = torch.zeros(modes.shape[1]), None
        for section, weight in zip(self.sections, self.carried_weights, strict=True):
            losses, embedded = section.losses(modes, None if carried is None else carried * weight, drop, rng)
            total = total + losses
            if section is not self.sections[-1]:
                carried = embedded.sum(0) if carried is None else carried + embedded.sum(0)
        return total


def gated(both: Tensor) -> Tensor:
    value, gate = both.chunk(2, dim=-2)
    return value * functional.silu(gate)
