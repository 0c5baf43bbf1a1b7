"""Trains and runs the networks. Arrays go in and come out, so torch stays inside this package."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import torch
from torch import nn

from dbt_understudy.engines.gan.device import alone, seeded
from dbt_understudy.engines.gan.discriminator import PREFIX, Selector
from dbt_understudy.engines.gan.drawing import Conditions, Drawer
from dbt_understudy.engines.gan.likelihood_training import CHECK_ROWS, train_by_likelihood
from dbt_understudy.engines.gan.mode_network import ModeNetwork
from dbt_understudy.engines.gan.order import arrange
from dbt_understudy.engines.gan.refiner import (
    RefinerInputs,
    find_contrasts,
    new_refiner,
    refine,
    train_adversarially,
)
from dbt_understudy.engines.gan.settings import MAX_REGULARISATION
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.synthesis.encoding.exclusions import Exclusion
from dbt_understudy.synthesis.encoding.functional_dependencies import Dependency, pinned_amounts
from dbt_understudy.synthesis.network import Weights
from dbt_understudy.synthesis.sections import sections
from dbt_understudy.synthesis.spec import Attempt, GeneratorSpec
from dbt_understudy.tabular.values import Floats, Ints

VALIDATION_SHARE = 0.08
CHUNK_ROWS, CUDA_CHUNK_ROWS = 2_048, 65_536
# The first rows drawn under a condition settle its weights, so they must be many.
PILOT_ROWS = 16_384
POOL_ROWS = 20_000
ADVERSARIAL_ROWS = 100_000


class Gan:
    """A trained generator, ready to draw."""

    def __init__(self, spec: GeneratorSpec, weights: Weights, on_cuda: bool = False) -> None:
        self._columns, self._refiners, unused = spec.drawn, [], seeded(np.random.default_rng(0), on_cuda)
        self._on_cuda, self._chunk = on_cuda, CUDA_CHUNK_ROWS if on_cuda else CHUNK_ROWS
        with alone(on_cuda), torch.no_grad():
            tensors = {name: torch.tensor(array) for name, array in weights.items()}
            numbers = range(len(sections(self._columns)))
            plans = [(tensors[f"modes.{n}.order"], tensors[f"modes.{n}.mix"]) for n in numbers]
            network = ModeNetwork(spec.codecs, plans, spec.drawn, unused)
            _restore(network, tensors, "modes.")
            self._drawer = Drawer(network, spec.codecs, [*spec.dependencies, *spec.exclusions], tensors["odds"])
            for n, inputs in enumerate(_refiner_inputs(spec) if "refiner.0.contrasts" in tensors else []):
                refiner = new_refiner(inputs, tensors[f"refiner.{n}.contrasts"], unused)
                _restore(refiner, tensors, f"refiner.{n}.")
                self._refiners.append((refiner, inputs))
        self._selector = Selector(spec, weights) if f"{PREFIX}balance" in weights else None

    def chances(self, modes: Ints, rows: pa.Table) -> Floats | None:
        return self._selector.chances(modes, rows) if self._selector else None

    def draw(self, rows: int, allowed: Mapping[int, Floats], rng: np.random.Generator) -> tuple[Ints, Floats, float]:
        """Modes and positions, with a row for each column, and the chance that a free row meets the conditions."""
        torch_rng, drawn = seeded(rng, self._on_cuda), 0
        chunks: list[torch.Tensor] = []
        with alone(self._on_cuda), torch.no_grad():
            conditions = Conditions(allowed)
            while drawn < rows:
                size = (self._chunk if chunks else PILOT_ROWS) if allowed else min(self._chunk, rows - drawn)
                chunks.append(self._drawer.draw(size, conditions, torch_rng))
                drawn += chunks[-1].shape[1]
            modes = torch.cat(chunks, dim=1).cpu().numpy()
            # Copies of one beginning lie side by side.
            modes = modes.take(rng.permutation(drawn)[:rows], axis=1) if allowed else modes
        return modes, self.place(modes, rng), conditions.chance

    def complete(self, fixed: Ints, rng: np.random.Generator, tilts: Mapping[int, Floats] = {}) -> Ints:
        """The modes of the drawn columns. `fixed` has a row for every column, with -1 wherever a mode is wanted."""
        torch_rng = seeded(rng, self._on_cuda)
        with alone(self._on_cuda), torch.no_grad():
            chunks = torch.split(torch.as_tensor(fixed).long(), self._chunk, dim=1)
            drawn = [self._drawer.draw(chunk.shape[1], Conditions({}), torch_rng, chunk, tilts) for chunk in chunks]
            return torch.cat([chunk[: self._columns] for chunk in drawn], dim=1).cpu().numpy()

    def place(self, modes: Ints, rng: np.random.Generator) -> Floats:
        """Positions within the modes. Amounts may change rows, and `modes` changes with them."""
        positions = rng.random(modes.shape)
        with alone(self._on_cuda), torch.no_grad():
            for refiner, inputs in self._refiners if modes.size else ():
                refine(refiner, inputs, modes, positions, self._chunk)
        return positions


def train(
    spec: GeneratorSpec,
    encoded: Sequence[Encoded],
    person: Ints,
    regularisation: int,
    rng: np.random.Generator,
    log: Callable[[str], None],
    *,
    is_refined: bool = False,
    on_cuda: bool = False,
) -> tuple[Weights, tuple[Attempt, ...]]:
    """Starts again with more regularisation, a bounded number of times, while its own validation shows memorising."""
    people = rng.permutation(np.unique(person))
    share = min(VALIDATION_SHARE, CHECK_ROWS / len(person))
    torch_rng, adversarial_rows = seeded(rng, on_cuda), rng.permutation(len(person))[:ADVERSARIAL_ROWS]
    with alone(on_cuda):
        modes = torch.as_tensor(np.stack([column.modes for column in encoded], dtype=np.int16, casting="unsafe"))
        is_validation = torch.as_tensor(np.isin(person, people[: max(1, int(share * len(people)))]))
        rules: list[Dependency | Exclusion] = [*spec.dependencies, *spec.exclusions]
        plans, ruled = [], [j for rule in rules for j in (rule.source, rule.target)]
        for section, given in zip_longest(sections(spec.drawn), spec.contexts, fillvalue=()):
            columns = np.array([*given, *section])
            order, mix = arrange([encoded[j] for j in columns], np.isin(columns, ruled), rng, len(given))
            plans.append((torch.as_tensor(columns[order]), torch.as_tensor(mix)))
        attempts = []
        for level in range(regularisation, MAX_REGULARISATION + 1):
            network = ModeNetwork(spec.codecs, plans, spec.drawn, torch_rng)
            attempts.append(
                train_by_likelihood(network, modes[:, ~is_validation], modes[:, is_validation], level, torch_rng, log)
            )
            if attempts[-1].gap <= attempts[-1].limit:
                break
        tensors = network.state_dict(prefix="modes.")
        tensors["odds"] = torch.zeros(sum(codec.modes + 1 for codec in spec.codecs))
        with torch.no_grad():
            drawer = Drawer(network, spec.codecs, rules, tensors["odds"])
            size, fixed = min(POOL_ROWS, 4 * len(person)), None
            if spec.contexts:
                fixed = modes[:, np.resize(adversarial_rows, size)].long()
                fixed[: spec.drawn] = -1
            pool = drawer.draw(size, Conditions({}), torch_rng, fixed, recentre=True).cpu().numpy()

        real = (
            modes.cpu().numpy()[:, adversarial_rows],
            np.stack([column.positions[adversarial_rows] for column in encoded[: spec.drawn]]),
        )
        drawn, sections_inputs = (pool, rng.random(pool.shape)), _refiner_inputs(spec) if is_refined else []
        for n, inputs in enumerate(sections_inputs):
            refiner = new_refiner(inputs, find_contrasts(inputs.read(*real)[1]), torch_rng)
            train_adversarially(refiner, inputs, real, drawn, torch_rng)
            tensors |= refiner.state_dict(prefix=f"refiner.{n}.")
    return {name: tensor.contiguous().cpu().numpy() for name, tensor in tensors.items()}, tuple(attempts)


def _refiner_inputs(spec: GeneratorSpec) -> list[RefinerInputs]:
    codecs = spec.codecs
    movable = set(range(len(codecs))) - pinned_amounts(spec.dependencies, codecs)
    sections_inputs = (
        RefinerInputs({j: codecs[j] for j in columns.tolist()}, movable) for columns in sections(spec.drawn)
    )
    return [inputs for inputs in sections_inputs if inputs.has_movable_amounts]


def _restore(network: nn.Module, tensors: Mapping[str, torch.Tensor], prefix: str) -> None:
    network.load_state_dict({name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)})
