"""A clause is read with its tables, definitions, references, headings and neighbours."""

import io

import docx
import pytest

from support.policies import accepted, account_of, columns_under, rules_of
from support.project import SHARED_DATA

NAMES = ("salary", "city", "soil_type")
GRADED = {"salary": "high", "city": "medium", "soil_type": "low"}
# It lowers every ordinary column, so that a restriction which is missed shows.
SHARED = "\n\n# Audit\n\nPersonal data and farm data may be shared with the auditor."


def levels(text, name="policy.md", names=NAMES):
    return {name: column.sensitivity for name, column in columns_under(accepted(text, name), *names).items()}


def word_table():
    document = docx.Document()
    rows = [("Class", "Examples"), ("Secret", "Wages"), ("Internal", "Town"), ("Public", "Soil types")]
    for row, texts in zip(document.add_table(4, 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "| Class | Examples |\n|-|-|\n| Restricted | pay |\n| Internal use | town |\n| Open | soil type |"),
        ("a.md", "Field | Level\n-|-\nSALARY | RED\nCity | AMBER\nsoil_type | GREEN"),
        ("a.md", "| Secret | Internal | Public |\n|-|-|-|\n| Remuneration | City | Soil type |"),
        (
            "a.md",
            "| Item | Partners | Publish? |\n|-|-|-|\n| Pay | No | No |\n| City | Yes | No |\n"
            "| Soil type | Yes | Yes |",
        ),
        (
            "a.md",
            "| Data | Rule |\n|-|-|\n| Pay | Never share |\n| City | Members only |\n| Soil type | May be published |",
        ),
        ("a.txt", "Class\tData\nConfidential\tsalary\nInternal\tcity\nPublic\tsoil type"),
        (
            "a.html",
            "<table><tr><td>Secret<td><ul><li>Pay</ul><tr><td>Internal<td>City<tr><td>Public<td>Soil type</table>",
        ),
        ("a.docx", word_table()),
        ("a.md", "## Level 3: Secret\n\n- Pay\n\n## Internal\n\nExamples: city.\n\n## Public data\n\n- Soil type"),
        ("a.md", "Confidential: wages.\n\nInternal: city.\n\nPublic: soil type."),
        ("a.md", "- Pay (restricted)\n- City (internal)\n- Soil type (public)"),
        ("a.md", "Pay is classified as Secret. City is classed as Internal. Soil type is marked Public."),
        (
            "a.md",
            "| Field | Tier |\n|-|-|\n| Pay | Tier A |\n| City | Tier B |\n| Soil type | Tier C |\n\n"
            "Tier A data must not be shared. Tier B data may be shared with vets. Tier C data may be published.",
        ),
    ],
    ids=range(13),
)
def test_classes_of_data_in_any_shape(name, text):
    assert levels(text, name) == GRADED


@pytest.mark.parametrize(
    "text",
    [
        '"Closed Items" means pay and rent.\n\nThe Buyer shall not disclose Closed Items.',
        '"Inner Data" means pay.\n\n"Outer Data" means rent and Inner Data.\n\nOuter Data must not be disclosed.',
        'We hold pay and rent (the "Figures"). Nobody may disclose the Figures.',
        "1.1 We hold salary and rent.\n\n1.2 The data listed in clause 1.1 must not be shared.",
        "The items in Schedule 2 must not be shared.\n\n## Schedule 2\n\n- Rent\n- Salary",
        "1.1 Rent must not be shared.\n\n1.2 Clause 1.1 also applies to salary.",
        "We collect each member's salary. It must never be disclosed.",
        "## Never share\n\n- Salary\n- Rent",
        "The following must not be shared without a court order:\n\n- rent;\n- salary.",
        "May we publish salaries? No.",
        "We do not disclose what anyone earns.",
        "Salaries are never published.",
        "Rent must not be disclosed. The same goes for salary.",
        "Deleted salary records must not be disclosed.",
        "Keep remuneration confidential.",
        "Les salaires ne doivent jamais être communiqués à des tiers.",
    ],
)
def test_a_restriction_is_followed_to_its_data(text):
    assert levels(text + SHARED) == {"salary": "high", "city": "medium", "soil_type": "medium"}


@pytest.mark.parametrize(
    "text",
    [
        "Salary may be published. The Board must approve it first.",
        "Salary may be published. This does not apply to apprentices.",
        "Salary may be published.\n\n# Other\n\nNothing may be published without consent.",
        "Salary may be published.\n\n# Other\n\nConsent must be obtained before salaries are published.",
        "1.1 Salary may be published.\n\n1.2 Staff must sign in.\n\n1.3 Clause 1.1 applies only to directors.",
        "## Internal use\n\nSalary may be published.",
        "## Draft rules\n\nSalary may be published.",
        "## Section 2 (revoked)\n\nSalary may be published.",
        "1.1 Salary may be published.\n\n1.2 Clause 1.1 no longer applies.",
        "Salary may be published in the staff newsletter.",
        "Average rents and salaries may be published.",
        "The salaries and rents of senior managers may be published.",
        '"Open Items" means rent and all farm data other than salary.\n\nOpen Items may be published.',
        "| Class | Examples |\n|-|-|\n| Public | rent, salary (aggregated only) |",
        "| Field | Priority |\n|-|-|\n| Salary | Low |\n\nStaff must sign in.",
    ],
)
def test_a_permission_is_no_wider_than_its_context(text):
    assert levels(text)["salary"] != "low"


@pytest.mark.parametrize(
    "text",
    [
        "1.1 Personal data must not be disclosed.\n\n1.2 Despite clause 1.1, city may be published.",
        "1.1 Subject to clause 1.2, personal data must not be disclosed.\n\n1.2 City may be published.",
        "1.1 Personal data must not be disclosed.\n\n1.2 Nothing in clause 1.1 prevents us from publishing the city.",
        "Personal data must not be disclosed. However, city may be published.",
        "City may be published. All other personal data must not be disclosed.",
        "1.1 City must not be disclosed.\n\n1.2 Clause 1.1 is repealed.\n\n1.3 City may be published.",
    ],
)
def test_a_permission_prevails_only_where_the_text_says_so(text):
    assert [levels(text)[name] for name in ("city", "salary")] == ["low", "high"]
    assert levels("Personal data must not be disclosed.\n\n# Maps\n\nCity may be published.")["city"] == "high"


@pytest.mark.parametrize(
    ("text", "name", "treated"),
    [
        ("Dates of birth must be reduced to the year.", "date_of_birth", "cut to the year"),
        ("Only the year of birth may be released.", "date_of_birth", "cut to the year"),
        ("Give admission dates as month and year only.", "admission_date", "cut to the month"),
        ("Only the first three characters of a postcode may be shared.", "postcode", "cut to 3 characters"),
        ("Cut postcodes to four characters, and dates of birth to the year.", "postcode", "cut to 4 characters"),
        ("Cut postcodes to four characters, and dates of birth to the year.", "date_of_birth", "cut to the year"),
        ("Pay may be published in bands of £2,500.", "salary", "in bands of 2500"),
        ("Ages shall be reported in five-year bands.", "age", "in bands of 5"),
        ("Ages over 89 must be grouped into one class.", "age", "capped at 90"),
        ("Coordinates must be rounded to two decimal places.", "latitude", "on a grid of 0.01"),
        ("| Field | Handling |\n|-|-|\n| Date of birth | Year only |", "date_of_birth", "cut to the year"),
        ("| Field | Handling |\n|-|-|\n| Religion | Remove |", "faith", "suppressed"),
        ("HIV status must not be included in any release, even in synthetic form.", "hiv_test_result", "suppressed"),
        ("Remove email addresses from every extract.", "email", "suppressed"),
        ("HIV status must not be included in any release.", "age", ""),
        ("Salaries must not be disclosed.", "salary", ""),
        ("Salaries must be deleted after six years.", "salary", ""),
        ("Salaries must be shown in bands of 100.", "bonus", ""),
    ],
)
def test_an_instruction_is_carried_out_before_any_review(text, name, treated):
    assert columns_under(rules_of(text, "a.md"), name)[name].treated == treated


@pytest.mark.parametrize(
    ("text", "minimum"),
    [
        ("Cells under 31 must be suppressed.", 31),
        ("Counts of thirty or fewer must not be reported.", 31),
        ("Each published group must have at least 31 people.", 31),
        ("No statistic may be based on fewer than 31 farms.", 31),
        ("The minimum cell size is 31.", 31),
        ("Counts between 1 and 30 shall be masked.", 31),
        ("A firm with fewer than 250 employees need not publish a report.", 20),
        ("Records of children under 31 years must not be shared.", 20),
    ],
)
def test_small_cells(text, minimum):
    assert columns_under(rules_of(text), "city")["city"].min_individuals == minimum


def test_a_cap_on_epsilon():
    [rule] = rules_of("Releases must use differential privacy, with an epsilon of at most 0.5.")
    assert rule.engine_terms.max_epsilon == 0.5


def test_every_restricting_clause_has_an_outcome():
    text = (
        "# Rules\n\n1. Salary must not be shared.\n2. Rainfall must not be shared.\n3. Staff must obtain consent.\n"
        "4. Postcodes must be generalised to the district.\n5. City may be published.\n6. Age may be published.\n"
        "7. Section 6 is repealed.\n"
    )
    entries = account_of(rules_of(text, "a.md"), "salary", "postcode", "city", "age")
    assert [entry.outcome for entry in entries] == [
        "applied",
        "other data",
        "duty",
        "not understood",
        "proposed",
        "repealed",
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Postcodes must be generalised to the district.", "no treatment does what it asks"),
        ("Records of customers who opted out must be excluded from every release.", "some people's rows"),
        ("Die Postleitzahl darf unter keinen Umständen an Dritte gegeben werden.", "not in English"),
        ("The data listed in Annex 4 must not be disclosed.", "a part that this document does not have"),
        ("Postcodes must not be more precise than a district.", "no treatment does what it asks"),
        ("No postcodes outside the building.", "wording was not understood"),
        ("HIV status must be removed from every extract.", "no column is named for the data"),
        ("Releases must use an epsilon of at most 0.001.", "no engine takes its epsilon"),
    ],
)
def test_what_cannot_be_applied_stops_until_it_is_reviewed(text, problem):
    text = f"All of the staff must sign in at the desk.\n\n{text}"
    [stop] = [entry for entry in account_of(rules_of(text), "postcode", "diagnosis") if entry.stops_sync]
    assert problem in stop.problem
    assert not any(entry.stops_sync for entry in account_of(accepted(text), "postcode", "diagnosis"))


def test_an_instruction_that_is_not_understood_withholds_even_once_accepted_and_spares_other_tables():
    text = "Postcodes must be generalised to the district."
    assert columns_under(accepted(text), "postcode")["postcode"].treatment == "withhold"
    assert not any(entry.stops_sync for entry in account_of(rules_of(text), "salary"))


def test_a_statute_is_located_by_its_own_numbers():
    letters = "".join(f"({letter}) A term shall be defined.\n" for letter in "abcdefghijklmnopqrstu")
    text = (
        f'2150.140. Definitions\n{letters}(v) (1) "Personal information" includes:\n(A) Geolocation data.\n(B) Salary.'
    )
    rules = rules_of(text)
    cited = columns_under(rules, "salary")["salary"].rule_id
    assert [rule.clause.location for rule in rules if rule.id == cited] == ["§ 2150.140(v)(1)(B)"]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (
            "gdpr.txt",
            {"diagnosis": "Article 9(1)", "convictions": "Article 10", "city": "Article 4(1)", "soil_type": None},
        ),
        (
            "hipaa.pdf",
            {"postcode": "§ 164.514(b)(2)(i)(B), page 97", "admission_date": "§ 164.514(b)(2)(i)(C), page 97"},
        ),
    ],
)
def test_the_clause_cited_in_a_real_law(document, expected):
    path = SHARED_DATA.parent / "policies" / document
    if not path.exists():
        pytest.skip(f"../shared/policies/{document} is not beside this checkout")
    rules = rules_of(path.read_bytes(), document)
    places = {rule.id: rule.clause.location for rule in rules}
    assert {name: places.get(column.rule_id) for name, column in columns_under(rules, *expected).items()} == expected
    assert not any(entry.outcome == "proposed" for entry in account_of(rules, *expected))


@pytest.mark.parametrize(
    ("text", "name", "treated"),
    [
        ("Do two things before you send the file:\n\n1. Drop the salary.\n2. Check it.", "salary", "suppressed"),
        (
            "Before the file is shared, keep only the year of birth dates, and delete the salary.",
            "salary",
            "suppressed",
        ),
        ("Salaries are erased before anyone gets the data.", "salary", "suppressed"),
        ("Strip out the salary; that column must not be seen.", "salary", "suppressed"),
        ("Group starting salaries into ranges 2,500 wide.", "starting_salary", "in bands of 2500"),
        ("Salaries must be deleted after seven years.", "salary", ""),
    ],
    ids=range(6),
)
def test_an_order_is_found_in_a_list_and_beside_another_clause(text, name, treated):
    assert columns_under(rules_of(text), name)[name].treated == treated


@pytest.mark.parametrize(
    "text",
    [
        "Staff data may be shared with vets, with the exception of the following, which stay secret:\n\n- salary",
        "1.1 City may be shared with vets.\n1.2 We hold salary.\n1.3 The data in the preceding clause is confidential.",
        "We ask for city and salary. The former may be shared with vets. The latter must never be shared.",
        "City may be shared with vets. We must publish a description of how we set bonuses and salaries.",
        "| | City | Salary |\n|-|-|-|\n| Class | Internal | Secret |",
        "| Field | Tier |\n|-|-|\n| City | 2 |\n| Pay | 3 |\n\n"
        "Tier 2 data may be shared with vets. Tier 3 data is secret.",
        "Sec. 4. Records.\n(a) We hold:\n(1) the city; and\n(2) the salary.\n"
        "(b) Information described in subsection (a)(1) may be shared with vets.",
    ],
    ids=range(7),
)
def test_a_permission_reaches_its_own_data_and_not_its_neighbour(text):
    assert levels(text, names=("city", "salary")) == {"city": "medium", "salary": "high"}
