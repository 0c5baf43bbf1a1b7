"""What every engine in the registry must do, given the capabilities that it claims."""

import ast
import re

import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.engines.registry import ENGINES, parse_settings
from dbt_understudy.storage.layout import BUNDLE, LIBRARY
from support.sources import relation

REAL = """
select 'p' || range || '@a.example' as email, (18 + hash(range) % 60)::int as age,
    (age + hash(range, 1) % 9)::int as retires,
    case when range = 7 then 'only one' else ['east', 'west'][1 + range % 2] end as ward
from range(3000)
"""
SCHEMA = {
    "columns": [
        {"name": "email", "data_type": "varchar", "data_tests": ["unique"]},
        {"name": "age", "data_type": "int", "meta": {"understudy": {"range": [18, 77]}}},
        {"name": "retires", "data_type": "int", "meta": {"understudy": {"range": [18, 85]}}},
        {"name": "ward", "data_type": "varchar", "meta": {"understudy": {"values": ["east", "west"]}}},
    ],
    "meta": {"understudy": {"checks": ["retires >= age"]}},
}


def required(name):
    return {"engine": name} | (
        {"epsilon": 5.0} if ENGINES[name].settings.capabilities.is_differentially_private else {}
    )


@pytest.fixture(scope="module", params=ENGINES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(name):
    return Synthesizer(seed=0, schema=SCHEMA, **required(name)).fit(relation(REAL))


def test_rows_have_the_sources_types_keep_its_rules_and_hold_no_private_value(fitted):
    rows = relation(fitted.sample(2000))
    assert (rows.columns, rows.types) == (relation(REAL).columns, relation(REAL).types)
    kept = (
        "count(distinct email), bool_and(retires >= age), bool_or(ward = 'only one'), bool_or(email like '%@a.example')"
    )
    assert rows.aggregate(kept).fetchall() == [(2000, True, False, False)]


def test_a_condition_is_met(fitted):
    rows = relation(fitted.sample(300, where="ward = 'east' and age > 40"))
    assert len(rows.filter("ward = 'east' and age > 40")) == 300


def test_a_saved_generator_gives_the_same_rows_for_a_seed(fitted, tmp_path):
    fitted.save(tmp_path)
    first, second, other = (Synthesizer.load(tmp_path, seed=seed).sample(200) for seed in (1, 1, 2))
    assert first.equals(second)
    assert not first.equals(other)


def test_it_does_what_its_capabilities_say(fitted, name):
    capabilities = ENGINES[name].settings.capabilities
    assert (fitted.privacy is not None) == capabilities.is_differentially_private
    [(correlation,)] = relation(fitted.sample(2000)).aggregate("corr(age, retires)").fetchall()
    assert (correlation > 0.7) == capabilities.reads_real_rows
    if capabilities.max_columns:
        wide = relation({f"c{number}": [1] for number in range(capabilities.max_columns + 1)})
        with pytest.raises(UnderstudyError, match=f"up to {capabilities.max_columns} columns"):
            Synthesizer(**required(name)).fit(wide)


def test_another_engines_setting_is_refused(name):
    offered = {setting for engine in ENGINES.values() for setting in engine.settings.model_fields}
    settings = ENGINES[name].settings
    for setting in offered - set(settings.model_fields) | set(settings.unsupported):
        with pytest.raises(UnderstudyError, match=f"`{setting}` does not apply to the `{name}` engine"):
            parse_settings(required(name) | {setting: 2}, "here")


def test_nothing_outside_its_folder_names_it(name):
    named = re.compile(rf"""^{name}$|[`"']{name}[`"']|engine: {name}\b""")
    for path in LIBRARY.rglob("*.py"):
        if LIBRARY / "engines" / name not in path.parents:
            texts = (node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant))
            assert not [text for text in texts if isinstance(text, str) and named.search(text)], path
    for path in [*LIBRARY.rglob("*.html"), *(BUNDLE / "macros").rglob("*.sql")]:
        assert not named.search(path.read_text()), path
