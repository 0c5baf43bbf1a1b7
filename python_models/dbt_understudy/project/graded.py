"""`understudy audit`: grades any synthetic table against the rows that it was trained on, and some that it was not."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
from pydantic import ValidationError

from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.matches import RealRows
from dbt_understudy.audit.run import run_audit
from dbt_understudy.domain.answers import in_words
from dbt_understudy.domain.checks import overall
from dbt_understudy.domain.columns import ColumnPolicy
from dbt_understudy.domain.errors import UnderstudyError, did_you_mean, refuse
from dbt_understudy.domain.kin import codes_of
from dbt_understudy.domain.people import Group, People
from dbt_understudy.domain.settings import ColumnSettings, Marking, parse_marking
from dbt_understudy.domain.source import Source, individual_key, target_problems
from dbt_understudy.domain.sql import as_typed, column_types, connect
from dbt_understudy.domain.values import Ints, Mask
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.seed import parse_row, read_seed
from dbt_understudy.project.aligned import Aligned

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
    marking = parse_marking(
        model="table", path=PLACE, meta={"understudy": meta}, column_meta={}, columns=[*tables.types]
    )
    with connect() as connection:
        rows = as_typed(connection, tables.real, tables.types)
        columns, people = _policy(rows, marking, options)
        whose = Group(key=(own,)) if (own := marking.settings.individual) else individual_key(columns, people)
        keys = [own.key_sql(tables.types) for own in [*people.groups, *filter(None, [whose])]]
        codes = [codes_of(own) for own in rows.project(", ".join(["0", *keys])).to_arrow_table().columns[1:]]
    kept = [column for column in columns if column.column in tables.synthetic.column_names]
    target = marking.settings.target
    if target is not None and target not in tables.synthetic.column_names:
        raise UnderstudyError(f'{PLACE}: the synthetic table lacks the target "{target}". Choose another --target.')
    refuse(target_problems(PLACE, kept, target))

    training = np.arange(len(tables.real)) < tables.training_rows
    person = np.arange(len(training))
    if whose is None or whose.is_block:
        _refuse_shared_rows(Source(tables.real, kept, person, training, ~training), columns)
    person = _people(codes[-1], whose, training, marking) if whose else person
    groups = {
        own: np.where(found < 0, len(found) + person, found) for own, found in zip(people.groups, codes, strict=False)
    }
    source = Source(tables.real, kept, person, training, ~training, groups=groups)
    return run_audit(
        source=source,
        candidate=tables.synthetic,
        as_drawn=None,
        rng=np.random.default_rng(0),
        target=target,
        min_utility=marking.settings.min_utility,
    )


def as_json(findings: Sequence[Finding]) -> str:
    return json.dumps({"verdict": verdict(findings), "findings": [finding.row() for finding in findings]}, indent=1)


def as_report(findings: Sequence[Finding], tables: Aligned) -> str:
    """Each check's outcome, with the findings that block it or, if none does, those on the whole table."""
    lines = []
    for check in dict.fromkeys(finding.check for finding in findings):
        own = [finding for finding in findings if finding.check == check]
        blocking = sorted((f for f in own if f.status != "pass"), key=lambda f: f.column is not None)
        shown = blocking or [f for f in own if f.column is None and not f.measure.startswith("planted")]
        lines.append(f"{verdict(own):<13} {check} ({len(own) - len(blocking):,} of {len(own):,} findings pass)")
        lines += [f"    {finding.message}" for finding in shown[:SHOWN_PER_CHECK]]
        lines += [f"    and {len(blocking) - SHOWN_PER_CHECK:,} more"] * (len(blocking) > SHOWN_PER_CHECK)
    if absent := [name for name in tables.types if name not in tables.synthetic.column_names]:
        lines.append(f"\nNot in the synthetic table, and not audited: {', '.join(absent)}.")
    outcome = {
        "pass": "Passed: these attacks found no leak above the ceilings.",
        "fail": "Blocked: at least one check fails.",
        "inconclusive": "Blocked: the audit is inconclusive.",
    }
    return "\n".join([*lines, "", outcome[verdict(findings)]])


def verdict(findings: Sequence[Finding]) -> str:
    return overall(finding.status for finding in findings)


def _policy(rows: duckdb.DuckDBPyRelation, marking: Marking, options: Options) -> tuple[list[ColumnPolicy], People]:
    if not options.sensitivities:
        return decide(marking, rows, Declared(), options.rules, "high" if options.rules else "low").with_groups()
    columns = _from_seed(options.sensitivities, options.model, column_types(rows))
    # The seed does not list the groups, so they are found again, around its individual and what it declares.
    individual = marking.settings.individual or next((c.column for c in columns if c.is_individual), None)
    declared = {
        c.column: ColumnSettings(identifies="group", reason=c.override) for c in columns if "identifies" in c.override
    }
    settings = marking.settings.model_copy(update={"individual": individual})
    marking = marking.model_copy(update={"settings": settings, "columns": declared})
    return columns, decide(marking, rows, Declared(), ()).with_groups()[1]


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


def _people(codes: Ints, whose: Group, training: Mask, marking: Marking) -> Ints:
    if marking.settings.individual and (unowned := int((codes < 0).sum())):
        raise UnderstudyError(
            f"{PLACE}: {in_words(whose)} says whose row it is, but is NULL in {unowned:,} rows. Fill or remove "
            "those rows, or give another --individual."
        )
    person = np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
    if shared := len(np.intersect1d(person[training], person[~training])):
        raise UnderstudyError(
            f"{PLACE}: {shared:,} individuals, counted by {in_words(whose)}, are in both --train and --holdout, which "
            "would hide a leak. Split the real rows by individual, and train the generator again."
        )
    return person


def _refuse_shared_rows(source: Source, columns: Sequence[ColumnPolicy]) -> None:
    real = RealRows(source, columns)
    copies = np.bincount(real.codes[source.training])
    if real.chance > (copies[copies > 1].sum() / copies.sum()) + MAX_OVERLAP + 2 / source.holdout.sum() ** 0.5:
        raise UnderstudyError(
            f"{PLACE}: {real.chance:.0%} of the --holdout rows are in --train too, which would hide a leak. Give rows "
            "that the generator never saw."
        )
