"""What the rules say about one column, given what it is and where it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from dbt_understudy.config.columns import LEVELS, Identifies, Level, Role
from dbt_understudy.config.settings import Ceilings, ColumnSettings, Thresholds
from dbt_understudy.config.treatments import Step
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.classify import UNCLASSIFIED, Classification, classify, is_varied
from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.governing import govern, is_in_force
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.taxonomy import categories
from dbt_understudy.policy.treating import demands, fitted_steps
from dbt_understudy.tabular.values import Counts

# Varied enough to bear out a plainly identifying name, and not so varied as to suggest more.
_PLAIN = Counts(rows=10_000, present=10_000, distinct=50)


@dataclass(frozen=True)
class Lineage:
    """A column as the project describes it, with the upstream columns that it is made from."""

    name: str
    place: str = ""
    data_type: str = "VARCHAR"
    description: str = ""
    settings: ColumnSettings = field(default_factory=ColumnSettings)
    parents: tuple["Lineage", ...] = ()
    # Whether it is one parent's value unchanged, and not an expression.
    is_copy: bool = False
    table: str = ""


@dataclass(frozen=True)
class Ruling:
    found: Classification
    role: Role
    level: Level
    rule: Rule | None
    thresholds: dict[str, float]
    # What `meta` set, here or upstream, with the reasons given.
    overrides: tuple[str, ...] = ()
    # The upstream column that made it what it is.
    inherited_from: str = ""
    # False while nothing is known, and the level is only the default.
    is_settled: bool = True
    steps: tuple[Step, ...] = ()
    identifies: Identifies | None = None
    # Whether `meta` says, with a reason, that it is no identifier.
    is_cleared: bool = False
    # The ids of the rules in force that bear on it, here or upstream, and of those that would loosen it once accepted.
    governed_by: frozenset[str] = frozenset()
    proposed_by: frozenset[str] = frozenset()
    treated_by: frozenset[str] = frozenset()
    # The `min_individuals` that rules ask for, whatever the level.
    demanded_individuals: int = 0


class Judge:
    def __init__(self, rules: Sequence[Rule], uncovered: Level = "high", *, as_if_accepted: bool = False) -> None:
        self.rules = rules
        self._rules = [rule for rule in rules if rule.scope or rule.min_individuals]
        self._treating = [rule for rule in rules if rule.handling and is_in_force(rule, accepts_all=as_if_accepted)]
        self._uncovered, self._as_if_accepted = uncovered, as_if_accepted
        self._by_name: dict[int, Ruling] = {}

    def rule_on(self, column: ColumnProfile, lineage: Lineage, must_identify: Classification | None = None) -> Ruling:
        """`must_identify` is the category to give a key or an `individual` that does not look like an identifier."""
        ruling = self._inherited(column, lineage)
        if must_identify:
            if lineage.settings.role not in (None, "identifier"):
                raise UnderstudyError(
                    f"{lineage.place}: a key or an `individual` is always an identifier. Remove `role`."
                )
            ruling = ruling if ruling.role == "identifier" else self._by_rules(must_identify)
        return _overridden(ruling, lineage)

    def rule_on_identifier(self, column: ColumnProfile, lineage: Lineage, category: str) -> Ruling:
        """For a column that its values alone show to be one. It keeps a stricter level that its name gave it."""
        named, found = self._inherited(column, lineage), self._by_rules(Classification(category, "values"))
        ruling = named if named.is_settled and _strictness(named)[1] > _strictness(found)[1] else found
        return _overridden(replace(ruling, found=found.found, role="identifier", identifies=named.identifies), lineage)

    def _inherited(self, column: ColumnProfile, lineage: Lineage) -> Ruling:
        direct = self._by_rules(classify(column, lineage.description, lineage.table))
        parents = [self._from_parent(parent, column, lineage.is_copy, direct) for parent in lineage.parents]
        asked = demands(self._treating, direct.found, column)
        demanded = [step for _, step in asked]
        if lineage.is_copy and parents:
            # A copy was judged under its parent's name too, and an override there holds here.
            inherited = [step for parent in parents for step in parent.steps]
            is_same = all(parent.found.category == direct.found.category for parent in parents)
            demanded = inherited if is_same else [*inherited, *demanded]
        ruling = _combined(direct, parents, lineage.is_copy) if parents else direct
        copied = parents[0] if lineage.is_copy and len(parents) == 1 else direct
        steps = fitted_steps(demanded, ruling.found, column)
        treated_by = frozenset(rule.id for rule, _ in asked).union(*(parent.treated_by for parent in parents))
        return replace(
            ruling,
            steps=steps,
            treated_by=treated_by,
            identifies=copied.identifies,
            is_cleared=copied.is_cleared,
            governed_by=direct.governed_by.union(treated_by, *(parent.governed_by for parent in parents)),
            proposed_by=direct.proposed_by.union(*(parent.proposed_by for parent in parents)),
        )

    def _from_parent(self, parent: Lineage, column: ColumnProfile, is_copy: bool, direct: Ruling) -> Ruling:
        if is_copy:
            ruling = _overridden(self._inherited(replace(column, name=parent.name), parent), parent)
        else:
            # An expression does not show its parent's values, so the parent is judged by name and description.
            if id(parent) not in self._by_name:
                by_name = ColumnProfile(parent.name, parent.data_type, _PLAIN, is_seen=False)
                self._by_name[id(parent)] = _overridden(self._inherited(by_name, parent), parent)
            ruling = self._by_name[id(parent)]
        is_news = ruling.overrides or (ruling.found.category, ruling.level) != (direct.found.category, direct.level)
        if is_news and not ruling.inherited_from:
            ruling = replace(ruling, inherited_from=parent.place.rpartition(", ")[2])
        if ruling.role == "identifier" and not is_copy and not _could_identify(column):
            # count(id) and length(name) identify nobody, but they keep the level.
            return replace(ruling, role=direct.role, found=direct.found)
        return ruling

    def _by_rules(self, found: Classification) -> Ruling:
        verdict = govern(self._rules, found, self._uncovered, as_if_accepted=self._as_if_accepted)
        return Ruling(
            found,
            categories()[found.category].role if found.category != UNCLASSIFIED else "insensitive",
            verdict.level,
            verdict.cited,
            _thresholds(verdict.level, verdict.rules),
            is_settled=verdict.is_covered or found.category != UNCLASSIFIED,
            governed_by=frozenset(rule.id for rule in verdict.rules),
            proposed_by=frozenset(rule.id for rule in verdict.proposed),
            demanded_individuals=max((rule.min_individuals or 0 for rule in verdict.rules), default=0),
        )


def _combined(direct: Ruling, parents: Sequence[Ruling], is_copy: bool) -> Ruling:
    """The strictest of a column's own ruling and its parents'. An unknown parent matters only to an unknown column."""
    strictest = max(parents, key=lambda ruling: (ruling.is_settled or not direct.is_settled, *_strictness(ruling)))
    if not strictest.is_settled:
        return direct
    if is_copy and strictest.found.category == direct.found.category:
        # An upstream override, reason and all, holds for as long as the column is the same kind of data.
        has_a_stricter_rule = direct.rule not in (None, strictest.rule) and _strictness(direct) > _strictness(strictest)
        return direct if has_a_stricter_rule else strictest
    if direct.role == "identifier":
        return direct
    chosen = strictest if _strictness(strictest) > _strictness(direct) or not direct.is_settled else direct
    settled = (parent.thresholds for parent in parents if parent.is_settled)
    return replace(chosen, thresholds=_tightest(chosen.thresholds, *settled))


def _could_identify(column: ColumnProfile) -> bool:
    """Whether an expression of an identifier, such as its hash, still tells people apart."""
    return (
        is_varied(column)
        if column.data_type in ("VARCHAR", "UUID")
        else column.is_serial and column.distinct_share >= 0.9
    )


def _strictness(ruling: Ruling) -> tuple[bool, int, bool]:
    return ruling.role == "identifier", LEVELS.index(ruling.level), ruling.role == "sensitive"


def _thresholds(level: Level, governing: Sequence[Rule]) -> dict[str, float]:
    """The level's thresholds. Any rule that governs the column can tighten them."""
    return _tightest(built_in("levels.yml")[level], *map(_stated, governing))


def _stated(holder: Thresholds) -> dict[str, float]:
    return {name: value for name in Thresholds.model_fields if (value := getattr(holder, name)) is not None}


def _tightest(*choices: Mapping[str, float]) -> dict[str, float]:
    tightest: dict[str, float] = {}
    for name, value in chain.from_iterable(choice.items() for choice in choices):
        tightest[name] = (min if name in Ceilings.model_fields else max)(value, tightest.get(name, value))
    return tightest


def _overridden(ruling: Ruling, lineage: Lineage) -> Ruling:
    settings = lineage.settings
    changed = sorted(settings.model_fields_set - {"reason", "expression", "range", "values", "completeness"})
    if not changed:
        return ruling
    level, thresholds = settings.sensitivity or ruling.level, dict(ruling.thresholds)
    if level != ruling.level:
        # What a rule or an ancestor tightened stays tightened, whatever the level.
        usual = _thresholds(ruling.level, ())
        tightened = {name: value for name, value in thresholds.items() if value != usual.get(name)}
        thresholds = _tightest(_thresholds(level, ()), tightened, {"min_individuals": ruling.demanded_individuals})

    is_protected = ruling.role in ("identifier", "sensitive")
    loosened = ["role"] if is_protected and settings.role not in (None, ruling.role, "identifier") else []
    loosened += ["sensitivity"] if LEVELS.index(level) < LEVELS.index(ruling.level) else []
    loosened += [
        name for name, value in _stated(settings).items() if value != _tightest(thresholds, _stated(settings))[name]
    ]
    loosened += ["identifies"] if settings.identifies else []
    steps = ruling.steps
    if settings.treat:
        loosened += ["treat"] if settings.treat.instead and steps else []
        steps = (*(() if settings.treat.instead else steps), *settings.treat.steps)
    if loosened and not settings.reason.strip():
        names = " and ".join(f"`{name}`" for name in loosened)
        raise UnderstudyError(
            f"{lineage.place}: setting {names} loosens the policy. Add a `reason` that says why this is safe."
        )
    note = f"meta sets {', '.join(changed)}" + (f": {' '.join(settings.reason.split())}" if settings.reason else "")
    role = settings.role or ruling.role
    is_cleared = role != "identifier" and (ruling.is_cleared or bool(settings.role and settings.reason.strip()))
    return replace(
        ruling,
        role=role,
        level=level,
        thresholds=thresholds | _stated(settings),
        overrides=(*ruling.overrides, note),
        is_settled=True,
        steps=steps,
        identifies=settings.identifies or ruling.identifies,
        is_cleared=is_cleared,
    )
