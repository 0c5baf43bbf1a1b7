"""Labels that look like a column's real ones, and that no real row has."""

import itertools
import re
from collections.abc import Callable, Sequence

import numpy as np
from faker.providers.lorem.la import Provider as Latin

from dbt_understudy.synthesis.identifiers.formats import Format, draw_codes, fit_formats
from dbt_understudy.synthesis.identifiers.real_codes import RealCodes

# With more free letters than this, a format would spell gibberish.
MIN_CODE_SHARE, MAX_FREE_LETTERS = 0.8, 4
MAX_WORDS = 4
_WORDS = sorted({word for word in Latin.word_list if len(word) > 3})


def make_up_labels(
    texts: Sequence[str], real: RealCodes, count: int, minimum: int, rng: np.random.Generator
) -> list[str]:
    """`texts` has distinct labels of distinct individuals. Codes keep their format, and words become Latin ones."""
    if _share(texts, _is_code) >= MIN_CODE_SHARE:
        formats = [form for form in fit_formats(texts, real, minimum, rng) if _is_legible(form)]
        if formats:
            return list(map(str, rng.permutation(draw_codes(formats, range(count), count, rng))))
    separator = "_" if _share(texts, lambda text: "_" in text) > _share(texts, lambda text: " " in text) else " "
    spell = max((str.lower, str.upper, str.title), key=lambda case: _share(texts, lambda text: case(text) == text))
    usual = int(np.clip(np.median([len(text.split(separator)) for text in texts]), 2, MAX_WORDS))
    word = f"(?:{'|'.join(_WORDS)})"
    length = next(
        words
        for words in itertools.count(usual)
        if len(_WORDS) ** words >= count and not real.like(f"{word}(?:{separator}{word}){{{words - 1}}}").distinct
    )
    numbers = rng.choice(len(_WORDS) ** min(length, 8), count, replace=False).tolist()
    return [
        spell(separator.join(_WORDS[number // len(_WORDS) ** place % len(_WORDS)] for place in range(length)))
        for number in numbers
    ]


def _share(texts: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(text)) for text in texts) / len(texts)


def _is_code(text: str) -> bool:
    return bool(re.search(r"\d", text)) or (text.isupper() and len(text) <= MAX_FREE_LETTERS)


def _is_legible(form: Format) -> bool:
    return sum(len(letters) > 1 and letters.isalpha() for letters in form.places) <= MAX_FREE_LETTERS
