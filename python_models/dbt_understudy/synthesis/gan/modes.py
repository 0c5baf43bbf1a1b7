"""The first half of the generator: draws each column's mode, conditional on the columns before it."""

from collections.abc import Sequence
from itertools import accumulate, groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.gan.layers import dropout, weights

WIDTH = 96
HIDDEN = 32
BUMPS = (4, 12)
# Ordered modes lean on the smooth basis, so that neighbouring bins share what they learn.
OWN_WEIGHT_WHEN_ORDERED = 0.3
ABSENT = -1e4


class Block(nn.Module):
    """Embeddings and output heads for neighbouring columns with about as many modes, padded to one size."""

    basis: Tensor
    own: Tensor
    prior: Tensor

    def __init__(self, codecs: Sequence[Codec], rng: torch.Generator) -> None:
        super().__init__()
        count, size = len(codecs), max(codec.modes for codec in codecs) + 1
        basis, own, prior = torch.zeros(count, size, sum(BUMPS)), torch.ones(count, size, 1), torch.zeros(count, size)
        for j, codec in enumerate(codecs):
            rows = torch.tensor(np.r_[codec.mode_rows, codec.rare_rows, np.zeros(size - codec.modes - 1)])
            prior[j] = (rows / rows.sum()).log().clamp(min=ABSENT)
            if codec.ordered_modes > BUMPS[0]:
                place = torch.linspace(0, 1, codec.ordered_modes)[:, None]
                bumps = [torch.exp(-(((place - torch.linspace(0, 1, n)) * (n - 1)) ** 2)) for n in BUMPS]
                basis[j, : codec.ordered_modes] = functional.threshold(
                    torch.cat(bumps, dim=1), 1e-4, 0
                )  # Denormals are slow.
                own[j, : codec.ordered_modes] = OWN_WEIGHT_WHEN_ORDERED
        for name, buffer in (("basis", basis), ("own", own), ("prior", prior)):
            self.register_buffer(name, buffer, persistent=False)
        # Embeddings and heads lie side by side in the last dimension.
        scale = torch.cat([torch.full((WIDTH,), 0.3), torch.full((HIDDEN,), 0.02)])
        self.smooth = nn.Parameter(torch.randn(count, sum(BUMPS), WIDTH + HIDDEN, generator=rng) * scale)
        self.free = nn.Parameter(torch.randn(count, size, WIDTH + HIDDEN, generator=rng) * scale)
        self.bias = nn.Parameter(torch.zeros(count, size))

    def tables(self) -> tuple[Tensor, Tensor, Tensor]:
        both = torch.baddbmm(self.own * self.free, self.basis, self.smooth)
        return both[..., :WIDTH], both[..., WIDTH:], self.prior + self.bias


class ModeNetwork(nn.Module):
    """A column's context is the running sum of earlier columns' embeddings, so cost is linear in columns."""

    def __init__(self, codecs: Sequence[Codec], rng: torch.Generator) -> None:
        super().__init__()
        self.order = sorted(range(len(codecs)), key=lambda j: codecs[j].modes)
        self.codecs = [codecs[j] for j in self.order]
        self.groups = [list(group) for _, group in groupby(self.codecs, key=lambda c: max(c.modes, 15).bit_length())]
        self.blocks = nn.ModuleList(Block(group, rng) for group in self.groups)
        self.context_bias = nn.Parameter(torch.zeros(len(codecs), 1, WIDTH))
        self.gate = weights(len(codecs), WIDTH, 2 * HIDDEN, scale=WIDTH**-0.5, rng=rng)
        self.gate_bias = nn.Parameter(torch.zeros(len(codecs), 1, 2 * HIDDEN))
        self.scale = torch.arange(len(codecs)).clamp(min=1).rsqrt()[:, None, None]

    def loss(self, modes: Tensor, drop: float, rng: torch.Generator) -> Tensor:
        """Mean negative log-likelihood of a row, in nats."""
        sizes = [len(group) for group in self.groups]
        targets, tables = torch.split(modes.T[self.order], sizes), self._tables()
        embedded = []
        for target, (embedding, _, _) in zip(targets, tables, strict=True):
            offsets = torch.arange(len(target))[:, None] * embedding.shape[1]
            embedded.append(functional.embedding(target + offsets, embedding.flatten(0, 1)))
        # Adding column by column is several times faster than `cumsum` along the first dimension.
        own = [column for block in embedded for column in block.unbind()]
        contexts = torch.stack(list(accumulate(own[:-1], initial=torch.zeros_like(own[0]))))
        hidden = dropout(self._hidden(contexts, slice(None)), drop, rng)
        total = torch.zeros(())
        for part, target, (_, head, bias) in zip(torch.split(hidden, sizes), targets, tables, strict=True):
            logits = torch.baddbmm(bias[:, None], part, head.transpose(1, 2))
            total = total + functional.cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="sum")
        return total / len(modes)

    def draw(self, rows: int, rng: torch.Generator) -> Tensor:
        modes = torch.empty(rows, len(self.codecs), dtype=torch.int64)
        context = torch.zeros(1, rows, WIDTH)
        tables = (column for block in self._tables() for column in zip(*block, strict=True))
        for j, (codec, (embedding, head, bias)) in enumerate(zip(self.codecs, tables, strict=True)):
            size = codec.modes + bool(codec.rare_rows)
            logits = torch.addmm(bias[:size], self._hidden(context, slice(j, j + 1))[0], head[:size].T)
            mode = _choose(logits, rng)
            # A rare value is redrawn from the common ones before later columns see it, so the row stays coherent.
            rare = mode == codec.modes
            mode[rare] = _choose(logits[rare, : codec.modes - (codec.null_mode not in (None, 0))], rng)
            modes[:, self.order[j]] = mode
            context += embedding[mode]
        return modes

    @torch.no_grad()
    def shrink(self, factor: float) -> None:
        """Scales down all that the context adds to each column's log odds."""
        self.gate[..., :HIDDEN] *= factor
        self.gate_bias[..., :HIDDEN] *= factor

    def _tables(self) -> list[tuple[Tensor, Tensor, Tensor]]:
        return [block.tables() for block in self.blocks if isinstance(block, Block)]

    def _hidden(self, context: Tensor, columns: slice) -> Tensor:
        features = functional.gelu(torch.addcmul(self.context_bias[columns], context, self.scale[columns]))
        value, gate = torch.baddbmm(self.gate_bias[columns], features, self.gate[columns]).chunk(2, dim=-1)
        return value * functional.silu(gate)


def _choose(logits: Tensor, rng: torch.Generator) -> Tensor:
    reached = logits.softmax(1).cumsum(1)
    return (reached[:, :-1] <= torch.rand(len(logits), 1, generator=rng) * reached[:, -1:]).sum(1)
