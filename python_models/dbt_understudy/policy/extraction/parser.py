"""Loads spaCy's English model, which pip cannot install as a dependency."""

from functools import cache

import spacy
from spacy.language import Language

from dbt_understudy.errors import UnderstudyError

MODEL = "en_core_web_sm"


@cache
def english() -> Language:
    try:
        return spacy.load(MODEL, exclude=["ner", "lemmatizer", "senter"])
    except OSError:
        raise UnderstudyError(
            f"Reading a policy document needs spaCy's English model. Run `python -m spacy download {MODEL}`. "
            "Packs work without it."
        ) from None
