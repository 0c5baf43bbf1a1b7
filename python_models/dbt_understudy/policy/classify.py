"""Gives a column its category, from its values, its name, its description and its type."""

import re
from dataclasses import dataclass

from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.taxonomy import categories, content_words, matching, snake
from dbt_understudy.tabular.sql import kind_of

UNCLASSIFIED = "unclassified"
# With no more values than this, "has_phone" is an answer, not a phone.
MAX_ANSWERS = 4
# With no more values than this, "region_id" is a shared label and "child_num" a count: neither is somebody's code.
MAX_LOOKUP_CODES = 100
# The share of values that must look like a category. No list of names is complete, and many places are names too.
MIN_SHARE = 0.3
MIN_SHARES = {"full_name": 0.5, "first_name": 0.6, "last_name": 0.7}


@dataclass(frozen=True)
class Classification:
    category: str = UNCLASSIFIED
    basis: str = ""
    # Further categories that the name or description touches: crop_income is also about crops.
    also: frozenset[str] = frozenset()
    name_words: frozenset[str] = frozenset()
    description_words: frozenset[str] = frozenset()


def classify(column: ColumnProfile, description: str = "") -> Classification:
    name, described = snake(column.name, unglue=True), snake(description)
    by_name, by_description = matching("words", name), matching("words", described)
    category, basis = _best(column, name, described, by_name, by_description)
    also = frozenset([*by_name, *by_description]) - {category}
    return Classification(
        category, basis, also, content_words(name) | content_words(snake(column.name)), content_words(described)
    )


def _best(
    column: ColumnProfile, name: str, described: str, by_name: list[str], by_description: list[str]
) -> tuple[str, str]:
    shaped = [c for c in categories() if column.shares.get(c, 0) >= MIN_SHARES.get(c, MIN_SHARE)]
    # Towns and crops often bear people's names, so a name that says which outranks the look of single words.
    shaped = [c for c in shaped if not (by_name and c in ("first_name", "last_name"))]
    # show_email is a flag. Its values, if they are emails after all, speak for themselves.
    name = "" if re.match(r"(is|has|show|hide|allow|use|same)_", name) else name
    named = [c for c in matching("names", name) if _could_hold(column, c)]
    if shaped and not (named and shaped[0] in MIN_SHARES):
        return shaped[0], "values"
    if named:
        return named[0], "name"
    opening = re.sub(r"^((the|an?|unique|their|\w+_s)_)+", "", described)
    for category in matching("phrases", opening, at_start=True):
        if categories()[category].role == "identifier" and _could_hold(column, category) and is_varied(column):
            return category, "description"
    # ward_name is a ward's name, but loan_officer is a person whatever else the name mentions.
    named_thing = re.search(r"([^_]+)_names?(_|$)|^name_([^_]+)", name)
    likely = [] if named_thing and matching("words", named_thing[1] or named_thing[3]) else matching("likely", name)
    if likely and column.data_type == "VARCHAR" and is_varied(column):
        return likely[0], "name"

    is_text, varied = column.data_type == "VARCHAR", column.counts.distinct > 20
    if is_text and varied and column.mean_words >= 4 and column.distinct_share >= 0.2:
        return "free_text", "values"
    if column.data_type == "UUID" or (is_text and varied and column.distinct_share >= 0.5):
        return "record_id", "values"
    special = [c for c in by_description if "special" in categories()[c].groups]
    if special and not (by_name and "special" in categories()[by_name[0]].groups):
        return special[0], "description"
    if by_name:
        return by_name[0], "name"
    if by_description:
        return by_description[0], "description"
    if column.is_serial and varied and column.distinct_share >= 0.99:
        return "record_id", "values"
    if "degrees" in column.shares:
        return "coordinates", "values"
    if column.data_type == "DATE" or column.data_type.startswith("TIMESTAMP"):
        return "event_date", "type"
    return UNCLASSIFIED, ""


def is_varied(column: ColumnProfile) -> bool:
    return column.counts.distinct > MAX_LOOKUP_CODES or column.distinct_share >= 0.5


def _could_hold(column: ColumnProfile, category: str) -> bool:
    """Whether the column's type and variety bear out an identifying name."""
    if column.data_type == "BOOLEAN" or kind_of(column.data_type) in ("date", "time"):
        return False
    if categories()[category].replacement not in ("fake_code", "fake_phone"):
        return column.data_type == "VARCHAR"
    could_be_a_count = kind_of(column.data_type) == "integer" and re.search(r"(no|nr|num|number)$", column.name.lower())
    if category == "record_id" or could_be_a_count:
        return is_varied(column)
    return column.counts.distinct > MAX_ANSWERS or column.distinct_share >= 0.5
