"""A default build counts the right people, and the audit blocks a wrong choice on its own evidence."""

import re
import textwrap

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from ruamel.yaml import YAML

from support import repeats
from support.project import PRIVATE_SCHEMA, Project

BARE = "version: 2\nmodels:\n  - name: people\n    config: {meta: {understudy: {}}}\n    columns: []\n"
SEED = "seeds/understudy/column_sensitivities.csv"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def synced(tmp_path):
    def make(rows, settings=None):
        project = Project.existing(tmp_path, pa.Table.from_pandas(rows, preserve_index=False))
        project.write("models/schema.yml", BARE)
        project.configure(settings)
        project.understudy("init").ok()
        return project, project.understudy("sync").ok().output

    return make


def released(project):
    return pd.read_parquet(project.root / "release/synthetic_people/data.parquet")


def paste(project, output, answer):
    """Merges one of a refusal's answers into the model's YAML, as a user would."""
    lines = re.search(rf"^ *# They are {answer}.*\n((?: {{4,}}[^# ].*\n)+)", output, re.MULTILINE)[1]
    yaml, path = YAML(), project.root / "models/schema.yml"
    schema = yaml.load(path)
    schema["models"][0].update(yaml.load(textwrap.dedent(lines)))
    yaml.dump(schema, path)
    project.understudy("sync").ok()


def test_a_nameless_code_with_a_null_is_the_individual(synced, rng):
    rows = repeats.nameless(repeats.visits(rng, "sparse as a double"))
    rows.loc[5, "c0"] = None
    project, said = synced(rows)
    assert "individual: c0" in said
    assert project.mentions(["kuru"], project.dbt("build").ok()) == []
    assert not set(released(project)["c0"]) & set(rows["c0"].dropna())


def test_too_few_people_stop_before_training_and_an_answer_can_be_pasted(synced, rng):
    rows = repeats.payroll(rng)
    project, said = synced(rows)
    result = project.dbt("build").refused('90 individuals (counted by "who")', "engine: metadata", "identifies: thing")
    assert "will refuse this model" in said
    assert "training" not in result.output
    paste(project, result.output, "households")
    project.dbt("build").ok()
    assert released(project)["pay"].notna().all()
    assert released(project).merge(rows[["born", "pay"]]).empty


def test_a_block_with_no_id_sets_the_split(synced, rng):
    rows = repeats.joined(rng)
    project, said = synced(rows)
    assert 'individual: the repeated values of "spend"' in said
    project.dbt("build").ok()
    sides = f"from {PRIVATE_SCHEMA}.people__prepared select distinct spend, _understudy_split"
    assert len(project.sql(sides)) == rows["spend"].nunique()
    assert len(released(project).merge(rows[["age", "spend"]])) == 0


@pytest.mark.parametrize("is_tall", [False, True])
def test_one_homes_value_is_rare_and_the_audit_counts_homes_too(synced, rng, is_tall):
    rows = repeats.homes(rng)
    rows["landlord"] = rows["home"].map({rows["home"].mode()[0]: "the abbey"}).fillna("the council")
    project, said = synced(rows)
    assert "groups that count for rarity: home (in takings, landlord)" in said
    if is_tall:
        project.shrink(sample=900, chunk=900)
    assert project.mentions(["the abbey", str(rows["takings"].mode()[0])], project.dbt("build").ok()) == []
    project.swap_candidate("select * replace (if(age = 40, 'the abbey', landlord) as landlord) from drawn")
    assert project.dbt("build").refused("individuals, or groups by home, have").failed("no_private_values")


def test_a_doctors_rate_is_hidden_and_stores_empty_nothing(synced, rng):
    rows = repeats.beside(rng, repeats.clinic(rng), repeats.sales(rng).drop(columns="sale_id"))
    project, _ = synced(rows)
    project.dbt("build").ok()
    synthetic = released(project)
    assert synthetic.notna().all().all()
    assert synthetic["rate"].isin(rows["rate"]).mean() < 0.01
    assert synthetic["postcode"].isin(rows["postcode"]).all()


@pytest.mark.parametrize(
    ("table", "wrong"),
    [(repeats.payroll, "line"), (lambda rng: repeats.visits(rng, "sparse"), "line"), (repeats.joined, "waited")],
)
def test_the_audit_blocks_an_individual_that_is_set_wrongly(synced, rng, table, wrong):
    project, said = synced(table(rng).assign(waited=lambda rows: np.arange(len(rows)) / 8), {"individual": wrong})
    assert "The audit may block this `individual`" in said
    assert project.dbt("build").refused("the split cuts through people").failed("people_separated")
    assert not (project.root / "release").exists()


def test_the_audit_blocks_people_who_arrived_after_the_last_sync(synced, rng):
    rows = repeats.payroll(rng).drop(columns="who")
    project, said = synced(rows.assign(born=repeats.born(rng, len(rows)), pay=repeats.pay(rng, len(rows))))
    assert "individual: each row" in said
    project.load(pa.Table.from_pandas(rows, preserve_index=False))
    result = project.dbt("build").refused("the split cuts through people", "real clusters of rows, where chance gives")
    assert project.mentions([str(pay) for pay in rows["pay"].unique()], result) == []


def test_a_private_engine_must_be_told_who_repeats_and_names_its_unit(synced, rng):
    rows = repeats.visits(rng, count=3000).rename(columns={"who": "employee_id", "line": "claim_id"})
    project, said = synced(rows.drop_duplicates("employee_id"), {"engine": "dp_gan", "epsilon": 5})
    seed = project.read(SEED)
    assert "will refuse" not in said
    project.load(pa.Table.from_pandas(rows, preserve_index=False))
    result = project.dbt("build").refused("needs to be told who", 'individual: "employee_id"')
    assert "needs to be told who" in project.understudy("sync").ok().output
    assert project.read(SEED) == seed, "no value shapes the seed"

    project.configure({"engine": "dp_gan", "epsilon": 5, "individual": "employee_id"})
    project.understudy("sync").ok()
    result = project.dbt("build").ok()
    assert project.receipt()["privacy"]["unit"] == 'all rows with one value of "employee_id"'
    assert project.mentions(["kuru"], result) == []
    project.load(pa.Table.from_pandas(rows.assign(employee_id=rows["employee_id"].where(rows.index > 0))))
    project.dbt("build").refused("is NULL in 1 rows")
