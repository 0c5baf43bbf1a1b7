"""Trains and runs the two networks. Arrays go in and come out, so torch stays inside this package."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from dbt_understudy.domain.values import Floats, Ints
from dbt_understudy.synthesis.codec import Codec, Encoded
from dbt_understudy.synthesis.gan.modes import ModeNetwork
from dbt_understudy.synthesis.gan.positions import PositionNetwork, play
from dbt_understudy.synthesis.gan.warmup import CHECK_ROWS, warm_up

VALIDATION_SHARE = 0.08
CHUNK_ROWS = 4_096
RECENTRING_ROWS = 20_000

_torch_lock = threading.Lock()


class Networks(nn.Module):
    def __init__(self, codecs: Sequence[Codec], rng: torch.Generator) -> None:
        super().__init__()
        self.modes = ModeNetwork(codecs, rng)
        self.positions = PositionNetwork(codecs, rng) if any(codec.has_positions for codec in codecs) else None


def train(
    encoded: Sequence[Encoded], person: Ints, rng: np.random.Generator, log: Callable[[str], None]
) -> dict[str, NDArray[np.float32]]:
    codecs = [column.codec for column in encoded]
    modes = torch.from_numpy(np.column_stack([column.modes for column in encoded]))
    positions = torch.from_numpy(np.column_stack([column.positions for column in encoded])).float()
    people = rng.permutation(np.unique(person))
    share = min(VALIDATION_SHARE, CHECK_ROWS / len(person))
    unseen = torch.from_numpy(np.isin(person, people[: max(1, int(share * len(people)))]))
    with _alone(rng) as torch_rng:
        networks = Networks(codecs, torch_rng)
        warm_up(networks.modes, modes[~unseen], modes[unseen], torch_rng, log)
        networks.modes.draw(min(RECENTRING_ROWS, 4 * len(modes)), torch_rng, recentre=True)
        if networks.positions:
            play(networks.positions, codecs, modes, positions, torch_rng, log)
    return {name: tensor.numpy() for name, tensor in networks.state_dict().items()}


def draw(
    weights: Mapping[str, NDArray[np.float32]], codecs: Sequence[Codec], rows: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    modes = np.empty((rows, len(codecs)), dtype=np.int64)
    positions = rng.random((rows, len(codecs)))
    with _alone(rng) as torch_rng, torch.no_grad():
        networks = Networks(codecs, torch_rng)
        networks.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        for start in range(0, rows, CHUNK_ROWS):
            chunk = slice(start, start + CHUNK_ROWS)
            drawn = networks.modes.draw(len(modes[chunk]), torch_rng)
            modes[chunk] = drawn.numpy()
            if networks.positions:
                positions[chunk, networks.positions.placed] = networks.positions.draw(drawn, torch_rng).numpy()
    for j in networks.positions.placed if networks.positions else ():
        positions[:, j] = _made_uniform(positions[:, j], modes[:, j], rng)
    return modes, positions


def _made_uniform(positions: Floats, modes: Ints, rng: np.random.Generator) -> Floats:
    """Keeps the GAN's order within each mode, on a uniform sample. Whoever won the game, the column keeps its shape."""
    uniform, fresh = np.empty(len(modes)), rng.random(len(modes))
    uniform[np.lexsort((positions, modes))] = fresh[np.lexsort((fresh, modes))]
    return uniform


@contextmanager
def _alone(rng: np.random.Generator) -> Iterator[torch.Generator]:
    """One model at a time, on one thread: torch's thread count is global, and its sums depend on it."""
    with _torch_lock:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield torch.Generator().manual_seed(int(rng.integers(2**63)))
        finally:
            torch.set_num_threads(threads)
