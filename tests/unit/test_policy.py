import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.domain.layout import Layout
from dbt_understudy.domain.settings import is_marked
from dbt_understudy.policy.rulebook import Rule, find_pack, load_rules, policy_files
from dbt_understudy.policy.seed import parse_row, read_seed, write_seed
from support.people import people
from support.sources import decided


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
        ("child_num", "range % 9", "demographic"),
        ("region_id", "range % 12", "location"),
        ("crop_name", "['maize', 'rice'][range % 2 + 1]", "farm_production"),
        ("salary", "range + 5000", "financial"),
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
    rules = [
        Rule(id="lax", location="1", categories=("demographic",), sensitivity="low", max_attack_accuracy=0.7),
        Rule(id="firm", location="2", categories=("demographic",), sensitivity="medium", max_ks=0.9),
    ]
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
        ({"overrides": {"person_id": {"role": "insensitive", "reason": "r"}}}, "always an identifier"),
        ({"overrides": {"age": {"sensitivity": "hgih"}}}, "'low', 'medium' or 'high'"),
        ({"overrides": {"age": {"max_ks": 5}}}, "less than or equal to 1"),
        ({"overrides": {"age": "high"}}, "`name: value` pairs"),
        ({"settings": {"rows": 0}}, "`rows` is not valid"),
        ({"settings": {"engine": "copula"}}, "'gan'"),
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
        ("terms.pdf", "%PDF", "only YAML packs"),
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
        load_rules(policy_files(Layout(tmp_path)))


def test_an_unknown_pack():
    with pytest.raises(UnderstudyError, match='Did you mean "gdpr"'):
        find_pack("gpdr")


@pytest.mark.parametrize("name", ["=1+1", "-x", "@a", "null", "'quoted", " padded", 'a,"b"\nc', "007"])
def test_seed_cells_stay_text_and_come_back(name):
    column = decided({"x": [1]})["x"].model_copy(update={"column": name})
    text = write_seed([column])
    assert [parse_row(row) for row in read_seed(text)] == [column]
    assert not text.splitlines()[1].split(",")[1].startswith(("=", "-", "@", "null"))
