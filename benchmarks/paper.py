"""The experiment of Kotal et al. on the farm table: the same generator with and without a policy, by level.

python benchmarks/paper.py
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from common import judge, print_table

from dbt_understudy.audit.attacks.inference import is_right
from dbt_understudy.audit.attacks.neighbours import search
from dbt_understudy.audit.attacks.trial import new_trial
from dbt_understudy.audit.compared import compare
from dbt_understudy.audit.finding import Rules
from dbt_understudy.audit.run import run_audit
from dbt_understudy.domain.columns import LEVELS, ColumnPolicy
from dbt_understudy.domain.frames import as_relation
from dbt_understudy.domain.settings import Marking
from dbt_understudy.domain.source import Source, types_of
from dbt_understudy.domain.sql import as_text
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from dbt_understudy.synthesis.gan.fitting import fit_generator

SEEDS = 5
TIGHT_T = 0.02


def reidentified(source: Source, rows: pa.Table, rng: np.random.Generator) -> dict[str, float]:
    """Links each member to the synthetic row nearest on the other quasi-identifiers, and reads one column from it."""
    trial = new_trial([compare(source, rows, column) for column in source.columns], source, Rules(1, True), rng)
    members, accuracies = trial.targets[:, : trial.size], {}
    for j, column in enumerate(source.columns):
        lines = [j, *(n for n, other in enumerate(source.columns) if other.role == "quasi_identifier" and n != j)]
        guesses = search(members[lines], trial.synthetic[lines], np.arange(len(lines)) > 0).guesses[0]
        accuracies[column.column] = is_right(guesses, members[j]).mean()
    return accuracies


def run(source: Source, target: str, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Figures for each column, and for the table."""
    rng = np.random.default_rng(seed)
    generator, size = fit_generator(source, rng, len, len), int(source.training.sum())
    rows = pa.Table.from_batches(generator.sample(size, rng))
    findings = run_audit(source=source, candidate=rows, as_drawn=rows, rng=np.random.default_rng(seed), target=target)
    found = pd.DataFrame(finding.row() for finding in findings).set_index("column")
    inferred, utility = found[found["measure"] == "learned_excess"], found[found["measure"] == "mean"].iloc[0]
    by_column = {
        "KS": found[found["measure"].isin(["ks", "total_variation"])]["value"],
        "Inference": inferred["value"] + inferred["baseline"],
        "Inference on held-out people": inferred["baseline"],
        "Re-identification": pd.Series(reidentified(source, rows, np.random.default_rng(seed))),
    }
    return pd.DataFrame(by_column), utility[["value", "baseline"]].astype(float)


def main() -> None:
    train, holdout, target = judge().load("farm")
    table = as_relation(pd.concat([train, holdout]), "farm")
    marking = Marking(model="farm", place="farm")
    ruled = decide(marking, table, Declared(), read_pack(find_policy("eu_agri_code"))).columns
    policies: dict[str, list[ColumnPolicy]] = {
        "None": decide(marking, table, Declared(), (), uncovered="low").columns,
        "`eu_agri_code`": ruled,
        f"The same, `max_t` {TIGHT_T}": [c.model_copy(update={"max_t": c.max_t and TIGHT_T}) for c in ruled],
    }
    levels, training = {c.column: c.sensitivity for c in ruled}, np.arange(len(table)) < len(train)
    by_level, by_table = [], []
    for name, columns in policies.items():
        source = Source(as_text(table, types_of(columns)), columns, np.arange(len(table)), training, ~training)
        figures, utilities = zip(*(run(source, target, seed) for seed in range(SEEDS)), strict=True)
        means, utility = pd.concat(figures).groupby(levels).mean(), pd.DataFrame(utilities).mean()
        for level in (level for level in LEVELS if level in means.index):
            count = list(levels.values()).count(level)
            by_level.append([name, f"{level} ({count})", *(f"{value:.3f}" for value in means.loc[level])])
        by_table.append([name, f"{pd.concat(figures)['KS'].mean():.3f}", *(f"{value:.3f}" for value in utility)])
    print_table(["Policy", "Mean KS", "Accuracy", "Accuracy from real rows"], by_table)
    print_table(["Policy", "Level (columns)", *means.columns], by_level)


if __name__ == "__main__":
    main()
