"""It is the policy's text that sets each column's level, once its reading is accepted."""

import pytest

from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.ruling import Lineage
from support.policies import accepted, rules_of
from support.sources import decided

NAMES = (
    "yield_kg",
    "maize_harvest",
    "soil_type",
    "soil_ph",
    "crop",
    "crop_income",
    "age",
    "diagnosis",
    "tractor_hours",
    "queue_length",
)
TABLE = f"select {', '.join(f'range % 7 as {name}' for name in NAMES)} from range(100)"
# Makes every kind of farm and personal data medium, so that both a rise and a fall can be seen.
BASE = "The cooperative may share farm data and personal data with its auditor.\n\n"


def levels(text, *packs):
    rules = accepted(text) + [rule for pack in packs for rule in read_pack(find_policy(pack))]
    return {name: column.sensitivity for name, column in decided(TABLE, rules=rules).items()}


def having(level, text, *packs):
    return {name for name, found in levels(text, *packs).items() if found == level}


def test_the_base_policy():
    assert having("high", BASE) == {"diagnosis", "queue_length"}
    assert having("low", BASE) == set()


@pytest.mark.parametrize(
    "sentence",
    [
        "Yield records must not be disclosed to third parties.",
        "Yield records must not be disclosed to third parties",
        "No party may share harvest figures with anyone outside the cooperative.",
        "The cooperative shall never pass information about members' yields to a buyer.",
        "Disclosure of yield data to third parties is prohibited.",
        "Sharing harvest data with outsiders is forbidden.",
        "It is forbidden to reveal how much a farm harvests.",
        "Harvest quantities shall be kept confidential.",
        "Yield data is strictly confidential.",
        "Under no circumstances may records of yields be given to third parties.",
        "Yields may only be shared with the farmer's consent.",
        "Yields must not appear in any report.",
        "Staff must not provide third parties with yield records.",
        "Third parties shall not be given access to yield records.",
        "Third parties must not receive any harvest records.",
        "Do not publish yields.",
        "Staff must not disclose:\n(a) Yield records that may identify a member.",
        "The following must not be disclosed:\n(a) bank details;\n(b) yield records.",
        "Yield records must not leave the cooperative.",
    ],
)
def test_a_prohibition_makes_yields_high(sentence):
    assert having("high", BASE + sentence) - having("high", BASE) == {"yield_kg", "maize_harvest"}
    cited = decided(TABLE, rules=rules_of(BASE + sentence))["yield_kg"].rule_id
    assert cited == rules_of(BASE + sentence)[-1].clause.rule_id


@pytest.mark.parametrize(
    "sentence",
    [
        "Soil type may be published.",
        "Soil type may be published",
        "SOIL TYPE MAY BE PUBLISHED.",
        "The type of soil on a farm can be made public.",
        "The cooperative is permitted to publish soil types.",
        "Anyone may freely share the soil classification of each plot.",
        "Publication of soil type is allowed.",
        "Soil type is public information.",
        "Information on soil type can be shared openly.",
        "We are free to make soil type publicly available.",
        "Soil type may be released to the public.",
    ],
)
def test_a_permission_to_publish_makes_soil_type_low_and_nothing_else(sentence):
    assert having("low", sentence) == {"soil_type"}
    assert having("high", sentence) == set(NAMES) - {"soil_type"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Soil type may be published if the farmer consents.",
        "Soil type may be published with the farmer's consent.",
        "Soil type may be published unless the farmer objects.",
        "Soil type may be published in aggregated form.",
        "Average soil type may be published.",
        "Soil type may be published to members.",
        "Soil type may be shared with the auditor.",
        "Soil type may be stored.",
        "Farmers may publish their own soil type.",
        "Soil type may not be published.",
        "Soil type need not be published.",
        "Soil type may be published.\n\nSoil data must not be sold.",
        "Soil type may be published:\n(a) after the season; and\n(b) with the farmer's consent.",
        "With the board's approval, the following may be published:\n(a) soil type.",
        "Everything other than soil type may be published.",
    ],
)
def test_anything_less_than_a_plain_permission_leaves_it_protected(sentence):
    assert levels(sentence)["soil_type"] != "low"


def test_freeing_crops_does_not_free_crop_income():
    assert having("low", "Crop data may be published.") == {"crop"}


def test_data_that_no_category_knows_is_matched_by_its_words():
    assert having("low", "Queue length may be published.") == {"queue_length"}
    column = decided(TABLE, rules=rules_of("Queue lengths must not be shared."))["queue_length"]
    assert (column.category, column.basis, bool(column.rule_id)) == ("unclassified", "the rule names it", True)


def test_a_document_cannot_lower_what_a_pack_protects():
    assert levels("The clerk must sign the form.", "gdpr") == levels("Age and diagnosis may be published.", "gdpr")
    assert levels("The clerk must sign the form.", "gdpr")["age"] == "medium"


def test_an_exception_is_left_out_of_a_prohibition():
    found = levels("Farm data, except yields, must not be disclosed.\n\nYields may be published.")
    assert (found["yield_kg"], found["soil_type"]) == ("low", "high")


def test_duties_are_kept_apart():
    text = "We must obtain consent first.\n\nRecords shall be deleted after two years.\n\nYields must not be sold."
    assert [rule.duty for rule in rules_of(text)] == ["consent", "retention", ""]


def test_a_stray_word_lowers_nothing():
    assert having("high", "Contracts shall use the language of the age.\n\nThe data may be published.") == set(NAMES)


def test_a_ban_on_sharing_the_data_covers_all_of_it():
    assert having("high", BASE + "The data must not be shared.") == set(NAMES)


@pytest.mark.parametrize(
    "lead_in",
    ["With the farmer's consent:", "If a member leaves:", "The following rules shall apply where data is shared:"],
)
@pytest.mark.parametrize("spelling", [str, str.lower])
def test_whole_rules_under_a_condition_keep_both_their_data_and_the_condition(lead_in, spelling):
    items = spelling("\n(a) Yield records must not be disclosed;\n(b) Soil type may be published.")
    assert levels(BASE + lead_in + items)["yield_kg"] == "high"
    assert levels(lead_in + items)["soil_type"] == "medium"


@pytest.mark.parametrize(
    ("description", "level"), [("Rainfall", "low"), ("Whether evicted after low rainfall", "high")]
)
def test_a_word_in_a_description_does_not_free_a_column(description, level):
    lineage = {"q": Lineage("q", description=description)}
    found = decided(
        "select range % 7 as q from range(99)", rules=accepted("Rainfall may be published."), lineage=lineage
    )
    assert found["q"].sensitivity == level
