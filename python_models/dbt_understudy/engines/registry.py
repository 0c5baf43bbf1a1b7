"""The engines by name, and reading a model's settings as its engine's."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from dbt_understudy.config.settings import ModelSettings, parse
from dbt_understudy.engines.dp_gan.engine import DpGanEngine
from dbt_understudy.engines.gan.engine import GanEngine
from dbt_understudy.engines.interface import Engine
from dbt_understudy.engines.metadata.engine import MetadataEngine
from dbt_understudy.errors import Problems, UnderstudyError, did_you_mean

_ALL: tuple[Engine[Any], ...] = (GanEngine(), DpGanEngine(), MetadataEngine())
ENGINES = {engine.name: engine for engine in _ALL}
DEFAULT_ENGINE = GanEngine().name
# What a refusal offers for a table that is too small to audit.
SCHEMA_ONLY_ENGINE = MetadataEngine().name


def engine_of(raw: object) -> Engine[Any]:
    """The engine that some settings name, which need not be valid otherwise. Failing that, the default."""
    return ENGINES.get(str(raw.get("engine")) if isinstance(raw, Mapping) else "", ENGINES[DEFAULT_ENGINE])


def parse_settings(raw: object, place: str) -> ModelSettings:
    """A setting that the engine would ignore is refused, since the user is counting on it."""
    if not isinstance(raw, Mapping):
        return parse(ModelSettings, raw, place)
    name = raw.get("engine") or DEFAULT_ENGINE
    if not isinstance(name, str) or name not in ENGINES:
        raise UnderstudyError(f"{place}: `engine` is not valid. {did_you_mean(str(name), ENGINES)}")
    kind: type[ModelSettings] = ENGINES[name].settings
    foreign = {
        setting: definition.get_default()
        for engine in _ALL
        for setting, definition in engine.settings.model_fields.items()
        if setting not in kind.model_fields or setting in kind.unsupported
    }
    problems = Problems()
    problems.add(
        f"{place}: `{setting}` does not apply to the `{name}` engine. Remove it, or change `engine`."
        for setting, default in foreign.items()
        if raw.get(setting) not in (None, default)
    )
    with problems.caught():
        settings = parse(kind, {key: raw[key] for key in raw if key not in foreign} | {"engine": name}, place)
    problems.refuse()
    return settings


def _as_its_engines(stored: object) -> object:
    return ENGINES[stored["engine"]].settings.model_validate(stored) if isinstance(stored, Mapping) else stored


# For a record's field: it is stored with its engine's further settings, and read back as that engine's.
EngineSettings = Annotated[SerializeAsAny[ModelSettings], BeforeValidator(_as_its_engines)]
