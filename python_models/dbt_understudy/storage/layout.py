"""Where things live: in the user's project, and inside this package."""

import os
from dataclasses import dataclass
from pathlib import Path
from traceback import format_exception

from dbt_understudy.errors import UnderstudyError

STATE_VARIABLE = "UNDERSTUDY_STATE"
LIBRARY = Path(__file__).resolve().parents[1]
# A wheel carries the dbt package and the packs inside the library; an editable install has them at the repository root.
BUNDLE = LIBRARY / "bundled" if (LIBRARY / "bundled").is_dir() else LIBRARY.parents[1]


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def policy_rules(self) -> Path:
        return self.root / "policy_rules"

    @property
    def review(self) -> Path:
        return self.root / "understudy_review.json"

    @property
    def release(self) -> Path:
        return self.root / "release"

    @property
    def package(self) -> Path:
        """Where `packages.yml` finds the dbt package. The plugin fills it, and git ignores it."""
        return self.root / "vendor" / "understudy"

    @property
    def policy_cache(self) -> Path:
        return self.private("policies")

    @property
    def state(self) -> Path:
        """Where the secret, the ledger and all else that is private are kept."""
        state = self.root / (os.environ.get(STATE_VARIABLE) or ".understudy")
        if self.root.resolve().is_relative_to(state.resolve()) or state.resolve().is_relative_to(
            self.release.resolve()
        ):
            raise UnderstudyError(
                f"{STATE_VARIABLE}: the state is private. Name a folder of its own for it, outside release/."
            )
        return state

    def shown(self, path: Path) -> str:
        """A path as messages and the ledger give it: from the project's root, if it lies within."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def private(self, *parts: str) -> Path:
        """A path in the state's folder, which only its owner can enter and git ignores."""
        state = self.state
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (state / ".gitignore").exists():
            (state / ".gitignore").write_text("*\n")
        path = state.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def keep_private(self, step: str, error: BaseException) -> str:
        """Saves an error from other code, whose text may quote real values, and says where it is."""
        path = self.private("errors", f"{step}.txt")
        path.write_text("".join(format_exception(error)))
        return f"The details may quote real data, so they are in {self.shown(path)} and not in this log."


def mart_name(model: str) -> str:
    return f"synthetic_{model}"
