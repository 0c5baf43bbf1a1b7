"""`understudy init DIR --from FILE...`, then `dbt build`."""

import shutil
import subprocess

import duckdb
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from support.people import people
from support.project import SHARED_DATA, Project


def shared(name):
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"../shared/data/{name} is not beside this checkout")
    return SHARED_DATA / name


@pytest.mark.parametrize("name", ["farm_households", "adult", "shoppers"])
def test_a_real_table_is_released(tmp_path, name):
    real = duckdb.connect().read_csv(str(shared(f"{name}.csv")), sample_size=-1).to_arrow_table()
    project = Project(tmp_path / "new")
    project.init_from(shared(f"{name}.csv")).ok()
    project.dbt("build").ok()
    synthetic = pq.read_table(project.root / f"release/synthetic_{name}/data.parquet")
    assert synthetic.schema.remove_metadata() == real.schema
    assert project.consumer(f"select count(*) from synthetic_{name}") == [(len(real),)]
    if "id_unique" in real.column_names:
        assert not set(synthetic["id_unique"].to_pylist()) & set(real["id_unique"].to_pylist())


def test_a_tiny_survey_is_refused_before_training(tmp_path):
    project = Project(tmp_path / "new")
    assert "too few rows" in project.init_from(shared("tiny_survey.csv")).ok().output
    assert "training" not in project.dbt("build").refused("131 individuals", "at least 500").output
    assert not (project.root / "release").exists()


def test_a_duplicate_key_is_refused_before_training(tmp_path):
    pyarrow.csv.write_csv(people().take([*range(1200), 7]), tmp_path / "people.csv")
    project = Project(tmp_path / "new")
    project.init_from(tmp_path / "people.csv").ok()
    assert "training" not in project.dbt("build").refused('the key "person_id" has duplicates').output


def test_several_files_of_each_kind_with_a_pack(tmp_path):
    pyarrow.csv.write_csv(people(), tmp_path / "2024 Survey.CSV")
    pq.write_table(people(), tmp_path / "order.parquet")
    with duckdb.connect(tmp_path / "old.duckdb") as old:
        old.execute("create table totals as select (range::hugeint << 126) + 1 as total from range(2)")
    pack = "format: 1\nrules: [{id: '164.510', location: '1', categories: [health], sensitivity: low}]\n"
    (tmp_path / "ours.yml").write_text(pack)
    project = Project(tmp_path / "new")
    files = [tmp_path / name for name in ("2024 Survey.CSV", "order.parquet", "old.duckdb")]
    project.init_from(*files, "--policy", tmp_path / "ours.yml").ok()
    project.understudy("sync --check").ok()
    project.dbt("build --select understudy_column_policy column_sensitivities").ok()

    decided = "select model, rule_id, sensitivity from main_understudy_private.understudy_column_policy"
    assert project.sql(f"{decided} where \"column\" in ('diagnosis', 'total') order by 1") == [
        ("order", "164.510", "low"),
        ("table_2024_survey", "164.510", "low"),
        ("totals", None, "high"),
    ]
    assert project.sql("select max(total) from totals") == [(2**126 + 1,)]
    assert {"/data/", ".understudy/", "*.duckdb"} <= set(project.read(".gitignore").splitlines())


def test_an_existing_project_is_never_overwritten(project):
    before = project.files(".")
    project.init_from(project.root / "people.parquet").refused("nothing is ever overwritten")
    assert project.files(".") == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", "a,b\n", "the table is empty"),
        ("book.xlsx", "PK", "Save it as CSV"),
        ("cut.parquet", "PAR1", "DuckDB cannot read it"),
    ],
)
def test_a_bad_file_leaves_nothing_behind(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert Project(tmp_path / "new").init_from(tmp_path / name).refused(message).code == 2
    assert not (tmp_path / "new").exists()


def test_two_files_with_one_name(tmp_path):
    files = [tmp_path / "People.csv", tmp_path / "people.tsv"]
    for file in files:
        file.write_text("a,b\n1,2\n")
    Project(tmp_path / "new").init_from(*files).refused('another table is also named "people"')


def test_seven_tables_commit_little_and_a_fresh_clone_builds(tmp_path):
    project, clone = Project(tmp_path / "bank"), Project(tmp_path / "clone")
    project.init_from(*sorted(shared("berka").glob("*.parquet")), "--public", "district", "From the census").ok()
    assert "Building" not in project.understudy("sync").ok().output

    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=project.root, check=True, capture_output=True, text=True).stdout

    git("init")
    names = git("ls-files", "--others", "--exclude-standard").splitlines()
    assert len(names) <= 90
    assert sum(project.read(name).count("\n") for name in names) <= 1500
    assert not [name for name in names if "macros" in name]
    marked = git("check-attr", "linguist-generated", *names).splitlines()
    assert [line.endswith(": set") for line in marked] == [name.startswith("models/understudy/") for name in names]

    for name in names:
        clone.write(name, project.read(name))
    shutil.copytree(project.root / "data", clone.root / "data")
    clone.dbt("build").ok()
    assert len(clone.consumer("show tables")) == 7


def test_a_table_that_holds_only_its_key_is_released(tmp_path):
    pq.write_table(people().select(["person_id"]), tmp_path / "people.parquet")
    project = Project(tmp_path / "new")
    project.init_from(tmp_path / "people.parquet").ok()
    project.dbt("build").ok()
    project.understudy("verify release/synthetic_people").ok()


def test_a_project_whose_policy_must_be_reviewed_is_kept(tmp_path):
    pq.write_table(people(), file := tmp_path / "people.parquet")
    (policy := tmp_path / "policy.txt").write_text("Incomes must be blurred.")
    project = Project(tmp_path / "new")
    project.init_from(file, "--policy", policy).refused("is made, but is not synced yet", "Incomes must be blurred")
    project.understudy("review --accept-all --by QA").ok()
    assert "withheld as NULL: income" in project.understudy("sync").ok().output
