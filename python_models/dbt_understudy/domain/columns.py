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
Treatment = Literal["synthesise", "withhold"] | Replacement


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

    @property
    def override(self) -> str:
        """What `meta` set, here or upstream, and the reason given."""
        return "".join(self.basis.partition("meta sets")[1:])

    @property
    def is_replaced(self) -> bool:
        return self.treatment not in ("synthesise", "withhold")
