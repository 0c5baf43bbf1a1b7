"""Where torch works. Weights are stored as plain arrays, so a generator trained on one device loads on any."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
import torch

from dbt_understudy.config.settings import Device
from dbt_understudy.errors import UnderstudyError

# Below this, the networks are so small that a GPU would mostly wait for its next instruction.
CUDA_COLUMNS = 100
_lock = threading.Lock()


def uses_cuda(device: Device, *, pays_off: bool) -> bool:
    if device == "cuda" and not torch.cuda.is_available():
        raise UnderstudyError(
            "`device` is cuda, but torch finds no GPU. Install a CUDA build of torch, or set `device: auto`."
        )
    return device == "cuda" or (device == "auto" and pays_off and torch.cuda.is_available())


def seeded(rng: np.random.Generator, on_cuda: bool) -> torch.Generator:
    return torch.Generator("cuda" if on_cuda else "cpu").manual_seed(int(rng.integers(2**63)))


@contextmanager
def alone(on_cuda: bool) -> Iterator[None]:
    """One model at a time, on one thread: torch's thread count is global, and its sums depend on it."""
    with _lock, torch.device("cuda") if on_cuda else nullcontext():
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)


def half_precision(device: torch.device) -> torch.autocast:
    """For training, on a processor that multiplies 16-bit numbers itself. Weights and losses stay in 32 bits."""
    # An older torch cannot say.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.autocast("cpu", torch.bfloat16, device.type == "cpu" and bool(capabilities.get("avx512_bf16")))
