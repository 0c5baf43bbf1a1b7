import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.engines.gan.trees import Trees
from dbt_understudy.tabular.row_hashes import KnownRows
from support.people import PRIVATE, people
from support.sources import fit_generator, make_source, relation


def test_rows_keep_their_types_and_dependence_and_follow_the_seed():
    synthetic = Synthesizer(seed=0).fit(people()).sample(3000)
    assert synthetic.schema == people().schema
    assert synthetic.equals(Synthesizer(seed=0).fit(people().to_pandas()).sample(3000))
    frame = synthetic.to_pandas()
    assert frame["age"].corr(frame["income"]) > 0.5
    assert (frame["pension"].isna() == (frame["age"] < 60)).mean() > 0.99
    assert not [word for word in PRIVATE if word in frame.to_csv()]


def test_rejected_rows_are_redrawn():
    source = make_source(people(600))
    generator = fit_generator(source, np.random.default_rng(0))
    first = generator.draw(500, np.random.default_rng(1))
    unwanted = KnownRows.of(relation(first), {"income": "VARCHAR"})
    synthetic = pa.Table.from_batches(generator.sample(500, np.random.default_rng(1), reject=unwanted))
    assert len(synthetic) == 500
    assert unwanted(first).all()
    assert not unwanted(synthetic).any()


def test_the_discriminator_keeps_the_rows_that_look_real_and_changes_no_column(monkeypatch):
    monkeypatch.setattr("dbt_understudy.structure.patterns.proportion.KEPT", 0)
    rng = np.random.default_rng(0)
    before = rng.lognormal(5, 1, 3000)
    real = pa.table({"before": before, "after": before * rng.lognormal(0, 0.02, 3000)})
    synthesizer = Synthesizer(seed=0).fit(real)
    played = synthesizer.sample(3000).to_pandas()
    monkeypatch.setattr("dbt_understudy.engines.gan.network.Gan.chances", lambda *_: None)
    unplayed = synthesizer.sample(3000).to_pandas()
    spreads = [np.log(rows["after"] / rows["before"]).abs().median() for rows in (played, unplayed)]
    assert spreads[0] < 0.8 * spreads[1]
    assert played["after"].median() == pytest.approx(real["after"].to_pandas().median(), rel=0.08)


def test_stored_trees_give_the_odds_that_were_fitted():
    rng = np.random.default_rng(0)
    real, drawn = rng.integers(24, size=(2, 3, 6000))
    real[2] = np.where(real[0] > 11, real[1] // 2, real[2])
    trees = Trees.fit(real, drawn)
    possible, impossible = trees.log_odds(np.array([[20, 20], [10, 10], [5, 20]]))
    assert possible > 1.5
    assert impossible < -3


def test_in_sequences_the_refiner_ties_amounts_closer_than_their_bins_can(monkeypatch):
    monkeypatch.setattr("dbt_understudy.structure.patterns.proportion.KEPT", 0)
    rng = np.random.default_rng(0)
    before, who = rng.lognormal(5, 1, 1500), [f"P-{n // 3}" for n in range(1500)]
    real = pa.table({"patient_id": who, "before": before, "after": before * rng.lognormal(0, 0.02, 1500)})
    synthesizer = Synthesizer(seed=0).fit(real)
    played = synthesizer.sample(3000).to_pandas()
    monkeypatch.setattr("dbt_understudy.engines.gan.network.refine", lambda *_: None)
    unplayed = synthesizer.sample(3000).to_pandas()
    spreads = [np.log(rows["after"] / rows["before"]).abs().median() for rows in (played, unplayed)]
    assert spreads[0] < 0.6 * spreads[1]


def test_a_table_wider_than_one_section_keeps_dependence_across_sections():
    rng = np.random.default_rng(0)
    real = {f"c{n}": rng.integers(3, size=1500) for n in range(100)}
    real["c99"] = np.where(rng.random(1500) < 0.9, real["c0"], real["c99"])
    synthetic = Synthesizer(seed=0).fit(pa.table(real)).sample(2000, where="c0 < 2 and c98 = 1").to_pandas()
    assert (synthetic["c99"] == synthetic["c0"]).mean() > 0.6


def test_rows_with_no_owner_are_not_capped_as_one_person():
    real = people().to_pandas()
    real.loc[real["region"] == "north", "person_id"] = None
    real.loc[:49, "person_id"] = [f"PX-{n}" for n in range(50)]
    synthetic = Synthesizer(seed=0, individual="person_id").fit(real).sample(2000)
    assert synthetic["region"].to_pylist().count("north") == pytest.approx(800, rel=0.15)


@pytest.mark.parametrize("table", [{"x": [1] * 60}, {"x": [None] * 60}, {"email": [f"{n}@a.org" for n in range(60)]}])
def test_tables_with_nothing_to_learn(table):
    assert len(Synthesizer(seed=0).fit(pa.table(table)).sample(7)) == 7


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Synthesizer().sample(5), "Call `fit` first"),
        (lambda: Synthesizer().save("unused"), "Call `fit` first"),
        (lambda: Synthesizer().fit("people.csv"), "takes a pandas DataFrame"),
        (lambda: Synthesizer().fit(pa.table({"a": [1], "A": [2]})), '"a" is empty or repeated'),
        (lambda: Synthesizer().fit(pd.DataFrame({"x": [1, "Zyxwen"]})), 'column "x" mixes types[^Z]*$'),
        (lambda: Synthesizer().fit(pd.DataFrame({"x": np.ones(30, "float16")})), 'column "x" .* SQL lacks'),
        (lambda: Synthesizer().fit(people()[:0]), "the table is empty"),
        (lambda: Synthesizer().fit(people(10)), "fewer than 20 individuals"),
        (lambda: Synthesizer(individual="personid").fit(people()), 'Did you mean "person_id"'),
        (lambda: Synthesizer().fit(pa.table({f"c{n}": [1] for n in range(3001)})), "over the limit of 3,000"),
    ],
)
def test_misuse(misuse, message):
    with pytest.raises(UnderstudyError, match=message):
        misuse()


def test_memorising_is_retried_with_more_regularisation_a_bounded_number_of_times(monkeypatch):
    # Without weight decay, a small table is learned by heart.
    monkeypatch.setattr("dbt_understudy.engines.gan.likelihood_training.MIN_DECAY", 0.0)
    monkeypatch.setattr("dbt_understudy.engines.gan.likelihood_training.MAX_DECAY", 0.0)
    notices = []
    attempts = fit_generator(make_source(people(300)), np.random.default_rng(0), notices.append).spec.attempts
    assert [attempt.regularisation for attempt in attempts] == [0, 1, 2]
    assert attempts[0].gap > attempts[1].gap > max(attempts[2].gap, attempts[1].limit)
    assert "was redone with `regularisation` 2" in notices[-1]
