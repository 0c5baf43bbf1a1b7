"""Training and sampling on CUDA. Where there is none, a stand-in checks that each tensor is on the right device."""

import numpy as np
import pyarrow as pa
import pytest
import torch

from dbt_understudy import Synthesizer, UnderstudyError
from support import gpu
from support.sources import relation

TABLE = """
select range % 5 as a, a * 10 + hash(range) % 700 / 100 as b, b + hash(range, 1) % 90 / 10 as c, 'kind ' || a as d
from range(600)
"""
EVENTS = """
select 'C' || (10000 + who) as customer_id, who % 3 as plan, hash(who, turn) % 30 as score,
    date '2024-01-01' + (hash(who) % 200 + turn * 7)::int as seen
from range(500) people(who), range(3) turns(turn) where turn <= hash(who, 4) % 3
"""


@pytest.fixture
def cuda(monkeypatch):
    if not torch.cuda.is_available():
        gpu.pretend(monkeypatch)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_asking_for_a_gpu_that_is_not_there_is_refused():
    with pytest.raises(UnderstudyError, match="finds no GPU"):
        Synthesizer(device="cuda").fit(pa.table({"x": np.arange(100) % 3}))


@pytest.mark.parametrize(("trained", "sampled"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_generator_moves_between_devices(cuda, monkeypatch, tmp_path, trained, sampled):
    monkeypatch.setattr("dbt_understudy.synthesis.sections.SECTION_COLUMNS", 3)
    Synthesizer(seed=0, device=trained).fit(relation(TABLE)).save(tmp_path)
    loaded = Synthesizer.load(tmp_path, seed=0, device=sampled)
    assert relation(loaded.sample(2000)).aggregate("corr(a, b) > 0.9").fetchall() == [(True,)]
    assert loaded.sample(300, where="a = 2")["a"].to_pylist() == [2] * 300


def test_sequences_are_drawn_on_a_gpu(cuda):
    synthetic = relation(Synthesizer(seed=0, device="cuda").fit(relation(EVENTS)).sample(600))
    [(people, steady)] = synthetic.aggregate(
        "count(distinct customer_id), count(distinct (customer_id, plan))"
    ).fetchall()
    assert people == steady == pytest.approx(300, abs=40)


def test_auto_leaves_small_jobs_on_the_cpu(monkeypatch):
    uses = gpu.pretend(monkeypatch)
    fitted = Synthesizer(seed=0).fit(relation(TABLE))
    fitted.sample(499)
    assert not uses
    monkeypatch.setattr("dbt_understudy.pipeline.sampling_job.CUDA_ROWS", 500)
    fitted.sample(500)
    assert uses
