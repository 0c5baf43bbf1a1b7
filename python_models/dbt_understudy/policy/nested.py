"""Decides the fields of a column that holds several values, each as if it were a column."""

from collections.abc import Mapping
from dataclasses import replace

from dbt_understudy.config.columns import LEVELS, ColumnPolicy
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.nesting import Field, Nesting
from dbt_understudy.config.people import individual_key
from dbt_understudy.policy.decide import Decision, Declared, decide
from dbt_understudy.policy.ruling import Judge, Lineage
from dbt_understudy.structure.nested.fields import IS_LISTED, Splitter
from dbt_understudy.structure.nested.spellings import spelling_of
from dbt_understudy.tabular.sql import Relation, column_types, quote

MAX_FIELDS = 64


def with_fields(decision: Decision, config: ModelConfig, rows: Relation, declared: Declared, judge: Judge) -> Decision:
    """People are found from whole columns. Fields that show other individuals or groups stop the split."""
    if decision.is_blind or config.settings.public or not (split := _split_columns(decision, config, rows, declared)):
        return decision
    reads = {name: sql for splitter, _ in split.values() for name, sql in splitter.reads.items()}
    of_column = {name: column for column, (splitter, _) in split.items() for name in splitter.reads}
    plain = [quote(name) for name in rows.columns if name not in split]
    flat = rows.project(", ".join([*plain, *(f"{sql} as {quote(name)}" for name, sql in reads.items())]))
    inherited = {name: config.columns[column] for name, column in of_column.items() if column in config.columns}
    lineage = dict(declared.lineage or {}) | {name: Lineage(name) for name in reads}
    flat_config = config.model_copy(update={"columns": {**config.columns, **inherited}})
    columns, people = decide(flat_config, flat, replace(declared, lineage=lineage), judge).with_groups()
    telling = {of_column[name] for group in people.groups for name in group.key if name in of_column}

    fields, types = {column.column: column for column in columns}, column_types(rows)
    telling |= {of_column[name] for name in reads if fields[name].treated}
    split = {name: parts for name, parts in split.items() if name not in telling}
    # Text that is split is no code, however varied it is. Inside a list, its values are not looked at.
    texts = [f"[{quote(name)}] as {quote(name)}" for name in split if types[name] == "VARCHAR"]
    final = decide(config, rows.project(f"* replace ({', '.join(texts)})"), declared, judge) if texts else decision
    final_columns, final_people = final.with_groups()
    groups = {group.key for group in people.groups if reads.keys().isdisjoint(group.key)}
    is_known = groups <= {group.key for group in final_people.groups}
    if not is_known or individual_key(columns, people) != individual_key(final_columns, final_people):
        return decision
    wholes, nestings = {column.column: column for column in final.columns}, []
    for name, (splitter, write) in split.items():
        own = tuple(Field(policy=_no_looser(fields[f], wholes[name]), read=sql) for f, sql in splitter.reads.items())
        # An identifier's field says only whether it is present.
        rules = (r for r in splitter.rules if not (r.reads_values and any(fields[c].is_replaced for c in r.columns)))
        nestings.append(Nesting(column=name, data_type=types[name], fields=own, write=write, rules=tuple(rules)))
        wholes[name] = wholes[name].model_copy(update={"treatment": "by_field", "data_type": types[name]})
    return replace(final, columns=list(wholes.values()), nestings=tuple(nestings))


def _split_columns(
    decision: Decision, config: ModelConfig, rows: Relation, declared: Declared
) -> Mapping[str, tuple[Splitter, str]]:
    """Each with the SQL that writes it. A column that a key, a test or a setting reads is left whole."""
    columns, people = decision.with_groups()
    individual, types, found = individual_key(columns, people), column_types(rows), {}
    whose = individual.key_sql(types) if individual else "row_number() over ()"
    keys = {config.settings.individual, *declared.keys, *(name for key in declared.references for name in key)}
    tests = [declaration.arguments for declaration in config.declarations if declaration.name != "not_null"]
    said = str([tests, config.settings.model_dump(include={"target", "where", "rebalance"})]).lower()
    taken = {name.lower() for name in types}
    for column in columns:
        name, is_text = column.column, column.data_type == "VARCHAR"
        is_named = column.role == "identifier" and (column.override or decision.found[name].basis != "values")
        if name in keys or column.treated or (is_text and (is_named or name.lower() in said)):
            continue
        if spelling := spelling_of(rows, name, column.data_type, decision.counts[name], whose):
            splitter = Splitter(rows, whose)
            write = splitter.split(name, spelling.sql, spelling.data_type).join(spelling.around)
            if 0 < len(splitter.reads) <= MAX_FIELDS and taken.isdisjoint(map(str.lower, splitter.reads)):
                found[name] = splitter, write
                taken |= set(map(str.lower, splitter.reads))
    return found


def _no_looser(field: ColumnPolicy, whole: ColumnPolicy) -> ColumnPolicy:
    """A rule or a setting that names the column covers its fields."""
    if field.column.endswith(IS_LISTED):
        field = field.model_copy(
            update={"role": "insensitive", "treatment": "synthesise", "treated": "", "max_t": None}
        )
    if not (whole.rule_id or whole.override) or LEVELS.index(whole.sensitivity) <= LEVELS.index(field.sensitivity):
        return field
    limits = {"sensitivity", "rule_id", "min_individuals", "max_ks", "max_attack_excess"}
    return field.model_copy(update=whole.model_dump(include=limits) | {"basis": f"inherited from {whole.column}"})
