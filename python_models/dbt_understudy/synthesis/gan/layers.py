"""Building blocks that take their randomness from a private generator, since dbt runs models in threads."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def weights(*shape: int, scale: float, rng: torch.Generator) -> nn.Parameter:
    return nn.Parameter(torch.randn(*shape, generator=rng) * scale)


def dropout(x: Tensor, rate: float, rng: torch.Generator) -> Tensor:
    return x * (torch.rand(x.shape, generator=rng) >= rate) / (1 - rate) if rate else x


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, rng: torch.Generator, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = weights(outputs, inputs, scale=gain / inputs**0.5, rng=rng)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight, self.bias)
