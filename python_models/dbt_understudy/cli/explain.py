"""`understudy explain`: the chain from a policy's sentence to a column's thresholds and its last audit."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from dbt_understudy.audit.last_audit import LastAudit, read_last_audit
from dbt_understudy.cli.wrapping import labelled
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.settings import Ceilings, find_column
from dbt_understudy.dbt.folders import Folders
from dbt_understudy.errors import UnderstudyError, did_you_mean
from dbt_understudy.policy.files import policy_digest
from dbt_understudy.policy.rules import RULE_FIELDS
from dbt_understudy.policy.seed import (
    DUTIES_SEED,
    DUTY_FIELDS,
    FIELDS,
    RULES_SEED,
    SEED_NAME,
    parse_row,
    read_seed_file,
)

MAX_DUTIES_OF_A_KIND = 3
Row = dict[str, str]


def explain(directory: Path, target: str) -> str:
    folders = Folders.of(directory)
    model, _, name = target.partition(".")
    rows = _seed(folders, SEED_NAME, FIELDS)
    columns = [parse_row(row) for row in rows if row["model"] == model]
    if not columns:
        known = sorted({row["model"] for row in rows})
        hint = did_you_mean(model, known) if known else "Mark it, and run `understudy sync`."
        raise UnderstudyError(f'"{model}" is not a synced model. {hint}')
    rules = {row["rule_id"]: row for row in _seed(folders, RULES_SEED, RULE_FIELDS)}
    last = read_last_audit(folders, model)
    policy = policy_digest(folders)
    verdict = _verdict(last, columns, policy)
    lines = (
        []
        if _is_synced(folders, model, policy)
        else ["The policy changed after the last sync. Run `understudy sync`.", ""]
    )
    if not name:
        return "\n".join(
            [*lines, *_model(model, columns, rules, verdict), *_duties(_seed(folders, DUTIES_SEED, DUTY_FIELDS))]
        )
    by_name = {column.column: column for column in columns}
    if (found := find_column(name, by_name)) is None:
        raise UnderstudyError(f'{model} has no column "{name}". {did_you_mean(name, by_name)}')
    return "\n".join([*lines, *_column(by_name[found], rules.get(by_name[found].rule_id), last, verdict)])


def _seed(folders: Folders, name: str, fields: Sequence[str]) -> list[Row]:
    return read_seed_file(folders.seeds / f"{name}.csv", fields)


def _is_synced(folders: Folders, model: str, policy: str) -> bool:
    """The model's generated files record the digest of the policy that they were written under."""
    return any(policy.encode() in path.read_bytes() for path in (folders.models / model).glob(f"{model}*"))


def _verdict(last: LastAudit | None, columns: Sequence[ColumnPolicy], policy: str) -> str:
    if last is None:
        return "none yet. Run `dbt build`."
    failed = sum(finding["status"] != "pass" for finding in last.findings)
    outcome = (
        f"blocked by {failed} of {len(last.findings)} findings"
        if failed
        else f"passed all {len(last.findings)} findings"
    )
    stale = "" if last.is_for(columns, policy) else " It is stale: the policy or the settings changed since."
    return f"{outcome} on {last.at:%Y-%m-%d %H:%M} UTC.{stale}"


def _column(column: ColumnPolicy, rule: Row | None, last: LastAudit | None, verdict: str) -> Iterator[str]:
    yield f"{column.model}.{column.column}"
    if rule:
        yield labelled("Clause", f"{rule['document']}, {rule['location']} ({rule['type']}, rule {rule['rule_id']})")
        yield labelled("", f'"{rule["sentence"]}"')
    else:
        yield labelled("Clause", "No rule in force covers this column, so it is high unless its meta says otherwise.")
    yield labelled("Category", f"{column.category}, with the role {column.role}")
    yield labelled("Basis", column.basis)
    yield labelled("Level", column.sensitivity)
    yield labelled("Treatment", _treatment(column))
    if column.treatment == "synthesise":
        limits = column.model_dump(include={"min_individuals", *Ceilings.model_fields})
        yield labelled(
            "Thresholds", ", ".join(f"{name} {value:g}" for name, value in limits.items() if value is not None)
        )
    yield labelled("Last audit", verdict)
    for finding in last.findings if last else ():
        if finding["column"] == column.column:
            yield labelled("", f"{finding['status']}, {finding['check']}: {finding['message']}")


def _treatment(column: ColumnPolicy) -> str:
    if column.treatment == "public":
        return "none: the table is declared public"
    if column.treatment == "parent_key":
        return f"replaced with the made-up values of {column.references}"
    if column.is_replaced:
        return f"replaced ({column.treatment}); the generator never sees its values"
    if column.treatment == "by_field":
        return "each of its fields is protected as a column of its own; `understudy sync` lists them"
    if column.treatment == "withhold":
        return f"{column.treated or 'withheld'}: always NULL"
    first = f"{column.treated}; then " if column.treated else ""
    holders = f"{column.min_individuals} individuals"
    if column.counted_by:
        holders += f", or groups by {column.counted_by},"
    return f"{first}synthesised, without values or extremes that fewer than {holders} hold"


def _model(model: str, columns: Sequence[ColumnPolicy], rules: dict[str, Row], verdict: str) -> Iterator[str]:
    table = [("column", "category", "level", "treatment", "max_ks", "max_attack_excess", "clause")]
    for c in columns:
        rule = rules.get(c.rule_id)
        clause = f"{rule['document']}, {rule['location']}" if rule else "none"
        clause += " (overridden)" if c.override else ""
        table.append(
            (c.column, c.category, c.sensitivity, c.treatment, f"{c.max_ks:g}", f"{c.max_attack_excess:g}", clause)
        )
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    yield from ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table)
    yield ""
    yield f"Last audit of {model}: {verdict}"


def _duties(duties: Sequence[Row]) -> Iterator[str]:
    if duties:
        yield ""
        yield "Duties left to people, which no build can enforce:"
    for kind in dict.fromkeys(duty["duty"] for duty in duties):
        alike = [duty for duty in duties if duty["duty"] == kind]
        for duty in alike[:MAX_DUTIES_OF_A_KIND]:
            yield labelled(kind, f"{textwrap.shorten(duty['sentence'], 200)} ({duty['document']}, {duty['location']})")
        if len(alike) > MAX_DUTIES_OF_A_KIND:
            yield labelled("", f"and {len(alike) - MAX_DUTIES_OF_A_KIND} more in {DUTIES_SEED}.csv")
