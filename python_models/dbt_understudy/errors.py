"""The one error that users are meant to read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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


def listed(names: Sequence[str], most: int) -> str:
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


class Problems:
    """Gathers the errors of steps that do not depend on one another, so that all are reported at once."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}

    def __bool__(self) -> bool:
        return bool(self._messages)

    def add(self, messages: Iterable[str]) -> None:
        self._messages |= dict.fromkeys(messages)

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except UnderstudyError as error:
            self.add([str(error)])

    def refuse(self) -> None:
        if self._messages:
            raise UnderstudyError("\n".join(self._messages))
