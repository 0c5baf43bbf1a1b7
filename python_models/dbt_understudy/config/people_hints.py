"""What a user can answer when the values point to people whom they have not declared, as lines to paste."""

import json

from dbt_understudy.config.people import Group
from dbt_understudy.errors import listed

_ON_THE_MODEL = "    config:\n      meta:\n        understudy: {{{}}}"
_ON_THE_COLUMN = (
    "    columns:\n      - name: {}\n        config:\n          meta:\n            understudy: {{identifies: {}}}"
)


def in_words(found: Group) -> str:
    names = listed([f'"{name}"' for name in found.key], 6)
    return f"the repeated values of {names}" if found.is_block else names


def too_few(found: Group, schema_only_engine: str) -> str:
    """For a table with too few of these people to audit."""
    people = "They are people. Rows from the schema alone will do, and `sync` then lists what each column needs"
    return _answers(found, people, _ON_THE_MODEL.format(f"engine: {schema_only_engine}, rows: 1000"))


def undeclared(found: Group) -> str:
    """For a table whose individual is missing from its settings, or is not these people."""
    if found.is_block:
        people = "They are people. Give each an id in the model's SQL, as `person_id`"
        return _answers(found, people, _ON_THE_MODEL.format("individual: person_id"))
    return _answers(found, "They are the individuals", _ON_THE_MODEL.format(f"individual: {_text(found.key[0])}"))


def _answers(found: Group, people: str, setting: str) -> str:
    column = _text(found.key[0])
    return "\n".join(
        [
            f"Rows seem to belong together by {in_words(found)}. Merge the true answer into the model's YAML, with a "
            "reason of your own, then run `understudy sync`.",
            f"    # {people}.",
            setting,
            "    # They are households, doctors or devices, and their rows are about different individuals.",
            _ON_THE_COLUMN.format(column, "group, reason: Each has rows of many individuals"),
            "    # They are things, such as stores or products.",
            _ON_THE_COLUMN.format(column, "thing, reason: These are not people"),
        ]
    )


def _text(name: str) -> str:
    """dbt renders Jinja in a schema file, so a brace is spelt out."""
    return json.dumps(name.replace("{", "{{ '{' }}"), ensure_ascii=False)
