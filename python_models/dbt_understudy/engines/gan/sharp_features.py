"""A finished row as the discriminator sees it: its modes, how round its amounts are, and how pairs of them compare."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dbt_understudy.synthesis.spec import GeneratorSpec
from dbt_understudy.tabular.grains import coarsest_grains
from dbt_understudy.tabular.sql import kind_of
from dbt_understudy.tabular.values import Floats, Ints, comparable

MAX_COLUMNS, MAX_PAIRS, MIN_CORRELATION = 48, 30, 0.15
# Each feature has one of `CODES` values. A comparison has `RANGES`, and then one for a tie and one for no value.
CODES, RANGES = 24, 22
FEWEST_AMOUNTS = 12


class SharpFeatures(NamedTuple):
    """All is set by drawn rows, so it holds no real value."""

    columns: Ints
    amounts: Ints
    # Places among the `amounts`, and the edges of the ranges of each pair's difference, and then of its ratio.
    pairs: Ints
    edges: Floats

    @classmethod
    def fit(cls, spec: GeneratorSpec, drawn: pa.Table) -> "SharpFeatures":
        varied = np.array([j for j in range(len(spec.modelled)) if spec.codecs[j].modes > 1], dtype=np.int64)
        columns = varied[:: len(varied) // MAX_COLUMNS + 1]
        amounts = columns[[_is_amount(spec, j) for j in columns.tolist()]] if len(columns) else columns
        numbers = _numbers(spec, drawn, amounts)
        ranks = np.argsort(np.argsort(numbers, kind="stable")) / len(drawn) - 0.5
        closeness = np.triu(np.abs(ranks @ ranks.T) * 12 / len(drawn), 1)
        closest = np.argsort(-closeness, axis=None)[: min(MAX_PAIRS, (closeness > MIN_CORRELATION).sum())]
        pairs = np.array(np.divmod(closest, len(amounts)))
        marks = np.linspace(0, 1, RANGES + 1)[1:-1]
        known = (line[np.isfinite(line)] for line in _comparisons(numbers, pairs))
        edges = [np.quantile(line, marks) if len(line) else marks for line in known]
        return cls(columns, amounts, pairs, np.reshape(edges, (-1, len(marks))))

    def codes(self, spec: GeneratorSpec, modes: Ints, rows: pa.Table) -> Ints:
        """A line for each feature."""
        numbers = _numbers(spec, rows, self.amounts)
        lines = [_coarse(spec, j)[modes[j]] for j in self.columns.tolist()]
        for j, line in zip(self.amounts.tolist(), numbers, strict=True):
            lines.append(np.minimum(coarsest_grains(line, spec.codecs[j].step) + 1, CODES - 1))
        is_tie = np.tile(numbers[self.pairs[0]] == numbers[self.pairs[1]], (2, 1))
        for line, edges, tied in zip(_comparisons(numbers, self.pairs), self.edges, is_tie, strict=True):
            lines.append(np.where(np.isfinite(line), np.searchsorted(edges, line), RANGES + ~tied))
        return np.array(lines)


def _is_amount(spec: GeneratorSpec, j: int) -> bool:
    codec = spec.codecs[j]
    is_number = kind_of(codec.data_type) in ("integer", "fraction") and not (codec.is_nominal or codec.origin)
    return bool(is_number and codec.ordered_modes and (len(codec.rows) >= FEWEST_AMOUNTS))


def _numbers(spec: GeneratorSpec, rows: pa.Table, amounts: Ints) -> Floats:
    return np.reshape([comparable(rows[spec.columns[j].column], "DOUBLE") for j in amounts], (-1, len(rows)))


def _comparisons(numbers: Floats, pairs: Ints) -> Floats:
    """Differences, then ratios. A tie is neither, and nor is a pair with a zero."""
    first, second = numbers[pairs]
    first = np.where((first == second) | (first == 0) | (second == 0), np.nan, first)
    with np.errstate(all="ignore"):
        return np.concatenate([first - second, first / second])


def _coarse(spec: GeneratorSpec, j: int) -> Ints:
    """For each mode. Ordered ones share most of the codes, and labels take what is left, commonest first."""
    codec = spec.codecs[j]
    ordered, codes = codec.ordered_modes, np.arange(codec.modes + 1)
    if ordered > RANGES:
        codes = np.where(codes < ordered, codes * RANGES // ordered, codes - ordered + RANGES)
    return np.minimum(codes, CODES - 1)
