"""Reads policy text as the product does."""

import tempfile
from pathlib import Path

from dbt_understudy.policy.rulebook import load_rules


def rules_of(content, name="policy.txt"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules([path], Path(folder) / "cache")


def clauses_of(content, name="policy.txt"):
    return [rule.clause for rule in rules_of(content, name)]
