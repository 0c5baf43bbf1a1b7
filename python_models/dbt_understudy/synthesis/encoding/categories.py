"""Gives each made-up label a category, where the real labels each have one: a product its group, a town its county."""

from collections.abc import Sequence

import numpy as np

from dbt_understudy.structure.patterns.pattern import FORMULA_REACH
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.synthesis.encoding.encoder import Encoded
from dbt_understudy.synthesis.encoding.functional_dependencies import ANY, Dependency
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.values import Floats, Ints, Mask

FEWEST_PAIRS = 20
# Two rows with one label may differ in their category this often, as a share of how often any two rows do.
MAX_DIFFERING = 0.1


def with_categories(
    dependencies: Sequence[Dependency], table: TrainingTable, encoded: Sequence[Encoded], rng: np.random.Generator
) -> list[Dependency]:
    """The labels are dealt out at random, to each category by its share of the rare rows."""
    found, names = list(dependencies), list(table.columns)
    # The finest column ends up first, so that a label's category is settled before that category's own.
    for source in sorted(range(len(names)), key=lambda j: table.studied[names[j]].values.null):
        name, column = names[source], encoded[source]
        if column.codec.made_up_mode is None or (category := _category(table, name, encoded)) is None:
            continue
        target, is_rare = names.index(category), column.modes == column.codec.made_up_mode
        shares = _shares(encoded[target], is_rare, table.person, table.columns[name].min_individuals)
        if not shares.any():
            continue
        known = next((d for d in found if (d.source, d.target, d.kind) == (source, target, "value")), None)
        answers = known.lookup.copy() if known else np.full(len(column.codec.rows), ANY)
        labels = rng.permutation(np.flatnonzero(column.codec.is_made_up))
        sizes = column.codec.bin_rows[labels]
        answers[labels] = np.searchsorted(
            np.cumsum(shares) / shares.sum(), (np.cumsum(sizes) - sizes / 2) / sizes.sum()
        )
        found = [other for other in found if other is not known]
        found.insert(0, Dependency(source=source, target=target, kind="value", answers=answers.tolist()))
    return found


def _category(table: TrainingTable, name: str, encoded: Sequence[Encoded]) -> str | None:
    """The finest column of labels that this one determines."""
    places = {other: j for j, other in enumerate(table.columns)}
    fineness = {
        other: (table.studied[other].values.null, places[other]) for other in (name, *table.near(name, FORMULA_REACH))
    }
    coarser = [c for c in fineness if fineness[c] < fineness[name] and not encoded[places[c]].codec.is_span.any()]
    return max(determined(table, name, coarser), key=fineness.__getitem__, default=None)


def determined(table: TrainingTable, name: str, others: Sequence[str]) -> list[str]:
    """Those in which two individuals agree wherever they agree in the named column."""
    values, found = table.studied[name].values, []
    order = np.argsort(values.codes, kind="stable")
    is_pair = (np.diff(values.codes[order]) == 0) & (values.codes[order[1:]] != values.null)
    is_pair &= np.diff(table.person[order]) != 0
    first, second = order[:-1][is_pair], order[1:][is_pair]
    for other in others if len(first) >= FEWEST_PAIRS else ():
        codes = table.studied[other].values.codes
        by_chance = 1 - np.square(np.bincount(codes) / len(codes)).sum()
        found += [other] if (codes[first] != codes[second]).mean() < MAX_DIFFERING * by_chance else []
    return found


def _shares(category: Encoded, rows: Mask, person: Ints, minimum: int) -> Floats:
    """How many of these rows each of the category's bins has. A bin that few of them hold gets none."""
    codec, known = category.codec, rows & (category.bins >= 0)
    counts = np.bincount(category.bins[known], minlength=len(codec.rows)).astype(np.float64)
    counts *= holders(category.bins[known], person[known], len(counts)) >= minimum
    made_up = codec.bin_rows * codec.is_made_up
    if made_up.any():
        counts += made_up / made_up.sum() * (category.modes[rows] == codec.made_up_mode).sum()
    return counts
