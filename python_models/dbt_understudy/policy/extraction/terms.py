"""Puts the data that a defined term stands for in the term's place."""

import re
from collections.abc import Mapping, Sequence

from dbt_understudy.policy.extraction.lexicon import is_an_actor
from dbt_understudy.policy.taxonomy import content_words, snake

# By a term's key: the data, and the passage that lists it.
Definitions = Mapping[str, Sequence[tuple[str, str]]]
MAX_TERMS, MAX_WORDS_AN_ITEM = 20, 9
# The taxonomy knows what these take in. A law's own list would make each of its clauses name every kind of data.
_GENERAL = r"(sensitive )?(personal|protected health|individually identifiable health|health) (data|information)"
_DATA = r"(?:data|information|material|fields?|records?|items?|details)"


class Terms:
    def __init__(self, definitions: Definitions) -> None:
        lists = {key: [entry for entry in found if is_a_list(entry[0])] for key, found in definitions.items()}
        self._definitions = {
            key: found
            for key, found in lists.items()
            if key
            and found
            and not is_an_actor(key)
            and not (re.fullmatch(_GENERAL, key) and _is_open(definitions[key]))
        }
        keys = "|".join(map(re.escape, sorted(self._definitions, key=len, reverse=True))) or r"(?!)"
        self._pattern = re.compile(
            rf"(?i)(?:{_DATA} (?:in|at|of|(?:classified|marked|labell?ed"
            rf"|rated)(?: as)?) )?(?<![\w-])({keys})s?\b(?: {_DATA}\b)?"
        )

    def expanded(self, text: str, *, keeps_terms: bool) -> tuple[str, list[str]]:
        """Also gives the passages used. With `keeps_terms`, a term that lists only examples keeps its usual sense."""
        sources, used = list[str](), set[str]()

        def meaning(term: re.Match[str]) -> str:
            key = term[1].lower()
            # "Average Usage Data" is less than Usage Data, and frees none of it.
            before = re.split(r"[,;]|\b(?:and|or)\b", term.string[max(term.start() - 80, 0) : term.start()])[-1]
            if key in used or (not keeps_terms and content_words(snake(before))):
                return term[0]
            used.add(key)
            data, passages = zip(*self._definitions[key], strict=True)
            sources.extend(passages)
            inner = self._pattern.sub(meaning, ", ".join(data)) if len(used) < MAX_TERMS else ", ".join(data)
            return f"{term[0]}, {inner}," if keeps_terms and _is_open(self._definitions[key]) else f"{inner},"

        # "Tier 1 and 2" names two classes.
        text = re.sub(r"(?i)\b(tier|level|class)s? (\w)(,| and| or) (\w)\b", r"\1 \2\3 \1 \4", text)
        return self._pattern.sub(meaning, text), sources


def is_a_list(data: str) -> bool:
    """Prose, such as a law's definition of personal data, mentions many kinds of data that it is not about."""
    lengths = [len(item.split()) for item in re.split(r"[,;]|\b(?:and|or)\b", data)]
    is_prose = re.search(r"(?i)\b(any information|that|which|who|shall|is|are|pursuant|accordance)\b", data)
    return max(lengths) <= MAX_WORDS_AN_ITEM * (1 if is_prose else 2) and sum(lengths) <= (
        12 if is_prose else 6 * len(lengths) + 6
    )


def listed_data(sentence: str) -> str:
    """What a sentence such as "We hold each member's balance and age" lists."""
    verbs = (
        r"holds?|collects?|keeps?|stores?|records(?! (?:of|are|for|in|that|which)\b)|suppl(?:y|ies)|provides?"
        r"|contains?|includes?"
        r"|comprises?|covers?|receives?|process(?:es)?|captures?|lists?|consists? of|means|shows?|gathers?|logs?"
        r"|tracks?|notes(?= each| the)|sends?|gives?|reports?|measures?|concerns?|asks? (?:\w+ )?(?:for|about)"
    )
    if passive := re.match(r"(?i)(.+?) (?:is|are) (?:\w+ed|held|kept)\b", sentence):
        return passive[1]
    listed = re.split(rf"(?i)(?<=\w )(?:{verbs}|is|are)\b|:", sentence, maxsplit=1)[-1]
    return re.split(r"(?i) (?:for|to|about|on) (?:each|every|all|the|its|our)\b", listed)[0].strip(" .;")


def _is_open(definition: Sequence[tuple[str, str]]) -> bool:
    """Whether its lists are only examples."""
    return any(
        not is_a_list(data) or re.search(r"(?i)\b(includ|such as|example|e\.g)", passage)
        for data, passage in definition
    )
