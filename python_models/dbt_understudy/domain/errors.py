"""The one error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class UnderstudyError(Exception):
    """Names a place, a problem and its fix. Never holds a private value."""


def nearest(word: str, options: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower = {option.lower(): option for option in options}
    matches = get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def did_you_mean(word: str, options: Iterable[str]) -> str:
    """A sentence that offers the nearest option, or the first few when none is near."""
    known = list(options)
    if match := nearest(word, known):
        return f'Did you mean "{match}"?'
    return f"Choose from: {', '.join(known[:12])}{', ...' if len(known) > 12 else ''}."


def refuse(problems: list[str]) -> None:
    """Reports all problems at once, if there are any."""
    if problems:
        rest = [f"... and {len(problems) - 20} more."] if len(problems) > 20 else []
        raise UnderstudyError("\n".join(problems[:20] + rest))
