"""Lost, moved or damaged state never undoes a revocation or a budget, and real rows never lie beside the marts."""

import json
import shutil

import pytest

from support.people import people
from support.project import Project

HISTORY = "understudy_history.json"
MART = "select count(*) from duckdb_tables() where table_name = 'synthetic_people'"
FOR_ENV = """{% macro generate_schema_name(custom_schema_name, node) -%}
{{ generate_schema_name_for_env(custom_schema_name, node) }}
{%- endmacro %}"""


def clone(project, root):
    """What git would bring to a CI runner, with the same secret."""
    ignored = shutil.ignore_patterns(".understudy", "release", "*.duckdb", "target", "logs")
    return Project(shutil.copytree(project.root, root, symlinks=True, ignore=ignored))


def test_a_fresh_clone_builds_but_not_what_was_revoked(project, tmp_path):
    colleague = project.copy(tmp_path / "colleague")
    clone(project, tmp_path / "first").dbt("build").ok()
    project.run("understudy", "revoke", "people", "--reason", "Consent was withdrawn.").ok()
    assert "Consent" not in project.read(HISTORY)

    runner = clone(project, tmp_path / "runner")
    runner.configure({"rows": 1100})
    assert runner.dbt("build").refused("was revoked").failed("drawn_by_generator")
    runner.load(people(1250))
    runner.dbt("build").ok()
    assert len(json.loads(runner.read("release/revoked.json"))["revoked"]) == 1

    colleague.write(HISTORY, project.read(HISTORY))
    assert "It is revoked, and is still here" in colleague.status()["detail"]
    colleague.dbt("build").refused("it is revoked, and is still here")
    colleague.write(HISTORY, "<<<<<<< HEAD")
    colleague.dbt("build").refused("the file is damaged")


def test_a_budget_cannot_be_lost_except_on_purpose(project, tmp_path):
    project.load(people(3000))
    project.configure({"engine": "dp_gan", "epsilon": 6, "export_targets": ["dev"]})
    assert HISTORY in project.understudy("sync --check").refused().output
    project.understudy("sync").ok()
    project.dbt("build").ok()

    runner = clone(project, tmp_path / "runner")
    runner.understudy("sync").ok()
    assert "training" not in runner.dbt("build").refused("lacks the ledger", "understudy new-history").output
    runner.dbt("build --target ci").ok()
    runner.understudy("new-history").ok()
    runner.dbt("build").ok()

    project.write(HISTORY, runner.read(HISTORY))
    project.dbt("run --select people__export").refused("lacks the ledger")
    (project.root / HISTORY).unlink()
    project.dbt("build").refused("does not name the privacy budget's ledger")


def test_the_state_can_be_kept_elsewhere(project, tmp_path):
    shutil.move(project.root / ".understudy", state := tmp_path / "kept [safe]")
    project.environment["UNDERSTUDY_STATE"] = str(state)
    assert "the generator is reused" in project.dbt("build").ok().output
    project.replace("models/stg_people.sql", "people.parquet", "gone.parquet")
    project.dbt("build").refused()
    assert project.ledger() == ["released", "kept", "failed"]
    assert not (project.root / ".understudy").exists()
    for unsafe in ("release/state", "."):
        project.environment["UNDERSTUDY_STATE"] = unsafe
        project.understudy("status").refused("a folder of its own")


@pytest.mark.parametrize("is_ledger_lost", [False, True])
def test_revoking_reaches_an_attached_database_even_with_no_ledger(project, is_ledger_lost):
    project.replace("profiles.yml", "threads: 4}", "threads: 4, attach: [{path: marts.duckdb, alias: marts}]}")
    project.append(
        "dbt_project.yml", "models: {clinic: {understudy: {people: {synthetic_people: {+database: marts}}}}}\n"
    )
    project.sql("drop table synthetic_people")
    project.dbt("build").ok()
    assert project.sql(MART, "marts.duckdb") == [(1,)]
    if is_ledger_lost:
        shutil.rmtree(project.root / ".understudy")
    project.understudy("revoke people").ok()
    assert (project.sql(MART, "marts.duckdb"), project.consumer("show tables")) == ([(0,)], [])
    project.configure({"rows": 1100})
    project.dbt("build").refused("from this generator, was revoked")


def test_damaged_cache_files_are_made_again(project):
    before = project.published()
    for path in (project.root / ".understudy").glob("[ca]*/**/*.*"):
        content = path.read_bytes()
        if path.suffix != ".sha256":
            path.write_bytes(content[: len(content) // 2] + b"?" * 8 + content[len(content) // 2 + 8 :])
    project.write(".understudy/sync/code.json", "{")
    project.understudy("sync").ok()
    assert "training on" in project.dbt("build").ok().output
    assert project.published() == before


def test_no_schema_macro_puts_real_rows_beside_the_marts(project):
    project.write("macros/schema.sql", FOR_ENV)
    said = project.dbt("build").refused("is private, and would be built in warehouse.main").output
    for command in ("run --select understudy_salt", "run --select people__prepared"):
        project.dbt(command).refused("is private")
    beside = "from duckdb_tables() where schema_name = 'main' and table_name similar to '.*(prepared|salt|plan)'"
    assert project.sql(beside) == []

    lines = said[said.index("{% if") : said.index("{% endif %}")] + "{% endif %}"
    project.replace("macros/schema.sql", "-%}\n{{", f"-%}}\n{lines}\n{{{{")
    project.dbt("build").ok()
    assert project.sql(beside) == []
