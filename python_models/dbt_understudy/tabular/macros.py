"""Calls the dbt package's `macros/shared/` without dbt, so that their logic is written once."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from jinja2 import Environment, FileSystemLoader

from dbt_understudy.storage.layout import BUNDLE

_environment = Environment(loader=FileSystemLoader(BUNDLE / "macros" / "shared"), extensions=["jinja2.ext.do"])


class _Return(Exception):
    """How a dbt macro gives back a value that is not text."""


class _Package:
    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(call_macro, name)


def call_macro(name: str, /, *args: object, **kwargs: object) -> Any:
    try:
        return _macro(name)(*args, **kwargs)
    except _Return as returned:
        return returned.args[0]


@cache
def _macro(name: str) -> Any:
    module = _environment.get_template(f"{name}.sql").make_module({"understudy": _Package(), "return": _return})
    return getattr(module, name)


def _return(value: object) -> None:
    raise _Return(value)
