"""Recognises the text of PDF pages with Tesseract."""

import os
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pypdfium2

from dbt_understudy.errors import UnderstudyError, listed

DOTS_PER_INCH = 300
MAX_PIXELS_A_SIDE = 6_000
MAX_PAGES = 200


def find_tesseract() -> str | None:
    """`make setup` puts it beside Python, which is not on PATH until the environment is activated."""
    program = shutil.which("tesseract") or shutil.which("tesseract", path=Path(sys.executable).parent)
    return program if find_spec("pytesseract") else None


def recognise(document: pypdfium2.PdfDocument, pages: Sequence[int], name: str) -> list[str]:
    if not pages:
        return []
    which = f"{'pages' if len(pages) > 1 else 'page'} {listed([str(page + 1) for page in pages], 30)}"
    if (program := find_tesseract()) is None:
        raise UnderstudyError(
            f"{name}: no readable text on {which}, and OCR is not installed. Install Tesseract and this package's "
            "`ocr` extra (`make setup` does both), or supply the policy as text."
        )
    if len(pages) > MAX_PAGES:
        raise UnderstudyError(f"{name}: {len(pages)} pages need OCR, and the limit is {MAX_PAGES}. Split the file.")
    import pytesseract

    pytesseract.pytesseract.tesseract_cmd = program
    # One process to a page is faster than Tesseract's own threads.
    os.environ.setdefault("OMP_THREAD_LIMIT", "1")
    workers, texts = os.cpu_count() or 1, []
    with ThreadPoolExecutor(workers) as pool:
        for start in range(0, len(pages), 2 * workers):
            # PDFium is not thread-safe, so pages are drawn here.
            images = [_draw(document[page]) for page in pages[start : start + 2 * workers]]
            texts += list(pool.map(lambda image: str(pytesseract.image_to_string(image, lang="eng")), images))
    return texts


def _draw(page: pypdfium2.PdfPage) -> object:
    scale = min(DOTS_PER_INCH / 72, MAX_PIXELS_A_SIDE / max(page.get_size()))
    return page.render(scale=scale, grayscale=True).to_pil()
