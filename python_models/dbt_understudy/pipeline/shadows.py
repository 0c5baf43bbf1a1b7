"""Fits shadow generators: the model's own engine and settings, with other individuals left out."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.shadows import Shadow
from dbt_understudy.config.settings import ModelSettings
from dbt_understudy.datasets.source import Parent, Source
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import ENGINES
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.tabular.values import Ints, Mask

FOLDS = 4
# Past any of these, a fit no longer takes seconds or the held-out people suffice.
MAX_INDIVIDUALS, MAX_ROWS, MAX_COLUMNS = 6_500, 30_000, 600
# Past either of these, only half of the folds get a shadow.
FEW_INDIVIDUALS, FEW_COLUMNS = 3_000, 100
# The fewer the individuals, the more often each shadow draws, to make up about this many trials.
TRIALS, MAX_DRAWS = 6_000, 4


def shadow_count(source: Source) -> int:
    """For cross-fitting. A release under a condition gets none."""
    individuals, columns = len(np.unique(source.person)), len(source.columns)
    is_large = individuals > MAX_INDIVIDUALS or len(source.rows) > MAX_ROWS or columns > MAX_COLUMNS
    if is_large or source.sample or source.focus is not None:
        return 0
    return FOLDS if individuals <= FEW_INDIVIDUALS and columns <= FEW_COLUMNS else FOLDS // 2


def cross_fitting_shadows(
    source: Source, settings: ModelSettings, coarsening: int, rng: np.random.Generator
) -> list[Shadow]:
    """Each learns from the held-out people, and leaves out a quarter of the members in their place."""
    seen, fold = source.training | source.holdout, dealt(source, FOLDS, rng)
    left_out = (source.training & (fold == number) for number in range(shadow_count(source)))
    shadows = (fit_shadow(source, seen, is_out, settings, coarsening, rng) for is_out in left_out)
    return [shadow for shadow in shadows if shadow]


def dealt(source: Source, folds: int, rng: np.random.Generator) -> Ints:
    """Each row's fold. The members are dealt out evenly, with all their rows."""
    members, fold = np.unique(source.person[source.training]), np.full(source.person.max() + 1, -1)
    fold[members] = rng.permutation(len(members)) % folds
    return fold[source.person]


def fit_shadow(
    source: Source,
    among: Mask,
    is_out: Mask,
    settings: ModelSettings,
    coarsening: int,
    rng: np.random.Generator,
) -> Shadow | None:
    """A draw has as many rows as it is fitted `among`. There is none if those left cannot meet the constraints."""
    engine, context = ENGINES[settings.engine], FitContext(rng, _unheard, _unheard, coarsening, is_shadow=True)
    training, size = among & ~is_out, int(among.sum())
    draws = min(max(TRIALS // len(np.unique(source.person[among])), 1), MAX_DRAWS)
    parents = [
        _with_their_rows(parent, training, is_out) if parent is source.owner else parent for parent in source.parents
    ]
    with suppress(UnderstudyError):
        generator = Generator(
            engine, *engine.fit(replace(source, training=training, holdout=is_out, parents=parents), settings, context)
        )
        if not parents:
            rows = pa.Table.from_batches(generator.sample(draws * size, rng))
            return Shadow(is_out, [rows.slice(number * size, size) for number in range(draws)])
        counted = {p.reference: generator.with_counts(p.reference, _drawn_for(p), rng) for p in parents}
        return Shadow(is_out, [generator.draw(size, rng, parents=counted) for _ in range(draws)])
    return None


def _with_their_rows(owner: Parent, training: Mask, is_out: Mask) -> Parent:
    """An owner goes to the side that its rows are on."""
    sides = owner.real.training.copy()
    sides[owner.row[training & (owner.row >= 0)]] = True
    sides[owner.row[is_out & (owner.row >= 0)]] = False
    return replace(owner, real=replace(owner.real, training=sides, holdout=~sides))


def _drawn_for(parent: Parent) -> pa.Table:
    """Before the candidate is drawn, its owners are not read, and real ones stand in."""
    return parent.synthetic if len(parent.synthetic) else parent.real.rows


def _unheard(_: str) -> None:
    return
