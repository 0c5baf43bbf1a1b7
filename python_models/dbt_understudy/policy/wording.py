"""The verbs and phrases of triggers.yml, compiled."""

import re
from functools import cache

from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.rules import Clause

_VERBS = r"^(?:be:? |\w+ly )*[\w-]+(?:(?:,|,? (?:and|n?or|and/or)) (?:be |otherwise )?[\w-]+)*"
# In "disclosure of health data is prohibited", the subject names the action.
ACTION_NOUN = (
    r"(?i)^(?:the |any |no )?(?:external |public )?(?:(?:disclosure|publication|release|sale|resale|transfer|use"
    r"|collection|storage|\w+ing)"
    r"(?: (?:and|or) \w+)? of |(?:disclos|shar|publish|sell|releas|process|us|transferr)ing )"
)


def says(text: str, *path: str) -> bool:
    return bool(pattern(*path).search(text))


@cache
def pattern(*path: str) -> re.Pattern[str]:
    stems = built_in("triggers.yml")
    for key in path:
        stems = stems[key]
    return re.compile(rf"\b(?:{'|'.join(stems)})", re.IGNORECASE)


def verbs_of(clause: Clause) -> str:
    return " ".join([clause.trigger, *re.findall(_VERBS, clause.action), *re.findall(ACTION_NOUN, clause.data)])


def discloses(clause: Clause) -> bool:
    verbs, makes_known = verbs_of(clause), re.match(r"(be )?ma[kd]e .*(public|available|known)", clause.action)
    is_said = says(verbs, "disclosing") or says(verbs, "publishing") or bool(makes_known)
    return is_said and not clause.action.startswith("be provided for")
