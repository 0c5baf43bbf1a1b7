import numpy as np

from dbt_understudy.synthesis.encoding.encoder import encode_text
from dbt_understudy.synthesis.thresholds import Bound, select
from support.sources import make_source


def choose(pool_share, max_ks):
    """Selects 2,000 rows of an even two-way column from a pool that leans one way."""
    source, rng = make_source({"x": ["a", "b"] * 500}), np.random.default_rng(0)
    codec = encode_text(source.rows["x"], source.person, source.columns[0], rng).codec
    pool = (rng.random((1, 6000)) < pool_share).astype(np.int64)
    chosen, met = select(pool, [Bound(codec, max_ks, 2000)], 2000, rng)
    assert len(set(chosen)) == 2000
    return pool[:, chosen].mean(), met


def test_a_column_is_moved_to_its_bound_and_no_further():
    for max_ks in (0.10, 0.03):
        share, met = choose(0.7, max_ks)
        assert met
        assert 0.5 + max_ks / 2 < share <= 0.5 + max_ks


def test_a_column_inside_its_bound_is_left_alone():
    assert choose(0.55, 0.10) == choose(0.55, 1.0)


def test_an_unreachable_bound_is_reported():
    assert choose(0.99, 0.03)[1] is False
