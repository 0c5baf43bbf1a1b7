"""Building blocks that take their randomness from a private generator, since dbt runs models in threads."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adamw import adamw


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


class Adam:
    """Fused AdamW. Building one of torch's optimiser classes imports its compiler, which outlasts a small fit."""

    def __init__(self, network: nn.Module, betas: tuple[float, float]) -> None:
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self._betas = betas
        self._means, self._squares = ([torch.zeros_like(p) for p in self.parameters] for _ in range(2))
        self._steps = [torch.zeros(()) for _ in self.parameters]

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], rate: float, decay: float = 0.0) -> None:
        adamw(
            list(self.parameters),
            [gradient.contiguous() for gradient in gradients],
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=self._betas[0],
            beta2=self._betas[1],
            lr=rate,
            weight_decay=decay,
            eps=1e-8,
            maximize=False,
        )
