"""Parses a model's `meta` with its engine's settings, and checks it against the table's columns."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from dbt_understudy.config.declarations import Declaration
from dbt_understudy.config.model_config import ModelConfig, is_marked, parse_columns, settings_in
from dbt_understudy.config.settings import ModelSettings, find_column
from dbt_understudy.engines.registry import engine_of, parse_settings
from dbt_understudy.errors import Problems, UnderstudyError, did_you_mean


def parse_model_config(
    *,
    model: str,
    path: str,
    meta: Mapping[str, Any],
    column_meta: Mapping[str, Mapping[str, Any]],
    columns: list[str],
    upstream: Mapping[str, dict[str, Any]] | None = None,
    declarations: tuple[Declaration, ...] = (),
    problems: Problems | None = None,
) -> ModelConfig:
    """Given `problems`, it adds to them and goes on with what could be read, so that later steps can add theirs."""
    place, found = f"{path}, {model}", Problems() if problems is None else problems
    if not is_marked(meta, place):
        raise UnderstudyError(f"{place}: the model is no longer marked. Run `understudy sync`.")
    try:
        settings = parse_settings(settings_in(meta), place)
    except UnderstudyError as error:
        found.add([str(error)])
        settings = _valid_part(settings_in(meta))
    if settings.min_utility is not None and not settings.target:
        found.add([f"{place}: `min_utility` needs a `target`. Name the column that models should predict."])
    for setting, name in settings.model_dump(include={"individual", "target", "order_by"}, exclude_none=True).items():
        if (column := find_column(name, columns)) is None:
            found.add([f'{place}: `{setting}` names "{name}", which is not a column. {did_you_mean(name, columns)}'])
        settings = settings.model_copy(update={setting: column})
    if settings.public and not settings.reason.strip():
        found.add([f"{place}: `public` releases the real rows as they are. Add a `reason` why that is safe."])
    overrides, column_problems = parse_columns(column_meta, columns, place)
    found.add(column_problems)
    if problems is None:
        found.refuse()
    return ModelConfig(
        model=model,
        place=place,
        settings=settings,
        columns=overrides,
        upstream=dict(upstream or {}),
        declarations=declarations,
    )


def _valid_part(raw: object) -> ModelSettings:
    """Without the settings that are wrong, so that one mistake does not show up as several."""
    kind: type[ModelSettings] = engine_of(raw).settings
    given = dict(raw) if isinstance(raw, Mapping) else {}
    try:
        return kind.model_validate(given)
    except ValidationError as invalid:
        wrong = {error["loc"][0] for error in invalid.errors()}
        return kind.model_construct(**{name: value for name, value in given.items() if name not in wrong})
