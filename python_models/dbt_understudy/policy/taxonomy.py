"""The categories of data, and finding them in a column's name, its description or a policy's sentence."""

import re
from functools import cache

from dbt_understudy.config.columns import Replacement, Role
from dbt_understudy.policy.files import built_in
from dbt_understudy.records import Record

# A shorter word would turn up inside others: the "age" of "percentage".
MIN_LETTERS_WHEN_GLUED = 4


class Category(Record):
    role: Role
    groups: tuple[str, ...]
    replacement: Replacement = "fake_code"
    names: tuple[str, ...] = ()
    likely: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


@cache
def categories() -> dict[str, Category]:
    return {name: Category(**fields) for name, fields in built_in("categories.yml")["categories"].items()}


@cache
def groups() -> dict[str, list[str]]:
    """The categories in each group."""
    named = built_in("categories.yml")["groups"]
    return {group: [name for name, category in categories().items() if group in category.groups] for group in named}


def snake(text: str, *, unglue: bool = False) -> str:
    """Lower snake case in standard spellings. With `unglue`, "emailaddress" is two words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", text)
    words = re.findall(r"[^\W\d_]+", spaced.lower())
    joined = "_".join(part for word in words for part in (_unglued(word) if unglue else [word]))
    return _abbreviation().sub(lambda found: _spellings()[found[1]], joined)


def content_words(text: str) -> frozenset[str]:
    """The words that say which data is meant, in the singular."""
    singular = (re.sub(r"(?<=..[^su])(?<!si)s$", "", re.sub(r"ies$", "y", word)) for word in text.split("_"))
    return frozenset(singular) - _uninformative() - {""}


def matching(field: str, text: str, *, at_start: bool = False) -> list[str]:
    """The categories whose `names`, `likely`, `words` or `phrases` fit this snake-case text."""
    whole = field in ("names", "likely")
    patterns = _patterns(field).items()
    return [name for name, p in patterns if (p.fullmatch if whole else p.match if at_start else p.search)(text)]


def is_named_as(meaning: str, name: str) -> bool:
    """Whether this whole snake-case name has one of the vocabulary's `meanings`."""
    return bool(_compile(tuple(built_in("vocabulary.yml")["meanings"][meaning]), True).fullmatch(name))


def matching_groups(text: str) -> dict[str, re.Match[str]]:
    found = {
        name: _compile(tuple(phrases), False).search(text)
        for name, phrases in built_in("categories.yml")["groups"].items()
    }
    return {name: match for name, match in found.items() if match}


@cache
def _patterns(field: str) -> dict[str, re.Pattern[str]]:
    choices = {name: getattr(category, field) for name, category in categories().items()}
    return {name: _compile(each, field in ("names", "likely")) for name, each in choices.items() if each}


@cache
def _compile(choices: tuple[str, ...], whole: bool) -> re.Pattern[str]:
    pattern = "|".join(choices)
    for name, words in built_in("vocabulary.yml")["lists"].items():
        pattern = pattern.replace(f"{{{name}}}", f"(?:{'|'.join(words)})")
    return re.compile(f"(?:{pattern})s?" if whole else f"(?<![^_])(?:{pattern})s?(?![^_])")


@cache
def _spellings() -> dict[str, str]:
    return {other: word for word, others in built_in("vocabulary.yml")["spellings"].items() for other in others}


@cache
def _abbreviation() -> re.Pattern[str]:
    return re.compile(f"(?<![^_])({'|'.join(sorted(_spellings(), key=len, reverse=True))})s?(?![^_])")


@cache
def _uninformative() -> frozenset[str]:
    vocabulary = built_in("vocabulary.yml")
    return frozenset([*vocabulary["filler"], *vocabulary["lists"]["subject"]]) - {"child"}


@cache
def _known_words() -> frozenset[str]:
    """Every plain word that the taxonomy uses."""
    patterns = [p for c in categories().values() for p in (*c.names, *c.likely, *c.words, *c.phrases)]
    lists = built_in("vocabulary.yml")["lists"]
    listed = [word for name, words in lists.items() if f"{{{name}}}" in "".join(patterns) for word in words]
    return frozenset(re.findall(r"[a-z]{2,}", " ".join([*patterns, *listed, *_spellings(), *_spellings().values()])))


@cache
def _unglued(word: str) -> tuple[str, ...]:
    """Splits off a known word at either end: one that is long, or one whose remainder is known too."""
    known = _known_words()
    if word in known or word.removesuffix("s") in known or len(word) > 40:
        return (word,)
    cuts = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
    for head, tail in cuts:
        if head in known and tail in known and (len(word) > 5 or tail == "id") and tail != "age":
            return head, tail
    for head, tail in cuts:
        if tail in known and len(tail) >= MIN_LETTERS_WHEN_GLUED and len(head) >= 3:
            return *_unglued(head), tail
    for head, tail in reversed(cuts):
        if head in known and min(len(head), len(tail)) >= MIN_LETTERS_WHEN_GLUED:
            return head, *_unglued(tail)
    return (word,)
