"""`release/` is wholly old or wholly new, whatever happens."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.release import publish as publishing
from dbt_understudy.release import swap
from dbt_understudy.tabular.sql import connect
from support.releases import publish_rows


def release(root, **values):
    publish_rows(root, **{name: f"select '{x}' as x" for name, x in values.items()})


def contents(root, name="a"):
    with duckdb.connect(root / "release/marts.duckdb", read_only=True) as marts:
        files = f"'{root}/release/synthetic_{name}/data.parquet'"
        return [x for (x,) in marts.execute(f"from synthetic_{name} union all from {files}").fetchall()]


def test_other_marts_and_the_users_files_are_kept(tmp_path):
    release(tmp_path, a="old", b="other")
    (tmp_path / "release/NOTES.txt").write_text("ours")
    release(tmp_path, a="new")
    assert (contents(tmp_path), contents(tmp_path, "b")) == (["new"] * 2, ["other"] * 2)
    assert (tmp_path / "release/NOTES.txt").read_text() == "ours"
    assert sorted(path.name for path in tmp_path.iterdir()) == [".understudy", "release"]


KILLED = """
import os, sys, pathlib
from dbt_understudy.release import publish
from support.releases import publish_rows
step = getattr(publish, sys.argv[2])
setattr(publish, sys.argv[2], lambda *args: (step(*args), os._exit(9)))
publish_rows(pathlib.Path(sys.argv[1]), a="select 'new' as x")
"""


@pytest.mark.parametrize(("after", "seen"), [("_link_or_copy", "old"), ("write_database", "old"), ("switch_in", "new")])
def test_a_kill_midway(tmp_path, after, seen):
    release(tmp_path, a="old", b="other")
    assert (
        subprocess.run([sys.executable, "-c", KILLED, tmp_path, after], cwd=Path(__file__).parents[1]).returncode == 9
    )
    assert contents(tmp_path) == [seen] * 2
    release(tmp_path, a="next")
    assert contents(tmp_path) == ["next"] * 2


def test_a_full_disk(tmp_path, monkeypatch):
    release(tmp_path, a="old")
    monkeypatch.setattr(publishing, "write_database", lambda _: Path("/dev/full").write_bytes(b"x"))
    with pytest.raises(UnderstudyError, match="The last one is untouched"):
        release(tmp_path, a="new")
    assert contents(tmp_path) == ["old"] * 2


def test_a_file_system_that_cannot_exchange(tmp_path, monkeypatch):
    monkeypatch.setattr(swap, "exchange", lambda *_: False)
    release(tmp_path, a="old", b="other")
    (tmp_path / "release").rename(tmp_path / ".release.previous")
    release(tmp_path, a="new")
    assert (contents(tmp_path), contents(tmp_path, "b")) == (["new"] * 2, ["other"] * 2)


def test_an_open_reader_neither_blocks_nor_sees_the_change(tmp_path):
    release(tmp_path, a="old")
    with duckdb.connect(tmp_path / "release/marts.duckdb") as reader:
        release(tmp_path, a="new")
        assert reader.execute("from synthetic_a").fetchall() == [("old",)]
    assert contents(tmp_path) == ["new"] * 2


def test_a_damaged_neighbour_is_named(tmp_path):
    release(tmp_path, a="old", b="other")
    (tmp_path / "release/synthetic_b/data.parquet").write_bytes(b"junk")
    with pytest.raises(UnderstudyError, match=r"synthetic_b/data\.parquet: the file is damaged"):
        release(tmp_path, a="new")


@pytest.mark.parametrize(
    "value",
    [
        "170141183460469231731687303715884105727::hugeint",
        "9007199254740993::hugeint",
        "interval '-1 day'",
        "interval '1 microsecond'",
        "interval '3 months 2 hours'",
        "'10:00:00+05:30'::timetz",
        "'2020-01-01 00:00:01'::timestamp_s",
        "'2020-01-01 00:00:00.123456789'::timestamp_ns",
        "'2020-01-01 00:00:00+05'::timestamptz",
        "'infinity'::date",
        "0.1::float",
        "null::map(varchar, int)",
        "null::bit",
    ],
)
def test_awkward_types_arrive_exactly(tmp_path, value):
    publish_rows(tmp_path, a=f"select {value} as x")
    with connect(str(tmp_path / "release/marts.duckdb")) as marts:
        same = f"select x is not distinct from {value}, typeof(x) = typeof({value}) from synthetic_a"
        assert marts.execute(same).fetchall() == [(True, True)]
