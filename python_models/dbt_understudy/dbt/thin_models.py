"""The text of one marked model's nodes. Each is one call into the package or the library."""

import json
from collections.abc import Collection, Mapping, Sequence
from pprint import pformat

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.columns import ColumnPolicy
from dbt_understudy.config.family import Family
from dbt_understudy.config.synced import Synced
from dbt_understudy.dbt.generated import NOTICE, PRIVATE_SCHEMA
from dbt_understudy.pipeline.prepare import has_repeated_individuals, split_arguments
from dbt_understudy.storage.layout import mart_name

STEPS = ("plan", "prepared", "profile", "generator", "candidate", "audit", "mart", "export")
_PYTHON_REFS = {
    "generator": ["plan", "prepared", "profile"],
    "candidate": ["plan", "prepared", "generator"],
    "audit": ["plan", "prepared", "generator", "candidate"],
}


def node_name(model: str, step: str) -> str:
    return mart_name(model) if step == "mart" else f"{model}__{step}"


def thin_models(
    columns: Sequence[ColumnPolicy], synced: Synced, capabilities: Mapping[str, Capabilities]
) -> dict[str, str]:
    """By file name. `capabilities` has those of every marked model's engine."""
    model, family = columns[0].model, synced.family
    has_source = capabilities[model].reads_real_rows
    relatives, unread = [name for name in family.members if name != model], {} if has_source else {"has_source": False}
    sql = {"mart": _sql("mart", model, **({"relatives": relatives} if relatives else {}), **unread)}
    config = [*_synced(synced), *_pre_hooks([f"understudy.spec('{model}', {has_source})"])]
    python = {"plan": _python("plan", model, (), config=config)}
    if columns[0].treatment == "public":
        sql["candidate"] = _sql("public_rows", model)
        python["audit"] = _python("public_audit", model, ["plan", "candidate"])
    else:
        absent, read = () if has_source else ("prepared", "profile"), _read_of_relatives(model, family, has_source)
        for step in ("generator", "candidate", "audit"):
            python[step] = _python(step, model, _PYTHON_REFS[step], read, absent)
        if has_source:
            owner = {"owner": reference.parent} if (reference := family.owner(model)) else {}
            sql["prepared"] = _sql("prepare", model, **split_arguments(columns, synced.people), **owner)
            sql["profile"] = _sql(
                "profile", model, is_repeated=has_repeated_individuals(columns, synced.people, family)
            )
    # One export writes a whole family, so that its marts change together.
    if exporter(model, family) == model:
        marts = [node_name(name, step) for name in relatives for step in ("plan", "audit", "mart")]
        python["export"] = _python(
            "export", model, ["plan", "audit", "mart"], marts, config=_gates(model, family, capabilities)
        )
    else:
        sql["export"] = _sql("exported_with", model, first=exporter(model, family))
    files = {f"{node_name(model, step)}.sql": f"-- {NOTICE}\n{text}" for step, text in sql.items()}
    return files | {f"{node_name(model, step)}.py": text for step, text in python.items()}


def exporter(model: str, family: Family) -> str:
    return family.members[0] if family.members else model


def _read_of_relatives(model: str, family: Family, has_source: bool) -> list[str]:
    """Its ancestors' rows, and the keys that its children refer to."""
    lookups = {reference.parent for reference in family.references if reference.kind == "lookup"}
    found = [node_name(reference.child, "prepared") for reference in family.children(model) if has_source]
    for name in family.ancestors(model):
        steps = ("plan", "candidate", "prepared") if has_source and name not in lookups else ("plan", "candidate")
        found += [node_name(name, step) for step in steps]
    return list(dict.fromkeys(found))


class _Text(str):
    """Written with escapes, so that no brace in a user's text can open Jinja."""

    def __repr__(self) -> str:
        return ascii(str(self)).replace("{", r"\x7b").replace("}", r"\x7d")


def _synced(synced: Synced) -> list[str]:
    def escaped(value: object) -> object:
        if isinstance(value, dict):
            return {_Text(key): escaped(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(escaped, value))
        return _Text(value) if isinstance(value, str) else value

    literal = pformat(escaped(synced.model_dump(mode="json")), width=110, sort_dicts=False)
    return ["# fmt: off", 'dbt.config(meta={"synced":', *literal.splitlines(), "})", "# fmt: on"]


def _gates(model: str, family: Family, capabilities: Mapping[str, Capabilities]) -> list[str]:
    """The last gate leaves its word for the export, which runs only if all before it passed too."""
    members, calls = family.members or (model,), []
    for name in reversed(members):
        others, has_source = [other for other in members if other != name], capabilities[name].reads_real_rows
        calls.append(f"understudy.gate('{name}', ref('{mart_name(name)}'), {others}, {has_source})")
    return _pre_hooks(calls)


def _pre_hooks(calls: Sequence[str]) -> list[str]:
    why = "# dbt allows no double braces in this file, so each hook's are written as escapes."
    return [
        why,
        "dbt.config(",
        "    pre_hook=[",
        *(rf'        "\x7b\x7b {call} \x7d\x7d",' for call in calls),
        "    ]",
        ")",
    ]


def _sql(macro: str, model: str, **arguments: object) -> str:
    listed = "".join(f", {name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
    return f'{{{{ understudy.{macro}("{model}"{listed}) }}}}\n'


def _python(
    function: str,
    model: str,
    refs: Sequence[str],
    relatives: Sequence[str] = (),
    absent: Collection[str] = (),
    config: Sequence[str] = (),
) -> str:
    # dbt finds config and refs by reading this source, so each is spelt out. Config in YAML would be parsed twice.
    materialized = "kept_table" if function == "candidate" else "table"
    lines = [
        f'dbt.config(materialized="{materialized}", schema="{PRIVATE_SCHEMA}", tags=["understudy"])',
        'dbt.config(contract={"enforced": False}, docs={"show": False})',
        *config,
        *(f"{ref} = None" if ref in absent else f'{ref} = dbt.ref("{node_name(model, ref)}")' for ref in refs),
    ]
    if relatives:
        lines += ["relatives = {}", *(f'relatives["{name}"] = dbt.ref("{name}")' for name in relatives)]
    arguments = [*refs, "relatives"] if relatives else refs or ["nodes.spec(session)"]
    lines.append(f"return nodes.{function}(session, {', '.join(arguments)})")
    body = "".join(f"    {line}\n" for line in lines)
    return f"# {NOTICE}\nfrom dbt_understudy import nodes\n\n\ndef model(dbt, session):\n{body}"
