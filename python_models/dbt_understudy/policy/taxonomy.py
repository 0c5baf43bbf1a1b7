"""The categories of data, and finding them in a column's name, its description or a policy's sentence."""

import re
import unicodedata
from functools import cache

from dbt_understudy.config.columns import Replacement, Role
from dbt_understudy.policy.files import built_in
from dbt_understudy.records import Record

# A shorter word would turn up inside others: the "city" of "capacity".
MIN_LETTERS_WHEN_GLUED = 5


class Category(Record):
    role: Role
    groups: tuple[str, ...]
    replacement: Replacement = "fake_code"
    names: tuple[str, ...] = ()
    likely: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    stems: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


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
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(letter))
    words = re.findall(r"[^\W\d_]+", plain.lower())
    joined = "_".join(part for word in words for part in (_unglued(word) if unglue else [word]))
    return _respelt(joined, "spellings")


@cache
def ordered_words(text: str) -> tuple[str, ...]:
    """The words that say which data is meant, in the singular, and with one word for all synonyms."""
    singular = "_".join(map(_singular, snake(text, unglue=True).split("_")))
    return tuple(word for word in _respelt(singular, "synonyms").split("_") if word and word not in _uninformative())


def content_words(text: str) -> frozenset[str]:
    return frozenset(ordered_words(text))


def core(words: frozenset[str]) -> frozenset[str]:
    """Without units and other words that leave the meaning as it is."""
    return words - word_set("label", "measure", "modifier") or words


@cache
def word_set(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in built_in("vocabulary.yml")[name])


def unknown_word(name: str) -> str:
    """The first word of a snake-case name that could mean anything."""
    rest = _any_words().sub("", name)
    return next((word for word in rest.split("_") if len(word) > 2 and not _is_known(word)), "")


def whole_categories(text: str) -> list[str]:
    """Those that this snake-case text names, and says no more of."""
    words, found = content_words(text), []
    for name, pattern in _patterns("phrases").items():
        rests = (content_words(f"{text[: match.start()]}_{text[match.end() :]}") for match in pattern.finditer(text))
        found += [name] if any(not rest for rest in rests) else []
    return [*found, *(name for name in categories() if words == {name})]


def _singular(word: str) -> str:
    if word in ("species", "series"):
        return word
    return re.sub(r"(?<=..[^su])(?<!si)s$|(?<=ss)es$|(?<=[nt]us)es$", "", re.sub(r"(?<=..)ies$", "y", word))


def matching(field: str, text: str, *, at_start: bool = False) -> list[str]:
    """The categories whose `names`, `likely`, `words`, `columns`, `tables` or `phrases` fit this snake-case text."""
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
    """A column's words include a sentence's, and both include the stems."""
    found = {}
    for name, category in categories().items():
        is_words = field in ("words", "columns")
        choices = (*getattr(category, field), *(category.words if field == "columns" else ()))
        stems = category.stems if is_words else ()
        if choices:
            found[name] = re.compile("|".join([_compile(choices, field in ("names", "likely")).pattern, *stems]))
    return found


@cache
def _any_words() -> re.Pattern[str]:
    choices = (word for category in categories().values() for word in (*category.words, *category.columns))
    return _compile(tuple(choices), False)


@cache
def _compile(choices: tuple[str, ...], whole: bool) -> re.Pattern[str]:
    pattern = "|".join(choices)
    for name, words in built_in("vocabulary.yml")["lists"].items():
        pattern = pattern.replace(f"{{{name}}}", f"(?:{'|'.join(words)})")
    return re.compile(f"(?:{pattern})s?" if whole else f"(?<![^_])(?:{pattern})s?(?![^_])")


def _respelt(text: str, table: str) -> str:
    words, pattern = _respellings(table)
    return pattern.sub(lambda found: words[int(str(found.lastgroup)[1:])], text)


@cache
def _respellings(table: str) -> tuple[list[str], re.Pattern[str]]:
    listed = built_in("vocabulary.yml")[table]
    pairs = sorted(((other, word) for word, others in listed.items() for other in others), key=lambda p: -len(p[0]))
    choices = "|".join(f"(?P<w{number}>{other})" for number, (other, _) in enumerate(pairs))
    return [word for _, word in pairs], re.compile(f"(?<![^_])(?:{choices})s?(?![^_])")


@cache
def _uninformative() -> frozenset[str]:
    lists = built_in("vocabulary.yml")["lists"]
    return word_set("filler").union(lists["subject"], lists["data_subject"]) - {"child", "subject"}


@cache
def _telling_words() -> frozenset[str]:
    """The plain words of the identifiers' patterns, and the spellings."""
    vocabulary = built_in("vocabulary.yml")
    patterns = [p for c in categories().values() for p in (*c.names, *c.likely, *c.phrases)]
    listed = [
        word for name, words in vocabulary["lists"].items() if f"{{{name}}}" in "".join(patterns) for word in words
    ]
    spelt = [other for word, others in vocabulary["spellings"].items() for other in (word, *others)]
    return frozenset(re.findall(r"[a-z]{2,}", " ".join([*patterns, *listed, *spelt])))


@cache
def _is_telling(word: str) -> bool:
    return word in _telling_words() or word.removesuffix("s") in _telling_words() or bool(_any_words().fullmatch(word))


@cache
def _is_known(word: str) -> bool:
    return _is_telling(word) or word in _plain_words() or _singular(word) in _plain_words()


@cache
def _plain_words() -> frozenset[str]:
    lists = built_in("vocabulary.yml")["lists"].values()
    return word_set("ordinary", "filler", "label", "measure", "modifier").union(*lists)


@cache
def _unglued(word: str) -> tuple[str, ...]:
    """Splits off a known word at either end: one whose remainder is known too, or one that is long and telling."""
    if _is_known(word) or len(word) > 40 or matching("words", word):
        return (word,)
    cuts = [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1)]
    for head, tail in cuts:
        # Three letters at the end of a short word spell some kind of data by chance, in some language.
        is_chance = len(word) == 6 and bool(matching("words", _respelt(tail, "spellings"))) and len(tail) == 3
        is_likely = (len(word) > 5 or tail == "id") and tail != "age" and not is_chance
        if is_likely and all((_is_known if len(part) > 2 else _is_telling)(part) for part in (head, tail)):
            return head, tail
    for head, tail in cuts:
        if len(head) >= 3 and _stands_out(tail):
            return *_unglued(head), tail
    for head, tail in reversed(cuts):
        if len(tail) >= 4 and _stands_out(head):
            return head, *_unglued(tail)
    return (word,)


def _stands_out(word: str) -> bool:
    is_long = len(word) >= MIN_LETTERS_WHEN_GLUED or word in ("name", "naam", "mail", "date")
    return is_long and (word in _telling_words() or bool(matching("words", word)))


def is_sensitive(category: str) -> bool:
    return category in categories() and categories()[category].role in ("sensitive", "identifier")


def head_word(text: str) -> str:
    """The noun that a snake-case phrase is about."""
    phrase, informative = re.split(r"_(?:of|for|at|in|per|by|from)_", text)[0], core(content_words(text))
    return next((word for word in reversed(ordered_words(phrase)) if word in informative), "")


def named_categories(text: str) -> set[str]:
    """Those that a policy's snake-case words touch. A medical record number is a number, and not medical."""
    found = set(matching("phrases", text)) & set(groups()["identifier"]) - {"biometric_id"}
    for name in found:
        text = _patterns("phrases")[name].sub("", text)
    return {*found, *matching("words", text), *matching("phrases", text)}
