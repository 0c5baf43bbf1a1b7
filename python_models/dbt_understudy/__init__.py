"""Synthetic dbt marts from personal data, released only after an audit."""

from typing import TYPE_CHECKING

from dbt_understudy.domain.errors import UnderstudyError

if TYPE_CHECKING:
    from dbt_understudy.synthesizer import Synthesizer

__all__ = ["Synthesizer", "UnderstudyError"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts without numpy and DuckDB.
    if name == "Synthesizer":
        from dbt_understudy.synthesizer import Synthesizer

        return Synthesizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
