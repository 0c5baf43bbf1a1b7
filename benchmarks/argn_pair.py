"""TabularARGN's two-table mode, with default settings. It runs in the peer's own environment.

python argn_pair.py CHILD FOREIGN_KEY PARENT KEY
"""

import sys

import pandas as pd
from mostlyai import engine

child, foreign, parent, key = sys.argv[1:]
parents, synthetic = pd.read_parquet(f"{parent}.parquet"), None
for table in (parent, child):
    keys = (
        {"tgt_primary_key": key}
        if synthetic is None
        else {"ctx_data": parents, "ctx_primary_key": key, "tgt_context_key": foreign}
    )
    engine.split(pd.read_parquet(f"{table}.parquet"), workspace_dir=table, **keys)
    for step in (engine.analyze, engine.encode, engine.train):
        step(workspace_dir=table)
    engine.generate(ctx_data=synthetic, workspace_dir=table)
    synthetic = pd.read_parquet(f"{table}/SyntheticData")
    synthetic.to_parquet(f"argn_{table}.parquet")
