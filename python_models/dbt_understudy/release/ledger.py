"""The ledger: one JSON file for each attempt, revocation and withdrawal, kept outside the warehouse."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, Field, ValidationError

from dbt_understudy.domain.columns import Record
from dbt_understudy.domain.errors import UnderstudyError
from dbt_understudy.domain.files import write_whole
from dbt_understudy.domain.layout import Layout, mart_name
from dbt_understudy.release.parquet import DATA, read_marks

# An attempt moves from `started` to `passed`, and ends in one of the next five. A killed build leaves it where it was.
Outcome = Literal["started", "passed", "released", "kept", "gated", "blocked", "failed", "revoked", "withdrawn"]


class Keys(Record):
    """Keyed digests of a candidate's inputs. They tell nothing without the project secret."""

    config: str
    data: str
    generator: str
    audit: str


class Home(Record):
    """Where a build put its tables. A warehouse inside the project has a relative path."""

    warehouse: str
    tables: list[tuple[str, str]]


class Cost(Record):
    """What releasing a private generator's rows costs. Further rows from the same generator cost nothing."""

    generator: str
    population: str
    epsilon: float
    delta: float


class Entry(Record):
    format: Literal[1] = 1
    id: str
    model: str
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    outcome: Outcome = "started"
    reason: str = ""
    target: str = ""
    exports: bool = True
    release: str | None = None
    released_at: AwareDatetime | None = None
    receipt_digest: str | None = None
    rows_fingerprint: str | None = None
    policy: str | None = None
    keys: Keys | None = None
    home: Home | None = None
    # The models that are released with this one, itself included.
    family: tuple[str, ...] = ()
    cost: Cost | None = None


class Ledger:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._folder = layout.private("ledger", "entry").parent

    def entries(self, model: str = "*") -> list[Entry]:
        """Oldest first."""
        return sorted(
            map(self._read, (p.name for p in self._folder.glob(f"{model}.*.json"))), key=lambda entry: entry.at
        )

    def record(self, model: str, id_: str, **changes: object) -> Entry:
        """Starts the entry with this id, or moves it on."""
        name = f"{model}.{id_}.json"
        before = self._read(name).model_dump() if (self._folder / name).exists() else {"id": id_, "model": model}
        entry = Entry.model_validate(before | changes)
        write_whole(self._folder / name, entry.model_dump_json().encode())
        return entry

    def live(self, model: str) -> Entry | None:
        """The entry of the release that is in `release/` now."""
        path = self._layout.release / mart_name(model) / DATA
        marks = read_marks(path)
        if marks is None:
            return None
        found = [entry for entry in self.entries(model) if entry.release == marks.release and entry.receipt_digest]
        if not found:
            raise UnderstudyError(
                f"release/{mart_name(model)}: the ledger has no record of this release, so earlier releases and "
                "revocations cannot be allowed for. Restore .understudy/ from the machine that made it. To start a "
                "new history instead, delete this folder."
            )
        return found[-1]

    def recalled(self) -> list[Entry]:
        """Revoked rows, and withdrawn ones that have not been released since."""
        last: dict[tuple[str, str | None], Entry] = {}
        for entry in self.entries():
            key = entry.model, entry.rows_fingerprint
            if entry.release and not (key in last and last[key].outcome == "revoked"):
                last[key] = entry
        return [entry for entry in last.values() if entry.outcome in ("revoked", "withdrawn")]

    def revocation(self, model: str, rows_fingerprint: str, keys: Keys) -> Entry | None:
        """Other rows from a revoked release's generator would be much the same rows, so they are revoked too."""
        revoked = (entry for entry in self.entries(model) if entry.outcome == "revoked" and entry.keys)
        return next(
            (
                e
                for e in revoked
                if e.rows_fingerprint == rows_fingerprint or (e.keys and e.keys.generator == keys.generator)
            ),
            None,
        )

    def costs(self) -> list[Cost]:
        """Of every private generator whose rows were ever released, revoked or not."""
        return list(dict.fromkeys(entry.cost for entry in self.entries() if entry.cost and entry.receipt_digest))

    def require_budget(self, place: str, cost: Cost, budget: float) -> None:
        costs = self.costs()
        spent = sum(own.epsilon for own in costs if own.population == cost.population)
        if cost not in costs and spent + cost.epsilon > budget + 1e-9:
            raise UnderstudyError(
                f"{place}: releases of these people have spent an epsilon of {spent:g}, "
                f"and {cost.epsilon:g} more would "
                f"pass their budget of {budget:g}. The last release stands. Lower `epsilon`, "
                "or raise `epsilon_budget`. "
                "If this model is about other people than those releases, name its `population`."
            )

    def _read(self, name: str) -> Entry:
        try:
            return Entry.model_validate_json((self._folder / name).read_bytes())
        except ValidationError:
            raise UnderstudyError(
                f".understudy/ledger/{name}: the entry is damaged, or is from a later version. Restore it, or upgrade."
            ) from None
