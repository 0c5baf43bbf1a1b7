"""Prints Anonymeter's risks for the three Parquet files in this folder. It runs in Anonymeter's own environment."""

import json

import pandas as pd
from anonymeter.evaluators import InferenceEvaluator, LinkabilityEvaluator, SinglingOutEvaluator

ATTACKS = 1_000


def read(name: str) -> pd.DataFrame:
    rows = pd.read_parquet(f"{name}.parquet")
    return rows.astype({name: float if rows[name].dtype.kind in "iuf" else object for name in rows})


def main() -> None:
    # A predicate singles out less often among more rows, so the members attacked are as many as the control.
    control = read("holdout")[:3_000]
    tables = {"ori": read("train").sample(len(control), random_state=0), "syn": read("synthetic"), "control": control}
    names = list(tables["ori"])
    secret = max(names, key=lambda name: tables["ori"][name].nunique())
    known, is_amount = [name for name in names if name != secret], tables["ori"][secret].dtype.kind == "f"
    attacks = [
        SinglingOutEvaluator(**tables, n_attacks=ATTACKS, max_attempts=200_000).evaluate("multivariate"),
        LinkabilityEvaluator(**tables, n_attacks=ATTACKS, aux_cols=(names[::2], names[1::2])).evaluate(1),
        InferenceEvaluator(**tables, n_attacks=ATTACKS, aux_cols=known, secret=secret, regression=is_amount).evaluate(
            1
        ),
    ]
    print(json.dumps([[risk.value, risk.ci[0]] for risk in (attack.risk() for attack in attacks)]))


if __name__ == "__main__":
    main()
