"""Scores how policy text is read, on model-labelled cases: before any review, and once all is accepted.

A column's `level` is what a careful reader would give it, and `accept` lists others that can be defended. `treat`,
`withheld`, `min_individuals` and `max_epsilon` are what the text demands besides.

python benchmarks/policies.py [FILE.yml ...] [--show]
"""

import sys
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

import duckdb
from ruamel.yaml import YAML

from dbt_understudy.config.columns import LEVELS, ColumnPolicy
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.account import account
from dbt_understudy.policy.decide import Decision, Declared, decide, engine_terms
from dbt_understudy.policy.review import Review
from dbt_understudy.policy.rulebook import load_rules
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Judge

CASES = Path(__file__).resolve().parent / "cases"
# SQL for a column of each type, from a random whole number.
VALUES = {
    "category": "'group ' || chr(65 + ({} % 6)::int)",
    "money": "(500000 + {} % 4000000) / 100",
    "number": "(10 + {} % 80) / 10",
    "integer": "(1 + {} % 99)::int",
    "boolean": "{} % 2 = 0",
    "date": "date '1960-01-01' + ({} % 20000)::int",
    "timestamp": "timestamp '1960-01-01' + to_seconds({} % 1000000000)",
    "postcode": "'LS' || (11 + {} % 89) || ' 4AB'",
    "latitude": "(5000000 + {} % 500000) / 100000",
    "longitude": "-({} % 400000) / 100000",
    "email": "'user' || {} || '@example.org'",
    "text": "'asked about a late delivery of order ' || {}",
    "code": "'X' || (10000000 + {} % 89999999)",
}


def decided(case: dict, rules: list[Rule]) -> Decision:
    cells = (
        f'{VALUES[want["type"]].format(f"(hash(range, {n}) >> 2)::bigint")} as "{name}"'
        for n, (name, want) in enumerate(case["columns"].items())
    )
    rows = duckdb.sql(f"select range as person_id, {', '.join(cells)} from range(700)")
    config = ModelConfig(model="people", place="people", settings=parse_settings({}, "people"))
    return decide(config, rows, Declared(keys=["person_id"]), Judge(rules))


def is_lenient(want: dict, got: ColumnPolicy) -> bool:
    if LEVELS.index(got.sensitivity) < min(map(LEVELS.index, [want["level"], *want.get("accept", [])])):
        return True
    is_untreated = any(str(value) not in got.treated for value in want.get("treat", {}).values())
    is_short = want.get("withheld") or is_untreated or got.min_individuals < want.get("min_individuals", 0)
    return bool(is_short) and got.treatment != "withhold"


def verdicts(case: dict, rules: list[Rule]) -> dict[str, str]:
    decision = decided(case, rules)
    if any(entry.stops_sync for entry in account(rules, {"people": decision})):
        return dict.fromkeys(case["columns"], "stopped")
    caps = [terms.max_epsilon for terms in engine_terms(decision.columns, rules).values()]
    is_uncapped, found = "max_epsilon" in case and case["max_epsilon"] not in caps, {}
    for column in decision.columns[1:]:
        want = case["columns"][column.column]
        is_right = column.sensitivity in [want["level"], *want.get("accept", [])]
        found[column.column] = (
            "lenient" if is_uncapped or is_lenient(want, column) else "right" if is_right else "strict"
        )
    return found


def run(case: dict, folder: Path) -> tuple[dict[str, str], dict[str, str], list[Rule]]:
    (path := folder / "policy.md").write_text(case["policy"], "utf-8")
    try:
        rules = load_rules([path], folder / "cache")
    except UnderstudyError:
        return dict.fromkeys(case["columns"], "stopped"), dict.fromkeys(case["columns"], "stopped"), []
    waiting = [entry.rule for entry in account(rules, {"people": decided(case, rules)}) if entry.awaits_review]
    accepted = Review().with_accepted(waiting, rules, "a benchmark", date.today()).applied_to(rules)
    return verdicts(case, rules), verdicts(case, accepted), rules


def score(file: Path, *, shows: bool) -> None:
    before, after = Counter(), Counter()
    for case in YAML(typ="safe", pure=True).load(file):
        with tempfile.TemporaryDirectory() as folder:
            first, second, rules = run(case, Path(folder))
        before.update(first.values())
        after.update(second.values())
        wrong = [name for name in second if second[name] != "right" or first[name] == "lenient"]
        if shows and wrong:
            print(f"--- {case['id']}\n{case['policy']}")
            for name in wrong:
                print(f"  ! {name} {dict(case['columns'][name])}: {first[name]}, then {second[name]}")
            for rule in rules:
                print(
                    "   ",
                    rule.clause.type,
                    rule.sensitivity,
                    f"[{rule.clause.meaning or rule.clause.data}]",
                    rule.scope.words[:150],
                    *rule.instructions,
                    rule.problem,
                    f"if[{rule.clause.conditions}{rule.clause.exceptions}]",
                )
    print(f"{file.name}: of {after.total()} columns, {before['lenient']} lenient before review; after it {dict(after)}")


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:] if name != "--show"]
    for file in files or sorted(CASES.glob("policies_*.yml")):
        score(file, shows="--show" in sys.argv)
