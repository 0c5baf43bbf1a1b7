"""What has been decided about one column."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")

Role = Literal["identifier", "quasi_identifier", "sensitive", "insensitive"]

Replacement = Literal[
    "fake_code",
    "fake_email",
    "fake_phone",
    "fake_full_name",
    "fake_first_name",
    "fake_last_name",
    "fake_address",
    "fake_text",
]
Treatment = Literal["synthesise", "withhold", "parent_key", "public"] | Replacement


class Record(BaseModel):
    """Parsed once, frozen, and closed to unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class ColumnPolicy(Record):
    """One row of the `column_sensitivities` seed."""

    model: str
    column: str
    role: Role
    category: str
    sensitivity: Level
    rule_id: str = ""
    basis: str = ""
    min_individuals: int
    max_ks: float
    max_attack_excess: float
    max_attack_accuracy: float | None = None
    max_t: float | None = None
    treatment: Treatment
    data_type: str
    is_key: bool = False
    is_individual: bool = False
    # What is done to the real values first, in words.
    treated: str = ""
    # For a foreign key: the model and column that it points to.
    references: str = ""
    # The groups that must hold a value, besides the individuals, before it may appear.
    counted_by: str = ""

    @property
    def override(self) -> str:
        """What `meta` set, here or upstream, and the reason given."""
        return "".join(self.basis.partition("meta sets")[1:])

    @property
    def scale_type(self) -> str:
        """The type that orders its values. A foreign key is a label, even where it is a number."""
        return "VARCHAR" if self.references else self.data_type

    @property
    def is_replaced(self) -> bool:
        return self.treatment not in ("synthesise", "withhold", "public")
