"""A model's dbt tests and contract constraints, as its author wrote them."""

from collections.abc import Mapping, Sequence
from typing import Any

from dbt_understudy.records import Record

KNOWN_TESTS = (
    *("not_null", "unique", "accepted_values", "relationships", "unique_combination_of_columns", "accepted_range"),
    *("expression_is_true", "not_accepted_values", "not_empty_string", "expect_column_values_to_be_between"),
)


class Declaration(Record):
    name: str
    arguments: dict[str, Any]
    # False for a contract's constraint.
    is_test: bool = True
    package: str | None = None
    where: str | None = None
    # Whether dbt lets some rows fail it.
    is_lenient: bool = False

    @property
    def identity(self) -> object:
        """Leaves out what can differ from run to run: a test's severity, and how dbt spells a constraint's `to`."""
        return [self.name, self.package, self.where, self.arguments if self.is_test else self.arguments | {"to": None}]


def read_declarations(
    tests: Sequence[Mapping[str, Any]],
    constraints: Sequence[Mapping[str, Any]],
    column_constraints: Mapping[str, Sequence[Mapping[str, Any]]],
) -> tuple[Declaration, ...]:
    """From the parts of dbt's manifest that `sync` and the `declared_tests` macro both pass. Tests come in id order."""
    found = [
        Declaration(
            name=test["name"],
            package=test["namespace"],
            arguments={name: value for name, value in test["kwargs"].items() if name != "model"},
            where=test["where"],
            is_lenient=test["severity"].lower() == "warn" or test["error_if"].replace(" ", "") not in ("!=0", ">0"),
        )
        for test in tests
        if test["name"] in KNOWN_TESTS
    ]
    on_columns = [
        {**declared, "columns": [name]} for name in sorted(column_constraints) for declared in column_constraints[name]
    ]
    for constraint in [*on_columns, *constraints]:
        arguments = {name: constraint.get(name) or None for name in ("columns", "expression", "to", "to_columns")}
        found.append(Declaration(name=constraint["type"], arguments=arguments, is_test=False))
    return tuple(found)
