"""The project secret, which keys the split, the randomness and every fingerprint of real rows.

Without it, someone who knew all the other rows could confirm a guess about the last by rerunning the build.
"""

import hmac
import json
import os
import secrets
from dataclasses import dataclass, field

import numpy as np
from filelock import FileLock

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout

VARIABLE = "UNDERSTUDY_SECRET"
MIN_LENGTH = 16


@dataclass(frozen=True)
class Secret:
    value: str = field(repr=False)

    def derive(self, *purpose: object) -> str:
        """A key for one purpose, which tells nothing about the secret or any other key."""
        return hmac.new(self.value.encode(), json.dumps(purpose, sort_keys=True).encode(), "sha256").hexdigest()

    def rng(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(int(self.derive(*purpose), 16))


def load_secret(layout: Layout) -> Secret:
    """The environment's secret, else the project's, which is made on first use."""
    if VARIABLE in os.environ:
        value, place = os.environ[VARIABLE], VARIABLE
    else:
        path = layout.private("secret")
        place = layout.shown(path)
        with FileLock(layout.private("secret.lock")):
            if not path.exists():
                write_whole(path, f"{secrets.token_hex(32)}\n".encode())
                path.chmod(0o600)
        value = path.read_text()
    if len(value.strip()) < MIN_LENGTH:
        raise UnderstudyError(
            f"{place}: the project secret needs at least {MIN_LENGTH} characters. "
            "Restore it, or make a new one with `openssl rand -hex 32`."
        )
    return Secret(value.strip())
