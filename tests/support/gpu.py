"""A stand-in for a GPU. It computes on the CPU, marks what would be on CUDA, and refuses what CUDA would."""

from contextlib import contextmanager
from types import SimpleNamespace

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._device import _device_constructors
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves


def is_marked(tensor):
    return getattr(tensor.untyped_storage(), "is_on_gpu", False)


def marked(tensor, is_on_gpu=True):
    tensor.untyped_storage().is_on_gpu = is_on_gpu
    return tensor


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


class Placing(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function is torch.Tensor.cpu:
            return marked(args[0].clone(), False)
        assert function not in (torch.Tensor.numpy, torch.Tensor.__array__) or not is_marked(args[0]), "not on the CPU"
        result = function(*args, **(kwargs or {}))
        return marked(result) if function in _device_constructors() else result


class Computing(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        given = tensors_in((args, kwargs))
        is_on_gpu = any(map(is_marked, given)) or not given
        # Indices and scalars may stay on the CPU.
        placed = (
            given[:1]
            if operation is torch.ops.aten.index.Tensor
            else [argument for argument in given if argument.dim()]
        )
        assert not is_on_gpu or all(map(is_marked, placed)), f"{operation} mixes devices"
        result = operation(*args, **(kwargs or {}))
        for tensor in tensors_in(result) if is_on_gpu else ():
            marked(tensor)
        return result


def pretend(monkeypatch):
    """Returns a list that grows whenever work is given to the GPU."""
    uses = []

    @contextmanager
    def device(name):
        uses.append(name)
        with Placing(), Computing():
            yield

    stand_in = SimpleNamespace(
        cuda=SimpleNamespace(is_available=lambda: True),
        cpu=SimpleNamespace(),
        autocast=torch.autocast,
        bfloat16=torch.bfloat16,
        device=device,
        Generator=lambda _: torch.Generator(),
        get_num_threads=torch.get_num_threads,
        set_num_threads=torch.set_num_threads,
    )
    monkeypatch.setattr("dbt_understudy.engines.gan.device.torch", stand_in)
    return uses
