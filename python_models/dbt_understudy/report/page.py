"""Renders the page. Every value is escaped, and the page has no script and loads nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from dbt_understudy.audit.finding import NOTHING_READ
from dbt_understudy.audit.result import AuditResult
from dbt_understudy.config.columns import LEVELS
from dbt_understudy.report.assessment import account_by_outcome, facts
from dbt_understudy.report.fitness import fitness
from dbt_understudy.report.risks import risks
from dbt_understudy.storage.layout import mart_name

ATTACKED_COLUMNS = 20
# The private page lists this many blocking findings of a check.
BLOCKING_FINDINGS = 100


@dataclass(frozen=True)
class Stamp:
    at: datetime
    versions: dict[str, str]
    # A page with no release is the owner's private one.
    release: str | None = None


def render(result: AuditResult, stamp: Stamp) -> str:
    result = result if stamp.release is None else result.public()
    by_column = {(f["column"], f["measure"]): f for f in result.findings if f["column"] is not None}
    guessed = [
        f
        for f in result.findings
        if f["column"] and f["measure"] in ("excess", "learned_excess") and f["baseline"] is not None
    ]
    strongest = {f["column"]: f for f in sorted(guessed, key=lambda f: f["value"])}
    return (
        _environment()
        .get_template("public.html" if result.settings.public else "report.html")
        .render(
            result=result,
            stamp=stamp,
            mart=mart_name(result.model),
            is_private=stamp.release is None,
            plot_data=result.plot_data,
            has_figures=result.settings.capabilities.learns_from_values
            or (bool(result.privacy) and stamp.release is None),
            risks=risks(result),
            fitness=fitness(result),
            most_findings=BLOCKING_FINDINGS,
            levels=LEVELS[::-1],
            policy={column.column: column for column in result.columns_and_fields},
            distance={name: f for (name, measure), f in by_column.items() if measure in ("ks", "total_variation")},
            mixed=[
                name
                for (name, measure), f in by_column.items()
                if measure == "t_closeness" and f["protection_cost"] >= 0.005
            ],
            attacked=sorted(strongest.values(), key=lambda f: f["threshold"] - f["value"])[:ATTACKED_COLUMNS],
            utility=[f for f in result.findings if f["check"] == "utility_above" and f["baseline"] is not None],
            attempts=next((f for f in result.findings if f["measure"] == "attempts"), None),
            joins=[f for f in result.findings if f["check"] == "joins_kept" and f["sampled"] != NOTHING_READ],
            clauses={rule_id: number for number, rule_id in enumerate(result.rules, start=1)},
            results=[result],
            facts=facts([result]),
            account=account_by_outcome([result]),
        )
    )


def render_related(releases: Mapping[str, AuditResult]) -> str:
    """One page for a set of related marts, by their releases' ids."""
    results = [result.public() for result in releases.values()]
    private = [result for result in results if not result.settings.public]
    return (
        _environment()
        .get_template("related.html")
        .render(
            mart=mart_name((private or results)[0].model),
            is_private=False,
            releases=dict(zip(releases, results, strict=True)),
            results=private,
            facts=facts(results),
            account=account_by_outcome(private),
        )
    )


def _sentence(message: str) -> Markup:
    """A finding's message with a capital letter, and its settings set as code."""
    return _code(message[:1].upper() + message[1:])


def _code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"sentence": _sentence, "code": _code, "percent": _percent, "number": "{:,}".format}
    return environment
