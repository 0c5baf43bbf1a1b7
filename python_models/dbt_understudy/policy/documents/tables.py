"""Tells a table of data from one that only lays text out, and reads it row by row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from dbt_understudy.policy.documents.blocks import BULLET, MARKER, Block, tidy

# The words of a first row that names its columns, where the format does not say so.
_HEADER = (
    r"(?i)\b(class\w*|levels?|tiers?|categor\w+|sensitivity|labels?|fields?|columns?|elements?|items?|variables?"
    r"|attributes?|examples?|description|definition|meaning|terms?|handling|treatment|includes)\b|\?$"
)
MAX_HEADER_WORDS = 6
Cell = Sequence[Block]


def table_blocks(rows: Sequence[Sequence[Cell]], *, has_header: bool = False) -> Iterator[Block]:
    """Each row as a whole, and then the text of its cells, which may hold rules too."""
    texts = [["; ".join(block.text for block in cell if block.text != BULLET) for cell in row] for row in rows]
    is_layout = len(rows) < 2 or any(row and re.fullmatch(MARKER, row[0]) and len(row) == 2 for row in texts)
    if is_layout or max(map(len, rows)) < 2 or any(block.cells for row in rows for cell in row for block in cell):
        yield from chain.from_iterable(chain.from_iterable(rows))
        return
    is_brief = all(len(text.split()) <= MAX_HEADER_WORDS for text in texts[0])
    has_header |= is_brief and any(re.search(_HEADER, text) for text in texts[0])
    headers = texts[0] if has_header else []
    for row, row_texts in zip(rows[has_header:], texts[has_header:], strict=True):
        if any(row_texts):
            named = zip([*headers, *[""] * len(row)], row_texts, strict=False)
            yield Block(" | ".join(filter(None, row_texts)), cells=tuple(named))
        for cell in row:
            yield from (replace(block, is_in_row=True, heading_level=0) for block in cell)


def with_typed_tables(lines: Iterable[str]) -> Iterator[Block]:
    """Plain text, in which a run of lines whose cells are parted by bars or tabs is a table."""
    for is_table, run in groupby(lines, key=lambda line: "|" in line or len(_cells(line)) > 1):
        if is_table:
            rows = (_cells(line) for line in run if re.search(r"\w", line))
            yield from table_blocks([[[Block(text)] if text else [] for text in row] for row in rows])
        else:
            yield from map(Block, run)


def _cells(line: str) -> list[str]:
    cells = [tidy(cell) for cell in re.split(r"\||\t+", line.strip().strip("|"))]
    return [tidy(line)] if re.fullmatch(MARKER, cells[0]) else cells
