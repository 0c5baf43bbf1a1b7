"""A paragraph, heading or list item, and how to recover these from wrapped lines."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

# Keeps joining linear in a file that has no paragraph breaks.
MAX_BLOCK_CHARACTERS = 100_000
BULLET = "•"
MARKER = (
    r"(?:\((?:\d{1,3}|[a-z]{1,2}|[ivxl]{1,6}|[A-Z]|[IVX]{2,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,5})[.)](?=\s|$)"
    r"|\d{1,3}(?:\.\d{1,2})+\.?(?=\s|$)|[•*▪◦·\u2013\u2014-](?=\s|$))"
)
SECTION = (
    r"(?:§ ?\d+(?:\.\d+)*[a-z]?|(?i:article|section|sec\.|clause|annex|schedule|appendix"
    r"|exhibit) (?:\d+(?:\.\d+)*[a-z]?"
    r"|[IVXLC]+|[A-Z])\b)"
)
_ENDS_A_THOUGHT = re.compile(r"([.;:!?\u2014\]]['\")\u201d\u2019]*|[;,] (and|or|and/or))$")
_TITLED_SECTION = re.compile(rf"{SECTION}([.:]?$|[ .:\u2013\u2014-]+[A-Z\[]| \((?i:repealed|deleted|revoked))")
# A US statute numbers its sections bare, as in "1798.140. Definitions".
STATUTE_SECTION = r"\d{3,5}(?:\.\d+)+(?=\.(?: [A-Z(]|$))"
Cells = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Block:
    text: str
    page: int | None = None
    # From 1 for the outermost heading. It is 0 for any other block.
    heading_level: int = 0
    # For a table's row: each cell, after its column's header.
    cells: Cells = ()
    # Whether it is the text of a cell in the row before it.
    is_in_row: bool = False


def tidy(text: str) -> str:
    """One spelling for spaces and ligatures, so that a sentence reads the same in every format."""
    return " ".join(re.sub(r"[\u00ad\u200b\ufeff]", "", unicodedata.normalize("NFKC", text)).split())


def starts_section(text: str) -> bool:
    return bool(_TITLED_SECTION.match(text) or re.match(STATUTE_SECTION, text))


def is_wrapped(lines: Iterable[str]) -> bool:
    """Where no line starts in mid-sentence, each line is a block of its own."""
    return any(line.lstrip()[:1].islower() and not re.match(MARKER, line.lstrip()) for line in lines)


def reflow(lines: Iterable[Block]) -> list[Block]:
    """Joins wrapped lines into blocks. An empty line ends a block, unless the sentence plainly goes on."""
    rows = [replace(line, text=tidy(line.text)) for line in lines]
    wrapped = is_wrapped(row.text for row in rows)
    lengths = sorted(len(row.text) for row in rows if row.text)
    width = lengths[len(lengths) * 3 // 4] if lengths else 0
    blocks: list[Block] = []
    last, gap = "", False
    for row in rows:
        if not row.text:
            gap = True
            continue
        if (
            blocks
            and wrapped
            and not (row.cells or row.is_in_row or blocks[-1].is_in_row)
            and len(blocks[-1].text) < MAX_BLOCK_CHARACTERS
            and _continues(blocks[-1].text, last, row.text, gap, width)
        ):
            joined = blocks[-1].text
            broken_word = re.search(r"[a-z]-$", last) and row.text[0].islower()
            blocks[-1] = replace(blocks[-1], text=joined + ("" if broken_word else " ") + row.text)
        else:
            blocks.append(row)
        last, gap = row.text, False
    return blocks


def _continues(block: str, last: str, line: str, gap: bool, width: int) -> bool:
    finished = bool(_ENDS_A_THOUGHT.search(block[-20:]))
    is_short = len(last) + len(line.split()[0]) < 0.7 * width
    if re.match(rf"{STATUTE_SECTION}\. [A-Z]\S* [A-Za-z]+ ", line) and not re.search(
        r"(?i)(sections?|,|and|or|to)$", last
    ):
        return False
    if re.fullmatch(r"(§ ?)?\d+(\.\d+)+\.", line) or (line.startswith("§") and not starts_section(line)):
        return not finished
    if re.match(MARKER, line) or starts_section(line):
        # "paragraph" at the end of one line and "(b) of this section" on the next is a reference, not an item.
        follows_title = starts_section(block) and len(block) < 200 and bool(re.match(r"\((a|1)\) [A-Z(]", line))
        return not (finished or gap or is_short or follows_title or line.startswith(BULLET))
    if line[0].islower():
        return not (gap and finished)
    return not gap and not is_short and not (finished and starts_section(block) and len(block) < 200)
