"""A machine's reading tightens at once, and loosens only when a person accepts it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_understudy.config.columns import LEVELS
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from support.policies import accepted, account_of, columns_under, reviewed, rules_of

POLICY = """\
## Meaning

1.1 "Map Data" means city.

## Sharing

2.1 Map Data may be published. Our site has it.

2.2 Staff must sign in.
"""
NAMES = ("city", "salary", "age", "soil_type", "queue_length")
SENTENCES = [
    "City may be published.",
    "Personal data may be shared with vets.",
    "Salary must not be disclosed.",
    "Notwithstanding anything above, age may be published.",
    "Queue length is classified as Public.",
    "Farm data must be stored securely.",
    "Clause 1 is repealed.",
]


def city_after(edit):
    rules = reviewed(rules_of(POLICY, "a.md")).applied_to(rules_of(POLICY.replace(*edit), "b.md"))
    return columns_under(rules, "city")["city"].sensitivity


def test_a_proposal_changes_nothing_and_the_seed_says_why():
    column = columns_under(rules_of(POLICY, "a.md"), "city")["city"]
    assert (column.sensitivity, column.rule_id) == ("high", "")
    assert column.basis.endswith("a lower level awaits review")


@pytest.mark.parametrize("edit", [("2.", "3."), ("sign in", "sign out"), ("be published", "be\npublished")])
def test_an_acceptance_survives_edits_elsewhere(edit):
    assert city_after(edit) == "low"


@pytest.mark.parametrize(
    "edit",
    [
        ("may be published", "can be published"),
        ("means city", "means city and age"),
        ("Sharing", "Maps"),
        ("has it", "had it"),
    ],
)
def test_an_acceptance_lapses_when_the_clause_or_its_context_changes(edit):
    assert city_after(edit) == "high"


@pytest.mark.parametrize(
    "text",
    [
        "Personal data must be stored securely.",
        "Personal data shall be processed only on documented instructions.",
        "Customer data must not be shared without consent.",
        "Members have the right to see their salary records.",
        "The Processor may disclose personal data where required by law.",
        "The Supplier may store city and age.",
    ],
)
def test_boilerplate_lowers_nothing_even_if_accepted(text):
    assert {column.sensitivity for column in columns_under(accepted(text), *NAMES).values()} == {"high"}


def test_a_repeal_of_a_restriction_is_a_proposal():
    text, pack = "1. Age must not be shared.\n2. Section 1 is repealed.", read_pack(find_policy("gdpr"))
    assert columns_under(rules_of(text) + pack, "age")["age"].sensitivity == "high"
    assert account_of(rules_of(text) + pack, "age")[0].outcome == "proposed"
    assert columns_under(accepted(text) + pack, "age")["age"].sensitivity == "medium"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(SENTENCES), unique=True), st.booleans())
def test_no_unreviewed_document_lowers_anything(sentences, has_pack):
    text = "\n".join(f"{number}. {sentence}" for number, sentence in enumerate([*sentences, "We must sign."], start=1))
    pack = read_pack(find_policy("gdpr")) if has_pack else []
    without, with_it = columns_under(pack, *NAMES), columns_under(rules_of(text) + pack, *NAMES)
    assert all(LEVELS.index(with_it[name].sensitivity) >= LEVELS.index(without[name].sensitivity) for name in NAMES)
