"""The plan node: parses the spec, and stops the build if anything has moved since the last sync."""

import json
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

import duckdb
from ruamel.yaml import YAML

from dbt_understudy.audit.registry import required_findings
from dbt_understudy.config.columns import ColumnPolicy, strictest, types_of
from dbt_understudy.config.constraints import Constraint
from dbt_understudy.config.declarations import read_declarations
from dbt_understudy.config.model_config import ModelConfig
from dbt_understudy.config.settings import PrivateSettings, find_column, parse
from dbt_understudy.config.synced import Synced
from dbt_understudy.config.treatments import Step
from dbt_understudy.datasets.limits import HELD, size_problems, target_problems
from dbt_understudy.datasets.source_constraints import kept_constraints
from dbt_understudy.engines.registry import ENGINES
from dbt_understudy.errors import UnderstudyError, refuse
from dbt_understudy.nodes.runtime import Session, log, node, one_row, only_row, project, record
from dbt_understudy.pipeline.compatibility import settings_problems, unit_problems
from dbt_understudy.pipeline.configure import parse_model_config
from dbt_understudy.pipeline.plan import TablePlan, plan_table
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import policy_digest
from dbt_understudy.policy.ruling import Judge
from dbt_understudy.policy.seed import parse_row, read_seed, seed_digest
from dbt_understudy.release.budget_ledger import require_history
from dbt_understudy.release.homes import homes_of
from dbt_understudy.release.ledger import Home, Ledger
from dbt_understudy.release.signing import signing_key
from dbt_understudy.storage.digests import folder_digest
from dbt_understudy.storage.layout import LIBRARY, Layout, mart_name
from dbt_understudy.storage.secret import load_secret
from dbt_understudy.tabular.memory import cap_memory, chunk_rows
from dbt_understudy.tabular.sql import Relation, published_type, quote, rows_checksum, rows_fingerprint
from dbt_understudy.tabular.values import Counts

HOLDOUT_ONE_IN = 5
_SYNC = "Run `understudy sync`, review the seed, then run `dbt build`."


class Plan(TablePlan):
    """A table's plan, with what the build around it needs."""

    # Of a public table, whose candidate must be these very rows.
    source_fingerprint: str
    treatments: dict[str, tuple[Step, ...]]
    # What the model and the policy allow. None for an engine that spends no privacy.
    epsilon_budget: float | None
    policy: str
    spec_fingerprint: str
    description: str
    descriptions: dict[str, str]
    seed_path: str
    target: str
    homes: list[Home]
    started: datetime

    @classmethod
    def read(cls, relation: Relation) -> "Plan":
        return cls.model_validate_json(only_row(relation)["plan"])

    @property
    def request(self) -> object:
        """Which rows are asked for. It changes the sample, but not the generator."""
        return [self.settings.rows, self.settings.where, str(self.settings.rebalance)]

    @property
    def exports(self) -> bool:
        return self.settings.export_targets is None or self.target in self.settings.export_targets

    @property
    def ledger_facts(self) -> dict[str, object]:
        return {
            "target": self.target,
            "exports": self.exports,
            "policy": self.policy,
            "homes": self.homes,
            "family": self.family.members,
        }


def spec(session: Session) -> Relation:
    """The row that the plan's pre-hook has left in the session."""
    return session.sql("select unnest(getvariable('understudy_spec'))")


@node
def plan(session: Session, spec: Relation) -> Relation:
    layout, row = project(), only_row(spec)
    current = json.loads(row["spec"])
    # dbt writes YAML 1.1.
    declared, rendered = (
        YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{text}") for text in (current["declared"], row["rendered"])
    )
    coarsenings = rendered.pop("coarsenings")
    types = {name: published_type(data_type) for name, data_type in current["columns"]}
    config = parse_model_config(
        **{name: declared[name] for name in ("model", "path", "meta", "column_meta", "upstream")},
        columns=list(types),
        declarations=read_declarations(**declared["tests"]),
    )
    synced = _require_synced(layout, config, declared, current["policy"])
    decided = {column.column: column for column in map(parse_row, current["policy"])}
    refuse(_column_drift(config.place, types, types_of(list(decided.values()))))
    columns = [decided[name] for name in types]
    refuse(target_problems(config.place, columns, config.settings.target))
    refuse(settings_problems(config, columns, synced.family, synced.treatments, synced.terms))

    source = session.sql(f"select * from {row['source_relation']}") if row["source_relation"] else None
    settings, held = config.settings, HELD if synced.family.is_held(config.model) else ""
    ENGINES[settings.engine].require_installed()
    source_rows, checksum = (0, "") if source is None else _read_once(layout, config, source, held)
    rows = config.settings.rows or source_rows
    if limit := cap_memory(session, max(rows, source_rows), len(types)):
        log(
            config.model,
            f"DuckDB is held to {limit:,} MB for this run. Set `memory_limit` in the profile to choose another",
        )
    if source is not None and settings.capabilities.is_differentially_private:
        _require_a_unit(config, source, columns, synced)
    config = config.model_copy(update={"declarations": read_declarations(**rendered)})
    constraints = kept_constraints(config, columns, synced.family, source, partial(log, config.model)) + [
        Constraint(
            name=f"the treatment of {quote(name)}",
            kind="check",
            columns=(name,),
            sql=f"{quote(name)} = {sql}",
            formula=(name, sql),
        )
        for name, sql in coarsenings
    ]
    refuse([] if rows else [f"{config.place}: declare `rows`, the number to make."])
    refuse(size_problems(f"{config.place}, `rows`", rows, len(types), held))
    table = plan_table(
        config,
        columns,
        synced.people,
        source_rows=source_rows,
        family=synced.family,
        constraints=constraints,
        holdout_one_in=HOLDOUT_ONE_IN,
        nestings=synced.nestings,
    )
    budgets = [terms.epsilon_budget for terms in synced.terms.values() if terms.epsilon_budget]
    checked = Plan(
        **dict(table),
        source_fingerprint=rows_fingerprint(source) if source is not None and settings.public else "",
        epsilon_budget=min([settings.epsilon_budget, *budgets]) if isinstance(settings, PrivateSettings) else None,
        treatments=synced.treatments,
        policy=synced.policy,
        spec_fingerprint=row["spec_fingerprint"],
        description=declared["description"],
        descriptions={
            found: text for name, text in declared["descriptions"].items() if (found := find_column(name, types))
        },
        seed_path=declared["seed_path"],
        target=row["target"],
        homes=homes_of(layout, session, json.loads(row["tables"])),
        started=datetime.now(UTC),
    )
    record(checked.model, **checked.ledger_facts)
    if checked.exports:
        _require_exportable(layout, checked)
    # What the `kept_table` materialization goes by. A related table's child may be tall, even where it is not.
    secret, stamped = load_secret(layout), checked.model_dump(mode="json", exclude={"started"})
    is_tall = max(rows, source_rows) > chunk_rows(len(types)) or synced.family.is_joined(config.model)
    return one_row(
        session,
        model=checked.model,
        target=checked.target,
        plan=checked.model_dump_json(),
        spec_fingerprint=checked.spec_fingerprint,
        stamp=secret.derive(checksum, stamped, folder_digest(LIBRARY), date.today().year) if is_tall else "",
        split_key=secret.derive("split"),
        min_individuals=strictest(columns),
        holdout_one_in=checked.holdout_one_in,
        required_findings=[{"check": check, "column": column or ""} for check, column in required_findings(columns)],
    )


@node
def salt(session: Session) -> Relation:
    return one_row(session, _understudy_salt=load_secret(project()).derive("salt"))


def _require_exportable(layout: Layout, checked: Plan) -> None:
    """Any of these would stop the export, so they stop the build before it trains."""
    ledger, mart = Ledger(layout), mart_name(checked.model)
    live = ledger.live(checked.model)
    if live and ledger.revocation(checked.model, live.rows_fingerprint or ""):
        raise UnderstudyError(f"release/{mart}: it is revoked, and is still here. Run `understudy revoke {mart}`.")
    if checked.epsilon_budget:
        require_history(layout, checked.place)
    signing_key()


def _require_synced(
    layout: Layout, config: ModelConfig, declared: dict[str, Any], loaded: list[dict[str, str]]
) -> Synced:
    synced = parse(Synced, declared["synced"], f"models/understudy/{config.model} (run `understudy sync`)")
    if synced.format != Synced.model_fields["format"].default:
        raise UnderstudyError(f"models/understudy/{config.model}: an earlier version wrote these. {_SYNC}")
    if synced.settings != config.digest():
        raise UnderstudyError(f"{config.place}: its settings or tests changed after the last sync. {_SYNC}")
    if synced.policy != policy_digest(layout):
        raise UnderstudyError(f"policy_rules/: the policy changed after the last sync. {_SYNC}")
    seed = declared["seed_path"]
    if synced.seed != seed_digest(read_seed((layout.root / seed).read_text(encoding="utf-8-sig")), config.model):
        raise UnderstudyError(
            f"{seed}: the rows for {config.model} were edited by hand. Put overrides in the column's `meta`. {_SYNC}"
        )
    if synced.seed != seed_digest(loaded, config.model):
        raise UnderstudyError(f"{seed}: the warehouse holds an older copy. Run `dbt build`, which loads seeds too.")
    return synced


def _require_a_unit(config: ModelConfig, source: Relation, columns: list[ColumnPolicy], synced: Synced) -> None:
    """The rows may have changed since the last sync, so they are searched for people again."""
    repeated = None
    if config.settings.individual is None:
        lookups = {reference.columns: True for reference in synced.family.parents(config.model)}
        found = decide(config, source, Declared({c.column for c in columns if c.is_key}, references=lookups), Judge(()))
        # A column that is declared upstream is known only to the sync.
        is_declared = found.repeated and any(c.identifies for c in columns if c.column in found.repeated.key)
        repeated = None if is_declared else found.repeated
    counts = {
        c.column: Counts(*source.aggregate(f"count(*), count({quote(c.column)}), 0").fetchall()[0])
        for c in columns
        if c.is_individual
    }
    refuse(unit_problems(config, repeated, counts))


def _column_drift(place: str, now: dict[str, str], synced: dict[str, str]) -> list[str]:
    problems = []
    for name in now | synced:
        if name not in synced:
            problems.append(f'{place}: column "{name}" reached the model after the last sync, so no policy covers it.')
        elif name not in now:
            problems.append(f'{place}: column "{name}" has left the model since the last sync.')
        elif now[name] != synced[name]:
            problems.append(f'{place}: column "{name}" changed from {synced[name]} to {now[name]} after the last sync.')
    return [f"{problem} {_SYNC}" for problem in problems]


def _read_once(layout: Layout, config: ModelConfig, source: Relation, held: str) -> tuple[int, str]:
    """The rows' count and checksum. A view's failing cast must surface here, where its value stays out of the log."""
    try:
        rows = len(source)
        refuse(size_problems(config.place, rows, len(source.columns), held))
        return rows, rows_checksum(source)
    except duckdb.Error as error:
        details = layout.keep_private(config.model, error)
        raise UnderstudyError(f"{config.place}: the model's rows cannot be read. Correct its SQL. {details}") from None
