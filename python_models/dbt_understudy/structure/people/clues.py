"""What is known of a column before its rows are compared: its size, and what its name and settings say."""

from dataclasses import dataclass
from typing import Literal

from dbt_understudy.config.columns import Identifies
from dbt_understudy.tabular.values import Counts

Meaning = Literal[
    "subject",  # The people whom a table is about: patient_id.
    "household",
    "personal",  # Belongs to one person: an email, a national id, an account.
    "name",  # A full name or an address, which strangers can share.
    "other_person",  # People who may only appear in it: doctor_id.
    "code",  # Any other id.
    "thing",  # store_id, sku, icd_code.
    "place",
    "attribute",  # Its name says what it measures or describes.
    "prose",  # Free text, or part of a name.
    "unknown",
]


@dataclass(frozen=True)
class Clue:
    name: str
    data_type: str
    counts: Counts
    meaning: Meaning = "unknown"
    minimum: int = 5
    # Whether the policy replaces it already, and whether the user has said that it is no identifier.
    is_identifier: bool = False
    is_cleared: bool = False
    is_key: bool = False
    # Whether its name or description says that it is somebody's own: an income, a diagnosis, a birth date.
    is_personal: bool = False
    holds_dates: bool = False
    identifies: Identifies | None = None

    @property
    def repeats(self) -> bool:
        return self.counts.distinct < self.counts.present

    @property
    def is_mostly_filled(self) -> bool:
        return 2 * self.counts.present > self.counts.rows
