"""The experiment of Kotal et al. on the farm table: the same generator with and without a policy, by level.

python benchmarks/paper.py
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from common import judge, print_table

from dbt_understudy.audit.attack_setup import new_attack_setup
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.neighbours import search
from dbt_understudy.audit.privacy.inference import is_right
from dbt_understudy.audit.run import new_context
from dbt_understudy.config.columns import LEVELS, ColumnPolicy
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people import People
from dbt_understudy.datasets.source import Source
from dbt_understudy.datasets.subset import SPLIT
from dbt_understudy.engines.interface import FitContext
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.ingest.frames import as_relation
from dbt_understudy.pipeline.audit import audit_candidate
from dbt_understudy.pipeline.fit import fit
from dbt_understudy.pipeline.plan import plan_table
from dbt_understudy.pipeline.prepare import PreparedTable, profile, read_profile, split, stored
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.tabular.sql import as_typed, scratch

SEEDS = 5
TIGHT_T = 0.02


def reidentified(source: Source, rows: pa.Table, rng: np.random.Generator) -> dict[str, float]:
    """Links each member to the synthetic row nearest on the other quasi-identifiers, and reads one column from it."""
    trial = new_attack_setup(
        [compare(source, rows, column) for column in source.columns], source, new_context(1, is_ours=True), rng
    )
    members, accuracies = trial.targets[:, : trial.size], {}
    for j, column in enumerate(source.columns):
        lines = [j, *(n for n, other in enumerate(source.columns) if other.role == "quasi_identifier" and n != j)]
        guesses = search(members[lines], trial.synthetic[lines], np.arange(len(lines)) > 0).guesses[0]
        accuracies[column.column] = is_right(guesses, members[j]).mean()
    return accuracies


def run(table: PreparedTable, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Figures for each column, and for the table."""
    rng, counts = np.random.default_rng(seed), read_profile(profile(table.plan, table.rows))
    generator = fit(table, counts, FitContext(rng, len, len))
    rows = pa.Table.from_batches(generator.sample(len(table.rows.filter(f"{SPLIT} = 'training'")), rng))
    audited = audit_candidate(table, as_typed(scratch(), rows, table.plan.types), generator, rng)
    findings = audited.findings
    found = pd.DataFrame(finding.row() for finding in findings).set_index("column")
    inferred, utility = found[found["measure"] == "learned_excess"], found[found["measure"] == "mean"].iloc[0]
    by_column = {
        "KS": found[found["measure"].isin(["ks", "total_variation"])]["value"],
        "Inference": inferred["value"] + inferred["baseline"],
        "Inference on held-out people": inferred["baseline"],
        "Re-identification": pd.Series(reidentified(audited.source, audited.candidate, np.random.default_rng(seed))),
    }
    return pd.DataFrame(by_column), utility[["value", "baseline"]].astype(float)


def main() -> None:
    train, holdout, target = judge().load("farm")
    real = pd.concat([train, holdout])
    table = scratch().from_arrow(as_relation(real, "farm").to_arrow_table())
    config = ModelConfig(model="farm", place="farm", settings=parse_settings({"target": target}, "farm"))
    ruled = decide(config, table, Declared(), Judge(read_pack(find_policy("eu_agri_code")))).columns
    policies: dict[str, list[ColumnPolicy]] = {
        "None": decide(config, table, Declared(), Judge((), uncovered="low")).columns,
        "`eu_agri_code`": ruled,
        f"The same, `max_t` {TIGHT_T}": [c.model_copy(update={"max_t": c.max_t and TIGHT_T}) for c in ruled],
    }
    levels = {c.column: c.sensitivity for c in ruled}
    by_level, by_table = [], []
    for name, columns in policies.items():
        plan = plan_table(config, columns, People(), source_rows=len(real), holdout_one_in=5)
        with stored(split(plan, table, key="paper")) as prepared:
            figures, utilities = zip(*(run(PreparedTable(plan, prepared), seed) for seed in range(SEEDS)), strict=True)
        means, utility = pd.concat(figures).groupby(levels).mean(), pd.DataFrame(utilities).mean()
        for level in (level for level in LEVELS if level in means.index):
            count = list(levels.values()).count(level)
            by_level.append([name, f"{level} ({count})", *(f"{value:.3f}" for value in means.loc[level])])
        by_table.append([name, f"{pd.concat(figures)['KS'].mean():.3f}", *(f"{value:.3f}" for value in utility)])
    print_table(["Policy", "Mean KS", "Accuracy", "Accuracy from real rows"], by_table)
    print_table(["Policy", "Level (columns)", *means.columns], by_level)


if __name__ == "__main__":
    main()
