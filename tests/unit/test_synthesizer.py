import numpy as np
import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.audit.matches import RealRows
from dbt_understudy.synthesis.generator import Generator, fit_generator
from support.people import PRIVATE, people
from support.sources import make_source


def test_rows_keep_their_types_and_dependence_and_follow_the_seed():
    made = Synthesizer(seed=0).fit(people()).sample(3000)
    assert made.schema == people().schema
    assert made.equals(Synthesizer(seed=0).fit(people().to_pandas()).sample(3000))
    frame = made.to_pandas()
    assert frame["age"].corr(frame["income"]) > 0.5
    assert (frame["pension"].isna() == (frame["age"] < 60)).mean() > 0.93
    assert not [word for word in PRIVATE if word in frame.to_csv()]


def test_a_stored_generator_draws_the_same_rows_and_rejects_are_redrawn():
    source = make_source(people(600))
    generator = fit_generator(source, np.random.default_rng(0), lambda _: None)
    _, first = generator.draw(500, np.random.default_rng(1))
    assert Generator.load(*generator.dump()).draw(500, np.random.default_rng(1))[1].equals(first)

    unwanted = RealRows(make_source(first.to_pydict() | {"person_id": list(range(500))}), [source.columns[4]])
    made = pa.Table.from_batches(generator.sample(500, np.random.default_rng(1), unwanted.matches))
    assert len(made) == 500
    assert not unwanted.matches(made).any()


@pytest.mark.parametrize("table", [{"x": [1] * 60}, {"x": [None] * 60}, {"email": [f"{n}@a.org" for n in range(60)]}])
def test_tables_with_nothing_to_learn(table):
    assert len(Synthesizer(seed=0).fit(pa.table(table)).sample(7)) == 7


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Synthesizer().sample(5), "Call `fit` first"),
        (lambda: Synthesizer().fit(people()[:0]), "the table is empty"),
        (lambda: Synthesizer().fit(people(10)), "fewer than 20 individuals"),
        (lambda: Synthesizer(individual="personid").fit(people()), 'Did you mean "person_id"'),
        (lambda: Synthesizer().fit(pa.table({f"c{n}": [1] for n in range(3001)})), "over the limit of 3,000"),
    ],
)
def test_misuse(misuse, message):
    with pytest.raises(UnderstudyError, match=message):
        misuse()
