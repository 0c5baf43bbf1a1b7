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

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "i"}
_VALUE = qn("w:val")


def read_docx(content: bytes) -> list[Block]:
    return list(_blocks(docx.Document(io.BytesIO(content))))


def _blocks(document: Any) -> Iterator[Block]:
    numbering = _Numbering(document)
    # Going by XML reaches paragraphs in tables and content controls, and text in tracked insertions.
    for element in document.element.body.iter(qn("w:p")):
        parts = element.iter(qn("w:t"), qn("w:br"), qn("w:tab"))
        if text := tidy("".join((part.text or "") if part.tag == qn("w:t") else " " for part in parts)):
            style: Any = Paragraph(element, document).style
            label = numbering.label(element, style.element)
            yield Block(f"{label} {text}".lstrip(), is_heading=(style.name or "").startswith(("Heading", "Title")))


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
