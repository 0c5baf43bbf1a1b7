"""`understudy audit`: grades any synthetic table against the rows that it was trained on, and some that it was not."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
from pydantic import ValidationError

from dbt_understudy.audit.finding import Finding, overall
from dbt_understudy.audit.full_scan import chance_of_a_match
from dbt_understudy.config.columns import ColumnPolicy, types_of
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.people import People
from dbt_understudy.config.people_hints import in_words
from dbt_understudy.config.settings import ColumnSettings
from dbt_understudy.datasets.limits import target_problems
from dbt_understudy.datasets.subset import SPLIT
from dbt_understudy.errors import UnderstudyError, did_you_mean, refuse
from dbt_understudy.ingest.aligned import Aligned
from dbt_understudy.pipeline.audit import audit_candidate
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.pipeline.plan import TablePlan, plan_table
from dbt_understudy.pipeline.prepare import PreparedTable, split, stored
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.policy.seed import parse_row, read_seed
from dbt_understudy.tabular.sql import Relation, as_typed, column_types, connect, row_hash, scalar

PLACE = "understudy audit"
SHOWN_PER_CHECK = 5
# Held-out rows may equal training rows this much more often than training rows equal each other.
MAX_OVERLAP = 0.05


@dataclass(frozen=True)
class Options:
    rules: Sequence[Rule] = ()
    sensitivities: Path | None = None
    model: str | None = None
    individual: str | None = None
    target: str | None = None
    min_utility: float | None = None


def grade(tables: Aligned, options: Options) -> list[Finding]:
    meta = {name: getattr(options, name) for name in ("individual", "target", "min_utility")}
    config = parse_model_config(
        model="table", path=PLACE, meta={"understudy": meta}, column_meta={}, columns=[*tables.types]
    )
    target = config.settings.target
    if target is not None and target not in tables.synthetic.column_names:
        raise UnderstudyError(f'{PLACE}: the synthetic table lacks the target "{target}". Choose another --target.')
    with connect() as connection:
        real, training, holdout = (
            as_typed(connection, rows, tables.types)
            for rows in (tables.real, tables.real[: tables.training_rows], tables.real[tables.training_rows :])
        )
        plan = plan_table(config, *_policy(real, config, options), source_rows=len(tables.real))
        audited = [column for column in plan.columns if column.column in tables.synthetic.column_names]
        refuse(target_problems(PLACE, audited, target))
        with stored(_as_side(plan, training, "training").union(_as_side(plan, holdout, "holdout"))) as prepared:
            _require_separate_people(plan, prepared)
            table = PreparedTable(plan.model_copy(update={"columns": audited}), prepared)
            with stored(as_typed(connection, tables.synthetic, types_of(audited))) as candidate:
                return audit_candidate(table, candidate, None, np.random.default_rng(0)).findings


def as_json(findings: Sequence[Finding]) -> str:
    return json.dumps({"verdict": verdict(findings), "findings": [finding.row() for finding in findings]}, indent=1)


def as_report(findings: Sequence[Finding], tables: Aligned) -> str:
    """Each check's outcome, with the findings that block it or, if none does, those on the whole table."""
    lines = []
    for check in dict.fromkeys(finding.check for finding in findings):
        of_check = [finding for finding in findings if finding.check == check]
        blocking = sorted((f for f in of_check if f.status != "pass"), key=lambda f: f.column is not None)
        shown = blocking or [f for f in of_check if f.column is None and not f.measure.startswith("planted")]
        lines.append(
            f"{verdict(of_check):<13} {check} ({len(of_check) - len(blocking):,} of {len(of_check):,} findings pass)"
        )
        lines += [f"    {finding.message}" for finding in shown[:SHOWN_PER_CHECK]]
        if len(blocking) > SHOWN_PER_CHECK:
            lines.append(f"    and {len(blocking) - SHOWN_PER_CHECK:,} more")
    if absent := [name for name in tables.types if name not in tables.synthetic.column_names]:
        lines.append(f"\nNot in the synthetic table, and not audited: {', '.join(absent)}.")
    outcome = {
        "pass": "Passed: every figure is at or under its limit.",
        "fail": "Blocked: at least one check fails.",
        "inconclusive": "Blocked: the audit is inconclusive.",
    }
    return "\n".join([*lines, "", outcome[verdict(findings)]])


def verdict(findings: Sequence[Finding]) -> str:
    return overall(finding.status for finding in findings)


def _policy(rows: duckdb.DuckDBPyRelation, config: ModelConfig, options: Options) -> tuple[list[ColumnPolicy], People]:
    if not options.sensitivities:
        return decide(config, rows, Declared(), Judge(options.rules, "high" if options.rules else "low")).with_groups()
    columns = _from_seed(options.sensitivities, options.model, column_types(rows))
    # The seed does not list the groups, so they are found again, around its individual and what it declares.
    individual = config.settings.individual or next((c.column for c in columns if c.is_individual), None)
    declared = {c.column: ColumnSettings(identifies=c.identifies, reason=c.override) for c in columns if c.identifies}
    settings = config.settings.model_copy(update={"individual": individual})
    config = config.model_copy(update={"settings": settings, "columns": declared})
    columns = [column.model_copy(update={"is_individual": column.column == individual}) for column in columns]
    return columns, decide(config, rows, Declared(), Judge(())).with_groups()[1]


def _from_seed(path: Path, model: str | None, types: dict[str, str]) -> list[ColumnPolicy]:
    try:
        rows = [parse_row(row) for row in read_seed(path.read_text("utf-8-sig"))]
    except (ValidationError, UnicodeError):
        rows = []
    models = list(dict.fromkeys(row.model for row in rows))
    if not models:
        raise UnderstudyError(f"{path}: this is not a column_sensitivities.csv. Give one that `understudy sync` wrote.")
    if model not in models and (model or len(models) > 1):
        raise UnderstudyError(f"{path}: name one of its models with --model. {did_you_mean(model or '', models)}")
    by_name = {row.column.lower(): row for row in rows if row.model == (model or models[0])}
    refuse(
        [f'{path}: it has no row for "{name}". Sync the model again.' for name in types if name.lower() not in by_name]
    )
    return [
        by_name[name.lower()].model_copy(update={"column": name, "data_type": kind}) for name, kind in types.items()
    ]


def _as_side(plan: TablePlan, rows: Relation, side: str) -> Relation:
    """The files are the split, and the generator has seen every training row, however many its individual has."""
    return split(plan, rows, key=side).project(f"* replace ('{side}' as {SPLIT})")


def _require_separate_people(plan: TablePlan, prepared: Relation) -> None:
    whose = plan.individual
    if whose is None or whose.is_block:
        _refuse_shared_rows(prepared, list(plan.types))
    if whose is None:
        return
    keyed = prepared.project(f"{whose.key_sql(plan.types)} as person, {SPLIT}")
    if plan.settings.individual and (unowned := len(keyed.filter("person is null"))):
        raise UnderstudyError(
            f"{PLACE}: {in_words(whose)} says whose row it is, but is NULL in {unowned:,} rows. Fill or remove "
            "those rows, or give another --individual."
        )
    sides = keyed.filter("person is not null").aggregate(f"count(distinct {SPLIT}) as sides", "person")
    if shared := len(sides.filter("sides > 1")):
        raise UnderstudyError(
            f"{PLACE}: {shared:,} individuals, counted by {in_words(whose)}, are in both --train and --holdout, which "
            "would hide a leak. Split the real rows by individual, and train the generator again."
        )


def _refuse_shared_rows(prepared: Relation, columns: Sequence[str]) -> None:
    training, chance = prepared.filter(f"{SPLIT} = 'training'"), chance_of_a_match(prepared, columns)
    copies = training.aggregate("count(*) as copies", row_hash(columns))
    repeated = scalar(copies, "sum(if(copies > 1, copies, 0)) / sum(copies)")
    if chance > repeated + MAX_OVERLAP + 2 / (len(prepared) - len(training)) ** 0.5:
        raise UnderstudyError(
            f"{PLACE}: {chance:.0%} of the --holdout rows are in --train too, which would hide a leak. Give rows "
            "that the generator never saw."
        )
