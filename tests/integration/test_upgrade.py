"""A project that a released version synced, built and revoked in goes on under this one."""

import json
import shutil

import pytest

from support.project import STORED, Project


@pytest.fixture
def earlier(tmp_path):
    shutil.copytree(STORED / "project", root := tmp_path / "clinic")
    shutil.copytree(STORED / "state", root / ".understudy")
    shutil.copytree(STORED / "release", root / "release")
    project = Project(root)
    project.understudy("init").ok()
    return project


def test_an_upgrade_keeps_the_revocation_and_spends_no_more_privacy(earlier):
    earlier.understudy("sync").ok()
    assert [entry["model"] for entry in json.loads(earlier.read("understudy_history.json"))["revoked"]] == ["leavers"]
    result = earlier.dbt("build").refused("leavers__audit fails drawn_by_generator", "was revoked")
    assert "panel: data and policy are unchanged, so the generator is reused" in result.output
    status = json.loads(earlier.understudy("status --json").ok().output)
    assert [mart["state"] for mart in status["marts"]] == ["blocked", "current", "current"]
    assert status["spent"][""]["epsilon"] == 3


def test_a_build_before_the_sync_asks_for_one(earlier):
    earlier.dbt("build").refused("an earlier version wrote models/understudy/people. Run `understudy sync`.")


def test_a_release_whose_entry_names_no_databases_is_still_revoked(earlier):
    earlier.understudy("sync").ok()
    earlier.sql("create table synthetic_people as select 1")
    earlier.understudy("revoke people").ok()
    assert earlier.sql("from duckdb_tables() where table_name = 'synthetic_people'") == []
