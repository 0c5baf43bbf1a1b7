"""Drives a real dbt project through the real commands, so that a test is a few lines."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
from packaging.version import Version
from ruamel.yaml import YAML

from dbt_understudy.tabular.sql import connect, literal
from support.forked import run_forked

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED_DATA = REPOSITORY.parent / "shared" / "data"
# What the release of this commit wrote.
STORED = REPOSITORY / "tests" / "stored" / "9b64fdd"
PRIVATE_SCHEMA = "main_understudy_private"
SECRET = "a fixed secret makes every test repeatable"

needs_quoted_names = pytest.mark.skipif(
    Version(version("dbt-adapters")) < Version("1.25"), reason="this dbt-adapters cannot quote a double quote"
)
FILES = {
    "dbt_project.yml": """\
# The clinic's own project.
name: clinic
version: "1.0.0"
profile: clinic
flags:
  send_anonymous_usage_stats: false
""",
    "profiles.yml": """\
clinic:
  target: dev
  outputs:
    dev: {type: duckdb, path: warehouse.duckdb, threads: 4}
    ci: {type: duckdb, path: warehouse.duckdb, schema: ci, threads: 4}
""",
    "models/stg_people.sql": "select * from 'people.parquet'\n",
    "models/people.sql": "select * from {{ ref('stg_people') }}\n",
    "models/schema.yml": """\
version: 2
models:
  - name: people  # Shared with the research team.
    config:
      meta:
        understudy: {}
    columns:
      - name: person_id
        description: The clinic's own number.
        data_tests: [unique]
""",
}


@dataclass
class Result:
    code: int
    output: str
    statuses: dict

    def failed(self, test):
        """A dbt test, or a check that failed the audit's test."""
        failed = [node for node, status in self.statuses.items() if status == "fail"]
        return any(test in node or ("audit_passes" in node and f"fails {test}," in self.output) for node in failed)

    def ok(self):
        assert self.code == 0, self.output
        return self

    def refused(self, *phrases):
        assert self.code != 0, self.output
        assert "Traceback" not in self.output, self.output
        for phrase in phrases:
            assert phrase in self.output, self.output
        return self


class Project:
    def __init__(self, root, programs=None):
        self.root = Path(root)
        self.is_forked = programs is None
        self.programs = programs or Path(sys.executable).parent
        self.environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("DBT_", "UNDERSTUDY_", "PYTHONPATH"))
        }
        self.environment |= {"UNDERSTUDY_SECRET": SECRET, "DBT_USE_COLORS": "false", "PYTHONUNBUFFERED": "1"}

    @classmethod
    def existing(cls, root, table):
        """A dbt project as a user would have it before `understudy init`."""
        project = cls(root)
        for name, text in FILES.items():
            project.write(name, text)
        project.load(table)
        return project

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Project(root)

    def start(self, program, *arguments, cwd=None):
        command = [str(self.programs / program), *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=cwd or self.root, env=self.environment, **options)

    def run(self, program, *arguments, cwd=None):
        results = self.root / "target" / "run_results.json"
        before = results.read_text() if results.exists() else None
        if self.is_forked and program != "python":
            code, output = run_forked(program, list(map(str, arguments)), cwd or self.root, self.environment)
        else:
            with self.start(program, *arguments, cwd=cwd) as process:
                output, code = process.communicate()[0], process.wait()
        after = results.read_text() if results.exists() else None
        nodes = json.loads(after)["results"] if after != before else []
        return Result(code, output, {node["unique_id"]: node["status"] for node in nodes})

    def dbt(self, command):
        return self.run("dbt", *command.split())

    def understudy(self, command):
        return self.run("understudy", *command.split())

    def init_from(self, *arguments):
        return self.run("understudy", "init", self.root, "--from", *arguments, cwd=self.root.parent)

    def load(self, table):
        pq.write_table(table, self.root / "people.parquet")

    def read(self, name):
        return (self.root / name).read_text()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def configure(self, settings=None, **columns):
        path, yaml = self.root / "models/schema.yml", YAML()
        schema = yaml.load(path)
        model = schema["models"][0]
        model["config"]["meta"]["understudy"] = settings or {}
        model["columns"] += [{"name": name, "config": {"meta": {"understudy": meta}}} for name, meta in columns.items()]
        yaml.dump(schema, path)

    def swap_candidate(self, sql):
        """Stands in for a faulty generator. `sql` may read `drawn`, and `real` for the training rows."""
        self.replace(
            "models/understudy/people/people__candidate.py",
            "    return nodes.candidate(session, plan, prepared, generator)",
            "    drawn = nodes.candidate(session, plan, prepared, generator).to_arrow_table()\n"
            "    training = prepared.filter(\"_understudy_split = 'training'\")\n"
            "    session.register('drawn', drawn)\n"
            "    session.register('real', training.select(*drawn.column_names).to_arrow_table())\n"
            f"    return session.sql({sql!r})",
        )

    def shrink(self, sample, chunk):
        """Makes a small table count as tall, until the next sync."""
        bounds = f"memory._SAMPLE, memory._CHUNK = {(0, sample, sample)}, {(0, chunk, chunk)}"
        self.patch(f"from dbt_understudy.tabular import memory\n{bounds}")

    def patch(self, code):
        """Runs this before each Python model, until the next sync."""
        for path in self.root.glob("models/understudy/*/*.py"):
            path.write_text(f"{code}\n{path.read_text()}")

    def sql(self, query, database="warehouse.duckdb"):
        with connect(str(self.root / database)) as connection:
            connection.execute(f"set file_search_path = {literal(str(self.root))}")
            return connection.execute(query).fetchall()

    def consumer(self, query):
        with duckdb.connect(self.root / "release/marts.duckdb", read_only=True) as connection:
            return connection.execute(query).fetchall()

    def files(self, *folders):
        paths = (path for folder in folders for path in sorted((self.root / folder).rglob("*")))
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def published(self):
        """Every byte under release/, and the mart's rows in the warehouse."""
        return self.files("release"), self.sql("from synthetic_people order by all")

    def receipt(self):
        return json.loads(self.read("release/synthetic_people/receipt.json"))

    def status(self):
        [mart] = json.loads(self.understudy("status --json").ok().output)["marts"]
        return mart

    def ledger(self, schema="main"):
        return [
            outcome
            for (outcome,) in self.sql(
                f"select outcome from {schema}_understudy_private.understudy_ledger order by recorded_at"
            )
        ]

    def mentions(self, words, result):
        """Where any of these words can be read in the console output, the logs, target/ or the release."""
        places = self.files("logs", "target", "release", "seeds", "models") | {"console": result.output.encode()}
        # Both files are compressed, so their rows are searched too.
        for name in [name for name in places if name.endswith(".parquet")]:
            places[f"rows of {name}"] = str(pq.read_table(self.root / name).to_pydict()).encode()
        if "release/marts.duckdb" in places:
            tables = self.consumer("select schema_name || '.' || table_name from duckdb_tables()")
            places |= {name: str(self.consumer(f"from {name}")).encode() for (name,) in tables}
        return [(name, word) for name, content in places.items() for word in words if word.encode() in content]
