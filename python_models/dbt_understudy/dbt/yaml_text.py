"""YAML as dbt reads it."""

import io

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

MAX_INLINE = 140


def dump_yaml(content: object, comment: str) -> str:
    yaml, out = YAML(), io.StringIO()
    # dbt reads YAML 1.1, where a column named `no` or `on` needs quotes.
    yaml.version = (1, 1)
    yaml.representer.ignore_aliases = lambda _: True
    yaml.width = 1_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(content, out)
    return f"# {comment}\n{out.getvalue().partition('---')[2].lstrip()}"


def as_jinja_text(text: str) -> str:
    """Text that comes out of dbt's Jinja rendering as it went in."""
    return text.replace("{", "{{ '{' }}")


def compact(value: object) -> object:
    """The same JSON, marked so that each short list or mapping is dumped on one line."""
    if isinstance(value, dict):
        marked: CommentedMap | CommentedSeq = CommentedMap({key: compact(item) for key, item in value.items()})
    elif isinstance(value, list):
        marked = CommentedSeq(map(compact, value))
    else:
        return value
    if len(str(value)) <= MAX_INLINE:
        marked.fa.set_flow_style()
    return marked
