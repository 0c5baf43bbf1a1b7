"""Fits one generator on one Parquet file, samples as many rows, and writes its times beside them as JSON.

    python benchmarks/fit_one.py GENERATOR TRAIN OUTPUT SEED

It runs in the generator's own environment. Libraries are imported before the clock starts.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
import torch

Sample = Callable[[int], Any]
Fit = Callable[[pd.DataFrame], Sample]


def understudy(seed: int) -> Fit:
    from dbt_understudy import Synthesizer

    # A fit would import these when it first needs them.
    for name in ("dbt_understudy.engines.gan.fitting", "networkx", "scipy.spatial", "sklearn.ensemble"):
        import_module(name)

    return lambda table: Synthesizer(seed=seed).fit(table).sample


def argn(seed: int) -> Fit:
    from mostlyai.engine import TabularARGN

    return lambda table: TabularARGN(random_state=seed, verbose=0).fit(table).sample


def ctgan(seed: int) -> Fit:
    from sdv.metadata import Metadata
    from sdv.single_table import CTGANSynthesizer

    def fit(table: pd.DataFrame) -> Sample:
        torch.manual_seed(seed)
        model = CTGANSynthesizer(Metadata.detect_from_dataframes({"table": table}))
        model.fit({"table": table})
        return lambda rows: model.sample(rows)["table"]

    return fit


def main(generator: str, train: str, output: str, seed: str) -> None:
    fit = {maker.__name__: maker for maker in (understudy, argn, ctgan)}[generator](int(seed))
    table = pd.read_parquet(train)
    start = time.perf_counter()
    sample = fit(table)
    fitted = time.perf_counter()
    rows = sample(len(table))
    sampled = time.perf_counter()
    (rows if isinstance(rows, pd.DataFrame) else rows.to_pandas()).to_parquet(output)
    Path(output).with_suffix(".json").write_text(json.dumps({"fit_s": fitted - start, "sample_s": sampled - fitted}))


if __name__ == "__main__":
    main(*sys.argv[1:])
