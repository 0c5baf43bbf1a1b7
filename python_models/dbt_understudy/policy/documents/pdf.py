"""Reads PDF. A page whose text layer is missing or garbled goes through OCR."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

import pypdfium2

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.documents.blocks import BULLET, Block, reflow
from dbt_understudy.policy.documents.ocr import recognise

MAX_PAGES = 1_000
_EDGE_LINES = 3


def read_pdf(content: bytes, name: str) -> list[Block]:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnderstudyError(f"{name}: the PDF is encrypted. Save a copy without its password.") from None
        raise
    with closing(document):
        if len(document) > MAX_PAGES:
            raise UnderstudyError(
                f"{name}: {len(document):,} pages is over the limit of {MAX_PAGES:,}. Split the file."
            )
        # PDFium joins a word that was hyphenated at a line's end, and leaves U+FFFE where the hyphen was.
        pages = [page.get_textpage().get_text_range().replace("\ufffe", "") for page in document]
        unreadable = [number for number, text in enumerate(pages) if _needs_ocr(text, document[number])]
        for number, text in zip(unreadable, recognise(document, unreadable, name), strict=True):
            pages[number] = _without_furniture(text)
    return reflow(_body_lines(pages))


def _needs_ocr(text: str, page: pypdfium2.PdfPage) -> bool:
    visible = re.sub(r"[ \r\n\t.]", "", text)
    if len(visible) < 200:
        # Little text is fine, unless the page is a picture of more: a scan, or letters drawn as shapes.
        drawn = [item for item in page.get_objects() if item.type != pypdfium2.raw.FPDF_PAGEOBJ_TEXT]
        width, height = page.get_size()
        areas = ((right - left) * (top - bottom) for left, bottom, right, top in (item.get_bounds() for item in drawn))
        if len(drawn) > 200 or sum(areas) > width * height / 4:
            return True
    # A font with no Unicode map yields control characters, and letters that spell nothing.
    unprintable = sum(not character.isprintable() or character == "\ufffd" for character in visible)
    words = re.findall(r"[A-Za-z]{4,}", text)
    vowelless = sum(not re.search("[aeiouy]", word, re.IGNORECASE) for word in words)
    return unprintable > 0.005 * len(visible) + 2 or vowelless > 0.1 * len(words) + 2


def _body_lines(pages: Sequence[str]) -> list[Block]:
    """Every line but running headers, footers, page numbers and the table of contents."""
    split = [text.strip().splitlines() for text in pages]

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    edges = Counter(
        form for lines in split for form in {shape(line) for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]}
    )
    running = {form for form, count in edges.items() if form and count >= max(3, len(pages) / 2)} | {"0"}
    return [
        Block(line, page)
        for page, lines in enumerate(split, start=1)
        for place, line in enumerate(lines)
        if not (shape(line) in running and min(place, len(lines) - 1 - place) < _EDGE_LINES) and "....." not in line
    ]


def _without_furniture(recognised: str) -> str:
    """OCR reads a column's page number and footnotes into the sentence that runs past them, and bullets as letters."""
    body, notes = list[str](), list[str]()
    for paragraph in re.split(r"\n\s*\n", recognised):
        if not re.fullmatch(r"\d{1,3}", paragraph.strip()):
            (notes if re.match(r"\d{1,2} (?=[A-Z][a-z]+ [a-z]|http)", paragraph) else body).append(paragraph)
    text = re.sub(r"(?m)^(?:m?=»?|[e¢©>+]¢?|m(?= [A-Z]))(?= [A-Za-z])", BULLET, "\n\n".join(body))
    # A sentence can also run on to the next page, so the notes go after the last one that ends here.
    end = max(text.rfind(".\n\n") + 1, 0)
    return "\n\n".join([text[:end], *(f"{note.rstrip('.')}." for note in notes), text[end:]]) if notes else text
