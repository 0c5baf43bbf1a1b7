"""Decides each column's role, level, thresholds and treatment."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import duckdb

from dbt_understudy.config.columns import ColumnPolicy, Treatment
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.nesting import Nesting
from dbt_understudy.config.people import Group, People, counted_by
from dbt_understudy.config.settings import ColumnSettings, find_column
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Step
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.policy.classify import Classification
from dbt_understudy.policy.clues import clue_of
from dbt_understudy.policy.column_profile import ColumnProfile, gather, unread_profiles
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.governing import is_in_force
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Judge, Lineage, Ruling
from dbt_understudy.policy.taxonomy import categories
from dbt_understudy.progress import Log
from dbt_understudy.structure.people.clues import Clue
from dbt_understudy.structure.people.finder import PeopleFinder
from dbt_understudy.structure.people.individual import named_individual
from dbt_understudy.tabular.sql import column_types, is_ordered, kind_of
from dbt_understudy.tabular.values import Counts

MAX_T_FOR_NUMBERS = 0.4


@dataclass(frozen=True)
class Declared:
    """What the project says about a model's columns, apart from their settings."""

    keys: Collection[str] = ()
    lineage: Mapping[str, Lineage] | None = None
    # Each foreign key, and whether its parent is public.
    references: Mapping[tuple[str, ...], bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    columns: list[ColumnPolicy]
    treatments: dict[str, tuple[Step, ...]]
    counts: dict[str, Counts]
    # None where no row was read.
    finder: PeopleFinder | None
    # Under differential privacy, what the values show may stop a release and may not shape it.
    is_blind: bool
    # By rule: the columns that it bears on, and those that it would loosen once accepted.
    governed: dict[str, list[str]]
    proposed: dict[str, list[str]]
    # The rules whose treatments some column has.
    treating: frozenset[str]
    found: dict[str, Classification]
    nestings: tuple[Nesting, ...] = ()

    @property
    def repeated(self) -> Group | None:
        return self.finder.repeated if self.finder else None

    def with_groups(
        self, columns: Sequence[ColumnPolicy] | None = None, owner: tuple[str, ...] = ()
    ) -> tuple[list[ColumnPolicy], People]:
        """Says in the columns which groups count for rarity. A child gives its `owner` key, and its changed columns."""
        columns = list(columns or self.columns)
        if self.finder is None:
            return columns, People()
        groups, found = self.finder.groups(owner), self.finder.individual
        if self.is_blind:
            return columns, People(groups=tuple(groups))
        block = found if found and found.is_block and not owner else None
        for place, column in enumerate(columns):
            counting = [group for group, names in groups.items() if column.column in names]
            changes = {"counted_by": counted_by(counting) if column.treatment == "synthesise" else ""}
            if block and column.column in block.key:
                changes["basis"] = f"its repeats say whose row it is; {column.basis}"
            columns[place] = column.model_copy(update=changes)
        return columns, People(block=block, groups=tuple(groups))


def decide(
    config: ModelConfig,
    table: duckdb.DuckDBPyRelation | Mapping[str, str],
    declared: Declared,
    judge: Judge,
    log: Log = lambda _: None,
) -> Decision:
    """`table` is the rows or, where none may be read, each column's type."""
    rows = None if isinstance(table, Mapping) else table
    types = table if isinstance(table, Mapping) else column_types(table)
    seen = [] if rows is None else gather(rows, len(rows), log)
    is_blind = rows is None or not config.settings.capabilities.learns_from_values
    profiles = _blind_profiles(config, types) if is_blind else seen
    rulings = _Rulings(judge, config, declared)
    rulings.settle(profiles, rulings.by_name)

    finder = None
    if rows is not None:
        clues = rulings.clues(seen, afresh=is_blind)
        finder = PeopleFinder(rows, clues, declared.references, config.settings.individual)
    if finder and not is_blind:
        found = finder.identifiers
        rulings.settle(
            [column for column in seen if column.name in found],
            lambda column: rulings.as_code(column, found[column.name]),
        )
        individual = finder.individual.key[0] if finder.individual and not finder.individual.is_block else None
    else:
        individual = config.settings.individual or named_individual(rulings.clues(profiles))

    columns = [
        ColumnPolicy.model_validate(
            {
                "model": config.model,
                "column": column.name,
                "role": ruling.role,
                "category": ruling.found.category,
                "sensitivity": ruling.level,
                "rule_id": ruling.rule.id if ruling.rule else "",
                "basis": _basis(ruling),
                "override": "; ".join(ruling.overrides),
                "identifies": ruling.identifies,
                "treatment": _treatment(column, ruling),
                "data_type": column.data_type,
                "is_key": column.name in declared.keys,
                "is_individual": column.name == individual,
                "treated": ", ".join(step.words for step in ruling.steps),
                **ruling.thresholds,
                "min_individuals": max(ruling.thresholds["min_individuals"], config.settings.min_individuals or 0),
                "max_t": _max_t(ruling, column.data_type) if ruling.role == "sensitive" else None,
            }
        )
        for column, ruling in zip(profiles, rulings.settled.values(), strict=True)
    ]
    treatments = {name: ruling.steps for name, ruling in rulings.settled.items() if ruling.steps}
    governed, proposed = dict[str, list[str]](), dict[str, list[str]]()
    for name, ruling in rulings.settled.items():
        for rule_id in ruling.governed_by | ({ruling.rule.id} if ruling.rule else set()):
            governed.setdefault(rule_id, []).append(name)
        for rule_id in ruling.proposed_by:
            proposed.setdefault(rule_id, []).append(name)
    counts = {column.name: column.counts for column in seen}
    treating = frozenset().union(*(ruling.treated_by for ruling in rulings.settled.values()))
    kinds = {name: ruling.found for name, ruling in rulings.settled.items()}
    return Decision(columns, treatments, counts, finder, is_blind, governed, proposed, treating, kinds)


class _Rulings:
    """The rulings on one model's columns."""

    def __init__(self, judge: Judge, config: ModelConfig, declared: Declared) -> None:
        self._judge, self._config, self._declared = judge, config, declared
        self.settled: dict[str, Ruling] = {}

    def settle(self, table: Sequence[ColumnProfile], rule_on: Callable[[ColumnProfile], Ruling]) -> None:
        problems = []
        for column in table:
            try:
                self.settled[column.name] = rule_on(column)
            except UnderstudyError as problem:
                problems.append(str(problem))
        refuse(list(dict.fromkeys(problems)))

    def by_name(self, column: ColumnProfile) -> Ruling:
        must_identify, lineage = None, self._lineage(column)
        if column.name in self._declared.keys:
            must_identify = Classification("record_id", "key")
        elif column.name == self._config.settings.individual:
            must_identify = Classification("person_id", "individual")
        ruling = self._judge.rule_on(column, lineage, must_identify)
        return _with_usable_steps(ruling, column, lineage, bool(must_identify))

    def as_code(self, column: ColumnProfile, category: str) -> Ruling:
        return self._judge.rule_on_identifier(column, self._lineage(column), category)

    def clues(self, table: Sequence[ColumnProfile], *, afresh: bool = False) -> list[Clue]:
        """`afresh` is for values that the settled rulings did not see. The settings need not fit what those show."""
        clues = []
        for column in table:
            ruling = self.settled[column.name]
            with suppress(UnderstudyError):
                ruling = self.by_name(column) if afresh else ruling
            clues.append(clue_of(column, ruling, is_key=column.name in self._declared.keys))
        return clues

    def _lineage(self, column: ColumnProfile) -> Lineage:
        return replace(
            (self._declared.lineage or {}).get(column.name, Lineage(column.name)),
            place=f"{self._config.place}.{column.name}",
            table=self._config.model,
            settings=self._config.columns.get(column.name, ColumnSettings()),
        )


def _with_usable_steps(ruling: Ruling, column: ColumnProfile, lineage: Lineage, is_key: bool) -> Ruling:
    asked = lineage.settings.treat.steps if lineage.settings.treat else ()
    if misfits := [step.name for step in asked if not step.fits(column.data_type)]:
        raise UnderstudyError(
            f"{lineage.place}: `{misfits[0]}` does not fit a column of type {column.data_type}. Choose another "
            "treatment or limit, or cast the column."
        )
    if ruling.role != "identifier" or not ruling.steps:
        return ruling
    is_coarsened = any(step.name in ("prefix", "hierarchy", "date_part") for step in ruling.steps)
    if is_coarsened and not is_key and (ruling.found.category, ruling.found.basis) == ("record_id", "values"):
        # Only its many values made it look like a code, and the treatment leaves few.
        return replace(ruling, role="quasi_identifier")
    usable = tuple(step for step in ruling.steps if step.name == "suppress" and not is_key)
    if any(step not in usable for step in asked):
        fix = "Remove `treat`." if is_key else "Use `treat: suppress`, or set `role: quasi_identifier` with a `reason`."
        raise UnderstudyError(f"{lineage.place}: an identifier is replaced, so it has no values to treat. {fix}")
    return replace(ruling, steps=usable)


def _blind_profiles(config: ModelConfig, types: Mapping[str, str]) -> list[ColumnProfile]:
    tested = (
        declaration.arguments.get("column_name")
        for declaration in config.declarations
        if declaration.name == "accepted_values"
    )
    listed = {find_column(str(name), types) or "" for name in tested}
    return unread_profiles(types, listed | {name for name, settings in config.columns.items() if settings.values})


def engine_terms(columns: Sequence[ColumnPolicy], rules: Sequence[Rule]) -> dict[str, EngineTerms]:
    """A document's rule is about every model, and so is a pack's that has no categories."""
    present = {column.category for column in columns}
    return {
        rule.id: rule.engine_terms
        for rule in rules
        if rule.engine_terms and is_in_force(rule, accepts_all=False)
        if not (rule.is_from_pack and rule.scope.categories) or rule.scope.categories & present
    }


def _basis(ruling: Ruling) -> str:
    basis = [f"category from {ruling.found.basis}"] if ruling.found.basis else []
    inherited = [f"inherited from {ruling.inherited_from}"] if ruling.inherited_from else []
    if ruling.proposed_by:
        basis.append("a lower level awaits review")
    elif ruling.found.unknown_word and not ruling.rule:
        basis.append(f'no rule lowers it, since the word "{ruling.found.unknown_word}" is unknown')
    elif not ruling.rule:
        basis.append("no rule covers it")
    return "; ".join([*basis, *inherited, *ruling.overrides]) or "the rule names it"


def _treatment(column: ColumnProfile, ruling: Ruling) -> Treatment:
    if kind_of(column.data_type) == "opaque" or any(step.name == "suppress" for step in ruling.steps):
        return "withhold"
    if ruling.role != "identifier":
        return "synthesise"
    definition = categories().get(ruling.found.category)
    return definition.replacement if definition and column.data_type == "VARCHAR" else "fake_code"


def _max_t(ruling: Ruling, data_type: str) -> float | None:
    """A number's t is never over 0.5, so a level's limit must lie under that to bind."""
    limit = ruling.thresholds.get("max_t")
    is_the_levels = limit == built_in("levels.yml")[ruling.level].get("max_t")
    return min(limit, MAX_T_FOR_NUMBERS) if limit and is_the_levels and is_ordered(data_type) else limit
