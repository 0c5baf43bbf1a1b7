"""What a column's name, description and settings tell the search for people. Its values have the last word."""

from dbt_understudy.policy.column_profile import ColumnProfile
from dbt_understudy.policy.ruling import Ruling
from dbt_understudy.policy.taxonomy import categories, is_named_as, matching, snake
from dbt_understudy.structure.people.clues import Clue, Meaning

_IDENTIFIERS: dict[str, Meaning] = {
    **dict.fromkeys(("national_id", "account_number", "email", "phone", "user_name"), "personal"),
    **dict.fromkeys(("full_name", "address"), "name"),
    **dict.fromkeys(("first_name", "last_name", "free_text"), "prose"),
    "person_id": "subject",
    "other_person_id": "other_person",
}
_PLACES = ("coordinates", "locality", "country")


def clue_of(column: ColumnProfile, ruling: Ruling, *, is_key: bool) -> Clue:
    category = ruling.found.category
    is_special = category in categories() and "special" in categories()[category].groups
    return Clue(
        name=column.name,
        data_type=column.data_type,
        counts=column.counts,
        meaning=_meaning(column, ruling),
        minimum=int(ruling.thresholds["min_individuals"]),
        is_identifier=ruling.role == "identifier",
        # Treated values are no longer the codes that they were.
        is_cleared=ruling.is_cleared or (ruling.role != "identifier" and bool(ruling.steps)),
        is_key=is_key,
        is_personal=is_special or category in ("income", "credit", "birth_date"),
        holds_dates=column.holds_dates,
        identifies=ruling.identifies,
    )


def _meaning(column: ColumnProfile, ruling: Ruling) -> Meaning:
    category, basis, name = ruling.found.category, ruling.found.basis, snake(column.name, unglue=True)
    if ruling.role == "identifier" and category in _IDENTIFIERS and basis != "individual":
        is_home = category == "person_id" and is_named_as("household", name)
        is_thing = category == "full_name" and is_named_as("thing", name)
        return "household" if is_home else "thing" if is_thing else _IDENTIFIERS[category]
    # Two members of staff are too few for their ids to be replaced, and are people all the same.
    if not ruling.is_cleared and name.endswith("id") and "other_person_id" in matching("names", name):
        return "other_person"
    is_place_code = category == "record_id" and basis == "name" and ruling.found.also & set(_PLACES)
    if category in _PLACES or is_place_code or is_named_as("place", name):
        return "place"
    # `items` and `total_orders` are counts.
    if is_named_as("thing", name) and not (name.endswith("s") and column.data_type != "VARCHAR"):
        return "thing"
    if ruling.role == "identifier":
        return "unknown" if basis in ("values", "individual") else "code"
    is_described = (basis in ("name", "description") or is_named_as("amount", name)) and not is_named_as("code", name)
    return "attribute" if is_described else "unknown"
