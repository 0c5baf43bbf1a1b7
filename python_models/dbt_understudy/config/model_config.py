"""All that a user has set on one model and on its columns."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from dbt_understudy.config.declarations import Declaration
from dbt_understudy.config.settings import META_KEY, ColumnSettings, ModelSettings, find_column, parse
from dbt_understudy.errors import UnderstudyError, did_you_mean, nearest
from dbt_understudy.records import Record
from dbt_understudy.storage.digests import digest


class ModelConfig(Record):
    """Everything a user has set on one model, with column names spelt as the table spells them."""

    model: str
    place: str
    settings: ModelSettings
    columns: dict[str, ColumnSettings] = Field(default_factory=dict)
    # The settings on columns of the model's ancestors, as written, by the ancestor's unique id.
    upstream: dict[str, dict[str, Any]] = Field(default_factory=dict)
    declarations: tuple[Declaration, ...] = ()

    def digest(self) -> str:
        """Covers the settings that shape the seed, and so need a sync when they change."""
        by_column = {name: column.model_dump() for name, column in self.columns.items()}
        shaping = self.settings.model_dump(
            include={"individual", "checks", "public", "reason", "engine", "min_individuals"}
        )
        return digest(
            [
                shaping,
                by_column,
                self.upstream,
                [declaration.identity for declaration in self.declarations],
            ]
        )


def is_marked(meta: Mapping[str, Any], place: str) -> bool:
    """Whether `meta` has our key. A near miss is refused, since ignoring it could drop a protection."""
    if META_KEY not in meta and (typo := nearest(META_KEY, map(str, meta), cutoff=0.85)):
        raise UnderstudyError(f'{place}: `meta` has the key "{typo}". Did you mean "{META_KEY}"?')
    return meta.get(META_KEY, False) is not False


def parse_columns(
    column_meta: Mapping[str, Mapping[str, Any]], columns: list[str], place: str
) -> tuple[dict[str, ColumnSettings], list[str]]:
    """Each column's settings, under the table's spelling of its name, and every problem with them."""
    settings, problems = {}, []
    for name, meta in column_meta.items():
        try:
            if not is_marked(meta, f"{place}.{name}"):
                continue
            if (column := find_column(name, columns)) is None:
                raise UnderstudyError(
                    f'{place}: "{name}" has settings but is not a column. {did_you_mean(name, columns)}'
                )
            settings[column] = parse(ColumnSettings, settings_in(meta), f"{place}.{name}")
        except UnderstudyError as problem:
            problems.append(str(problem))
    return settings, problems


def settings_in(meta: Mapping[str, Any]) -> object:
    """A bare `understudy:` or `understudy: true` asks for the defaults."""
    body = meta[META_KEY]
    return {} if body is None or body is True else body
