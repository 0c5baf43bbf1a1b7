"""Tables of several chunks, drawn on this machine's cores and on a real Spark cluster. The bounds are made small."""

import os
import re
import shutil
import signal
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from dbt_understudy import Synthesizer
from dbt_understudy.pipeline.spark import UNAUDITED, session_for
from support.people import people
from support.practice import practice
from support.project import PRIVATE_SCHEMA

ROWS = 80_000
ROWS_IN_ORDER = (
    f"select count(*), count(distinct person_id), sum(hash(rowid, *columns(*))) from {PRIVATE_SCHEMA}.people__candidate"
)
needs_spark = pytest.mark.skipif(not (find_spec("pyspark") and shutil.which("java")), reason="needs pyspark and Java")


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [
        found for task in tasks for child in task.read_text().split() for found in (int(child), *descendants(child))
    ]


def kill_a_busy_executor(build):
    """Waits until one of this build's executors has started Python on a task."""
    while build.poll() is None:
        try:
            for pid in descendants(build.pid):
                if (
                    b"CoarseGrainedExecutorBackend" in Path(f"/proc/{pid}/cmdline").read_bytes()
                    and len(descendants(pid)) > 1
                ):
                    time.sleep(1)
                    return os.kill(pid, signal.SIGKILL)
        except OSError:
            continue
        time.sleep(0.2)
    pytest.fail("No executor ran a task.")


def redraw_on_spark(project, model, master, meanwhile=lambda build: None):
    shutil.rmtree(next((project.root / ".understudy/cache").glob(f"{model}/*/candidate-*")))
    project.environment["UNDERSTUDY_SPARK"] = master
    with project.start("dbt", "run", "--select", f"{model}__candidate", "--full-refresh") as build:
        meanwhile(build)
        output = build.communicate()[0]
    assert build.returncode == 0, output
    return output


@needs_spark
def test_spark_gives_the_same_rows_although_an_executor_is_killed(project):
    project.configure({"rows": ROWS})
    project.shrink(sample=5_000, chunk=ROWS // 4)
    project.dbt("run --select +people__candidate").ok()
    [here] = project.sql(ROWS_IN_ORDER)
    assert here[:2] == (ROWS, ROWS)

    output = redraw_on_spark(project, "people", "local-cluster[2,1,1024]", kill_a_busy_executor)
    assert "sampling 4 chunks on Spark" in output
    assert "Lost executor" in output
    assert project.sql(ROWS_IN_ORDER) == [here]


@needs_spark
def test_spark_gives_a_child_table_the_same_rows(family):
    query = f"select count(*), sum(hash(rowid, *columns(*))) from {PRIVATE_SCHEMA}.visits__candidate"
    here = family.sql(query)
    assert "on Spark" in redraw_on_spark(family, "visits", "local[1]")
    assert family.sql(query) == here


def test_a_tall_model_is_released_from_a_sample_and_left_alone_until_it_changes(project):
    project.load(people(9_000))
    project.configure({"rows": 6_000})
    project.shrink(sample=2_000, chunk=2_500)
    output = project.dbt("build").ok().output
    assert "from a sample of the 9,000" in output
    assert "checking all 6,000 for real values" in output
    assert project.dbt("build").ok().output.count("[unchanged") == 4

    rows = project.published()
    project.sql(f"update {PRIVATE_SCHEMA}.people__candidate set person_id = 'x' where rowid = 5")
    project.dbt("run --select synthetic_people").refused("not the rows that were audited")
    project.sql("delete from synthetic_people where rowid = 5")
    assert project.dbt("build").ok().output.count("[unchanged") == 2
    assert project.published() == rows


def test_tall_related_tables_are_drawn_in_chunks_that_still_join(tmp_path):
    project = practice(tmp_path, households=3_000)
    project.understudy("init").ok()
    project.understudy("sync").ok()
    project.shrink(sample=2_500, chunk=2_500)
    output = project.dbt("build").ok().output
    assert all(
        re.search(f"{name}: training on .* from a sample", output) for name in ("households", "members", "visits")
    )
    assert len(list(project.root.glob(".understudy/cache/visits/*/candidate-*/*"))) >= 4

    for query in [
        "select count(*) from synthetic_members anti join synthetic_households using (household_id)",
        "select count(*) from synthetic_visits anti join synthetic_members using (household_id, member_no)",
        "select count(doctor_id) from synthetic_visits anti join synthetic_doctors using (doctor_id)",
        "select count(*) - count(distinct (household_id, member_no)) from synthetic_members",
    ]:
        assert project.consumer(query) == [(0,)]
    for query in [
        "select count(*) from synthetic_visits",
        "select count(*) from synthetic_members join synthetic_households using (household_id) where is_rural",
        "select avg(fee) from synthetic_visits join synthetic_members using (household_id, member_no) where age > 50",
        "select count(distinct doctor_id) from synthetic_visits semi join synthetic_doctors using (doctor_id)",
    ]:
        assert project.consumer(query)[0] == pytest.approx(project.sql(query.replace("synthetic_", ""))[0], rel=0.12)

    assert project.dbt("build").ok().output.count("[unchanged") == 4 * 4
    # A child's split is its owner's, so its own rows being unchanged is not enough to keep it.
    project.append("models/households.sql", "where household_id != 'H00005'")
    assert project.dbt("run --select +visits__prepared").ok().output.count("[unchanged") == 0


@needs_spark
def test_a_stored_generator_gives_a_spark_frame_marked_as_unaudited(tmp_path):
    Synthesizer(seed=0).fit(people(600)).save(tmp_path)
    session = session_for("local[1]")
    try:
        frame = Synthesizer.load(tmp_path, seed=1).to_spark(300, session).toArrow()
    finally:
        session.stop()
    assert frame[UNAUDITED].to_pylist() == [True] * 300
    assert frame.drop_columns(UNAUDITED).to_pylist() == Synthesizer.load(tmp_path, seed=1).sample(300).to_pylist()
