"""A release over time: the ledger, `status`, `keep_days`, `revoke`, unmarking, and builds that go wrong."""

import json
import shutil
from datetime import datetime, timedelta

import duckdb

from support.people import PRIVATE, people
from support.project import PRIVATE_SCHEMA

VERIFY = "verify release/synthetic_people"
MART = "select count(*) from duckdb_tables() where table_name = 'synthetic_people'"


def age_ledger(project, days):
    for name, content in project.files(".understudy/ledger").items():
        entry = json.loads(content)
        moved = {
            k: (datetime.fromisoformat(entry[k]) - timedelta(days)).isoformat()
            for k in ("at", "released_at")
            if entry[k]
        }
        project.write(name, json.dumps(entry | moved))


def test_a_blocked_build_is_recorded_and_the_last_release_is_kept_as_stale(leaking):
    leaking.dbt("run --select understudy_ledger").ok()
    assert leaking.ledger() == ["released", "blocked"]
    status = leaking.status()
    assert (status["state"], status["release"]) == ("blocked", leaking.receipt()["release"])
    assert "is kept, and is stale" in status["detail"]
    leaking.understudy(VERIFY).ok()


def test_the_ledger_outlives_the_warehouse_and_sees_failures_upstream(project):
    assert project.status()["state"] == "current"
    (project.root / "warehouse.duckdb").unlink()
    project.replace("models/stg_people.sql", "people.parquet", "gone.parquet")
    project.dbt("build").refused()
    assert project.ledger() == ["released", "failed"]
    assert project.status()["state"] == "stale"
    project.replace("models/stg_people.sql", "gone.parquet", "people.parquet")
    project.dbt("build").ok()
    assert (project.ledger()[-1], project.status()["state"]) == ("kept", "current")


def test_a_crash_leaks_nothing_and_leaves_the_release_stale(project):
    project.swap_candidate("select * replace (full_name::int as age) from real")
    project.replace(
        "models/understudy/people/people__candidate.py",
        "    return session.sql(",
        "    return nodes.runtime.node(lambda _, plan, rows: rows.to_arrow_table())(session, plan, session.sql(",
    )
    project.append("models/understudy/people/people__candidate.py", "    )\n")
    result = project.dbt("build").refused("may quote real data")
    assert project.mentions([*PRIVATE, "Family1"], result) == []
    assert (project.ledger(), project.status()["state"]) == (["released", "failed"], "stale")


def test_a_changed_policy_or_an_altered_file_makes_it_stale(project):
    project.write("policy_rules/own.yml", "format: 1\nrules: [{id: a, location: b, duty: consent}]")
    assert "The policy or the settings changed" in project.status()["detail"]
    project.append("release/synthetic_people/report.html", " ")
    assert "altered" in project.status()["detail"]


def test_a_release_without_its_ledger_is_an_error(project):
    before = project.files("release")
    shutil.rmtree(project.root / ".understudy/ledger")
    project.understudy("status").refused("the ledger has no record of this release")
    project.dbt("build").refused("the ledger has no record of this release")
    assert project.files("release") == before
    project.write(".understudy/ledger/people.x.json", "{")
    project.understudy("status").refused("people.x.json: the entry is damaged")


def test_keep_days_holds_while_only_the_data_changes_and_then_releases_are_pooled(project):
    first = project.receipt()["release"]
    project.configure({"keep_days": 7})
    project.load(people(1300))
    result = project.dbt("build").ok()
    assert "`keep_days` keeps the release until" in result.output
    assert "training" not in result.output
    assert (
        project.receipt()["release"],
        project.status()["state"],
        project.sql("select count(*) from synthetic_people"),
    ) == (first, "current", [(1200,)])

    age_ledger(project, 8)
    project.dbt("build").ok()
    assert (project.receipt()["rows"], project.ledger()) == (1300, ["released", "kept", "released"])
    [(message,)] = project.sql(f"select message from {PRIVATE_SCHEMA}.people__audit where measure = 'pooled_auc'")
    assert message.startswith("pooled with 1 earlier release, ")
    assert "version: 1.1.0" in project.read("release/synthetic_people/datacontract.yaml")

    project.configure({"keep_days": 7, "rows": 700})
    project.load(people(1250))
    project.dbt("build").ok()
    assert project.receipt()["rows"] == 700

    project.understudy(f"revoke people --release {first}").ok()
    project.understudy(VERIFY).ok()
    assert (project.status()["state"], project.sql(MART)) == ("current", [(1,)])


def test_a_leak_in_an_earlier_release_blocks_the_next_and_a_missing_copy_is_an_error(project):
    [copy] = (project.root / ".understudy/history/people").iterdir()
    marks = """{understudy: '{"format": 1, "types": {}, "release": "0"}'}"""
    names = ", ".join(people().column_names)
    members = f"select {names} from {PRIVATE_SCHEMA}.people__prepared where _understudy_split = 'training'"
    project.sql(f"copy ({members}) to '{copy}' (kv_metadata {marks})")
    project.configure({"rows": 1000})
    assert project.dbt("build").refused("pooled with 1 earlier release", "fewer columns").failed("membership_below")
    copy.unlink()
    project.configure({"rows": 1001})
    project.dbt("build").refused("this copy of a recent release is missing")


def test_a_development_target_gates_without_exporting(project):
    before = project.files("release")
    project.configure({"export_targets": ["dev"], "rows": 700})
    assert "is not exported" in project.dbt("build --target ci").ok().output
    assert project.sql("select count(*) from ci.synthetic_people") == [(700,)]
    assert (project.files("release"), project.ledger("ci"), project.status()["state"]) == (
        before,
        ["released", "gated"],
        "current",
    )


def test_revoking_withdraws_everywhere_and_for_good(project, tmp_path):
    handed_out = shutil.copytree(project.root / "release/synthetic_people", tmp_path / "partner/synthetic_people")
    with duckdb.connect(project.root / "warehouse.duckdb"):
        project.understudy("revoke synthetic_people").refused("has left release/, but not this warehouse")
    project.run("understudy", "revoke", "synthetic_people", "--reason", "Consent was withdrawn.").ok()
    assert set(project.files("release")) == {"release/marts.duckdb", "release/revoked.json"}
    assert (project.consumer("show tables"), project.consumer("from understudy.catalogue"), project.sql(MART)) == (
        [],
        [],
        [(0,)],
    )
    assert project.status()["state"] == "revoked"
    assert "Consent" not in project.read("release/revoked.json")
    project.understudy(VERIFY).refused("A revoked release has none")
    project.understudy(f"verify {handed_out} --revoked release/revoked.json").refused("It was revoked on")

    project.dbt("run --select synthetic_people").refused()
    project.configure({"rows": 1199})
    assert project.dbt("build").refused("from this generator, was revoked").failed("drawn_by_generator")
    assert project.sql(MART) == [(0,)]
    project.configure({"regularisation": 1})
    project.dbt("build").ok()
    project.understudy(VERIFY).ok()


def test_revoking_what_was_never_released(project):
    project.understudy("revoke synthetic_peple").refused('Did you mean "synthetic_people"')
    project.understudy("revoke people --release 123").refused('has no release "123"')


def test_unmarking_withdraws_on_sync_and_on_a_machine_that_only_builds(project, tmp_path):
    builder, schema = project.copy(tmp_path / "builder"), project.read("models/schema.yml")
    project.replace("models/schema.yml", "understudy: {}", "understudy: false")
    assert "Withdrew synthetic_people" in project.understudy("sync").ok().output
    for folder in ("models", "seeds"):
        shutil.rmtree(builder.root / folder)
        shutil.copytree(project.root / folder, builder.root / folder)
    assert "withdrawn" in builder.dbt("build").ok().output
    for machine in (project, builder):
        assert (machine.consumer("show tables"), machine.sql(MART), machine.status()["state"]) == (
            [],
            [(0,)],
            "withdrawn",
        )
        assert not (machine.root / "release/synthetic_people").exists()

    project.write("models/schema.yml", schema)
    project.understudy("sync").ok()
    project.dbt("build").ok()
    project.understudy(VERIFY).ok()


def test_two_builds_at_once(project):
    project.append("profiles.yml", "    other: {type: duckdb, path: other.duckdb}\n")
    project.replace("models/schema.yml", "understudy: {}", "understudy: {purpose: '{{ target.name }}'}")
    builds = [project.start("dbt", "build", "-t", name, "--target-path", f"target/{name}") for name in ("dev", "other")]
    outputs = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], outputs
    assert project.ledger() == ["released"] * 3
    project.understudy(VERIFY).ok()


FAULTY_EXPORT = """
import os, resource, sys
from dbt.cli.main import cli
from dbt_understudy.release import bundle, publish
module, name = (publish, "write_database") if sys.argv[2] == "database" else (bundle, "write_parquet")
step, unlimited = getattr(module, name), resource.getrlimit(resource.RLIMIT_FSIZE)
def faulty(*args):
    if sys.argv[1] == "kill":
        step(*args), os._exit(9)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
    try:
        step(*args)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
setattr(module, name, faulty)
cli(["run", "--select", "people__export"])
"""


def test_an_export_that_is_killed_or_runs_out_of_room_leaves_the_old_release(project):
    before = project.files("release")
    project.configure({"rows": 2000})
    project.dbt("build --exclude people__export").ok()
    for fault in ("kill database", "full rows", "full database"):
        result = project.run("python", "-c", FAULTY_EXPORT, *fault.split())
        result.refused(*["The last one is untouched"] * fault.startswith("full"))
        assert project.files("release") == before
        assert project.status()["state"] == "stale"
    project.understudy(VERIFY).ok()
    project.dbt("run --select people__export").ok()
    assert (project.receipt()["rows"], project.status()["state"]) == (2000, "current")
    project.understudy(VERIFY).ok()
