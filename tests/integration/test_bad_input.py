"""Bad input stops the build before training, says what to do, and loses nothing."""

import pyarrow as pa
import pytest

from support.people import MARKED_NAME, PRIVATE, people

SEED = "seeds/understudy/column_sensitivities.csv"


def select(columns):
    return lambda p: p.replace("models/people.sql", "select *", f"select {columns}")


CASES = {
    "empty table": (lambda p: p.load(people()[:0]), "people: the table is empty"),
    "too few rows": (lambda p: p.load(people(131)), "131 individuals"),
    "misspelt setting": (lambda p: p.configure({"individal": "person_id"}), 'Did you mean "individual"?'),
    "unknown individual": (lambda p: p.configure({"individual": "personid"}), 'Did you mean "person_id"?'),
    "unknown column": (lambda p: p.configure(incme={"sensitivity": "high"}), 'Did you mean "income"?'),
    "duplicate key": (
        lambda p: p.load(pa.concat_tables([people(), people()[:1]])),
        'the key "person_id" has duplicates',
    ),
    "new column": (select("*, age * 2 as iq"), 'column "iq" reached the model after the last sync'),
    "dropped column": (select("* exclude (age)"), 'column "age" has left the model'),
    "changed type": (select("* replace (age::varchar as age)"), "changed from BIGINT to VARCHAR"),
    "changed setting": (
        lambda p: p.configure(age={"sensitivity": "high"}),
        "settings or tests changed after the last sync",
    ),
    "changed policy": (lambda p: p.write("policy_rules/a.yml", "format: 1\nrules: []"), "the policy changed"),
    "edited seed": (lambda p: p.replace(SEED, ",20,", ",1,"), "edited by hand"),
    "an earlier sync": (
        lambda p: p.replace("models/understudy/people/people__plan.py", "'format': 4", "'format': 3"),
        "an earlier version wrote these",
    ),
    "unmarked": (lambda p: p.replace("models/schema.yml", "understudy: {}", "owner: us"), "no longer marked"),
    "too many rows": (lambda p: p.configure({"rows": 10**10}), "over the limit of 2,000,000,000"),
    "short secret": (lambda p: p.environment.update(UNDERSTUDY_SECRET="x"), "at least 16 characters"),
    "failing cast": (
        select(f"* replace (if(full_name = '{MARKED_NAME[:3]}' || full_name[4:], full_name::bigint, age) as age)"),
        "rows cannot be read",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_build_stops_before_training(project, case):
    spoil, message = CASES[case]
    before = project.published()
    spoil(project)
    result = project.dbt("run").refused(message)
    assert "training" not in result.output
    assert project.published() == before
    assert project.mentions(PRIVATE, result) == []


def test_a_seed_that_was_synced_but_not_loaded(project):
    project.configure(age={"sensitivity": "high"})
    project.understudy("sync").ok()
    project.dbt("run").refused("the warehouse holds an older copy")


def test_a_crash_keeps_its_text_out_of_the_logs(project):
    project.replace(
        "models/understudy/people/people__generator.py",
        "prepared, profile)",
        "prepared, profile.project('* replace ((select max(full_name) from people)::int as row_count)'))",
    )
    result = project.dbt("run --select people__generator").refused("stopped with ConversionException")
    assert project.mentions(PRIVATE, result) == []
    assert MARKED_NAME in project.read(".understudy/errors/generator.txt")
