"""All that is known of one table's structure."""

from dbt_understudy.config.family import Reference
from dbt_understudy.config.people import Group
from dbt_understudy.records import Record
from dbt_understudy.structure.patterns.registry import AnyPattern


class TableStructure(Record):
    # None where each row is an individual.
    individual: Group | None
    groups: tuple[Group, ...]
    keys: tuple[tuple[str, ...], ...]
    references: tuple[Reference, ...]
    # The columns of whole numbers that are labels.
    codes: tuple[str, ...] = ()
    # In the order in which they are restored.
    patterns: tuple[AnyPattern, ...] = ()

    def by_kind(self) -> dict[str, list[str]]:
        """Column names and kinds alone, so it is safe to print."""
        found = {"key": [" + ".join(key) for key in self.keys], "numeric code": list(self.codes)}
        for pattern in self.patterns:
            found.setdefault(pattern.kind.replace("_", " "), []).append(pattern.name)
        return found
