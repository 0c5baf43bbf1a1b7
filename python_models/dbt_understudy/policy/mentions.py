"""Which data a piece of a policy's sentence speaks of."""

import re
from collections.abc import Iterator
from functools import cache

from dbt_understudy.policy.scope import Scope, Term
from dbt_understudy.policy.taxonomy import (
    content_words,
    groups,
    head_word,
    matching_groups,
    named_categories,
    snake,
    whole_categories,
)

MAX_TERM_WORDS = 4
BROAD_GROUPS = ("personal", "farm")
_SEPARATORS = (
    r"[,;:()|/&]| [\u2013\u2014-] |\.(?: |$)|\b(?:and|n?or|plus|including|such as|as well as|together with|namely"
    r"|like|e\.g|i\.e"
    r"|for example|except(?: for)?|other than|apart from|excluding)\b"
)
# Where the data goes, which is no part of what it is.
_DESTINATION = (
    r"\b(?:from|in|into|out of|before|prior to) (?:(?:any|all|every|each|the|an?|our) )?(?:\w+ )?"
    r"(?:releases?|extracts?|exports?|publications?|data ?sets?|outputs?|sharing|disclosure|files?|cop(?:y|ies)"
    r"|forms?)\b"
)
# Words after the data that do not narrow it.
_OWNER = (
    r"(?i)(?<=\w) (?:(?:of|for) (?:each|every|an?|any) (?:\w+ed )?\w+"
    r"|(?:that )?(?:they|we|it|you) (?:holds?|ha(?:s|ve)|uses?|keeps?|collects?))\s*$"
)
_GRAMMAR = (
    r"\b(?:before|after|until|is|are|be|been|was|were|ha(?:s|ve)|to|with|without|outside|by|on|for|from|when|if|unless|that|which|who|must"
    r"|shall|may|will|should|can|not|no|never|only|needs?|requires?|stays?|remains?|(?:shar|publish|disclos|releas|export|send|reveal|giv)\w*)\b"
)


@cache
def mentions(text: str, *, is_sentence: bool = False) -> Scope:
    """`is_sentence` is for text in which the data has not been told from the words around it."""
    whole, related, broad, terms = set[str](), set[str](), set[str](), list[Term]()
    for segment in _segments(text, is_sentence):
        words, named = content_words(segment), named_categories(segment)
        for group, match in matching_groups(segment).items():
            is_alone = content_words(f"{segment[: match.start()]}_{segment[match.end() :]}") <= {"other", "remaining"}
            # "Patients' genetic data" and "vehicle identifiers" are no more than those.
            members = set(groups()[group] if is_alone or not named else ())
            if group in BROAD_GROUPS:
                broad |= members
                words = frozenset() if is_alone else words
            else:
                named |= members
                whole |= members if is_alone else set()
        related |= named
        whole |= set(whole_categories(segment))
        if 0 < len(words) <= MAX_TERM_WORDS:
            terms.append(Term(words=words, head=head_word(segment), categories=frozenset(named)))
    return Scope(
        terms=tuple(dict.fromkeys(terms)),
        categories=frozenset(whole),
        related=frozenset(related),
        broad=frozenset(broad),
    )


def unqualified_broad(text: str) -> frozenset[str]:
    """The members of a broad term that no word narrows: "personal data", but not "anonymised personal data"."""
    scopes = (mentions(segment) for segment in _segments(text, False) if len(content_words(segment)) <= MAX_TERM_WORDS)
    return frozenset().union(*(scope.broad for scope in scopes if not scope.terms))


def _segments(text: str, is_sentence: bool) -> Iterator[str]:
    separators = "|".join([_DESTINATION, _SEPARATORS, *([_GRAMMAR] if is_sentence else [])])
    parts = re.split(separators, text, flags=re.IGNORECASE)
    parts += [re.sub(_OWNER, "", part) for part in parts if re.search(_OWNER, part)]
    segments = [segment for part in parts if (segment := snake(part))]
    yield from segments
    # "Start and end dates" are start dates too.
    for first, head in re.findall(r"\b(\w+) (?:and|or) \w+ (\w+s)\b", text):
        if snake(first) in segments and not first.endswith("s") and content_words(snake(head)):
            yield snake(f"{first} {head}")
