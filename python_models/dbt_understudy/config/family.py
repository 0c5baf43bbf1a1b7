"""Marked models that refer to one another. They are generated parents first, and released together."""

from typing import Literal

from dbt_understudy.records import Record


class Reference(Record):
    """A foreign key. An `owner` says whose row it is, an `other` is a second private parent, a `lookup` is public."""

    child: str
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]
    kind: Literal["owner", "other", "lookup"] = "other"
    # Whether the key may never be NULL.
    is_required: bool = False


class Family(Record):
    # Parents come first. Empty for a model with no relatives.
    members: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()

    def parents(self, model: str) -> list[Reference]:
        return [reference for reference in self.references if reference.child == model]

    def owner(self, model: str) -> Reference | None:
        return next((reference for reference in self.parents(model) if reference.kind == "owner"), None)

    def children(self, model: str) -> list[Reference]:
        return [reference for reference in self.references if reference.parent == model and reference.kind != "lookup"]

    def is_joined(self, model: str) -> bool:
        """Whether it has a private parent, or a child."""
        return any(
            reference.kind != "lookup" and model in (reference.child, reference.parent) for reference in self.references
        )

    def is_held(self, model: str) -> bool:
        """Whether some table's rows pick among all of its rows, which are therefore held in memory."""
        return any(model in self.line(reference.parent) for reference in self.references if reference.kind != "owner")

    def line(self, model: str) -> list[str]:
        """The model, its owner, and so on up."""
        owner = self.owner(model)
        return [model, *(self.line(owner.parent) if owner else ())]

    def ancestors(self, model: str) -> list[str]:
        """The parents, their owners, and so on up."""
        found = {name for reference in self.parents(model) for name in self.line(reference.parent)}
        return [member for member in self.members if member in found]
