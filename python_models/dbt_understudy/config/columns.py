"""What has been decided about one column."""

from collections.abc import Sequence
from typing import Literal

from dbt_understudy.records import Record

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")

Role = Literal["identifier", "quasi_identifier", "sensitive", "insensitive"]

Identifies = Literal["group", "thing"]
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
Treatment = Literal["synthesise", "withhold", "by_field", "parent_key", "public"] | Replacement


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
    # What `meta` set, here or upstream, and the reason given.
    override: str = ""
    identifies: Identifies | None = None

    @property
    def scale_type(self) -> str:
        """The type that orders its values. A foreign key is a label, even where it is a number."""
        return "VARCHAR" if self.references else self.data_type

    @property
    def is_replaced(self) -> bool:
        return self.treatment not in ("synthesise", "withhold", "by_field", "public")


def strictest(columns: Sequence[ColumnPolicy]) -> int:
    return max(column.min_individuals for column in columns)


def types_of(columns: Sequence[ColumnPolicy]) -> dict[str, str]:
    return {column.column: column.data_type for column in columns}


def helper_column(name: str, like: ColumnPolicy, data_type: str = "BIGINT") -> ColumnPolicy:
    """A column that is modelled and never released, protected as `like` is."""
    plain = {"role": "insensitive", "treatment": "synthesise", "max_t": None, "references": "", "treated": ""}
    return like.model_copy(
        update=plain | {"column": name, "data_type": data_type, "is_key": False, "is_individual": False}
    )


# Of the columns that the pipeline adds.
RESERVED_PREFIX = "_understudy_"
