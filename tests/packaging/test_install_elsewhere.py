"""The main job works when installed outside the checkout, with no extra, and on the lowest dbt-core that it allows."""

import re
import shutil
import subprocess
import sys

import pyarrow.csv

from support.people import people
from support.project import REPOSITORY, SHARED_DATA, Project


def call(*command, cwd=None):
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_from_a_wheel_and_from_a_git_url(tmp_path):
    # A repository of the working tree's files, so that uncommitted work is what gets tested.
    origin = tmp_path / "origin"
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=REPOSITORY).split("\0"):
        if (REPOSITORY / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, origin / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "--message", "test"]):
        call(*git, *step, cwd=origin)

    call(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    call(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path / "dist", origin)
    table = SHARED_DATA / "farm_households.csv"
    if not table.exists():
        table = tmp_path / "people.csv"
        pyarrow.csv.write_csv(people(), table)

    floor = "dbt-core==" + re.search(r"dbt-core>=([\d.]+)", (REPOSITORY / "pyproject.toml").read_text())[1]
    for kind, source in {"wheel": next((tmp_path / "dist").iterdir()), "git": f"git+{origin.as_uri()}"}.items():
        call(programs / "pip", "install", "--no-compile", "--constraint", REPOSITORY / "constraints.txt", source, floor)
        location = call(
            programs / "python", "-c", "import dbt_understudy.storage.layout as it; print(it.BUNDLE)", cwd=tmp_path
        )
        assert location.startswith(str(tmp_path / "venv"))
        project = Project(tmp_path / kind, programs)
        project.init_from(table).ok()
        project.dbt("build").ok()
        rows = pyarrow.csv.read_csv(table).num_rows
        assert project.consumer(f"select count(*) from synthetic_{table.stem}") == [(rows,)]
        project.write("rules.txt", "Income must not be shared.")
        project.understudy("rules rules.txt").refused('pip install "dbt-understudy[documents]"')
        project.replace(f"models/{table.stem}.yml", "understudy: {}", "understudy: {engine: dp_gan, epsilon: 1}")
        project.understudy("sync").ok()
        project.dbt("build").refused('pip install "dbt-understudy[dp]"')
        project.write(f"models/{table.stem}.yml", "")
        project.write(f"models/{table.stem}.sql", """{{ config(meta={'understudy': {}}) }} select 1 as "a""b" """)
        project.understudy("sync").ok()
        project.dbt("build").refused("whose name holds a double quote")
        call(programs / "pip", "uninstall", "--yes", "dbt-understudy")
    shutil.rmtree(tmp_path / "venv")
