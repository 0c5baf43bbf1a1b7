"""Made-up labels, which take the place of a column's rare ones. None stands for a real label.

They share one mode, so other columns follow the rare rows as a whole. Their sizes come from a smooth curve.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.structure.patterns.pattern import FORMULA_REACH
from dbt_understudy.structure.training_table import TrainingTable
from dbt_understudy.structure.value_formats import OWN_MODE_SHARE
from dbt_understudy.synthesis.encoding.categories import determined
from dbt_understudy.synthesis.identifiers.labels import make_up_labels
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes
from dbt_understudy.tabular.date_formats import formats_like
from dbt_understudy.tabular.rarity import SURELY_SHOWN, first_rows, new_holders
from dbt_understudy.tabular.sql import literal, quote
from dbt_understudy.tabular.values import Floats, Mask, evaluate

MAX_LABELS, FEWEST_LABELS, STUDIED = 20_000, 10, 5_000
# The shape of the gamma curve that their sizes follow.
SHAPE = 2


def made_up_tail(table: TrainingTable, name: str, is_rare: Mask, rng: np.random.Generator) -> dict[str, float]:
    """Each label with its share of the rare rows. None where those are few, or are better redrawn."""
    column, studied = table.columns[name], table.studied[name]
    if is_rare.mean() < OWN_MODE_SHARE or not _is_open(table, column):
        return {}
    rows = rng.permutation(np.flatnonzero(is_rare))
    distinct = len(np.unique(studied.values.codes[rows]))
    if distinct < FEWEST_LABELS or len(new_holders(studied.person[:, rows])) < SURELY_SHOWN * column.min_individuals:
        return {}
    texts = pc.unique(table.rows[name].take(rows[first_rows(table.person[rows])]))[:STUDIED].to_pylist()
    if _are_dates(texts[:200]):
        return {}
    assert table.source.prepared is not None
    shares, real = _curve(len(rows), distinct), RealCodes(table.source.prepared.project(f"{quote(name)}::varchar as x"))
    return dict(
        zip(make_up_labels(texts, real, len(shares), column.min_individuals, rng), shares.tolist(), strict=True)
    )


def _is_open(table: TrainingTable, column: ColumnPolicy) -> bool:
    """Whether a label that no real row has may stand in it. A test of its values, or a lookup, says that none may."""
    assert table.source.prepared is not None
    rules = [rule.kind for rule in table.source.constraints if column.column in rule.columns]
    is_plain = column.treatment == "synthesise" and not (column.treated or column.references)
    is_text = column.data_type == "VARCHAR" and column.column in table.source.prepared.columns
    # A code that is a number stays a real one, and so must the label that goes with it.
    near = table.near(column.column, FORMULA_REACH)
    codes = (name for name in near if table.studied[name].code_set.is_nominal or table.columns[name].references)
    is_free = is_plain and is_text and set(rules) <= {"not_null", "unique"}
    return is_free and not any(determined(table, name, [column.column]) for name in codes)


def _are_dates(texts: Sequence[str]) -> bool:
    """Made up as codes are, they would be dates that no calendar has."""
    spellings = ", ".join(map(literal, formats_like(texts)))
    return bool(spellings) and evaluate(f"try_strptime(x, [{spellings}])", pa.array(texts)).null_count < len(texts) / 2


def _curve(rows: int, distinct: int) -> Floats:
    """So many rows, drawn by these shares, have about so many labels. Only that figure's first digits count."""
    wanted = min(round(float(f"{distinct:.2g}"), -1), rows * 0.9)
    sizes = np.unique(np.geomspace(min(wanted, MAX_LABELS), MAX_LABELS, 100).astype(np.int64))
    seen = sizes * (1 - (1 + rows / sizes / SHAPE) ** -SHAPE)
    count = int(sizes[min(int(np.searchsorted(seen, wanted)), len(sizes) - 1)])
    shares = scipy.special.gammainccinv(SHAPE, (np.arange(count) + 0.5) / count)
    return np.asarray(shares / shares.sum())
