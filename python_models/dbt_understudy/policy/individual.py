"""Works out which column says whose row it is, where the user has not."""

from collections.abc import Collection, Mapping, Sequence

from dbt_understudy.domain.source import MIN_INDIVIDUALS
from dbt_understudy.policy.classify import classify
from dbt_understudy.policy.evidence import Evidence

_PERSONAL = ("other_person_id", "national_id", "account_number", "email", "phone", "full_name", "user_name")


def propose_key(table: Sequence[Evidence]) -> str | None:
    """The column most likely meant as the key. A few duplicates do not rule it out: they are a fault to report."""
    ranked = []
    for column in table:
        found = classify(column)
        is_named = found.basis == "name"
        is_code = found.category in ("person_id", "other_person_id", "record_id")
        if (
            is_code
            and column.counts.present == column.counts.rows
            and column.distinct_share >= (0.98 if is_named else 1)
        ):
            ranked.append(((is_named, column.counts.distinct), column.name))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def default_individual(table: Sequence[Evidence], category: Mapping[str, str], keys: Collection[str]) -> str | None:
    """A person's id comes before the key: counting by `order_id` would take one customer's orders for many people."""
    subjects = [c for c in table if category[c.name] == "person_id" and 2 * c.counts.present > c.counts.rows]
    whole = [c for c in table if c.counts.present == c.counts.rows]
    # Counting by a repeated email or name only adds protection, provided that enough individuals remain to audit.
    repeated = [
        c for c in whole if category[c.name] in _PERSONAL and MIN_INDIVIDUALS <= c.counts.distinct < c.counts.rows
    ]
    candidates = subjects or repeated or [c for c in whole if c.name in keys]
    best = max(candidates, key=lambda column: column.counts.distinct, default=None)
    return best.name if best else None
