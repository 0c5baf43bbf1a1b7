"""Gives a column its category, from its values first and then its name."""

import re
from dataclasses import dataclass
from functools import cache

from dbt_understudy.domain.sql import kind_of
from dbt_understudy.policy.evidence import Evidence
from dbt_understudy.policy.rulebook import taxonomy

UNCLASSIFIED = "unclassified"
# With no more values than this, "has_phone" is an answer, not a phone.
MAX_ANSWERS = 4
# With no more values than this, "region_id" is a shared label and "child_num" a count: neither is somebody's code.
MAX_LOOKUP_CODES = 100


@dataclass(frozen=True)
class Classification:
    category: str
    basis: str


def classify(column: Evidence) -> Classification:
    is_text = column.data_type == "VARCHAR"
    for category, share in column.pattern_shares.items():
        if is_text and share >= 0.5:
            return Classification(category, "values")

    named = next((c for c in _named_categories(column.name) if _could_hold(column, c)), None)
    if named and taxonomy().categories[named].role == "identifier":
        return Classification(named, "name")

    varied = column.counts.distinct > 20
    if is_text and varied and column.mean_words >= 4 and column.distinct_share >= 0.2:
        return Classification("free_text", "values")
    if column.data_type == "UUID" or (is_text and varied and column.distinct_share >= 0.5):
        return Classification("record_id", "values")
    if named:
        return Classification(named, "name")
    if column.is_serial and varied and column.distinct_share >= 0.99:
        return Classification("record_id", "values")
    return Classification(UNCLASSIFIED, "")


def _could_hold(column: Evidence, category: str) -> bool:
    """Whether the column's type and variety bear out an identifying name."""
    definition = taxonomy().categories[category]
    if definition.role != "identifier":
        return True
    if column.data_type == "BOOLEAN" or kind_of(column.data_type) in ("date", "time"):
        return False
    if definition.replacement not in ("fake_code", "fake_phone"):
        return column.data_type == "VARCHAR"
    if column.distinct_share >= 0.5:
        return True
    could_be_a_count = kind_of(column.data_type) == "integer" and re.search(r"(no|nr|num|number)$", column.name.lower())
    return column.counts.distinct > (MAX_LOOKUP_CODES if category == "record_id" or could_be_a_count else MAX_ANSWERS)


def _named_categories(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)
    snake = re.sub(r"[\W_]+", "_", spaced.lower()).rstrip("_0123456789").lstrip("_")
    return [category for category, pattern in _name_patterns().items() if pattern.fullmatch(snake)]


@cache
def _name_patterns() -> dict[str, re.Pattern[str]]:
    known = taxonomy()
    patterns = {}
    for name, category in known.categories.items():
        choices = "|".join([*category.names, *(f"(.*_)?({word})(_.*)?" for word in category.words)])
        for list_name, words in known.model_dump(exclude={"categories"}).items():
            choices = choices.replace(f"{{{list_name}}}", f"({'|'.join(words)})")
        patterns[name] = re.compile(choices)
    return patterns
