"""The optional parts of the installation."""

from importlib.util import find_spec

from dbt_understudy.errors import UnderstudyError

_MODULES = {
    "documents": ("bs4", "docx", "lxml", "markdown_it", "py3langid", "pypdfium2", "spacy"),
    "dp": ("opacus", "opendp"),
    "spark": ("pandas", "pyspark"),
}


def require_extra(extra: str, needed_by: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise UnderstudyError(f'{needed_by} needs the `{extra}` extra. Run: pip install "dbt-understudy[{extra}]"')
