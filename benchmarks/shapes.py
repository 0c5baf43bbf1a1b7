"""Time and memory of `Synthesizer` on wide, tall and many-valued tables.

python benchmarks/shapes.py
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from common import SHARED, fit_one, print_table

STRINGS = 300_000


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    yield "Farm households, all", pd.read_csv(SHARED / "data/farm_households_all.csv", low_memory=False)
    households = pd.read_csv(SHARED / "data/tanzania/households.csv", low_memory=False)
    for every in (8, 4, 2, 1):
        yield f"Tanzanian households, 1 column in {every}", households.iloc[:, ::every]
    # Most rows repeat a label, so the column counts as a category and not as an identifier.
    labels = [f"label {n % STRINGS:06d}" for n in range(STRINGS)] + [
        f"label {n % 5000:06d}" for n in range(2 * STRINGS)
    ]
    yield f"{STRINGS:,} distinct strings", pd.DataFrame({"kind": labels, "size": [len(set(label)) for label in labels]})


def main() -> None:
    rows = []
    for name, table in tables():
        with tempfile.TemporaryDirectory() as folder:
            table.to_parquet(Path(folder) / "train.parquet", index=False)
            measured = fit_one("understudy", Path(folder), 0)
        figures = f"{measured['fit_s']:.0f}", f"{measured['sample_s']:.1f}", f"{measured['peak_mb']:,.0f}"
        rows.append([name, f"{len(table):,}", f"{table.shape[1]:,}", *figures])
    print_table(["Table", "Rows", "Columns", "Fit, s", "Sample, s", "Peak MB"], rows)


if __name__ == "__main__":
    main()
