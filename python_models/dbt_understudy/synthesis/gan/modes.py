"""The first half of the generator: draws each column's mode, conditional on the columns before it."""

from collections.abc import Sequence
from itertools import accumulate, groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.gan.layers import dropout, weights

# The width of the context and of each column's own layer. A wide table gets the narrow pair, for time and memory.
SIZES, NARROW_SIZES = (96, 32), (32, 12)
WIDE_TABLE_COLUMNS = 100
BUMPS = (4, 12)
# Ordered modes lean on the smooth basis, so that neighbouring bins share what they learn.
OWN_WEIGHT_WHEN_ORDERED = 0.3
ABSENT = -1e4
RECENTRING_ROUNDS = 8


class Block(nn.Module):
    """Embeddings and output heads for neighbouring columns with about as many modes, padded to one size."""

    basis: Tensor
    own: Tensor
    prior: Tensor

    def __init__(self, codecs: Sequence[Codec], width: int, hidden: int, rng: torch.Generator) -> None:
        super().__init__()
        self.width = width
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
        scale = torch.cat([torch.full((width,), 0.3), torch.full((hidden,), 0.02)])
        self.smooth = nn.Parameter(torch.randn(count, sum(BUMPS), width + hidden, generator=rng) * scale)
        self.free = nn.Parameter(torch.randn(count, size, width + hidden, generator=rng) * scale)
        self.bias = nn.Parameter(torch.zeros(count, size))

    def tables(self) -> tuple[Tensor, Tensor, Tensor]:
        both = torch.baddbmm(self.own * self.free, self.basis, self.smooth)
        return both[..., : self.width], both[..., self.width :], self.prior + self.bias


class ModeNetwork(nn.Module):
    """A column's context is the running sum of earlier columns' embeddings, so cost is linear in columns."""

    def __init__(self, codecs: Sequence[Codec], rng: torch.Generator) -> None:
        super().__init__()
        width, hidden = SIZES if len(codecs) <= WIDE_TABLE_COLUMNS else NARROW_SIZES
        self.order = sorted(range(len(codecs)), key=lambda j: codecs[j].modes)
        self.codecs = [codecs[j] for j in self.order]
        self.groups = [list(group) for _, group in groupby(self.codecs, key=lambda c: max(c.modes, 15).bit_length())]
        self.blocks = nn.ModuleList(Block(group, width, hidden, rng) for group in self.groups)
        self.context_bias = nn.Parameter(torch.zeros(len(codecs), 1, width))
        self.gate = weights(len(codecs), width, 2 * hidden, scale=width**-0.5, rng=rng)
        self.gate_bias = nn.Parameter(torch.zeros(len(codecs), 1, 2 * hidden))
        self.correction = nn.Parameter(torch.zeros(len(codecs), self.codecs[-1].modes + 1), requires_grad=False)
        self.scale = torch.arange(len(codecs)).clamp(min=1).rsqrt()[:, None, None]

    def losses(self, modes: Tensor, drop: float, rng: torch.Generator) -> Tensor:
        """The negative log-likelihood of each row, in nats."""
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
        total = torch.zeros(len(modes))
        for part, target, (_, head, bias) in zip(torch.split(hidden, sizes), targets, tables, strict=True):
            logits = torch.baddbmm(bias[:, None], part, head.transpose(1, 2))
            cells = functional.cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="none")
            total = total + cells.view_as(target).sum(0)
        return total

    @torch.no_grad()
    def draw(self, rows: int, rng: torch.Generator, *, recentre: bool = False) -> Tensor:
        """With `recentre`, first corrects each column's odds so that it keeps its frequencies in expectation.

        Dropout and weight decay bias them, and the bias builds up from column to column.
        """
        modes = torch.empty(rows, len(self.codecs), dtype=torch.int64)
        context = torch.zeros(1, rows, self.gate.shape[1])
        tables = (column for block in self._tables() for column in zip(*block, strict=True))
        for j, (codec, (embedding, head, bias)) in enumerate(zip(self.codecs, tables, strict=True)):
            size = codec.modes + bool(codec.rare_rows)
            logits = torch.addmm(bias[:size], self._hidden(context, slice(j, j + 1))[0], head[:size].T)
            correction = self.correction[j, :size]
            if recentre:
                counts = torch.tensor(np.r_[codec.mode_rows, codec.rare_rows][:size], dtype=torch.float32)
                for _ in range(RECENTRING_ROUNDS):
                    drawn = (logits + correction).softmax(1).mean(0)
                    correction += ((counts / counts.sum() + 1e-9) / (drawn + 1e-9)).log()
            logits += correction
            mode = _choose(logits, rng)
            # A rare value is redrawn from the common ones before later columns see it, so the row stays coherent.
            rare = mode == codec.modes
            mode[rare] = _choose(logits[rare, : codec.modes - (codec.null_mode not in (None, 0))], rng)
            modes[:, self.order[j]] = mode
            context += embedding[mode]
        return modes

    def _tables(self) -> list[tuple[Tensor, Tensor, Tensor]]:
        return [block.tables() for block in self.blocks if isinstance(block, Block)]

    def _hidden(self, context: Tensor, columns: slice) -> Tensor:
        features = functional.gelu(torch.addcmul(self.context_bias[columns], context, self.scale[columns]))
        value, gate = torch.baddbmm(self.gate_bias[columns], features, self.gate[columns]).chunk(2, dim=-1)
        return value * functional.silu(gate)


def _choose(logits: Tensor, rng: torch.Generator) -> Tensor:
    reached = logits.softmax(1).cumsum(1)
    return (reached[:, :-1] <= torch.rand(len(logits), 1, generator=rng) * reached[:, -1:]).sum(1)
