"""Reads policy text as the product does."""

import tempfile
from datetime import date
from pathlib import Path

from dbt_understudy.policy.account import account
from dbt_understudy.policy.review import Review
from dbt_understudy.policy.rulebook import load_rules
from support.sources import decided, decision

# SQL for the columns whose values matter. Any other holds a few whole numbers.
VALUES = {
    "date_of_birth": "date '1950-01-01' + (range * 37)::int",
    "admission_date": "date '2020-01-01' + range::int",
    "postcode": "'LS' || (10 + range % 9) || ' 4AB'",
    "latitude": "round(50 + range / 997, 5)",
    "email": "'u' || range || '@example.org'",
}


def rules_of(content, name="policy.txt"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules([path], Path(folder) / "cache")


def clauses_of(content, name="policy.txt"):
    return [rule.clause for rule in rules_of(content, name)]


def reviewed(rules):
    return Review().with_accepted([rule for rule in rules if not rule.is_from_pack], rules, "QA", date(2027, 1, 1))


def accepted(content, name="policy.txt"):
    rules = rules_of(content, name)
    return reviewed(rules).applied_to(rules)


def table_of(names):
    cells = (f"{VALUES.get(name, 'range % 7')} as {name}" for name in names)
    return f"select {', '.join(cells)} from range(100)"


def columns_under(rules, *names):
    return decided(table_of(names), rules=rules)


def account_of(rules, *names):
    return account(rules, {"people": decision(table_of(names), rules=rules)})
