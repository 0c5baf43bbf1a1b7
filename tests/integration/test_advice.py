"""Each refusal that advises a setting: the advice is followed, and gives a release that leaks nothing.

Where the generator does not go wrong by itself, a patch gives it the fault, which stays while the advice is followed.
"""

import datetime

import numpy as np
import pyarrow as pa

from support.people import PRIVATE, people
from support.project import Project

LOOSER = {"reason": "Agreed with the data's owner."}
MEMORISES = """
from dbt_understudy.engines.gan import likelihood_training as training
from dbt_understudy.pipeline import steering
training.GAP = training.MIN_EARNED = 1e6
training.SMALL_TABLE_DROPOUT, training.DROPOUT_PER_LEVEL, steering.MAX_MEMBERS = 0, 0.4, 0
"""
NEVER_MIXES = """
from dbt_understudy.synthesis.sampling import t_closeness
t_closeness.PASSES = 0
"""


def distorting(name, cells):
    """`cells` is Python that makes a column's text from its `text`."""
    return f"""
import numpy, pyarrow
from dbt_understudy.synthesis.sampling.sampler import Sampler
if not hasattr(Sampler, "sound"):
    Sampler.sound = Sampler.finished
def finished(*arguments):
    rows = Sampler.sound(*arguments)
    text = rows[{name!r}].to_pylist()
    return rows.set_column(rows.column_names.index({name!r}), {name!r}, pyarrow.array({cells}))
Sampler.finished = finished
"""


def follow(root, table, advice, before, after, fault=""):
    """`before` and `after` hold the model's settings under "", and each column's under its name."""
    project = Project.existing(root, table)
    project.understudy("init").ok()
    schema = project.read("models/schema.yml")

    def build(settings):
        project.write("models/schema.yml", schema)
        project.configure(settings.get(""), **{name: meta for name, meta in settings.items() if name})
        project.understudy("sync").ok()
        project.patch(fault)
        return project.dbt("build")

    build(before).refused(advice)
    assert project.mentions(PRIVATE, build(after).ok()) == []
    assert project.sql("select count(*) from (from synthetic_people intersect from people)") == [(0,)]
    project.understudy("verify release/synthetic_people").ok()


def with_columns(table, **columns):
    return pa.table({name: table[name] for name in table.column_names} | columns)


def test_raise_max_ks(tmp_path):
    fault = distorting("region", '["north" if n % 5 < 2 else cell for n, cell in enumerate(text)]')
    follow(tmp_path, people(), "raise its `max_ks`", {}, {"region": {"max_ks": 0.3, **LOOSER}}, fault)


def test_raise_max_t(tmp_path):
    table = people()
    table = with_columns(table, diagnosis=np.where(np.array(table["region"]) == "south", "gout", table["diagnosis"]))
    follow(tmp_path, table, "raise its `max_t`", {}, {"diagnosis": {"max_t": 0.9, **LOOSER}}, NEVER_MIXES)


def test_raise_max_attack_accuracy(tmp_path):
    before, after = ({"diagnosis": {"max_attack_accuracy": most, **LOOSER}} for most in (0.2, 0.7))
    follow(tmp_path, people(), "raise its `max_attack_accuracy`", before, after)


def test_lower_max_attack_excess(tmp_path):
    before = {name: {"max_attack_excess": 1.0, **LOOSER} for name in people().column_names[2:]}
    follow(tmp_path, people(), "lower `max_attack_excess`", before, {})


def test_lower_min_utility(tmp_path):
    before, after = ({"": {"target": "region", "min_utility": least}} for least in (0.95, 0.4))
    follow(tmp_path, people(), "Lower `min_utility`", before, after)


def test_raise_regularisation(tmp_path):
    rng = np.random.default_rng(0)
    table = with_columns(people(), **{f"q{n}": rng.choice(list("abcdef"), 1200) for n in range(12)})
    follow(tmp_path, table, "raise `regularisation`", {}, {"": {"regularisation": 2}}, MEMORISES)


def test_lower_regularisation(tmp_path):
    fault = "from dbt_understudy.engines.gan import likelihood_training as training\ntraining.DROPOUT_PER_LEVEL = 0.374"
    rng = np.random.default_rng(0)
    hidden = rng.integers(5, size=1200)
    echoes = {f"q{n}": np.where(rng.random(1200) < 0.8, hidden, rng.integers(5, size=1200)) for n in range(8)}
    table = with_columns(people().select(["person_id", "income"]), **{k: v.astype(str) for k, v in echoes.items()})
    follow(tmp_path, table, "Lower `regularisation`", {"": {"regularisation": 2}}, {}, fault)


def test_raise_epsilon(tmp_path):
    fault = "from dbt_understudy.engines.dp_gan import fitting\nfitting.DROWNED = 0"
    before, after = ({"": {"engine": "dp_gan", "epsilon": epsilon, "epsilon_budget": 20}} for epsilon in (0.1, 10))
    follow(tmp_path, people(3000), "Raise `epsilon`", before, after, fault)


def test_lower_epsilon(tmp_path):
    before, after = ({"": {"engine": "dp_gan", "epsilon": epsilon, "epsilon_budget": 200}} for epsilon in (100, 3))
    rng = np.random.default_rng(0)
    table = with_columns(people(), **{f"q{n}": rng.choice(list("abcdefgh"), 1200) for n in range(30)})
    follow(tmp_path, table, "Lower `epsilon`", before, after)


def test_name_another_order_by(tmp_path):
    rng, first = np.random.default_rng(0), datetime.date(2020, 1, 1)
    starts, steps = rng.integers(2000, size=700).repeat(4), np.tile([0, 3, 6, 9], 700)
    dates = {
        name: [first + datetime.timedelta(int(day)) for day in days]
        for name, days in {"booked": starts + steps, "seen": rng.integers(2100, 4000, 2800)}.items()
    }
    visits = pa.table({"person_id": range(2800), "patient_id": np.arange(700).repeat(4), **dates})
    visits = with_columns(visits, waited=rng.gamma(2, 9, 2800))
    later = "numpy.array(text, 'M8[D]') + numpy.random.default_rng(0).integers(-9, 9, len(text))"
    fault = distorting("booked", f"numpy.clip({later}, *numpy.array([min(text), max(text)], 'M8[D]')).astype(str)")
    before, after = ({"": {"individual": "patient_id", "order_by": name}} for name in ("booked", "seen"))
    follow(tmp_path, visits, "as `order_by`", before, after, fault)


def test_name_the_individual(tmp_path):
    table = people().take(np.arange(1200).repeat(3)).rename_columns({"person_id": "patient_id"})
    table = with_columns(table, person_id=range(3600), waited=np.random.default_rng(0).gamma(2, 9, 3600))
    before, after = ({"": {"individual": name}} for name in ("person_id", "patient_id"))
    follow(tmp_path, table, "the split cuts through people", before, after)
