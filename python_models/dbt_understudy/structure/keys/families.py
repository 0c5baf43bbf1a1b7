"""Arranges related models: who owns whose rows, which are released together, and what that does to their columns."""

from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import duckdb

from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.constraints import read_constraints
from dbt_understudy.config.family import Family, Reference
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.settings import ColumnSettings
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.structure.keys.references import Table
from dbt_understudy.tabular.sql import quote

# Values like these are some person's, whatever is said of their table.
_PERSONAL = ("email", "phone", "national_id", "account_number", "online_id")
_ONE_PERSON = ("person_id", "national_id")
# A parent that this much more of the rows have is preferred as their owner, however deep the other is.
COVERAGE_MARGIN = 0.001
Columns = dict[str, list[ColumnPolicy]]


class Families:
    def __init__(
        self,
        tables: Mapping[str, Table],
        columns: Columns,
        references: Sequence[Reference],
        warehouse: duckdb.DuckDBPyConnection,
        echo: Callable[[str], None],
    ) -> None:
        self._tables, self._warehouse, self.columns = tables, warehouse, dict(columns)
        self._references: list[Reference] = []
        self._depth: dict[str, int] = {}
        # SQL for each model's rows with a `_understudy_person` column.
        self._people: dict[str, str] = {}
        self._order = _parents_first(tables, references)
        for name in self._order:
            foreign_keys = [r for r in references if r.child == name and self._can_keep(r, echo)]
            foreign_keys = self._classified(name, foreign_keys)
            self._references += foreign_keys
            self.columns[name] = self._adjusted(name, foreign_keys)

    def of(self, model: str) -> Family:
        found = [model]
        for name in found:
            ends = ({r.child, r.parent} for r in self._references if name in (r.child, r.parent))
            found += sorted(set().union(*ends) - set(found))
        references = tuple(reference for reference in self._references if reference.child in found)
        return Family(members=tuple(n for n in self._order if n in found and references), references=references)

    def _is_public(self, model: str) -> bool:
        return self._tables[model].config.settings.public

    def _column(self, model: str, name: str) -> ColumnPolicy:
        return next(column for column in self.columns[model] if column.column == name)

    def _can_keep(self, reference: Reference, echo: Callable[[str], None]) -> bool:
        child, parent = reference.child, reference.parent
        if self._is_public(child) and not self._is_public(parent):
            raise UnderstudyError(
                f"{self._tables[child].config.place}: a public table refers to {parent}, so it would give away real "
                "keys. Remove `public`, or leave the column out."
            )
        child_settings, parent_settings = (self._tables[name].config.settings for name in (child, parent))
        unable = [
            settings.engine
            for settings in (child_settings, parent_settings)
            if not settings.capabilities.keeps_private_joins
        ]
        if not self._is_public(parent) and (unable or child_settings.engine != parent_settings.engine):
            why = f"`{unable[0]}` gives no guarantee across related tables" if unable else "their engines differ"
            raise UnderstudyError(
                f"{self._tables[child].config.place}: it refers to {parent}, but {why}. Give both one engine "
                "that keeps joins, join them into one model, or remove the reference."
            )
        key_columns = [self._column(child, name) for name in reference.columns]
        both = [*key_columns, *(self._column(parent, name) for name in reference.parent_columns)]
        what = f"{child}.{', '.join(reference.columns)} refers to {parent}, but that join is not kept, since"
        if not self._is_public(child) and any(c.treated or c.treatment == "withhold" for c in both):
            echo(f"{what} a column of it is treated or withheld.")
            return False
        names_people = len(key_columns) == 1 and (key_columns[0].is_key or key_columns[0].is_individual)
        if self._is_public(parent) and not self._is_public(child) and names_people:
            echo(f"{what} it says whose row it is, and must be replaced.")
            return False
        return True

    def _classified(self, name: str, references: list[Reference]) -> list[Reference]:
        table = self._tables[name]
        rules = (reading.constraint for reading in read_constraints(table.config, self.columns[name]))
        required = {rule.columns[0] for rule in rules if rule and rule.kind == "not_null"}
        individual = next((column for column in self.columns[name] if column.is_individual), None)
        person = quote(individual.column) if individual else "row_number() over ()"
        self._people[name] = f"(select *, {person}::varchar as _understudy_person from {table.relation})"

        # An owner must hold all of an individual's rows. A name that happens to repeat is no sign that it does not.
        is_known = individual and (table.config.settings.individual or individual.category in _ONE_PERSON)
        private = [reference for reference in references if not self._is_public(reference.parent)]
        tried = {reference: self._fit(reference) for reference in private if table.relation}
        fits = {reference: share for reference, (share, spans) in tried.items() if not (is_known and spans)}
        best = [reference for reference, share in fits.items() if share >= max(fits.values()) - COVERAGE_MARGIN]
        about_people = [reference for reference in fits if self._is_about_people(reference.parent)]
        best = [reference for reference in best if reference in about_people] or about_people or best
        owner = max(best, key=lambda r: (self._depth[r.parent], self._rows(r.parent)), default=None)
        self._depth[name] = self._depth[owner.parent] + 1 if owner else 0
        if owner and table.relation:
            self._people[name] = f"(select child.*, parent._understudy_person {self._joined(owner, table.relation)})"
        kinds = dict.fromkeys(private, "other") | {owner: "owner"}
        return [
            reference.model_copy(
                update={"kind": kinds.get(reference, "lookup"), "is_required": set(reference.columns) <= required}
            )
            for reference in references
        ]

    def _joined(self, reference: Reference, rows: str) -> str:
        pairs = zip(reference.columns, reference.parent_columns, strict=True)
        on = " and ".join(
            f"child.{quote(a)} = try_cast(parent.{quote(b)} as {self._column(reference.child, a).data_type})"
            for a, b in pairs
        )
        return f"from {rows} as child left join {self._people[reference.parent]} as parent on {on}"

    def _fit(self, reference: Reference) -> tuple[float, bool]:
        """The share of rows that have this parent, and whether an individual's rows belong to several of its child."""
        [(share, most)] = self._warehouse.sql(
            "select sum(found) / sum(n), max(people) from (select count(*) as n, count(parent._understudy_person) as "
            "found, count(distinct parent._understudy_person) * (child._understudy_person is not null)::int as people "
            f"{self._joined(reference, self._people[reference.child])} group by child._understudy_person)"
        ).fetchall()
        return share, most > 1

    def _is_about_people(self, model: str) -> bool:
        owner = next((r for r in self._references if r.child == model and r.kind == "owner"), None)
        if owner:
            return self._is_about_people(owner.parent)
        is_named = bool(self._tables[model].config.settings.individual)
        return is_named or any(c.is_individual and c.category == "person_id" for c in self.columns[model])

    def _rows(self, model: str) -> int:
        return len(self._warehouse.sql(f"from {self._tables[model].relation}"))

    def _adjusted(self, name: str, references: list[Reference]) -> list[ColumnPolicy]:
        changes: dict[str, dict[str, object]] = {column.column: {} for column in self.columns[name]}
        for reference in sorted(references, key=lambda settings: ("lookup", "other", "owner").index(settings.kind)):
            for foreign_key, parent_key in zip(reference.columns, reference.parent_columns, strict=True):
                changes[foreign_key] = {"references": f"{reference.parent}.{parent_key}"}
                if reference.kind != "lookup":
                    changes[foreign_key] |= {"treatment": "parent_key", "role": "identifier", "max_t": None}
                elif self._column(name, foreign_key).role == "identifier":
                    changes[foreign_key] |= {"treatment": "synthesise", "role": "quasi_identifier"}
        config = self._tables[name].config
        if config.settings.public:
            return _public(config, [c.model_copy(update=changes[c.column]) for c in self.columns[name]])
        owner = next((reference for reference in references if reference.kind == "owner"), None)
        if owner and not any(c.is_individual and not c.is_key for c in self.columns[name]):
            for column in changes:
                changes[column]["is_individual"] = column == owner.columns[0]
        return [column.model_copy(update=changes[column.column]) for column in self.columns[name]]


def _parents_first(tables: Mapping[str, Table], references: Sequence[Reference]) -> list[str]:
    # Public tables are kept as they are, so they may refer to one another in any way.
    graph = {
        name: [] if table.config.settings.public else sorted(r.parent for r in references if r.child == name)
        for name, table in tables.items()
    }
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        first = next(reference for reference in references if [reference.child, reference.parent] == cycle[:2])
        raise UnderstudyError(
            f"{tables[first.child].config.place}: the references {' -> '.join(cycle)} form a cycle, so none can be "
            f'generated first. Break it: leave "{first.columns[0]}" out of the model, give it `treat: suppress`, or '
            "remove its `relationships` test or `foreign_key`."
        ) from None


def _public(config: ModelConfig, columns: Sequence[ColumnPolicy]) -> list[ColumnPolicy]:
    settings = {column.column: config.columns.get(column.column, ColumnSettings()) for column in columns}
    refuse(
        [
            f'{config.place}: the table is `public`, but "{c.column}" looks personal ({c.category}). Leave the column '
            "out, or give it a `reason` of its child."
            for c in columns
            if c.category in _PERSONAL and not settings[c.column].reason.strip()
        ]
        + [
            f'{config.place}: the table is `public`, so "{name}" is not treated. Use the macro in the model\'s SQL.'
            for name, column_settings in settings.items()
            if column_settings.treat and column_settings.treat.steps
        ]
    )
    basis = f"meta sets public: {' '.join(config.settings.reason.split())}"
    kept = {
        "treatment": "public",
        "role": "insensitive",
        "sensitivity": "low",
        "rule_id": "",
        "basis": basis,
        "override": basis,
    }
    return [c.model_copy(update=kept | {"treated": "", "max_t": None, "is_individual": False}) for c in columns]
