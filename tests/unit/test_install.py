import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.dbt.folders import read_yaml
from dbt_understudy.dbt.install import add_to_project

OURS = {"local": "vendor/understudy"}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.delenv("UNDERSTUDY_SECRET", raising=False)
    (tmp_path / "dbt_project.yml").write_text("name: mine\n")
    return tmp_path


@pytest.mark.parametrize("name", ["packages.yml", "dependencies.yml"])
@pytest.mark.parametrize(
    "text",
    [
        "# Ours.\npackages:  # pinned\n    # why\n    - package: a/b\n      version: ['>=1', \"<2\"]\n# End.\n",
        "packages:\r\n- git: \"{{ env_var('URL') }}\"\r\n",
        "packages:\n",
    ],
)
def test_one_line_is_added_and_every_other_byte_kept(root, name, text):
    (root / name).write_bytes(text.encode())
    for _ in range(2):
        add_to_project(root, [])
    lines = (root / name).read_bytes().decode().splitlines(keepends=True)
    assert "".join(line for line in lines if "vendor/understudy" not in line) == text
    assert list(read_yaml(root / name)["packages"]).count(OURS) == 1


@pytest.mark.parametrize(
    "text", ["packages: []  # None yet.\n", "# None yet.", "packages: [{local: x}]  # None yet.\n"]
)
def test_other_spellings_keep_their_comments(root, text):
    (root / "packages.yml").write_text(text)
    add_to_project(root, [])
    assert OURS in read_yaml(root / "packages.yml")["packages"]
    assert "# None yet." in (root / "packages.yml").read_text()


def test_private_state_is_ignored_and_closed(root):
    (root / ".gitignore").write_text("# Mine\ntarget/")
    add_to_project(root, ["gdpr"])
    secret = (root / ".understudy/secret").read_text()
    add_to_project(root, ["gdpr"])
    assert (root / ".gitignore").read_text().startswith("# Mine\ntarget/\n.understudy/\n")
    assert (root / ".gitignore").read_text().count(".understudy/") == 1
    assert (root / ".understudy/secret").read_text() == secret
    assert (root / ".understudy").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("path", "message"),
    [("policy_rules/gdpr.yml", "already another policy"), ("vendor/understudy/x", "something else")],
)
def test_the_users_files_are_not_replaced(root, path, message):
    (root / path).parent.mkdir(parents=True)
    (root / path).write_text("mine")
    with pytest.raises(UnderstudyError, match=message):
        add_to_project(root, ["gdpr"])
    assert (root / path).read_text() == "mine"


def test_outside_a_project(tmp_path):
    with pytest.raises(UnderstudyError, match=r"has no dbt_project\.yml"):
        add_to_project(tmp_path, [])
