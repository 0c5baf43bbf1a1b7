"""The receipt, the contract and `understudy verify`."""

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from xml.etree import ElementTree

import duckdb
import jsonschema
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from dbt_understudy.cli.commands import main
from dbt_understudy.release.parquet import read_parquet
from dbt_understudy.release.receipt import BOUND_FILES, read_receipt
from dbt_understudy.storage.digests import file_digest
from dbt_understudy.tabular.sql import connect, rows_fingerprint
from support.project import PRIVATE_SCHEMA


@pytest.fixture
def mart(released, tmp_path):
    """A release on a machine with no project."""
    return shutil.copytree(released.root / "release", tmp_path / "deployed") / "synthetic_people"


def verify(mart, *options):
    return CliRunner().invoke(main, ["verify", str(mart), *map(str, options)], catch_exceptions=False)


def failures(mart, *options):
    result = verify(mart, "--format", "json", *options)
    failed = {check["name"] for check in json.loads(result.output)["checks"] if check["status"] == "fail"}
    assert result.exit_code == bool(failed)
    return failed


def rewrite(mart, change):
    table = pq.read_table(mart / "data.parquet")
    pq.write_table(
        change(table).replace_schema_metadata(pq.read_metadata(mart / "data.parquet").metadata), mart / "data.parquet"
    )


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def reseal(mart, **changes):
    """Makes the receipt agree with itself and with the files, as a forger would. The signature cannot follow."""
    found = {"files": {name: file_digest(mart / name) for name in BOUND_FILES}}
    found["rows_fingerprint"] = rows_fingerprint(read_parquet(connect(), mart / "data.parquet"))
    receipt = read_receipt(mart).model_copy(update=found | changes)
    (mart / "receipt.json").write_text(
        receipt.model_copy(update={"digest": receipt.content_digest()}).model_dump_json()
    )


def older(table):
    return table.set_column(2, "age", pa.array([99, *table["age"].to_pylist()[1:]]))


def key_pair():
    key = Ed25519PrivateKey.generate()
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    return private.decode(), key.public_key().public_bytes(
        pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo
    ).decode()


def test_a_whole_release_verifies_and_binds_the_audited_rows(mart, project):
    assert failures(mart) == set()
    receipt = project.receipt()
    assert project.sql(f"select distinct rows_fingerprint from {PRIVATE_SCHEMA}.people__audit") == [
        (receipt["rows_fingerprint"],)
    ]
    assert {c["column"]: c["max_ks"] for c in receipt["columns"]}["diagnosis"] == 0.03
    assert (
        sum(tally["findings"] for tally in receipt["checks"].values())
        == project.sql(f"select count(*) from {PRIVATE_SCHEMA}.people__audit")[0][0]
    )
    [entry] = [json.loads(content) for content in project.files(".understudy/ledger").values()]
    assert not [
        key
        for key in entry["keys"].values()
        for content in project.files("release").values()
        if key.encode() in content
    ]


@pytest.mark.parametrize(
    ("alter", "failed"),
    [
        (lambda mart: rewrite(mart, older), {"files", "rows"}),
        (lambda mart: rewrite(mart, lambda table: table[1:]), {"files", "rows"}),
        (lambda mart: rewrite(mart, lambda table: table.drop_columns("age")), {"files", "rows"}),
        (lambda mart: rewrite(mart, lambda table: table.append_column("x", table["age"])), {"files", "rows"}),
        (lambda mart: (mart / "data.parquet").write_text("junk"), {"files", "rows"}),
        (lambda mart: edit(mart / "datacontract.yaml", "required: true", "required: false"), {"files"}),
        (lambda mart: edit(mart / "datacontract.yaml", "BIGINT", "DOUBLE"), {"files", "contract"}),
        (lambda mart: (mart / "report.html").unlink(), {"files"}),
        (lambda mart: edit(mart / "receipt.json", '"max_ks": 0.03', '"max_ks": 0.01'), {"receipt"}),
        (lambda mart: edit(mart / "receipt.json", '"released_at": "2', '"released_at": "3'), {"receipt"}),
        (lambda mart: edit(mart / "receipt.json", '"format": 3', '"format": 4'), {"receipt"}),
        (lambda mart: shutil.rmtree(mart), {"receipt"}),
        (lambda mart: reseal(mart, checks={}), {"audit"}),
        (
            lambda mart: (
                duckdb.connect(mart.parent / "marts.duckdb").execute("update synthetic_people set age = 1").close()
            ),
            {"database"},
        ),
        (lambda mart: (mart.parent / "revoked.json").write_text("{}"), {"revocation"}),
    ],
)
def test_any_alteration_fails(mart, alter, failed):
    alter(mart)
    assert failures(mart) == failed


def test_edits_that_agree_with_one_another_are_caught_by_the_signature(project):
    (private, public), (_, other), mart = key_pair(), key_pair(), project.root / "release/synthetic_people"
    assert failures(mart, f"--public-key={public}") == {"signature"}
    before = project.receipt()
    project.write("signing.pem", private)
    project.environment["UNDERSTUDY_SIGNING_KEY"] = str(project.root / "signing.pem")
    assert project.mentions(private.splitlines()[1:2], project.dbt("build").ok()) == []
    assert project.receipt() | {"signature": None} == before
    assert (failures(mart, f"--public-key={public}"), failures(mart, f"--public-key={other}")) == (set(), {"signature"})

    (mart.parent / "marts.duckdb").unlink()
    rewrite(mart, older)
    reseal(mart)
    assert (failures(mart), failures(mart, f"--public-key={public}")) == (set(), {"signature"})
    assert "is released: 1,200 rows" in project.dbt("build").ok().output, "a forgery is replaced, and never signed"
    assert project.receipt()["rows_fingerprint"] == before["rows_fingerprint"]


def test_a_bad_key_is_refused_without_being_shown(project, mart):
    project.environment["UNDERSTUDY_SIGNING_KEY"] = "hunter2-hunter2"
    result = project.dbt("build").refused("UNDERSTUDY_SIGNING_KEY: this is neither")
    assert project.mentions(["hunter2"], result) == []
    assert verify(mart, "--public-key", "nothing.pem").exit_code == 2


def test_policy_and_age(mart, released):
    policy = json.loads(released.understudy("status --json").output)["policy_hash"]
    assert failures(mart, "--policy-hash", policy, "--max-age", 1) == set()
    reseal(mart, released_at=datetime.now(UTC) - timedelta(8))
    assert failures(mart, "--policy-hash", "0" * 64, "--max-age", 7) == {"policy", "age"}
    assert failures(mart, "--policy-hash", "") == {"policy"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda columns: columns.pop(), None),
        (lambda columns: columns.append(columns[0] | {"name": "was"}), '"was" is gone'),
        (lambda columns: columns[2].update(physicalType="INTEGER"), '"age" changed from INTEGER to BIGINT'),
        (lambda columns: columns[6].update(required=True), '"pension" may now be NULL'),
        (lambda columns: columns[1].update(unique=True), '"full_name" is no longer unique'),
    ],
)
def test_a_previous_contract(mart, tmp_path, change, message):
    contract = yaml.safe_load((mart / "datacontract.yaml").read_text())
    change(contract["schema"][0]["properties"])
    (tmp_path / "previous.yaml").write_text(yaml.safe_dump(contract))
    result = verify(mart, "--previous-contract", tmp_path / "previous.yaml")
    assert result.exit_code == bool(message)
    assert (message or "Nothing in the previous contract is broken") in result.output


def test_a_previous_contract_that_is_none(mart):
    assert verify(mart, "--previous-contract", mart / "report.html").exit_code == 2


def test_junit(mart):
    suite = ElementTree.fromstring(verify(mart, "--format", "junit", "--policy-hash", "x").output)
    assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == ("9", "1", "2")
    assert [case.get("name") for case in suite if case.find("failure") is not None] == ["policy"]


def test_the_contract_is_valid_and_holds_keys_levels_and_rules(mart):
    contract = yaml.safe_load((mart / "datacontract.yaml").read_text())
    jsonschema.validate(contract, json.loads((files("open_data_contract_standard") / "schema.json").read_text()))
    columns = {column["name"]: column for column in contract["schema"][0]["properties"]}
    assert (columns["person_id"]["primaryKey"], columns["person_id"]["description"]) == (
        True,
        "The clinic's own number.",
    )
    assert columns["diagnosis"]["quality"][0]["arguments"] == {"validValues": ["asthma", "gout", "none"]}
    assert {"property": "sourceSensitivity", "value": "high"} in columns["diagnosis"]["customProperties"]
    assert [name for name, column in columns.items() if not column["required"]] == ["pension"]


def test_a_consumer_sees_descriptions_the_mark_and_the_catalogue(project):
    [(table,)] = project.consumer("select comment from duckdb_tables() where table_name = 'synthetic_people'")
    assert table.startswith("Synthetic data")
    assert project.consumer("select column_name, comment from duckdb_columns() where comment is not null") == [
        ("person_id", "The clinic's own number.")
    ]
    marks = json.loads(pq.read_metadata(project.root / "release/synthetic_people/data.parquet").metadata[b"understudy"])
    assert (marks["synthetic"], marks["descriptions"]) == (True, {"person_id": "The clinic's own number."})
    receipt = project.receipt()
    assert project.consumer(
        "select mart, release, strftime(released_at, '%Y-%m-%dT%H:%M:%SZ'), membership_auc from understudy.catalogue"
    ) == [("synthetic_people", receipt["release"], receipt["released_at"], receipt["scores"]["membership_auc"])]
    nodes = json.loads(project.read("target/manifest.json"))["nodes"]
    assert nodes["model.clinic.synthetic_people"]["columns"]["person_id"]["description"].startswith("The clinic's own")


def test_verify_loads_neither_torch_nor_spacy_nor_dbt(mart, project):
    project.environment["PYTHONPROFILEIMPORTTIME"], project.is_forked = "1", False
    output = project.understudy(f"verify {mart}").ok().output
    loaded = {line.split()[-1] for line in output.splitlines() if line.startswith("import time")}
    assert loaded & {"duckdb", "torch", "spacy", "dbt"} == {"duckdb"}


def test_datacontract_cli_accepts_the_contract_and_holds_the_rows_to_it(mart, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "cli"], check=True)
    install = [tmp_path / "cli/bin/pip", "install", "--quiet", "--no-compile", "datacontract-cli[duckdb]==1.2.8"]
    subprocess.run(install, check=True)

    def run(command):
        return subprocess.run([tmp_path / "cli/bin/datacontract", command, "datacontract.yaml"], cwd=mart).returncode

    assert (run("lint"), run("test")) == (0, 0)
    rewrite(mart, lambda table: table.set_column(3, "region", pa.array(["elsewhere"] * len(table))))
    assert run("test") == 1
