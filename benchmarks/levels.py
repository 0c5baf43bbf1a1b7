"""Membership at `high` and at `low` on 1,000 farm households of 76 columns, by the audit and by the judge.

python benchmarks/levels.py
"""

import importlib
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
from common import SEEDS, SHARED, print_table

from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people import People
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.ingest.frames import as_relation
from dbt_understudy.pipeline.audit import audit_candidate
from dbt_understudy.pipeline.fit import fit
from dbt_understudy.pipeline.plan import plan_table
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile, split, stored
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.tabular.sql import as_typed, scratch

HOUSEHOLDS, OTHERS, REFERENCE = 1_000, 4_000, 10_000
sys.path.append(str(SHARED / "judge"))
sys.dont_write_bytecode = True
membership, score = importlib.import_module("membership"), importlib.import_module("score")


def run(level: str, seed: int) -> list[float]:
    pool, rng = membership.farm_pool(seed), np.random.default_rng(seed)
    table = scratch().from_arrow(as_relation(pool[:HOUSEHOLDS], "farm").to_arrow_table())
    config = ModelConfig(model="farm", place="farm", settings=parse_settings({}, "farm"))
    columns = decide(config, table, Declared(), Judge((), uncovered=level)).columns
    plan = plan_table(config, columns, People(), source_rows=HOUSEHOLDS, holdout_one_in=5)
    with stored(split(plan, table, key=str(seed))) as rows:
        prepared = PreparedTable(plan, rows)
        generator = fit(prepared, read_profile(profile(plan, rows)), FitContext(rng, len, len))
        candidate = as_typed(scratch(), pa.Table.from_batches(generator.sample(HOUSEHOLDS, rng)), plan.types)
        found = {f.measure: f.estimate.value for f in audit_candidate(prepared, candidate, generator, rng).findings}
        members = rows.filter("_understudy_split = 'training'").select(*table.columns).to_arrow_table().to_pandas()
        synthetic = candidate.to_arrow_table().to_pandas()
    judged = membership.attack(synthetic, pool[-REFERENCE:], members, pool[HOUSEHOLDS : HOUSEHOLDS + OTHERS])
    figures = [found["cross_fitted_auc"], judged["auc"], found["cross_fitted_caught"], judged["caught_at_1pct"]]
    print(level, seed, generator.spec.coarsening, figures, file=sys.stderr)
    return [generator.spec.coarsening, *figures, found["share_lost"]]


def main() -> None:
    header = ["Step", "AUC", "The judge's", "Caught", "The judge's", "Dependence lost"]
    means = {level: pd.DataFrame(run(level, seed) for seed in range(SEEDS)).mean() for level in ("low", "high")}
    print_table(["Level", *header], [[f"`{level}`", *(f"{x:.3f}" for x in row)] for level, row in means.items()])


if __name__ == "__main__":
    main()
