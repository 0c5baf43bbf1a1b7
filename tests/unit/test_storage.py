import json

import pytest
import safetensors.numpy

from dbt_understudy import Synthesizer, UnderstudyError
from support.people import people


@pytest.fixture(scope="module")
def fitted():
    return Synthesizer(seed=3).fit(people(600))


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.save(tmp_path / "people")
    return tmp_path / "people"


def edit(folder, **changes):
    index = folder / "generator.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | changes))


def test_a_loaded_generator_gives_the_same_rows(fitted, saved):
    loaded = Synthesizer.load(saved, seed=3)
    for where in (None, "region = 'west'"):
        assert loaded.sample(300, where=where).equals(fitted.sample(300, where=where))
    assert not Synthesizer.load(saved).sample(300).equals(Synthesizer.load(saved).sample(300))


def test_it_is_versioned_json_and_safetensors(saved):
    index, weights = sorted(saved.iterdir())
    assert json.loads(index.read_text())["format"] == 4
    assert safetensors.numpy.load_file(weights)


def test_saving_again_replaces_the_generator_and_nothing_else(saved):
    (saved / "notes.txt").write_text("mine")
    Synthesizer(seed=0).fit(people(600).select(["age"])).save(saved)
    assert Synthesizer.load(saved).sample(5).column_names == ["age"]
    assert sorted(path.suffix for path in saved.iterdir()) == [".json", ".safetensors", ".txt"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit(folder, format=5), "has format 5.*Upgrade"),
        (lambda folder: edit(folder, spec={}), "generator.json is damaged"),
        (lambda folder: edit(folder, weights_sha256="../../x"), "generator.json is damaged"),
        (lambda folder: (folder / "generator.json").write_text("{"), "generator.json is damaged"),
        (lambda folder: next(folder.glob("weights*")).write_bytes(b"x"), "the weights are damaged"),
        (lambda folder: next(folder.glob("weights*")).unlink(), "safetensors: cannot be read"),
    ],
)
def test_a_damaged_generator_is_refused(saved, damage, message):
    damage(saved)
    with pytest.raises(UnderstudyError, match=message):
        Synthesizer.load(saved)


def test_a_file_in_the_way_is_left_alone(fitted, tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(UnderstudyError, match="cannot save here"):
        fitted.save(tmp_path / "taken")
    assert (tmp_path / "taken").read_text() == "mine"
