"""What an engine can do. Code outside the engines goes by these, and never by an engine's name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Capabilities:
    # False for an engine that works from what the project declares.
    reads_real_rows: bool = True
    is_differentially_private: bool = False
    # Whether a table may have a private parent or child.
    keeps_private_joins: bool = True
    max_columns: int | None = None

    @property
    def learns_from_values(self) -> bool:
        """Whether real values may shape the rows freely. Such an engine must keep out rare values and copies."""
        return self.reads_real_rows and not self.is_differentially_private
