"""From a sentence to its rules."""

import pytest

from support.policies import clauses_of

# Each document needs one rule, or it is refused.
ANCHOR = "\n\nThe clerk must sign the form."

TYPES = {
    "obligation": [
        "The processor shall delete the data within a month.",
        "Buyers must keep a log of each request.",
        "Provider will notify Customer of any incident.",
        "The recipient agrees to return all copies.",
        "Staff are required to lock the archive.",
        "The controller shall, not later than one month after the request, reply in writing.",
        "The auditor has to report twice a year.",
        "The board shall apply the same tariff to every member.",
        "Records that may identify a farmer must be encrypted.",
        "If a buyer cannot pay, the cooperative shall cancel the order.",
        "The licensee is responsible for the security of its copies.",
        "The vendor shall not only store the data but also index it.",
    ],
    "permission": [
        "The farmer can provide data to a buyer.",
        "Soil type may be published.",
        "Members are allowed to inspect the register.",
        "The cooperative shall be permitted to share totals.",
        "The processor is not required to keep backups.",
        "A buyer need not give reasons.",
        "Researchers may, if they wish, copy the tables.",
        "The manager is free to choose the format.",
    ],
    "prohibition": [
        "Contracts must not be amended without the prior consent of the data originator.",
        "No party may sell the data.",
        "No personal data shall be transferred abroad.",
        "Neither party shall disclose the terms.",
        "The processor shall in no event copy the register.",
        "In no event shall the buyer contact a member.",
        "Under no circumstances may staff export the table.",
        "The recipient may only use the data for research.",
        "Data may be used only for billing.",
        "Only the treasurer may see loan balances.",
        "The controller shall, in no case, reveal a member's address.",
        "The buyer shall not, except as the law requires, keep a copy.",
        "Members cannot share their passwords.",
        "Resale of the data is prohibited.",
        "It is forbidden to photograph the ledger.",
        "Staff are not permitted to take records home.",
        "The buyer shall have no right to sublicense the data.",
        "The recipient agrees not to identify any farmer.",
        "The recipient agrees that it will not identify any farmer.",
        "Do not email member lists.",
        "Staff must never discuss a diagnosis.",
        "The vendor won't sell your data.",
        "The agent shall disclose no names.",
        "Unless the board agrees, no member may copy the register.",
    ],
    "entitlement": [
        "The data subject shall have the right to obtain a copy.",
        "Each member has the right to object.",
        "A farmer is entitled to compensation.",
        "The member shall have the right not to be profiled.",
        "The cooperative reserves the right to audit the buyer.",
    ],
    None: [
        "This agreement shall apply from 1 May 2027.",
        "Paragraph 1 shall not apply to totals.",
        '"Data" shall mean any record of a farm.',
        "Yields may vary from year to year.",
        "A leak may result in serious harm.",
        "Such records may include names and addresses.",
        "Rainfall may be higher in the north.",
        "Nothing in this agreement shall limit a member's rights.",
        "The cooperative was founded in May.",
        "Records that may identify a farmer are personal data.",
        "This clause shall be without prejudice to clause 4.",
        "Drought can reduce harvests.",
    ],
}


@pytest.mark.parametrize(("sentence", "expected"), [(s, kind) for kind, each in TYPES.items() for s in each])
def test_deontic_type(sentence, expected):
    assert [clause.type for clause in clauses_of(sentence + ANCHOR)[:-1]] == ([expected] if expected else [])


def test_the_parts_of_a_rule():
    sentence = "If a buyer asks, the cooperative must not disclose yield records to it, unless the farmer consents."
    [clause] = clauses_of(sentence)
    assert clause.model_dump(exclude={"rule_id", "location", "sentence"}, exclude_defaults=True) == {
        "type": "prohibition",
        "trigger": "must not",
        "position": sentence.index("must not"),
        "who": "the cooperative",
        "action": "disclose yield records to it",
        "data": "yield records",
        "conditions": "If a buyer asks",
        "exceptions": "unless the farmer consents",
    }


@pytest.mark.parametrize(
    ("sentence", "trigger"),
    [("No party may sell it.", "no party may"), ("We shall in no event sell it.", "shall in no event")],
)
def test_a_distant_negation_is_part_of_the_trigger(sentence, trigger):
    [clause] = clauses_of(sentence)
    assert (clause.trigger, clause.position) == (trigger, sentence.lower().index(trigger))


def test_two_rules_in_one_sentence():
    found = clauses_of("Soil type may be published, but yield records must not be disclosed.")
    assert [(c.type, c.data) for c in found] == [("permission", "Soil type"), ("prohibition", "yield records")]
    assert found[0].rule_id != found[1].rule_id


def test_a_lead_in_binds_each_item():
    found = clauses_of(
        "Article 7\n\n1. The processor shall not:\n(a) sell yield records;\n(b) share names; or\n(c) keep copies."
    )
    assert [(c.type, c.location, c.data) for c in found] == [
        ("prohibition", "Article 7(1)(a)", "yield records"),
        ("prohibition", "Article 7(1)(b)", "names"),
        ("prohibition", "Article 7(1)(c)", "copies"),
    ]


def test_a_list_of_conditions_belongs_to_one_rule():
    [clause] = clauses_of("Yields may be published if:\n(a) the farmer consents; and\n(b) the board agrees.")
    assert "the farmer consents" in clause.conditions
    assert "the board agrees" in clause.conditions


def test_ids_survive_edits_elsewhere_and_follow_edits_within():
    [before] = clauses_of("1. Buyers must not resell data.")
    after = clauses_of("# Terms\n\n1. Staff must sign in.\n2. Buyers must *not* resell\n   data.", "other.md")
    assert (after[1].rule_id, after[1].location) == (before.rule_id, "Section 2")
    assert clauses_of("Buyers must not resell names.")[0].rule_id != before.rule_id
    assert len({clause.rule_id for clause in clauses_of("Staff must sign in.\n\nStaff must sign in.")}) == 2
