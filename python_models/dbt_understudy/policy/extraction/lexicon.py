"""The word lists of triggers.yml, compiled, and the grammar words that go with them."""

import re
from functools import cache

from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.rules import Deontic

_BE = r"(?:is|are|be|remains?)(?:n.t)?(?: (?:not|never|also|hereby|therefore|then|no longer|\w+ly))* "
NOT = {"not", "n't", "n\u2019t", "never"}
ONLY = {"only", "solely", "exclusively"}
RELATIVES = {"that", "which", "who", "whom", "whose", "where", "when", "whereby", "how", "what", "whether"}
SUBORDINATORS = {
    "if",
    "unless",
    "where",
    "when",
    "because",
    "although",
    "whether",
    "while",
    "until",
    "so",
    "as",
    "once",
}


@cache
def could_bind() -> re.Pattern[str]:
    """A quick test that spares the parser most sentences."""
    modals = [word for words in built_in("triggers.yml")["modals"].values() for word in words]
    others = [pattern.pattern for pattern in predicates().values()]
    return re.compile(
        "|".join([rf"\b(?:{'|'.join(modals)}|cannot|need not|won.t|never|do not|don.t)\b", *others]), re.I
    )


@cache
def predicates() -> dict[Deontic, re.Pattern[str]]:
    listed = built_in("triggers.yml")["predicates"].items()
    return {kind: re.compile(rf"\b(?:{'|'.join(each).replace('{be}', _BE)})(?!\w)", re.I) for kind, each in listed}


@cache
def word_list(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(built_in('triggers.yml')[name])})\b")


def is_an_actor(subject: str) -> bool:
    """Whether the subject's head noun is a person or a body, going by a short list and by how such nouns end."""
    text = re.split(r",", re.sub(r" ?\([^)]*\)", "", subject).rstrip(", "))[-1].lower()
    head = re.split(r"\b(?:of|that|which|who|in|to|for|with|referred|under)\b", text)[0]
    return bool(word_list("actors").search(head)) or bool(
        re.search(
            r"\w{3}(?<!numb)(?<!transf)(?<!regist)(?<!identifi)(?<!chapt)(?<!fertili[sz])(ers?|ors?|ees?|ants?)\s*$",
            head,
        )
        and not re.search("order|gender|weather|water", head)
    )


# The verbs with which an order about data opens.
ORDERS = (
    r"remove|exclude|omit|strip|drop|redact|suppress|withhold|mask|delete|erase|blank|snap|trim|bucket|leave|keep|treat|round|reduce|truncate|cut|band|group|cap"
    r"|top-code|generali[sz]e|shorten|replace|convert|get|obtain|ask|seek|add|apply|use|report|show|give|publish|share|release"
)
