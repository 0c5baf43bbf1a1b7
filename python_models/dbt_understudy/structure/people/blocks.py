"""Finds blocks of values that repeat together with no code beside them, as a person's do after a join."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from dbt_understudy.structure.people import chance
from dbt_understudy.structure.people.agreement import pair_up
from dbt_understudy.structure.people.clusters import (
    DETERMINED,
    FIRM,
    LEAST_VARIED,
    VARIED,
    Clusters,
    clusters_by,
    is_worth_a_look,
)
from dbt_understudy.structure.people.identifiers import MAX_LABELS
from dbt_understudy.structure.people.sample import ABSENT
from dbt_understudy.structure.people.survey import Survey
from dbt_understudy.tabular.rarity import holders

# With this share of rows in repeats, a block is what the table's rows are, and it is worth counting with this.
MOST_ROWS, SOME_ROWS = 0.5, 0.05
# Where several people share each amount, the columns of their block agree only this much at first.
LOOSE = 0.1
MAX_SEEDS, MAX_KEY = 4, 12


def find_blocks(survey: Survey, codes: Sequence[Clusters], *, is_thorough: bool) -> list[Clusters]:
    """`is_thorough` also tries amounts that are shared by too many people to lead to a block on their own."""
    found: list[Clusters] = []
    amounts = [
        column
        for column in np.argsort(-survey.distinct, kind="stable").tolist()
        if survey.is_amount[column] and survey.distinct[column] >= LEAST_VARIED and survey.clues[column].repeats
    ]
    for column in amounts:
        if survey.clues[column].identifies:
            found.append(clusters_by(survey, _with_fellows(survey, (column,), DETERMINED), is_block=True))
        elif not _is_explained(survey, column, [*codes, *found]) and _may_lead_to_a_block(survey, column):
            block = _block(survey, column)
            # Each of a person's amounts leads to the same block.
            found += (
                [block]
                if block and not any(block.is_within(other) and other.is_within(block) for other in found)
                else []
            )
    if is_thorough and not any(block.coverage >= MOST_ROWS and not block.is_chance for block in found):
        free = [
            amount
            for amount in amounts
            if survey.is_mostly_repeated(amount) and not _is_explained(survey, amount, codes)
        ]
        seeds = [*((column,) for column in free[:MAX_SEEDS]), *combinations(free[:MAX_SEEDS], 2)]
        found += filter(None, [next(filter(None, (_grown_block(survey, seed) for seed in seeds)), None)])
    return found


def _is_explained(survey: Survey, column: int, known: Sequence[Clusters]) -> bool:
    """Whether known clusters account for the column's repeats: they determine it, and are about as many."""
    distinct = survey.distinct[column]
    sizes = (survey.distinct[other.key[0]] for other in known if column in other.determined or column in other.key)
    return any(FIRM * distinct <= size and (FIRM * size <= distinct or size <= 2 * VARIED) for size in sizes)


def _may_lead_to_a_block(survey: Survey, amount: int) -> bool:
    """A few small repeats change no count that matters."""
    sizes = np.bincount(survey.rows_by((amount,)) + 1)[1:]
    is_few = sizes[sizes > 1].sum() < SOME_ROWS * len(survey.sample.ranks) and sizes.max(initial=0) < survey.minimum
    return not (is_few and survey.sample.is_whole) and is_worth_a_look(survey, amount)


def _block(survey: Survey, amount: int) -> Clusters | None:
    """An amount with the columns that it determines. Labels alone will do if most rows repeat, or it may be an id."""
    key = _with_fellows(survey, (amount,), DETERMINED)
    if not (survey.is_sparse(amount) or _is_lumpy(survey, key)):
        return None
    block = clusters_by(survey, key, is_block=True)
    if block.is_chance:
        return block
    if block.coverage >= FIRM:
        return block if (block.has_evidence and block.size > MAX_LABELS) or block.has_births else None
    # A sample may have only a few of a cluster's rows.
    is_large = block.sizes.max(initial=0) >= survey.clues[amount].minimum or not survey.sample.is_whole
    if not block.traits:
        return block if block.is_exact and survey.may_be_an_id(amount) and _hides_a_rare_label(survey, block) else None
    if not (block.coverage >= SOME_ROWS or is_large):
        return None
    return replace(block, is_chance=chance.is_heaped(survey, key, pair_up(block.rows)[0].first))


def _hides_a_rare_label(survey: Survey, block: Clusters) -> bool:
    """Whether a label that too few clusters hold would pass if rows were counted."""
    for column in block.key[1:]:
        ranks, counts = survey.sample.ranks[:, column].astype(np.int64), survey.sample.counts[column]
        filled, minimum = (block.rows != ABSENT) & (ranks != ABSENT), survey.clues[column].minimum
        held = holders(ranks[filled], block.rows[filled], len(counts))
        if ((held > 0) & (held < minimum) & (counts >= 2 * held) & (counts >= minimum)).any():
            return True
    return False


def _grown_block(survey: Survey, seed: tuple[int, ...]) -> Clusters | None:
    key = _with_fellows(survey, _with_fellows(survey, seed, LOOSE), FIRM)
    candidate = clusters_by(survey, key, is_block=True) if _is_lumpy(survey, key) else None
    return candidate if candidate and candidate.has_evidence and candidate.coverage >= FIRM else None


def _is_lumpy(survey: Survey, key: tuple[int, ...]) -> bool:
    return survey.distinct[key[0]] >= VARIED and chance.is_lumpy(survey, key)


def _with_fellows(survey: Survey, seed: tuple[int, ...], least: float) -> tuple[int, ...]:
    """Adds the columns that agree most where the seed does. Its own formulas set no bar for the others."""
    agreement = pair_up(survey.rows_by(seed))[0].agreement(survey.sample)
    agreement[list(seed)] = 0
    fellows = np.flatnonzero(agreement >= least)
    best = agreement[fellows[~chance.formulas_of(survey, seed[0], fellows.tolist())]].max(initial=0)
    fellows = fellows[agreement[fellows] >= (0.7 * best if best < FIRM else FIRM)]
    return (*seed, *fellows[np.argsort(-survey.distinct[fellows], kind="stable")].tolist())[:MAX_KEY]
