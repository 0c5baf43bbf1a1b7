import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.dbt.install import add_to_project


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.delenv("UNDERSTUDY_SECRET", raising=False)
    (tmp_path / "dbt_project.yml").write_text("name: mine\n")
    return tmp_path


def test_private_state_is_ignored_and_closed(root):
    (root / ".gitignore").write_text("# Mine\ntarget/")
    add_to_project(root, ["gdpr"])
    secret = (root / ".understudy/secret").read_text()
    add_to_project(root, ["gdpr"])
    assert (root / ".gitignore").read_text().startswith("# Mine\ntarget/\n.understudy/\n")
    assert (root / ".gitignore").read_text().count(".understudy/") == 1
    assert (root / ".understudy/secret").read_text() == secret
    assert (root / ".understudy").stat().st_mode & 0o077 == 0


def test_the_users_policy_is_not_replaced(root):
    (root / "policy_rules").mkdir()
    (root / "policy_rules/gdpr.yml").write_text("mine")
    with pytest.raises(UnderstudyError, match="already another policy"):
        add_to_project(root, ["gdpr"])
    assert (root / "policy_rules/gdpr.yml").read_text() == "mine"


def test_outside_a_project(tmp_path):
    with pytest.raises(UnderstudyError, match=r"has no dbt_project\.yml"):
        add_to_project(tmp_path, [])
