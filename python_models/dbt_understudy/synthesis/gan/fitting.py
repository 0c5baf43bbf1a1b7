"""Fits a generator to the training rows."""

from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.kin import sibling_groups
from dbt_understudy.domain.progress import Log
from dbt_understudy.domain.rarity import first_rows
from dbt_understudy.domain.settings import Device
from dbt_understudy.domain.source import Source
from dbt_understudy.domain.sql import quote, text_of
from dbt_understudy.domain.values import Ints, index_values
from dbt_understudy.synthesis.blueprint import Blueprint, Weights
from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.encoding import Encoded, encode
from dbt_understudy.synthesis.gan.device import CUDA_COLUMNS, uses_cuda
from dbt_understudy.synthesis.gan.engine import train
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.identifiers import StandIns, fit_stand_ins
from dbt_understudy.synthesis.real_codes import RealCodes
from dbt_understudy.synthesis.related.context import draw_up
from dbt_understudy.synthesis.related.fitting import KinFitter
from dbt_understudy.synthesis.rules.keeping import require_not_null
from dbt_understudy.synthesis.rules.planning import Planner, settle

TRIAL_ROWS = 3_000
NAMED_NOTICES = 20


def fit_generator(
    source: Source,
    rng: np.random.Generator,
    progress: Log,
    notify: Log,
    regularisation: int = 0,
    device: Device = "cpu",
) -> Generator:
    def train_helper(blueprint: Blueprint, encoded: Sequence[Encoded], person: Ints) -> Weights:
        progress(f"learning {', '.join(column.column for column in blueprint.released)} for each parent or step")
        return train(blueprint, encoded, person, regularisation, rng, lambda _: None, has_game=False)[0]

    kin = KinFitter(source, train_helper, rng)
    rows, person = source.rows.take(kin.rows), source.person[kin.rows]
    encoded = _encode(source, kin.rows, rng, notify)
    kin.find_repeats()
    planner = Planner(rows, source.columns, encoded, kin.fixed)
    rules = planner.plan(source.constraints, person, rng)
    hidden = [*planner.hidden, *kin.fit_others(encoded)]
    encoded += [
        encode(index_values(text, column.data_type), source.holders_of(column)[:, kin.rows], column, rng)
        for column, text in hidden
    ]
    columns = [*source.columns, *(column for column, _ in hidden)]
    blueprint, encoded = draw_up(columns, encoded, kin.features(columns, encoded), person, rng)
    blueprint = blueprint.model_copy(
        update={"stand_ins": _stand_ins(source, kin.kinship.steady, rng), "hidden": len(hidden), "rules": rules}
    )
    require_not_null(blueprint, kin.kinship.scattered)

    weights, attempts = train(
        blueprint,
        encoded,
        person,
        regularisation,
        rng,
        progress,
        on_cuda=uses_cuda(device, pays_off=blueprint.drawn >= CUDA_COLUMNS),
    )
    if len(attempts) > 1:
        notify(
            f"training showed signs of memorising, and was redone with `regularisation` {attempts[-1].regularisation}."
        )
    if rules.orderings or any(formula.is_found for formula in rules.formulas):
        # The trial's rows are drawn in real rows' contexts.
        picked, gan = rng.integers(len(person), size=TRIAL_ROWS), Generator(blueprint, weights).network("")
        modes = gan.complete(
            np.stack([np.where(j < blueprint.drawn, -1, own.modes[picked]) for j, own in enumerate(encoded)]), rng
        )
        rules = settle(blueprint, blueprint.decode(modes, gan.place(modes, rng), {})[1], kin.fixed, rng, notify)
    return Generator(
        blueprint.model_copy(update={"attempts": attempts, "rules": rules}), {**weights, **kin.weights}, kin.kinship
    )


def _encode(source: Source, places: Ints, rng: np.random.Generator, notify: Log) -> list[Encoded]:
    listed = {rule.columns[0] for rule in source.constraints if rule.kind == "accepted_values"}
    # A key that points nowhere counts as absent.
    found = {name: own.row >= 0 for own in reversed(source.parents) for name in own.reference.columns}
    encoded, weights = [], source.whole.weights[places] if source.whole else None
    noticed, key = dict[str, list[str]](), int(rng.integers(2**63))
    for column in source.columns:
        text, data_type = source.rows[column.column].take(places), column.scale_type
        had_values = text.null_count < len(text)
        if column.treatment != "synthesise":
            present = pa.array(found[column.column][places]) if column.column in found else pc.is_valid(text)
            text = pc.if_else(pc.and_(present, column.is_replaced), "present", pa.scalar(None, pa.string()))
            text, data_type = pa.chunked_array(text if isinstance(text, pa.ChunkedArray) else [text]), "VARCHAR"
        values = index_values(text, data_type)
        person, is_listed = source.holders_of(column)[:, places], column.column in listed
        encoded.append(encode(values, person, column, rng, is_listed=is_listed, weights=weights, key=key))
        if notice := _notice(column, encoded[-1].codec, had_values):
            noticed.setdefault(notice, []).append(column.column)
    for notice, names in noticed.items():
        for name in names[:NAMED_NOTICES]:
            notify(f'"{name}" {notice}')
        if len(names) > NAMED_NOTICES:
            notify(f"The same holds for {len(names):,} columns in all.")
    return encoded


def _stand_ins(source: Source, steady: Collection[str], rng: np.random.Generator) -> dict[str, StandIns]:
    """A steady identifier is made up once for each parent. One that alone can keep a key unique never repeats."""
    by_name, stand_ins = {column.column: column for column in source.columns}, {}
    keys = (rule.columns for rule in source.constraints if rule.kind == "unique")
    bare = {name for key in keys if all(by_name[name].is_replaced for name in key) for name in key}
    group = sibling_groups(source) if steady else None
    for column in (column for column in source.columns if column.treatment.startswith("fake_")):
        text = source.rows[column.column]
        if column.column in source.known_keys:
            real = RealCodes(source.known_keys[column.column])
        elif source.whole:
            real = RealCodes(source.whole.rows.project(f"{text_of(quote(column.column), column.data_type)} as x"))
        else:
            real = RealCodes.of(text)
        fitted = fit_stand_ins(text, source.person, column, rng, real)
        share = 1.0 if column.column in bare or column.is_key else fitted.distinct_share
        if column.column in steady and group is not None:
            text = text.take(first_rows(group)).drop_null()
            share = len(pc.unique(text)) / max(len(text), 1)
        stand_ins[column.column] = fitted.model_copy(update={"distinct_share": share})
    return stand_ins


def _notice(column: ColumnPolicy, codec: Codec, had_values: bool) -> str | None:
    """What the user should know that protection did to a column."""
    holders = f"groups by {column.counted_by}" if column.counted_by else "individuals"
    if had_values and column.treatment == "withhold":
        return "will be NULL: nested, JSON and binary values are never passed through."
    if had_values and codec.is_empty:
        way_out = " If those are not people, give that column `identifies: thing`." * bool(column.counted_by)
        return f"will be NULL: too few {holders} hold its values (level {column.sensitivity}).{way_out}"
    if (share := codec.rare_rows / (codec.rare_rows + sum(codec.rows))) >= 0.05:
        return (
            f"has a value held by too few {holders} (level {column.sensitivity}) in {share:.0%} of rows; "
            "those are redrawn from its common values."
        )
    return None
