"""Decides each column's role, level, thresholds and treatment."""

from collections.abc import Collection, Sequence

from dbt_understudy.domain.columns import LEVELS, ColumnPolicy, Level, Role, Treatment
from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.settings import Ceilings, ColumnSettings, Marking
from dbt_understudy.domain.source import MIN_INDIVIDUALS
from dbt_understudy.domain.sql import kind_of
from dbt_understudy.policy.classify import Classification, classify
from dbt_understudy.policy.evidence import Evidence
from dbt_understudy.policy.rulebook import Rule, levels, taxonomy

_PERSONAL = ("other_person_id", "national_id", "account_number", "email", "phone", "full_name")


def decide(
    marking: Marking, table: Sequence[Evidence], keys: Collection[str], rules: Sequence[Rule], uncovered: Level = "high"
) -> list[ColumnPolicy]:
    found = {column.name: classify(column) for column in table}
    individual = marking.settings.individual or _default_individual(table, found, keys)
    decided, problems = [], []
    for column in table:
        identity = {"is_key": column.name in keys, "is_individual": column.name == individual}
        try:
            decided.append(_decide_column(marking, column, found[column.name], rules, uncovered, **identity))
        except UnderstudyError as problem:
            problems.append(f"{marking.place}.{column.name}: {problem}")
    refuse(problems)
    return decided


def propose_key(table: Sequence[Evidence]) -> str | None:
    """The column most likely meant as the key. A few duplicates do not rule it out: they are a fault to report."""
    candidates = [
        column
        for column in table
        if classify(column).category in ("person_id", "other_person_id", "record_id")
        and column.counts.present == column.counts.rows
        and column.distinct_share >= (0.98 if classify(column).basis == "name" else 1)
    ]
    best = max(candidates, key=lambda c: (classify(c).basis == "name", c.counts.distinct), default=None)
    return best.name if best else None


def _default_individual(
    table: Sequence[Evidence], found: dict[str, Classification], keys: Collection[str]
) -> str | None:
    """A person's id comes before the key: counting by `order_id` would take one customer's orders for many people."""
    subjects = [c for c in table if found[c.name].category == "person_id" and 2 * c.counts.present > c.counts.rows]
    whole = [c for c in table if c.counts.present == c.counts.rows]
    # Counting by a repeated email or name only adds protection, provided that enough individuals remain to audit.
    repeated = [
        c for c in whole if found[c.name].category in _PERSONAL and MIN_INDIVIDUALS <= c.counts.distinct < c.counts.rows
    ]
    candidates = subjects or repeated or [c for c in whole if c.name in keys]
    best = max(candidates, key=lambda column: column.counts.distinct, default=None)
    return best.name if best else None


def _decide_column(
    marking: Marking,
    column: Evidence,
    found: Classification,
    rules: Sequence[Rule],
    uncovered: Level,
    *,
    is_key: bool,
    is_individual: bool,
) -> ColumnPolicy:
    own = marking.columns.get(column.name, ColumnSettings())
    categories = taxonomy().categories
    role: Role = categories[found.category].role if found.category in categories else "insensitive"
    if is_key or is_individual:
        if own.role not in (None, "identifier"):
            raise UnderstudyError("a key or an `individual` is always an identifier. Remove `role`.")
        if role != "identifier":
            role = "identifier"
            found = Classification("record_id", "key") if is_key else Classification("person_id", "individual")

    governing = [rule for rule in rules if found.category in rule.categories]
    strictest = max(governing, key=lambda rule: LEVELS.index(rule.sensitivity), default=None)
    level = strictest.sensitivity if strictest else uncovered
    thresholds = _thresholds(own.sensitivity or level, governing)

    loosened = ["role"] if role in ("identifier", "sensitive") and own.role not in (None, role, "identifier") else []
    if LEVELS.index(own.sensitivity or level) < LEVELS.index(level):
        loosened.append("sensitivity")
    for name, value in own.model_dump(include=set(Ceilings.model_fields), exclude_none=True).items():
        if value > thresholds.get(name, 1):
            loosened.append(name)
        thresholds[name] = value
    if loosened and not own.reason.strip():
        names = " and ".join(f"`{name}`" for name in loosened)
        raise UnderstudyError(f"setting {names} loosens the policy. Add a `reason` that says why this is safe.")

    basis = [f"category from {found.basis}"] if found.basis else []
    if not strictest:
        basis.append("no rule covers it")
    if overridden := sorted(own.model_fields_set - {"reason"}):
        basis.append(f"meta sets {', '.join(overridden)}" + (f": {' '.join(own.reason.split())}" if own.reason else ""))

    return ColumnPolicy.model_validate(
        {
            "model": marking.model,
            "column": column.name,
            "role": own.role or role,
            "category": found.category,
            "sensitivity": own.sensitivity or level,
            "rule_id": strictest.id if strictest else "",
            "basis": "; ".join(basis),
            "treatment": _treatment(column, found.category, own.role or role),
            "data_type": column.data_type,
            "is_key": is_key,
            "is_individual": is_individual,
            **thresholds,
        }
    )


def _thresholds(level: Level, governing: Sequence[Rule]) -> dict[str, float]:
    """The level's thresholds. Any rule that governs the column can tighten them."""
    thresholds: dict[str, float] = levels()[level].model_dump()
    for rule in governing:
        for name, value in rule.model_dump(include=set(Ceilings.model_fields), exclude_none=True).items():
            thresholds[name] = min(value, thresholds.get(name, 1))
    return thresholds


def _treatment(column: Evidence, category: str, role: Role) -> Treatment:
    if kind_of(column.data_type) == "opaque":
        return "withhold"
    if role != "identifier":
        return "synthesise"
    definition = taxonomy().categories.get(category)
    return definition.replacement if definition and column.data_type == "VARCHAR" else "fake_code"
