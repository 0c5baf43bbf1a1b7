"""DP-SGD (Abadi et al. 2016) for the log-linear network.

A row's gradient for one column is an outer product, so its norm is known without forming it.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from dbt_understudy.engines.dp_gan.budget import SAMPLE_RATE, STEPS
from dbt_understudy.engines.dp_gan.network import LogLinear
from dbt_understudy.progress import Log, Progress
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.tabular.values import Ints

# The clipping norm for each column, the rate for a gradient of that norm, and the last share of steps to average.
CLIP, RATE, MOMENTUM, AVERAGED = 0.3, 1.0, 0.8, 0.5
MAX_NOISE_STEP = 0.012
POOL_ROWS = 20_000


def train(
    codecs: Sequence[Codec], modes: Ints, person: Ints, rows_each: int, total: float, noise_multiplier: float, log: Log
) -> Weights:
    """`total` is the noisy number of rows. Nobody has more than `rows_each`."""
    order = sorted(range(len(codecs)), key=lambda j: codecs[j].modes)
    sizes = [codecs[j].modes for j in order]
    column = torch.repeat_interleave(torch.tensor(sizes))
    shares = torch.tensor(np.concatenate([codecs[j].mode_rows / codecs[j].mode_rows.sum() for j in order])).float()
    member, is_earlier = functional.one_hot(column).float(), (column[:, None] < column).float()
    cells = torch.from_numpy((modes[order] + np.cumsum([0, *sizes[:-1]])[:, None]).T.copy())
    is_known = torch.from_numpy(modes[order].T >= 0).float()

    pulls = torch.nn.Parameter(torch.zeros(len(column), len(column)))
    clip, batch = CLIP * len(codecs), max(SAMPLE_RATE * total, 1)
    # Where the noise is large beside the batch, smaller steps keep it from building up in the weights.
    rate = min(RATE, MAX_NOISE_STEP * batch / max(noise_multiplier * clip * rows_each, 1e-9))
    optimiser = torch.optim.SGD([pulls], lr=rate * rows_each / batch * (1 - MOMENTUM) * 2, momentum=MOMENTUM)
    slots, rng = _slots(person, rows_each), np.random.default_rng()
    average, progress = torch.zeros_like(pulls), Progress(log, STEPS, "private training steps")
    for step in range(STEPS):
        # Poisson sampling of individuals. Each gives one of their slots, so none adds more than one clipped gradient.
        people = np.flatnonzero(rng.random(len(slots)) < SAMPLE_RATE)
        rows = slots[people, rng.integers(rows_each, size=len(people))]
        rows = rows[rows >= 0]
        with torch.no_grad():
            known = is_known[rows]
            hot = torch.zeros(len(rows), len(column)).scatter_add_(1, cells[rows].clamp(min=0), known)
            inputs = hot - shares * known[:, column]
            odds = (inputs @ (pulls * is_earlier)).clamp_(-30, 30).exp_() * shares
            errors = odds * (known / (odds @ member))[:, column] - hot
            sizes_before = (lengths := inputs.square() @ member).cumsum(1) - lengths
            norms = ((errors.square() @ member) * sizes_before).sum(1).clamp(min=0).sqrt()
            clipped = inputs.T @ (errors * (clip / (norms + 1e-4 * clip)).clamp(max=1)[:, None]) * is_earlier
            pulls.grad = with_noise(clipped, clip, noise_multiplier)
        optimiser.step()
        if step >= (1 - AVERAGED) * STEPS:
            average += pulls.detach() * is_earlier / (AVERAGED * STEPS)
        progress.reach(step + 1)

    weights = {"order": np.array(order), "pulls": average.numpy(), "odds": (shares.log() - shares @ average).numpy()}
    network = LogLinear(codecs, weights)
    network.draw(POOL_ROWS, {}, rng, recentre=True)
    return weights | {"odds": network.odds}


def with_noise(gradient: torch.Tensor, clip: float, noise_multiplier: float) -> torch.Tensor:
    """torch would keep 32 bits of a seed, so NumPy draws it, from 128 fresh bits of the operating system's entropy.

    Half the sum of four draws hides the gaps between floating-point numbers (Holohan and Braghin 2021).
    """
    rng = np.random.default_rng()
    noise = sum(rng.standard_normal(gradient.shape, dtype=np.float32) for _ in range(4))
    return gradient + torch.as_tensor(noise) * (clip * noise_multiplier / 2)


def _slots(person: Ints, rows_each: int) -> Ints:
    """Each individual's rows, filled up with -1."""
    people = np.unique(person, return_inverse=True)[1]
    order, slots = np.argsort(people, kind="stable"), np.full((people.max(initial=-1) + 1, rows_each), -1)
    slots[people[order], np.arange(len(order)) - np.searchsorted(people[order], people[order])] = order
    return slots
