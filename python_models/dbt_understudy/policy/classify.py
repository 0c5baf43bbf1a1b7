"""Gives a column its category, from its values, its name, its description and its type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.taxonomy import (
    categories,
    content_words,
    groups,
    head_word,
    is_named_as,
    matching,
    snake,
    unknown_word,
)
from dbt_understudy.tabular.sql import is_instant, kind_of

UNCLASSIFIED = "unclassified"
# With no more values than this, "has_phone" is an answer, not a phone.
MAX_ANSWERS = 4
# With no more values than this, "region_id" is a shared label and "child_num" a count: neither is somebody's code.
MAX_LOOKUP_CODES = 100
# With no more values than this, it is no code, however few the rows.
MIN_CODES = 20
# The share of values that must look like a category. No list of names is complete, and many places are names too.
MIN_SHARE, MIN_PEOPLE_SHARE = 0.3, 0.1
MIN_SHARES = {"full_name": 0.5, "first_name": 0.6, "last_name": 0.7}

# These name whatever the table's rows are.
_ROW_NAMES = ("name", "display_name", "handle")


@dataclass(frozen=True)
class Classification:
    category: str = UNCLASSIFIED
    basis: str = ""
    # Further categories that the name or description touches: crop_income is also about crops.
    also: frozenset[str] = frozenset()
    name_words: frozenset[str] = frozenset()
    name_head: str = ""
    description_words: frozenset[str] = frozenset()
    # A word of the name that could make it anything, such as the first of xyz_date.
    unknown_word: str = ""


def classify(column: ColumnProfile, description: str = "", table: str = "") -> Classification:
    name, described, table = snake(column.name, unglue=True), snake(description), snake(table, unglue=True)
    by_name, by_description = matching("columns", name), matching("words", described)
    first = _identifier(column, name, described, by_name, table) or _attribute(column, by_name, by_description)
    by_values = [special for special in groups()["special"] if column.shares.get(special, 0) >= MIN_SHARE]
    category, basis = _raised(first[0], by_values, table) or first
    is_incidental = basis in ("name", "type") and not by_description and _may_be_incidental(category)
    return Classification(
        category,
        basis,
        also=frozenset([first[0], *by_name, *by_description, *by_values]) - {category, UNCLASSIFIED},
        name_words=content_words(name),
        name_head=head_word(name),
        description_words=content_words(described),
        unknown_word=unknown_word(name) if is_incidental else "",
    )


def _special(names: Sequence[str]) -> list[str]:
    return [name for name in names if name in groups()["special"]]


def _raised(category: str, by_values: Sequence[str], table: str) -> tuple[str, str] | None:
    """In a table of diagnoses, `code`, `start` and `cost` are about a diagnosis, and `city` is not."""
    if _special([category]) or (category != UNCLASSIFIED and categories()[category].role == "identifier"):
        return None
    by_table = _special(matching("columns", table)) if category in (UNCLASSIFIED, "event_date", "spending") else []
    by_table += matching("tables", table) if category == UNCLASSIFIED else []
    return (by_values[0], "values") if by_values else (by_table[0], "its table's name") if by_table else None


def _may_be_incidental(category: str) -> bool:
    """Whatever a word such as "cassava" means, cassava_yield is a yield."""
    definition = categories()[category]
    return (
        definition.role != "identifier"
        and "personal" in definition.groups
        and not {"special", "farm"} & {*definition.groups}
    )


def _identifier(
    column: ColumnProfile, name: str, described: str, by_name: list[str], table: str
) -> tuple[str, str] | None:
    """Its category and what shows it, if it is an identifier or a position."""
    shaped = [c for c in categories() if column.shares.get(c, 0) >= MIN_SHARES.get(c, MIN_SHARE) and not _special([c])]
    has_people = column.shares.get("given_and_family", 0) >= MIN_PEOPLE_SHARE
    has_things = column.shares.get("things", 0) >= MIN_SHARE and not (has_people or _names_a_person(name))
    is_a_thing = _names_a_thing(name, table) or has_things
    # Towns and crops often bear people's names, so a name that says which outranks the look of single words.
    shaped = [c for c in shaped if not ((by_name or is_a_thing) and c in ("first_name", "last_name"))]
    shaped = [c for c in shaped if not (is_a_thing and c == "full_name" and not has_people)]
    # show_email is a flag. Its values, if they are emails after all, speak for themselves.
    name = "" if re.match(r"(is|has|show|hide|allow|use|same)_", name) else name
    named = [c for c in matching("names", name) if _could_hold(column, c)]
    named = [c for c in named if not (is_a_thing and name in _ROW_NAMES)]
    if shaped and not (named and (shaped[0] in MIN_SHARES or _special(named[:1]))):
        return shaped[0], "values"
    if named:
        return named[0], "name"
    opening = re.sub(r"^((the|an?|unique|their|\w+_s)_)+", "", described)
    for category in matching("phrases", opening, at_start=True):
        if categories()[category].role == "identifier" and _could_hold(column, category) and is_varied(column):
            return category, "description"
    likely = [] if _names_a_thing(name, table) else matching("likely", name)
    likely = [c for c in likely if not (has_things and c in MIN_SHARES)]
    if likely and column.data_type == "VARCHAR" and is_varied(column):
        return likely[0], "name"

    is_amount = column.numbers == "amounts" or (column.numbers == "whole" and by_name)
    is_text, varied = (
        column.data_type == "VARCHAR" and not (column.holds_dates or is_amount),
        column.counts.distinct > MIN_CODES,
    )
    if is_text and varied and column.mean_words >= 4 and column.distinct_share >= 0.2:
        return "free_text", "values"
    if column.data_type == "UUID" or (is_text and varied and column.distinct_share >= 0.5):
        return "record_id", "values"
    return None


def _names_a_thing(name: str, table: str) -> bool:
    """ward_name is a ward's name and so is `name` in a table of wards. loan_officer and therapist_name are people."""
    if name in _ROW_NAMES:
        return is_named_as("catalogue", table.rpartition("_")[2])
    named = re.search(r"([^_]+)_names?(_|$)|^name_(?:of_|de_|du_|del_)?([^_]+)", name)
    if not named:
        return is_named_as("named_thing", name)
    owner = named[1] or named[3]
    is_a_topic = matching("columns", owner) and not re.search(r"(er|or|ee|ist|ant|ian|ate|ic|man)s?$", owner)
    return not is_named_as("person", owner) and bool(is_a_topic or is_named_as("named_thing", owner))


def _names_a_person(name: str) -> bool:
    """Some customers are firms, and the rest are still people."""
    return any(is_named_as("person", word) for word in name.split("_"))


def _attribute(column: ColumnProfile, by_name: list[str], by_description: list[str]) -> tuple[str, str]:
    if (special := _special(by_description)) and not _special(by_name[:1]):
        return special[0], "description"
    if by_name:
        return by_name[0], "name"
    if by_description:
        return by_description[0], "description"
    if column.is_serial and column.counts.distinct > MIN_CODES and column.distinct_share >= 0.99:
        return "record_id", "values"
    if "degrees" in column.shares:
        return "coordinates", "values"
    if is_instant(column.data_type) or (column.data_type == "VARCHAR" and column.holds_dates):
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
    is_a_lookup = category == "account_number" and column.name.lower().endswith("code")
    if category == "record_id" or could_be_a_count or is_a_lookup:
        return is_varied(column)
    return column.counts.distinct > MAX_ANSWERS or column.distinct_share >= 0.5
