"""The plan node: parses the spec, and stops the build if anything has moved since the last sync."""

import json
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

import duckdb
from ruamel.yaml import YAML

from dbt_understudy.domain.checking import kept_constraints
from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.compatibility import settings_problems, unit_problems
from dbt_understudy.domain.constraints import Constraint
from dbt_understudy.domain.declarations import read_declarations
from dbt_understudy.domain.digests import folder_digest
from dbt_understudy.domain.errors import UnderstudyError, refuse
from dbt_understudy.domain.extents import Extent, read_extents
from dbt_understudy.domain.family import Family
from dbt_understudy.domain.files import holds
from dbt_understudy.domain.layout import LIBRARY, Layout, mart_name
from dbt_understudy.domain.people import People
from dbt_understudy.domain.scale import cap_memory, chunk_rows
from dbt_understudy.domain.secret import load_secret
from dbt_understudy.domain.settings import Marking, ModelSettings, Synced, find_column, parse, parse_marking
from dbt_understudy.domain.source import Counts, size_problems, target_problems, types_of
from dbt_understudy.domain.sql import published_type, quote, rows_checksum, rows_fingerprint
from dbt_understudy.domain.treatments import Step
from dbt_understudy.nodes.runtime import Relation, Session, log, node, one_row, only_row, project, record
from dbt_understudy.policy.decide import Declared, decide
from dbt_understudy.policy.files import policy_digest
from dbt_understudy.policy.seed import parse_row, read_seed, seed_digest
from dbt_understudy.release.budget_ledger import require_history
from dbt_understudy.release.homes import homes_of
from dbt_understudy.release.ledger import Home, Ledger
from dbt_understudy.release.signing import signing_key

_SYNC = "Run `understudy sync`, review the seed, then run `dbt build`."
HELD = (
    "for a lookup or a second parent, or its owner, which is held in memory. Use fewer rows or columns, or remove the "
    "reference."
)


class Plan(Record):
    model: str
    place: str
    source_rows: int
    # Of a public table, whose candidate must be these very rows.
    source_fingerprint: str
    settings: ModelSettings
    columns: list[ColumnPolicy]
    constraints: list[Constraint]
    treatments: dict[str, tuple[Step, ...]]
    family: Family
    people: People
    extents: dict[str, Extent]
    epsilon_budget: float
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
    def types(self) -> dict[str, str]:
        return types_of(self.columns)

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


@node
def plan(session: Session, spec: Relation) -> Relation:
    layout, row = project(), only_row(spec)
    if not all(holds(path, text) for path, text in layout.package_files().items()):
        raise UnderstudyError(f"vendor/understudy: these are not the installed library's macros. {_SYNC}")
    current = json.loads(row["spec"])
    # dbt writes YAML 1.1.
    declared, rendered = (
        YAML(typ="safe").load(f"%YAML 1.1\n---\n{own}") for own in (current["declared"], row["rendered"])
    )
    coarsenings = rendered.pop("coarsenings")
    types = {name: published_type(data_type) for name, data_type in current["columns"]}
    marking = parse_marking(
        **{name: declared[name] for name in ("model", "path", "meta", "column_meta", "upstream")},
        columns=list(types),
        declarations=read_declarations(**declared["tests"]),
    )
    synced = _require_synced(layout, marking, declared, current["policy"])
    decided = {column.column: column for column in map(parse_row, current["policy"])}
    refuse(_column_drift(marking.place, types, types_of(list(decided.values()))))
    columns = [decided[name] for name in types]
    refuse(target_problems(marking.place, columns, marking.settings.target))
    refuse(settings_problems(marking, columns, synced.family, synced.treatments, synced.terms))

    source = session.sql(f"select * from {row['source_relation']}") if row["source_relation"] else None
    held = HELD * synced.family.is_held(marking.model)
    source_rows, checksum = (0, "") if source is None else _read_once(layout, marking, source, held)
    rows = marking.settings.rows or source_rows
    if limit := cap_memory(session, max(rows, source_rows), len(types)):
        log(
            marking.model,
            f"DuckDB is held to {limit:,} MB for this run. Set `memory_limit` in the profile to choose another",
        )
    if source is not None and marking.settings.engine == "dp_gan":
        _require_a_unit(marking, source, columns, synced)
    marking = marking.model_copy(update={"declarations": read_declarations(**rendered)})
    constraints = kept_constraints(marking, columns, synced.family, source, partial(log, marking.model)) + [
        Constraint(
            name=f"the treatment of {quote(name)}",
            kind="check",
            columns=(name,),
            sql=f"{quote(name)} = {sql}",
            formula=(name, sql),
        )
        for name, sql in coarsenings
    ]
    refuse([] if rows else [f"{marking.place}: declare `rows`, the number to make."])
    refuse(size_problems(f"{marking.place}, `rows`", rows, len(types), held))
    checked = Plan(
        model=marking.model,
        place=marking.place,
        source_rows=source_rows,
        source_fingerprint=rows_fingerprint(source) if source is not None and marking.settings.public else "",
        extents=read_extents(marking, columns, constraints) if marking.settings.engine != "gan" else {},
        epsilon_budget=min(
            filter(None, [marking.settings.epsilon_budget, *(own.epsilon_budget for own in synced.terms.values())])
        ),
        settings=marking.settings,
        columns=columns,
        constraints=constraints,
        treatments=synced.treatments,
        family=synced.family,
        people=synced.people,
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
    is_tall = max(rows, source_rows) > chunk_rows(len(types)) or synced.family.is_joined(marking.model)
    return one_row(
        session,
        model=checked.model,
        target=checked.target,
        plan=checked.model_dump_json(),
        spec_fingerprint=checked.spec_fingerprint,
        stamp=secret.derive(checksum, stamped, folder_digest(LIBRARY), date.today().year) if is_tall else "",
        split_key=secret.derive("split"),
        min_individuals=max(column.min_individuals for column in checked.columns),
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
    if checked.settings.epsilon:
        require_history(layout, checked.place)
    signing_key()


def _require_synced(layout: Layout, marking: Marking, declared: dict[str, Any], loaded: list[dict[str, str]]) -> Synced:
    synced = parse(Synced, declared["synced"], f"models/understudy/{marking.model} (run `understudy sync`)")
    if synced.settings != marking.digest():
        raise UnderstudyError(f"{marking.place}: its settings or tests changed after the last sync. {_SYNC}")
    if synced.policy != policy_digest(layout):
        raise UnderstudyError(f"policy_rules/: the policy changed after the last sync. {_SYNC}")
    seed = declared["seed_path"]
    if synced.seed != seed_digest(read_seed((layout.root / seed).read_text(encoding="utf-8-sig")), marking.model):
        raise UnderstudyError(
            f"{seed}: the rows for {marking.model} were edited by hand. Put overrides in the column's `meta`. {_SYNC}"
        )
    if synced.seed != seed_digest(loaded, marking.model):
        raise UnderstudyError(f"{seed}: the warehouse holds an older copy. Run `dbt build`, which loads seeds too.")
    return synced


def _require_a_unit(marking: Marking, source: Relation, columns: list[ColumnPolicy], synced: Synced) -> None:
    """The rows may have changed since the last sync, so they are searched for people again."""
    repeated = None
    if marking.settings.individual is None:
        lookups = {own.columns: True for own in synced.family.parents(marking.model)}
        found = decide(marking, source, Declared({c.column for c in columns if c.is_key}, references=lookups), ())
        # A column that is declared upstream is known only to the sync.
        is_declared = found.repeated and any(
            "identifies" in c.override for c in columns if c.column in found.repeated.key
        )
        repeated = None if is_declared else found.repeated
    counts = {
        c.column: Counts(*source.aggregate(f"count(*), count({quote(c.column)}), 0").fetchall()[0])
        for c in columns
        if c.is_individual
    }
    refuse(unit_problems(marking, repeated, counts))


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


def _read_once(layout: Layout, marking: Marking, source: Relation, held: str) -> tuple[int, str]:
    """The rows' count and checksum. A view's failing cast must surface here, where its value stays out of the log."""
    try:
        rows = len(source)
        refuse(size_problems(marking.place, rows, len(source.columns), held))
        return rows, rows_checksum(source)
    except duckdb.Error as error:
        details = layout.keep_private(marking.model, error)
        raise UnderstudyError(f"{marking.place}: the model's rows cannot be read. Correct its SQL. {details}") from None
