"""Synthetic dbt marts from personal data, released only after an audit."""

from typing import TYPE_CHECKING

from dbt_understudy.errors import UnderstudyError

if TYPE_CHECKING:
    from dbt_understudy.synthesizer import Synthesizer

__all__ = ["Synthesizer", "UnderstudyError"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts without numpy and DuckDB.
    if name == "Synthesizer":
        from dbt_understudy.synthesizer import Synthesizer

        return Synthesizer
    # dbt looks for this name in every installed module whose name starts with dbt_.
    if name == "plugins":
        from dbt_understudy.dbt.plugin import Understudy

        return [Understudy]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
