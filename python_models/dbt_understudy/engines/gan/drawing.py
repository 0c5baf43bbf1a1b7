"""Runs the mode network forward, one column at a time, under dependencies and conditions."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dbt_understudy.engines.gan.mode_network import ModeNetwork, Step, gated
from dbt_understudy.synthesis.encoding.codec import Codec
from dbt_understudy.synthesis.encoding.exclusions import Exclusion
from dbt_understudy.synthesis.encoding.functional_dependencies import Dependency
from dbt_understudy.tabular.values import Floats

# A broken dependency is all but impossible. It is not quite so, in case two dependencies leave no mode between them.
BROKEN_LINK = -30.0
RECENTRING_ROUNDS = 8
# However narrow the conditions, about this share of the rows begun are finished.
MIN_YIELD = 0.02
# Past four groups of this many modes, a group is chosen first, and then one of its modes.
GROUP = 16


class Conditions:
    """The share of each mode that a condition allows, by column.

    At such a column, a row is copied or dropped in proportion to its chance of meeting the condition (sequential
    Monte Carlo). So earlier columns follow the condition too, and a rare class costs little more than a common one.
    """

    def __init__(self, allowed: Mapping[int, Floats]) -> None:
        self.allowed = {j: torch.tensor(shares, dtype=torch.float32)[:, None] for j, shares in allowed.items()}
        # The chance that a free row meets every condition. The first rows drawn settle it, and the scales.
        self.chance = 1.0
        self._scales: dict[int, float] = {}

    def survivors(self, column: int, chances: Tensor, rng: torch.Generator) -> Tensor:
        chances = chances.double() + 1e-30
        if column not in self._scales:
            self.chance *= float(chances.mean())
            # As many rows go on as the weights are worth (Kish's effective sample size), so few are copies.
            worth = float(chances.mean() ** 2 / chances.square().mean())
            self._scales[column] = max(worth, MIN_YIELD ** (1 / len(self.allowed))) / float(chances.mean())
        expected = (chances * self._scales[column]).clamp(max=len(chances))
        return torch.repeat_interleave((expected + torch.rand(len(chances), generator=rng)).long())


class Drawer:
    def __init__(
        self,
        network: ModeNetwork,
        codecs: Sequence[Codec],
        dependencies: Sequence[Dependency | Exclusion],
        odds: Tensor,
    ) -> None:
        """`odds` has a correction for each mode of each column, the rare ones included."""
        self._codecs, self._carried_weights = codecs, network.carried_weights
        self._odds = torch.split(odds[:, None], [codec.modes + 1 for codec in codecs])
        self._sections = [list(section.steps(codecs)) for section in network.sections]
        self._tables, self._given = [], []
        for section, steps in zip(network.sections, self._sections, strict=True):
            known = section.given_embeddings()
            self._tables.append(torch.cat([*known, *(step.embedding for step in steps)]))
            self._given.append((section.order[: section.given], torch.tensor([0, *map(len, known)]).cumsum(0)))
        place = {step.column: n for n, step in enumerate(step for steps in self._sections for step in steps)}
        self._penalties: dict[int, list[tuple[int, Tensor]]] = {j: [] for j in place}
        for dependency in dependencies:
            pairs, (earlier, later) = (
                dependency.mode_pairs(codecs),
                sorted((dependency.source, dependency.target), key=lambda j: place.get(j, -1)),
            )
            pairs = pairs if later == dependency.source else pairs.T
            # The rare mode is redrawn as a value, so it may stand wherever one may.
            pairs = np.vstack([pairs, pairs[: _values(codecs[later])].any(0)])
            # A given column can be in its rare mode, which rules nothing out.
            pairs = np.pad(pairs, ((0, 0), (0, 1)), constant_values=True)
            self._penalties[later].append((earlier, torch.tensor(~pairs) * BROKEN_LINK))

    def draw(
        self,
        rows: int,
        conditions: Conditions,
        rng: torch.Generator,
        fixed: Tensor | None = None,
        tilts: Mapping[int, Floats] = {},
        *,
        recentre: bool = False,
    ) -> Tensor:
        """Under conditions, fewer rows may come back than were begun.

        `fixed` has the modes of the given columns, and of any other cell that is not -1. `tilts` add to log odds.

        With `recentre`, first corrects each column's odds so that it keeps its frequencies in expectation. Dropout and
        weight decay bias them, and the bias builds up from column to column.
        """
        modes = torch.empty(len(self._codecs), rows, dtype=torch.int64) if fixed is None else fixed.clone()
        carried = torch.zeros(rows, self._tables[0].shape[1])
        sections = zip(self._sections, self._tables, self._carried_weights, self._given, strict=True)
        for steps, table, weight, (given, offsets) in sections:
            entries, offset = torch.zeros(len(carried), len(given) + len(steps), dtype=torch.int64), int(offsets[-1])
            entries[:, : len(given)] = modes[given].T + offsets[:-1]
            for j, step in enumerate(steps, start=len(given)):
                context = _weighted_sum(table, entries[:, :j], step.mix) + step.context_bias
                if steps is not self._sections[0]:
                    context.add_(carried, alpha=weight)
                chances = self._chances(step, context, modes, recentre)
                if step.column in tilts:
                    chances *= torch.tensor(tilts[step.column], dtype=torch.float32).exp()[:, None]
                if step.column in conditions.allowed:
                    chances *= conditions.allowed[step.column]
                    kept = conditions.survivors(step.column, chances.sum(0), rng)
                    modes, chances, entries, carried = modes[:, kept], chances[:, kept], entries[kept], carried[kept]
                    if not len(kept):
                        return modes
                chosen = _choose(chances, rng)
                modes[step.column] = (
                    chosen if fixed is None else chosen.where(fixed[step.column] < 0, fixed[step.column])
                )
                entries[:, j], offset = modes[step.column] + offset, offset + len(step.embedding)
            if steps is not self._sections[-1]:
                carried += functional.embedding_bag(entries, table, mode="sum")
        return modes

    def _chances(self, step: Step, context: Tensor, modes: Tensor, recentre: bool) -> Tensor:
        codec, odds = self._codecs[step.column], self._odds[step.column][: len(step.head)]
        hidden = gated(torch.addmm(step.gate_bias, step.gate, functional.gelu(context).T))
        logits = torch.addmm(step.bias + odds, step.head, hidden)
        for earlier, penalty in self._penalties[step.column]:
            logits += penalty[: len(logits)].index_select(1, modes[earlier])
        for _ in range(RECENTRING_ROUNDS if recentre else 0):
            counts = torch.tensor(np.r_[codec.mode_rows, codec.rare_rows][: len(logits), None], dtype=torch.float32)
            change = ((counts / counts.sum() + 1e-6) / (logits.softmax(0).mean(1, keepdim=True) + 1e-6)).log()
            # Small steps, so that the odds can never outweigh a dependency.
            odds += change.clamp_(-1, 1)
            logits += change
        chances = logits.softmax(0)
        if codec.rare_rows:
            # A rare value is redrawn from the common ones before later columns see it, so the row stays coherent.
            common = chances[: _values(codec)]
            common *= 1 + chances[-1] / (common.sum(0) + 1e-30)
        return chances[: codec.modes]


def _values(codec: Codec) -> int:
    """How many modes a rare value may become: all but NULL, unless that is the only one."""
    return codec.modes - (codec.null_mode not in (None, 0))


def _weighted_sum(table: Tensor, entries: Tensor, mix: Tensor) -> Tensor:
    if not len(mix):
        return torch.zeros(len(entries), table.shape[1])
    return functional.embedding_bag(entries, table, mode="sum", per_sample_weights=mix.expand_as(entries).contiguous())


def _choose(chances: Tensor, rng: torch.Generator) -> Tensor:
    if len(chances) > 4 * GROUP:
        groups = functional.pad(chances, (0, 0, 0, -len(chances) % GROUP)).view(-1, GROUP, chances.shape[1])
        group = _choose(groups.sum(1), rng)
        within = _choose(groups.gather(0, group.expand(1, GROUP, -1))[0], rng)
        return (group * GROUP + within).clamp_(max=len(chances) - 1)
    # A triangular product is several times faster than `cumsum` along the first dimension.
    reached = torch.ones(len(chances), len(chances)).tril_() @ chances
    drawn = torch.rand(chances.shape[1], generator=rng) * reached[-1]
    return reached[:-1].le_(drawn).sum(0).long()
