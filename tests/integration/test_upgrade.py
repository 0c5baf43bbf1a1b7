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
    result = earlier.dbt("build").refused("leavers__audit fails drawn_by_generator", "was revoked")
    assert "panel: data and policy are unchanged, so the generator is reused" in result.output
    status = json.loads(earlier.understudy("status --json").ok().output)
    assert [mart["state"] for mart in status["marts"]] == ["blocked", "current", "current"]
    assert status["spent"][""]["epsilon"] == 3
