"""The stored generator: versioned JSON and safetensors. Neither can run code."""

import hashlib
import json
from pathlib import Path

import safetensors.numpy

from dbt_understudy.engines.migrations import upgraded
from dbt_understudy.engines.registry import ENGINES
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.storage.files import write_whole
from dbt_understudy.synthesis.generator import Generator
from dbt_understudy.synthesis.relational.model import RelationalModel
from dbt_understudy.synthesis.spec import GeneratorSpec

INDEX = "generator.json"
FORMAT = 4


def dump(generator: Generator) -> tuple[str, bytes]:
    """The JSON, which records the weights' digest, and the weights."""
    weights = safetensors.numpy.save(dict(generator.weights))
    head = {"format": FORMAT, "weights_sha256": hashlib.sha256(weights).hexdigest()}
    return json.dumps(
        head | {"spec": generator.spec.model_dump(), "relational": generator.relational.model_dump()}
    ), weights


def restore(index: str | bytes, weights: bytes, place: str) -> Generator:
    digest, spec, relational = _parse(index, place)
    if hashlib.sha256(weights).hexdigest() != digest:
        raise UnderstudyError(f"{place}: the weights are damaged, or belong to another generator. Save it again.")
    return Generator(ENGINES[spec.engine], spec, safetensors.numpy.load(weights), relational)


def save(generator: Generator, folder: Path) -> None:
    """The JSON goes last and names its weights, so a crash leaves the old generator or the new one."""
    index, weights = dump(generator)
    path = _weights_path(folder, hashlib.sha256(weights).hexdigest())
    try:
        write_whole(path, weights)
        write_whole(folder / INDEX, index.encode())
        for older in set(folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors")) - {path}:
            older.unlink()
    except OSError as error:
        raise UnderstudyError(f"{folder}: cannot save here ({error.strerror}). Name a folder you can write.") from None


def load(folder: Path) -> Generator:
    try:
        index = (folder / INDEX).read_bytes()
        weights = _weights_path(folder, _parse(index, str(folder))[0]).read_bytes()
    except OSError as error:
        raise UnderstudyError(
            f"{error.filename}: cannot be read ({error.strerror}). Name a whole folder that `save` wrote."
        ) from None
    return restore(index, weights, str(folder))


def _weights_path(folder: Path, digest: str) -> Path:
    return folder / f"weights-{digest[:16]}.safetensors"


def _parse(index: str | bytes, place: str) -> tuple[str, GeneratorSpec, RelationalModel]:
    try:
        stored = json.loads(index)
        if stored["format"] > FORMAT:
            raise UnderstudyError(
                f"{place}: this generator has format {stored['format']}, and this version reads up to {FORMAT}. "
                "Upgrade dbt-understudy."
            )
        stored = upgraded(stored)
        spec, relational = (
            GeneratorSpec.model_validate(stored["spec"]),
            RelationalModel.model_validate(stored["relational"]),
        )
        if spec.engine not in ENGINES:
            raise UnderstudyError(f"{place}: this version has no engine named {spec.engine}. Upgrade dbt-understudy.")
        spec = spec.model_copy(
            update={"hides_rare_values": ENGINES[spec.engine].settings.capabilities.learns_from_values}
        )
        return bytes.fromhex(stored["weights_sha256"]).hex(), spec, relational
    except (ValueError, KeyError, TypeError):
        raise UnderstudyError(f"{place}: {INDEX} is damaged, or is not a generator. Save it again.") from None
