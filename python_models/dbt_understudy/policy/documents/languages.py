"""Finds sentences in another language than English, which is the only one that is read."""

import re
from contextlib import suppress
from functools import cache

from py3langid import classify
from spacy.util import get_lang_class

MIN_WORDS = 3


def foreign_language(text: str) -> str:
    """Its ISO code, or nothing. A guess from a few words is often wrong, so function words must bear it out."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    english = sum(word in _function_words("en") for word in words)
    letters = "".join(words)
    is_latin = 2 * sum(letter < "\u0250" for letter in letters) >= len(letters)
    if is_latin and (len(words) < MIN_WORDS or 2 * english >= len(words)):
        return ""
    language = str(classify(text)[0])
    foreign = (
        sum(word in _function_words(language) - _function_words("en") for word in words) if language != "en" else 0
    )
    is_borne_out = not is_latin or (foreign >= 2 and foreign > english)
    return language if is_borne_out and language != "en" else ""


@cache
def _function_words(language: str) -> frozenset[str]:
    with suppress(ImportError):
        return frozenset(get_lang_class("nb" if language == "no" else language).Defaults.stop_words)
    return frozenset()
