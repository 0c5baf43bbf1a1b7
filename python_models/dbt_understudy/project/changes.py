"""Says what a sync decided, and how that differs from the seed as it was."""

from collections import Counter
from collections.abc import Sequence

from dbt_understudy.domain.answers import in_words, undeclared
from dbt_understudy.domain.columns import LEVELS, ColumnPolicy
from dbt_understudy.domain.family import Family
from dbt_understudy.domain.people import People
from dbt_understudy.policy.seed import FIELDS, read_seed, write_seed

MAX_CHANGES = 40
MAX_NAMES = 8


def summary(model: str, columns: Sequence[ColumnPolicy], family: Family, people: People) -> list[str]:
    if columns[0].treatment == "public":
        return [f"{model}: public, so its {len(columns)} columns are released as they are"]
    owner = family.owner(model)
    levels = Counter(column.sensitivity for column in columns)
    groups = {
        "individual": [f"that of its row in {owner.parent}"]
        if owner
        else [in_words(people.block)]
        if people.block
        else [c.column for c in columns if c.is_individual] or ["each row"],
        "groups that count for rarity": [
            f"{' + '.join(group.key[:3])} (in {_some(names, 3)})"
            for group in people.groups
            if (names := [c.column for c in columns if group.counts_in(c)])
        ],
        "joins": [f"{' and '.join(own.columns)} to {own.parent}" for own in family.parents(model)],
        "treated": [f"{c.column} ({c.treated})" for c in columns if c.treated],
        "replaced": [c.column for c in columns if c.treatment.startswith("fake_")],
        "withheld as NULL": [c.column for c in columns if c.treatment == "withhold"],
        "covered by no rule": [c.column for c in columns if not c.rule_id],
    }
    counts = ", ".join(f"{levels[level]} {level}" for level in reversed(LEVELS) if levels[level])
    lines = [f"{model}: {len(columns)} columns ({counts})"]
    lines += [f"  {label}: {_some(names, MAX_NAMES)}" for label, names in groups.items() if names]
    contested = (group for group in people.groups if not group.is_settled)
    return lines + [f"  The audit may block this `individual`. {undeclared(group)}" for group in contested]


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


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
            shown = [f for f in shown if f != "basis"] or shown
            lines.append(
                f"~ {name}: " + ", ".join(f"{f} {old[key][f] or 'none'} -> {new[key][f] or 'none'}" for f in shown)
            )
    more = [f"... and {len(lines) - MAX_CHANGES} more; see the seed."] if len(lines) > MAX_CHANGES else []
    return ["Changes:", *(f"  {line}" for line in lines[:MAX_CHANGES] + more)] if lines else []
