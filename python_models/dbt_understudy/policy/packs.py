"""Reads a pack: rules that someone has already written down as YAML."""

from pathlib import Path
from typing import Any, Literal

from dbt_understudy.config.columns import Level
from dbt_understudy.config.settings import Thresholds, parse
from dbt_understudy.config.synced import EngineTerms
from dbt_understudy.config.treatments import Treat
from dbt_understudy.errors import did_you_mean, refuse
from dbt_understudy.policy.files import read_policy_yaml
from dbt_understudy.policy.rules import Clause, Deontic, Handling, Rule
from dbt_understudy.policy.scope import Scope
from dbt_understudy.policy.taxonomy import categories, content_words, groups, snake
from dbt_understudy.records import Record


class Pack(Record):
    format: Literal[1]
    rules: tuple[dict[str, Any], ...]


class PackRule(Thresholds, EngineTerms):
    id: str
    location: str
    type: Deontic = "obligation"
    summary: str = ""
    categories: tuple[str, ...] = ()
    sensitivity: Level | None = None
    duty: str = ""
    treat: Treat | None = None
    named: tuple[str, ...] = ()


def read_pack(path: Path) -> list[Rule]:
    place = f"policy_rules/{path.name}"
    known = groups() | {name: [name] for name in categories()}
    rules, problems = [], []
    for number, raw in enumerate(parse(Pack, read_policy_yaml(path), place).rules, start=1):
        written = parse(PackRule, raw, f"{place}, rule {number}")
        problems += [
            f'{place}, {written.id}: "{name}" is not a category. {did_you_mean(name, known)}'
            for name in written.categories
            if name not in known
        ]
        terms = written.model_dump(include=set(EngineTerms.model_fields), exclude_none=True)
        demands = terms or written.min_individuals or written.treat
        is_whole = (
            written.sensitivity or demands
            if written.categories
            else (written.duty or demands) and not written.sensitivity
        )
        if not is_whole:
            problems.append(f"{place}, {written.id}: give the rule both `categories` and `sensitivity`, or a `duty`.")
        if (written.named and not written.treat) or (written.treat and not written.categories):
            problems.append(f"{place}, {written.id}: `treat` needs `categories`, and `named` needs `treat`.")
        members = frozenset(member for name in written.categories for member in known.get(name, ()))
        scope = Scope(categories=members, is_everything=bool(demands and not members))
        named = frozenset(word for name in written.named for word in content_words(snake(name)))
        rules.append(
            Rule(
                document=path.name,
                clause=Clause(
                    rule_id=written.id, location=written.location, type=written.type, sentence=written.summary
                ),
                scope=scope,
                lowers=written.sensitivity in ("low", "medium"),
                is_from_pack=True,
                engine_terms=EngineTerms(**terms) if terms else None,
                handling=(Handling(scope=scope, steps=written.treat.steps, named=named),) if written.treat else (),
                **written.model_dump(include={"sensitivity", "duty", *Thresholds.model_fields}),
            )
        )
    refuse(problems)
    return rules
