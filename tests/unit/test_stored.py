"""What a released version stored still opens whole. The samples are never regenerated."""

import shutil

import pytest

from dbt_understudy import Synthesizer
from dbt_understudy.audit.last_audit import read_last_audit
from dbt_understudy.config.synced import Synced
from dbt_understudy.dbt.folders import read_yaml
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.seed import parse_row, read_seed_file
from dbt_understudy.release import history
from dbt_understudy.release.ledger import Ledger
from dbt_understudy.release.verify import Requirements, verify
from dbt_understudy.storage.layout import Layout
from support.project import STORED
from support.sources import relation


@pytest.fixture
def layout(tmp_path):
    shutil.copytree(STORED / "state", tmp_path / ".understudy")
    shutil.copytree(STORED / "release", tmp_path / "release")
    return Layout(tmp_path)


@pytest.mark.parametrize(
    ("engine", "kept"),
    [
        ("gan", "corr(age, income) > 0.4 and count(distinct person_id) = count(distinct (person_id, age))"),
        ("dp_gan", "corr(age, income) > 0.3"),
        ("metadata", "min(age) = 18 and max(age) = 79"),
    ],
)
def test_a_generator_still_draws_its_rows(engine, kept):
    rows = Synthesizer.load(STORED / "generators" / engine, seed=0).sample(2000)
    assert relation(rows).aggregate(kept).fetchall() == [(True,)]


@pytest.mark.parametrize("mart", ["synthetic_people", "synthetic_panel"])
def test_a_release_still_verifies_against_its_receipt_and_revocations(mart):
    outcomes = {outcome.name: outcome.status for outcome in verify(STORED / "release" / mart, Requirements())}
    assert {name for name, status in outcomes.items() if status != "pass"} == {"database", "signature"}


def test_the_ledger_the_history_and_the_last_audit_still_open(layout):
    ledger = Ledger(layout)
    live = ledger.live("people")
    assert (live.outcome, [cost.epsilon for cost in ledger.costs()]) == ("released", [3])
    assert [entry.outcome for entry in ledger.entries("leavers")] == ["released", "revoked"]
    assert len(history.recall(layout, "people", live.rows_fingerprint, {"age": "BIGINT"})) == 600
    assert read_last_audit(layout, "people").findings


def test_the_seed_a_thin_model_and_a_pack_still_open():
    project = STORED / "project"
    columns = map(parse_row, read_seed_file(project / "seeds/understudy/column_sensitivities.csv"))
    assert [column.treatment for column in columns if column.model == "people"] == ["fake_code", *["synthesise"] * 3]
    spec = read_yaml(project / "models/understudy/people/people.yml")["models"][0]
    assert Synced.model_validate(spec["config"]["meta"]["synced"]).treatments["age"][0].argument == 90
    assert len(read_pack(project / "policy_rules/hipaa.yml")) == 25
