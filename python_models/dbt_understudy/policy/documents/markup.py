"""Reads HTML, and Markdown by way of HTML."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import replace

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString
from markdown_it import MarkdownIt

from dbt_understudy.policy.documents.blocks import BULLET, MARKER, Block, is_wrapped, tidy
from dbt_understudy.policy.documents.tables import table_blocks

_UNSEEN = {"head", "script", "style", "nav", "template", "noscript", "del", "s"}
_INLINE = {
    "a",
    "abbr",
    "b",
    "cite",
    "code",
    "em",
    "font",
    "i",
    "ins",
    "mark",
    "q",
    "small",
    "span",
    "strong",
    "sub",
    "sup",
    "u",
}
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]


def read_html(content: bytes | str) -> list[Block]:
    blocks: list[Block] = []
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(content, "lxml")
    for block in _walk(page):
        # A list's marker, or a table cell that holds only "(a)", belongs to the text after it.
        if blocks and re.fullmatch(MARKER, blocks[-1].text) and not block.cells:
            blocks[-1] = replace(block, text=f"{blocks[-1].text} {block.text}")
        else:
            blocks.append(block)
    return blocks


def read_markdown(text: str) -> list[Block]:
    # Markdown would run "(a) ..." lines, or one rule to a line, into a single paragraph.
    spaced = re.sub(r"(?m)^(?=[ \t]*\([a-z0-9]{1,4}\) )[ \t]*", "\n", unicodedata.normalize("NFKC", text))
    spaced = re.sub(r"(?m)([.;:,] *|; and|; or)\n[ \t]*(?=\d+(\.\d+)+\.? \w)", "\\1\n\n", spaced)
    if not is_wrapped(text.splitlines()):
        spaced = re.sub(r"(?m)^(?=[A-Z][^|\n]*$)", "\n", spaced)
    return read_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(spaced))


def counter(number: int, style: str) -> str:
    """A list item's number as "1", "a", "A", "i" or "I" would write it. After "z" come "aa" and "ab"."""
    if style in ("i", "I"):
        tens, units = divmod(number - 1, 10)
        roman = "x" * tens + _ROMAN[units]
        return roman if style == "i" else roman.upper()
    if style in ("a", "A"):
        rounds, letter = divmod(number - 1, 26)
        return (chr(ord(style) + (rounds - 1) % 26) if rounds else "") + chr(ord(style) + letter)
    return str(number)


def _walk(element: Tag) -> Iterator[Block]:
    run: list[str] = []

    def flush() -> Iterator[Block]:
        if text := tidy("".join(run)):
            yield Block(text, heading_level=int(element.name[1]) if re.fullmatch(r"h\d", element.name) else 0)
        run.clear()

    number = int(start) if (start := str(element.get("start", "1"))).isdigit() else 1
    for child in element.children:
        if not isinstance(child, Tag):
            run.append(str(child) if type(child) is NavigableString else "")
        elif child.name == "br":
            run.append(" ")
        elif child.name in _INLINE and not child.find(["p", "div", "li", "table"]):
            run.append(child.get_text())
        elif child.name == "table":
            yield from flush()
            yield from _table(child)
        elif child.name not in _UNSEEN:
            yield from flush()
            if child.name == "li":
                style = str(element.get("type", "1"))
                label = counter(number, style)
                yield Block(BULLET if element.name != "ol" else f"{label}." if label.isdigit() else f"({label})")
                number += 1
            yield from _walk(child)
    yield from flush()


def _table(table: Tag) -> Iterator[Block]:
    if table.caption:
        yield from _walk(table.caption)
    rows = [row.find_all(["td", "th"], recursive=False) for row in table("tr") if row.find_parent("table") is table]
    has_header = bool(rows) and all(cell.name == "th" for cell in rows[0])
    yield from table_blocks([[list(_walk(cell)) for cell in row] for row in rows], has_header=has_header)
