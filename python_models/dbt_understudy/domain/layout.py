"""Where things live: in the user's project, and inside this package."""

from dataclasses import dataclass
from pathlib import Path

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
    def release(self) -> Path:
        return self.root / "release"

    @property
    def vendored(self) -> Path:
        return self.root / "vendor" / "understudy"

    @property
    def policy_cache(self) -> Path:
        return self.private("policies")

    def package_files(self) -> dict[Path, str]:
        """The dbt package that belongs with this library, at the paths where the project keeps its copy."""
        sources = [path for part in ("macros", "models", "tests/generic") for path in (BUNDLE / part).rglob("*.*")]
        # pip compiles the Python model as it installs.
        sources = [path for path in sources if path.suffix != ".pyc"]
        return {
            self.vendored / p.relative_to(BUNDLE): p.read_text("utf-8") for p in [BUNDLE / "dbt_project.yml", *sources]
        }

    def private(self, *parts: str) -> Path:
        """A path in `.understudy/`, which only its owner can enter and git ignores."""
        state = self.root / ".understudy"
        state.mkdir(mode=0o700, exist_ok=True)
        if not (state / ".gitignore").exists():
            (state / ".gitignore").write_text("*\n")
        path = state.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def mart_name(model: str) -> str:
    return f"synthetic_{model}"
