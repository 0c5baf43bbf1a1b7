"""Reads DOCX, with its tables and the numbers that Word puts before paragraphs."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from dbt_understudy.policy.documents.blocks import BULLET, MARKER, Block, tidy
from dbt_understudy.policy.documents.markup import counter
from dbt_understudy.policy.documents.tables import table_blocks

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "i"}
_VALUE = qn("w:val")


def read_docx(content: bytes) -> list[Block]:
    document = docx.Document(io.BytesIO(content))
    return list(_blocks(document.element.body, document, _Numbering(document)))


def _blocks(element: Any, document: Any, numbering: "_Numbering") -> Iterator[Block]:
    """Going by XML reaches paragraphs in content controls, and text in tracked insertions."""
    for child in element:
        if child.tag == qn("w:tbl"):
            rows = (row.xpath("w:tc | w:sdt//w:tc") for row in child.xpath("w:tr | w:sdt/*/w:tr"))
            yield from table_blocks([[list(_blocks(cell, document, numbering)) for cell in row] for row in rows])
        elif child.tag != qn("w:p"):
            yield from _blocks(child, document, numbering)
        elif text := _text(child):
            style: Any = Paragraph(child, document).style
            label, heading = numbering.label(child, style.element), re.match(r"Title|Heading ?(\d?)", style.name or "")
            yield Block(f"{label} {text}".lstrip(), heading_level=int(heading[1] or 1) if heading else 0)


def _text(paragraph: Any) -> str:
    parts = paragraph.iter(qn("w:t"), qn("w:br"), qn("w:tab"))
    return tidy("".join((part.text or "") if part.tag == qn("w:t") else " " for part in parts))


class _Numbering:
    def __init__(self, document: Any) -> None:
        has_lists = any(relation.reltype == RELATIONSHIP_TYPE.NUMBERING for relation in document.part.rels.values())
        self._definitions = document.part.numbering_part.element if has_lists else None
        self._counts: dict[str, list[int]] = {}

    def label(self, paragraph: Any, style: Any) -> str:
        """Counts the paragraph, and returns its number as Word shows it."""
        lists = [*paragraph.xpath("w:pPr/w:numPr[w:numId]"), *style.xpath("w:pPr/w:numPr[w:numId]")]
        if not lists or self._definitions is None:
            return ""
        list_id, depth = int(lists[0].numId.val), lists[0].ilvl.val if lists[0].ilvl is not None else 0
        abstract = self._definitions.xpath(f"w:num[@w:numId='{list_id}']/w:abstractNumId/@w:val")
        levels = abstract and self._definitions.xpath(f"w:abstractNum[@w:abstractNumId='{int(abstract[0])}']/w:lvl")
        if depth >= len(levels):
            return ""
        counts = self._counts.setdefault(str(list_id), [0] * len(levels))
        counts[depth:] = [counts[depth] + 1] + [0] * (len(levels) - depth - 1)

        def number(match: re.Match[str]) -> str:
            level = min(int(match[1]), len(levels)) - 1
            shown = max(counts[level], 1) + int(_setting(levels[level], "start") or 1) - 1
            return counter(shown, _STYLES.get(_setting(levels[level], "numFmt"), "1"))

        label = re.sub(r"%(\d)", number, _setting(levels[depth], "lvlText"))
        return label if re.fullmatch(MARKER, label) or re.search(r"\d", label) else BULLET


def _setting(level: Any, name: str) -> str:
    found = level.find(qn(f"w:{name}"))
    return "" if found is None else str(found.get(_VALUE, ""))
