import subprocess
import sys

import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.config.model_config import is_marked
from dbt_understudy.policy.classify import classify
from dbt_understudy.policy.column_profile import gather
from dbt_understudy.policy.files import find_policy, policy_files
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.policy.ruling import Lineage
from dbt_understudy.policy.seed import parse_row, read_seed, write_seed
from dbt_understudy.storage.layout import Layout
from support.people import people
from support.policies import rules_of
from support.sources import decided, relation


@pytest.mark.parametrize(
    ("name", "values", "category"),
    [
        ("contact", "'a' || range || '@b.org'", "email"),
        ("x", "'+44 20 7946 ' || (1000 + range)", "phone"),
        ("x", "'123-45-' || (1000 + range % 3)", "national_id"),
        ("x", "'K' || range", "record_id"),
        ("x", "range + 5000", "record_id"),
        ("x", "'the quick brown fox number ' || range", "free_text"),
        ("HomePhone2", "700000000 + range * 7", "phone"),
        ("FirstName", "['Al', 'Bo'][range % 2 + 1]", "first_name"),
        ("CustomerID", "range % 30", "person_id"),
        ("has_phone", "['y', 'n'][range % 2 + 1]", "unclassified"),
        ("child_num", "range % 9", "family"),
        ("region_id", "range % 12", "locality"),
        ("crop_name", "['maize', 'rice'][range % 2 + 1]", "crop"),
        ("salary", "range + 5000", "income"),
        ("x", "['4111111111111111', '5500005555555559', '4012888888881881'][range % 3 + 1]", "account_number"),
        ("x", "'GB82 WEST 1234 5698 7654 ' || (10 + range % 9)", "account_number"),
        ("x", "(10 + range % 20) || ' Mill Road'", "address"),
        ("x", "'-1.2' || (100 + range) || ', 36.8' || (100 + range)", "coordinates"),
        (
            "team",
            "['Mary', 'John', 'Amina', 'Peter'][range % 4 + 1] || ' ' || ['Ode', 'Kim', 'Roy'][range % 3 + 1]",
            "full_name",
        ),
        ("colour", "['Rose', 'Violet', 'Amber'][range % 3 + 1]", "unclassified"),
        ("yield", "if(range % 2 = 0, 'none', 'a' || range || '@b.org')", "email"),
        ("x", "date '2020-01-01' + range::int", "event_date"),
        ("custTelNo", "'x' || range % 30", "phone"),
        ("DOB", "date '1990-01-01' + range::int", "birth_date"),
        ("annualincome", "range % 30", "income"),
        ("pt_dx1", "range % 30", "health"),
        ("percentage", "range % 30", "unclassified"),
        ("ward_name", "'w' || range % 120", "locality"),
        ("approved_by", "'u' || range % 120", "full_name"),
        ("page_views", "range % 50", "unclassified"),
    ],
)
def test_categories(name, values, category):
    assert decided(f'select {values} as "{name}" from range(300)')[name].category == category


@pytest.mark.parametrize(
    ("columns", "keys", "expected"),
    [
        ("range as order_id, range % 90 as customer_id", ["order_id"], ["customer_id"]),
        ("range as farmer_id, range % 90 as household_id", ["farmer_id"], ["farmer_id"]),
        ("range as visit_id, range % 20 as doctor_id", ["visit_id"], ["visit_id"]),
        ("range as order_id, range % 550 || '@a.org' as sent_to", ["order_id"], ["sent_to"]),
        ("range * 1.5 as ticket", ["ticket"], ["ticket"]),
        ("range % 7 as weekday", [], []),
    ],
)
def test_the_default_individual(columns, keys, expected):
    found = decided(f"select {columns} from range(600)", keys=keys).values()
    assert [column.column for column in found if column.is_individual and column.is_replaced] == expected


def test_the_strictest_rule_wins_and_any_rule_can_tighten():
    pack = """
    format: 1
    rules:
      - {id: lax, location: "1", categories: [age], sensitivity: low, max_attack_accuracy: 0.7}
      - {id: firm, location: "2", categories: [age], sensitivity: medium, max_ks: 0.9}
    """
    rules = rules_of(pack, "pack.yml")
    columns = decided(people(), rules=rules)
    age = columns["age"]
    assert (age.rule_id, age.min_individuals, age.max_ks, age.max_attack_accuracy) == ("firm", 10, 0.05, 0.7)
    assert (columns["region"].sensitivity, columns["region"].rule_id) == ("high", "")
    assert columns["full_name"].treatment == "fake_full_name"


@pytest.mark.parametrize(
    ("column", "name", "value"),
    [
        ("age", "sensitivity", "low"),
        ("age", "max_ks", 0.2),
        ("age", "max_attack_excess", 0.5),
        ("full_name", "role", "insensitive"),
    ],
)
def test_loosening_needs_a_reason(column, name, value):
    with pytest.raises(UnderstudyError, match=f"people.{column}: setting `{name}` loosens the policy"):
        decided(people(), overrides={column: {name: value}})
    allowed = decided(people(), overrides={column: {name: value, "reason": "It is public"}})[column]
    assert getattr(allowed, name) == value
    assert allowed.basis.endswith("It is public")


def test_tightening_needs_none_and_names_ignore_case():
    age = decided(people(), overrides={"AGE": {"sensitivity": "high", "max_ks": 0.01}})["age"]
    assert (age.min_individuals, age.max_ks, age.max_attack_excess) == (20, 0.01, 0.02)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"keys": ["person_id"], "overrides": {"person_id": {"role": "insensitive", "reason": "r"}}},
            "always an identifier",
        ),
        ({"overrides": {"age": {"sensitivity": "hgih"}}}, "'low', 'medium' or 'high'"),
        ({"overrides": {"age": {"max_ks": 5}}}, "less than or equal to 1"),
        ({"overrides": {"age": "high"}}, "`name: value` pairs"),
        ({"settings": {"rows": 0}}, "`rows` is not valid"),
        ({"settings": {"engine": "copula"}}, "Choose from: gan"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(UnderstudyError, match=message):
        decided(people(), **options)


def test_a_misspelt_meta_key_is_not_ignored():
    with pytest.raises(UnderstudyError, match='Did you mean "understudy"'):
        is_marked({"understuddy": {}}, "here")
    assert not is_marked({"owner": "us", "understudy": False}, "here")


RULE = "{id: a, location: '1', categories: [health], sensitivity: low}"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yml", "format: 1\nrules: []", "it has no rules"),
        (
            "a.yml",
            "format: 1\nrules: [{id: a, location: '1', categories: [age]}]",
            "both `categories` and `sensitivity`",
        ),
        ("a.yml", "rules: [", "not valid YAML"),
        ("a.yml", "format: 2\nrules: []", "`format` is not valid"),
        ("a.yml", f"format: 1\nrules: [{RULE.replace('health', 'helth')}]", 'Did you mean "health"'),
        ("a.yml", f"format: 1\nrules: [{RULE}, {RULE.replace('low', 'high')}]", "another rule has the id"),
    ],
)
def test_bad_policy_files(tmp_path, name, text, message):
    (tmp_path / "policy_rules").mkdir()
    (tmp_path / "policy_rules" / name).write_text(text)
    with pytest.raises(UnderstudyError, match=message):
        load_rules(policy_files(Layout(tmp_path)), tmp_path)


def test_an_unknown_pack():
    with pytest.raises(UnderstudyError, match='Did you mean "gdpr"'):
        find_policy("gpdr")


@pytest.mark.parametrize("name", ["=1+1", "-x", "@a", "null", "'quoted", " padded", 'a,"b"\nc', "007"])
def test_seed_cells_stay_text_and_come_back(name):
    column = decided({"x": [1]})["x"].model_copy(update={"column": name})
    text = write_seed([column])
    assert [parse_row(row) for row in read_seed(text)] == [column]
    assert not text.splitlines()[1].split(",")[1].startswith(("=", "-", "@", "null"))


@pytest.mark.parametrize(
    ("description", "category"),
    [
        ("The member's email address", "email"),
        ("Whether they were diagnosed with a chronic illness", "health"),
        ("Kilograms harvested last season", "yield"),
        ("Number of phone calls made", "unclassified"),
    ],
)
def test_a_description_gives_a_category(description, category):
    lineage = {"q1": Lineage("q1", description=description)}
    assert decided("select 'v' || range % 120 as q1 from range(300)", lineage=lineage)["q1"].category == category


def test_two_columns_of_degrees_are_coordinates_and_one_is_not():
    degrees = "round(-1 - random(), 6) as a, round(36 + random(), 6) as b, 1 as gap, round(36 + random(), 6) as c"
    found = decided(f"select {degrees} from range(300)")
    assert [found[name].category for name in "abc"] == ["coordinates", "coordinates", "unclassified"]


@pytest.mark.parametrize("pack", ["gdpr", "eu_ai_act", "eu_agri_code", "hipaa"])
def test_each_pack_cites_its_source_lists_duties_and_protects_health(pack):
    rules = read_pack(find_policy(pack))
    assert all(rule.clause.location and rule.clause.sentence for rule in rules)
    assert any(rule.duty for rule in rules)
    columns = decided(people(), rules=rules)
    assert (columns["diagnosis"].sensitivity, columns["full_name"].role) == ("high", "identifier")


def test_a_pack_loads_neither_spacy_nor_torch():
    script = (
        "from dbt_understudy.cli.commands import main; import sys;"
        "main(['rules', 'gdpr'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"spacy", "torch"} & set(loaded)


def category_in(table, name, values):
    rows = relation(f'select {values} as "{name}" from range(600)')
    return classify(gather(rows, 600)[0], table=table).category


def one_of(*values):
    return f"{list(values)}[range % {len(values)} + 1]"


@pytest.mark.parametrize(
    ("table", "name", "values", "category"),
    [
        *(("t", name, "range % 9", "health") for name in ("condition_code", "medication_description", "disability")),
        ("t", "abortion_date", "date '2020-01-01' + range::int", "health"),
        ("t", "Krankheitstage", "range % 9", "health"),
        ("t", "prison_years", "range % 9", "criminal_record"),
        ("t", "church_tax", "range % 9", "belief"),
        ("t", "orientación_sexual", "range % 4", "sex_life"),
        ("t", "c1", one_of("E11.9", "I10", "F32.1", "J45.909"), "health"),
        ("t", "c1", one_of("lisinopril", "atorvastatin", "metformin"), "health"),
        ("t", "c1", one_of("Sikh", "Catholic", "None"), "belief"),
        ("t", "c1", one_of("straight", "gay", "bisexual"), "sex_life"),
        ("t", "c1", one_of("A01", "A02", "B01", "C14"), "unclassified"),
        ("stg_convictions", "start_date", "date '2020-01-01' + range::int", "criminal_record"),
        ("diagnoses", "city", "range % 9", "locality"),
        ("t", "capacity", "range % 9", "unclassified"),
        (
            "t",
            "vendor",
            "['Thomas', 'James', 'Martin', 'Grace'][range % 4 + 1] || [' Ltd', ' and Sons', ' Inc'][range % 3 + 1]",
            "unclassified",
        ),
        (
            "t",
            "vendor",
            "['Thomas', 'James', 'Mary', 'Grace'][range % 4 + 1] || [' Smith', ' Jones', ' Brown'][range % 3 + 1]",
            "full_name",
        ),
        ("t", "concept_name", "'Term ' || range % 150", "unclassified"),
        ("t", "model", "'MAX-00' || range % 9", "unclassified"),
        ("products", "name", "'Item ' || range % 150", "unclassified"),
        ("loans", "name", "'Xq ' || range % 150", "full_name"),
        ("t", "cardiologist_name", "'Xq ' || range % 150", "full_name"),
        ("t", "residence", "'Mill Road ' || range % 150", "address"),
        ("t", "name", "'Xq ' || range % 150", "full_name"),
    ],
)
def test_columns_as_warehouses_name_them(table, name, values, category):
    assert category_in(table, name, values) == category


@pytest.mark.parametrize(
    ("name", "level"), [("signup_date", "medium"), ("zorvex_date", "high"), ("zorvex_cost", "high")]
)
def test_a_word_beside_an_unknown_one_lowers_nothing(name, level):
    assert decided(f"select range % 9 as {name} from range(300)")[name].sensitivity == level


def test_packs_and_meta_state_min_individuals():
    pack = (
        "format: 1\nrules: [{id: a, location: '1', min_individuals: 30}, {id: b, location: '2', categories: [age], "
        "treat: suppress}]"
    )
    rules, lowered = rules_of(pack, "a.yml"), {"sensitivity": "low", "reason": "Public"}
    found = decided(people(), rules=rules, overrides={"region": lowered, "income": {"min_individuals": 40}})
    assert [found[name].min_individuals for name in ("region", "income")] == [30, 40]
    assert found["age"].treatment == "withhold"
    assert decided(people(), settings={"min_individuals": 50})["age"].min_individuals == 50
    with pytest.raises(UnderstudyError, match="setting `min_individuals` loosens the policy"):
        decided(people(), rules=rules, overrides={"age": {"min_individuals": 25}})
