"""Says what a sync decided, and how that differs from the seed as it was."""

from collections import Counter
from collections.abc import Collection, Sequence

from dbt_understudy.config.columns import LEVELS, ColumnPolicy
from dbt_understudy.config.people_hints import in_words, undeclared
from dbt_understudy.dbt.decisions import Decided
from dbt_understudy.errors import listed
from dbt_understudy.policy.seed import FIELDS, read_seed, write_seed
from dbt_understudy.structure.record import TableStructure

MAX_CHANGES = 40
MAX_NAMES = 8


def summary(model: Decided) -> list[str]:
    name, columns, structure = model.config.model, model.columns, model.structure
    if structure is None:
        lines = [f"{name}: public, so its {len(columns)} columns are released as they are"]
    else:
        levels = Counter(column.sensitivity for column in columns)
        counts = ", ".join(f"{levels[level]} {level}" for level in reversed(LEVELS) if levels[level])
        awaiting = {name for names in model.decision.proposed.values() for name in names}
        found = _people_and_joins(structure, columns) | structure.by_kind() | _protection(columns, awaiting)
        lines = [f"{name}: {len(columns)} columns ({counts})"]
        lines += [f"  {label}: {listed(names, MAX_NAMES)}" for label, names in found.items() if names]
        for nesting in model.decision.nestings:
            fields = [f"{c.column} ({c.sensitivity}{', replaced' * c.is_replaced})" for c in nesting.policies]
            lines.append(f"  fields of {nesting.column}: {listed(fields, MAX_NAMES)}")
        contested = (group for group in structure.groups if not group.is_settled)
        lines += [f"  The audit may block this `individual`. {undeclared(group)}" for group in contested]
    lines += [f"  {reading.note}." for reading in model.readings if reading.note]
    return lines + [f"  `dbt build` will refuse this model. {problem}" for problem in model.problems]


def _people_and_joins(structure: TableStructure, columns: Sequence[ColumnPolicy]) -> dict[str, list[str]]:
    whose = "each row"
    if owners := [reference.parent for reference in structure.references if reference.kind == "owner"]:
        whose = f"that of its row in {owners[0]}"
    elif structure.individual:
        whose = in_words(structure.individual) if structure.individual.is_block else structure.individual.label
    return {
        "individual": [whose],
        "groups that count for rarity": [
            f"{' + '.join(group.key[:3])} (in {listed(names, 3)})"
            for group in structure.groups
            if (names := [c.column for c in columns if group.counts_in(c)])
        ],
        "joins": [f"{' and '.join(reference.columns)} to {reference.parent}" for reference in structure.references],
    }


def _protection(columns: Sequence[ColumnPolicy], awaiting: Collection[str]) -> dict[str, list[str]]:
    return {
        "treated": [f"{c.column} ({c.treated})" for c in columns if c.treated],
        "replaced": [c.column for c in columns if c.treatment.startswith("fake_")],
        "withheld as NULL": [c.column for c in columns if c.treatment == "withhold"],
        "covered by no rule": [c.column for c in columns if not c.rule_id and c.column not in awaiting],
        "awaiting review": [c.column for c in columns if c.column in awaiting],
    }


def changes(old_seed: str, columns: Sequence[ColumnPolicy]) -> list[str]:
    """One line for each column that came, went or was decided differently. A new model is left to its summary."""
    old, new = ({(r["model"], r["column"]): r for r in read_seed(text)} for text in (old_seed, write_seed(columns)))
    synced_before = {model for model, _ in old}
    lines = []
    for key in new | old:
        name = ".".join(key)
        if key not in new:
            lines.append(f"- {name}")
        elif key not in old and key[0] in synced_before:
            lines.append(f"+ {name}: {new[key]['sensitivity']} ({new[key]['rule_id'] or 'no rule covers it'})")
        elif key in old and old[key] != new[key]:
            moved = [field for field in FIELDS if old[key][field] != new[key][field]]
            # A new level explains its own thresholds.
            shown = [f for f in moved if not ("sensitivity" in moved and f.startswith(("min_", "max_")))]
            shown = [f for f in shown if f not in ("basis", "override")] or shown
            lines.append(
                f"~ {name}: " + ", ".join(f"{f} {old[key][f] or 'none'} -> {new[key][f] or 'none'}" for f in shown)
            )
    more = [f"... and {len(lines) - MAX_CHANGES} more; see the seed."] if len(lines) > MAX_CHANGES else []
    return ["Changes:", *(f"  {line}" for line in lines[:MAX_CHANGES] + more)] if lines else []
