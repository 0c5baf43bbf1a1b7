"""Which data a piece of a policy's sentence speaks of."""

import re
from dataclasses import dataclass

from dbt_understudy.policy.rules import Term
from dbt_understudy.policy.taxonomy import categories, content_words, groups, matching, matching_groups, snake

MAX_TERM_WORDS = 4
BROAD_GROUPS = ("personal", "farm")
_SEPARATORS = (
    r"[,;:()]|\b(?:and|n?or|including|such as|as well as|namely|except(?: for)?|other than|apart from|excluding)\b"
)


@dataclass(frozen=True)
class Mentions:
    # Categories that the text names, or names a part of.
    specific: frozenset[str]
    # Categories that it names whole, and in so many words.
    whole: frozenset[str]
    # Members of a broad term such as "personal data", and whether more words narrow that term.
    broad: frozenset[str]
    is_narrowed: bool
    terms: tuple[Term, ...]


def mentions(text: str) -> Mentions:
    specific: set[str] = set()
    whole: set[str] = set()
    broad: set[str] = set()
    terms, is_narrowed = [], False
    for segment in map(snake, re.split(_SEPARATORS, text, flags=re.IGNORECASE)):
        words, named = content_words(segment), {*matching("words", segment), *matching("phrases", segment)}
        for group, match in matching_groups(segment).items():
            rest = content_words(segment[: match.start()] + segment[match.end() :])
            if group in BROAD_GROUPS:
                broad |= set(groups()[group])
                is_narrowed |= bool(rest)
                words = rest and words
            else:
                named |= set(groups()[group])
                whole |= set() if rest else set(groups()[group])
        specific |= named
        if len(words) == 1:
            whole |= set(matching("phrases", segment)) | ({*words} & categories().keys())
        if 0 < len(words) <= MAX_TERM_WORDS:
            terms.append(Term(words=words, categories=frozenset(named)))
    return Mentions(frozenset(specific), frozenset(whole), frozenset(broad), is_narrowed, tuple(dict.fromkeys(terms)))
