"""Says how far a long step has come, and about how long is left."""

import time
from collections.abc import Callable

Log = Callable[[str], None]
SECONDS_BETWEEN = 10


class Progress:
    def __init__(self, log: Log, total: int, what: str) -> None:
        self._log, self._total, self._what = log, total, what
        self._started = self._said = time.monotonic()

    def reach(self, done: int) -> None:
        if (now := time.monotonic()) - self._said >= SECONDS_BETWEEN and done < self._total:
            self._said, seconds = now, (now - self._started) * (self._total - done) / max(done, 1)
            left = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
            self._log(f"{done:,} of {self._total:,} {self._what}, about {left} left")
