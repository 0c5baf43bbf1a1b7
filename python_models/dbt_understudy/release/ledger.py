"""The ledger: one JSON file for each attempt, revocation and withdrawal, kept outside the warehouse."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import AwareDatetime, Field, ValidationError

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.records import Record
from dbt_understudy.release.committed import Committed, Revocation
from dbt_understudy.release.parquet import DATA, read_marks
from dbt_understudy.storage.files import write_whole
from dbt_understudy.storage.layout import Layout, mart_name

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
    # False for an attached database of another kind, which `warehouse` then only names.
    is_file: bool = True


class Cost(Record):
    """What releasing a private generator's rows costs. Further rows from the same generator cost nothing."""

    generator: str
    population: str
    epsilon: float
    delta: float


class Entry(Record):
    format: Literal[1, 2] = 2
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
    # Format 1 has only `home`, which leaves out attached databases.
    home: Home | None = None
    homes: list[Home] | None = None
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

    def entry(self, model: str, id_: str) -> Entry | None:
        name = f"{model}.{id_}.json"
        return self._read(name) if (self._folder / name).exists() else None

    def record(self, model: str, id_: str, **changes: object) -> Entry:
        """Starts the entry with this id, or moves it on."""
        before = found.model_dump() if (found := self.entry(model, id_)) else {"id": id_, "model": model}
        entry = Entry.model_validate(before | changes)
        write_whole(self._folder / f"{model}.{id_}.json", entry.model_dump_json().encode())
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
                f"revocations cannot be allowed for. Restore {self._layout.shown(self._layout.state)}/ from the "
                "machine that made it. To start a new history instead, revoke the release or delete its folder."
            )
        return found[-1]

    def revocations(self) -> list[Revocation]:
        """Those of the committed file, then any that only this ledger has."""
        recorded = (_revocation(entry) for entry in self.entries() if entry.outcome == "revoked")
        found: dict[tuple[str, str], Revocation] = {}
        for revocation in (*Committed.read(self._layout).revoked, *recorded):
            key = revocation.model, revocation.rows_fingerprint
            found[key] = (
                found[key] if key in found and (found[key].generator or not revocation.generator) else revocation
            )
        return list(found.values())

    def with_revocations(self) -> Committed:
        """The committed file as it should be."""
        return Committed.read(self._layout).model_copy(update={"revoked": tuple(self.revocations())})

    def recalled(self) -> list[Revocation]:
        """Revoked rows, and withdrawn ones that have not been released since."""
        last = {(entry.model, entry.rows_fingerprint): entry for entry in self.entries() if entry.release}
        withdrawn = (_revocation(entry) for entry in last.values() if entry.outcome == "withdrawn")
        return list(
            {
                (revocation.model, revocation.rows_fingerprint): revocation
                for revocation in (*withdrawn, *self.revocations())
            }.values()
        )

    def revocation(self, model: str, rows_fingerprint: str, keys: Keys | None = None) -> Revocation | None:
        """Other rows from a revoked release's generator would be much the same rows, so they are revoked too."""
        revoked = (revocation for revocation in self.revocations() if revocation.model == model)
        return next(
            (
                candidate
                for candidate in revoked
                if candidate.rows_fingerprint == rows_fingerprint or (keys and candidate.generator == keys.generator)
            ),
            None,
        )

    def costs(self) -> list[Cost]:
        """Of every private generator whose rows were ever released, revoked or not."""
        return list(dict.fromkeys(entry.cost for entry in self.entries() if entry.cost and entry.receipt_digest))

    def require_budget(self, place: str, cost: Cost, budget: float) -> None:
        costs = self.costs()
        spent = sum(earlier.epsilon for earlier in costs if earlier.population == cost.population)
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
                f"{self._layout.shown(self._folder / name)}: the entry is damaged, or is from a later version. "
                "Restore it, or upgrade."
            ) from None


def _revocation(entry: Entry) -> Revocation:
    facts = entry.model_dump(include={"model", "release", "at", "rows_fingerprint"})
    return Revocation(**facts, generator=entry.keys.generator if entry.keys else "")
