"""Makes clauses of data that a document puts in a class, or in the definition of what it protects."""

import re

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_tables import Membership
from dbt_understudy.policy.extraction.parts import QUALIFIER, without_qualifiers
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING, treatments
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.taxonomy import groups

MEANS = (
    r"(?:shall |will )?(?:means?|includes?|comprises?|consists? of|covers?|refers? to|(?:is|are) defined as"
    r"|is made up of|ha(?:s|ve) the following meanings?)\b"
)
DATA_NOUN = r"(?i)\b(data|information|details|records|fields|identifiers?)$"


def class_clauses(member: Membership, sentence: Sentence, written: str) -> list[Clause]:
    said = Clause(
        location=sentence.location,
        type="classification",
        trigger=member.name.lower().rstrip(":"),
        sentence=written,
        action=member.handling,
        level=member.level,
    )
    if not (member.level or ASKS_FOR_HANDLING.match(member.handling) or treatments(member.handling)):
        # A law protects its "personal information" by defining it, so that is the clause to cite.
        name = mentions(member.name)
        is_special = set(groups()["special"]) & name.categories
        is_protected = re.search(DATA_NOUN, member.name) and (unqualified_broad(member.name) or is_special)
        return [said.model_copy(update={"type": "definition", "data": member.data})] if is_protected else []
    if not member.data:
        return [said.model_copy(update={"data": member.name})] if member.name else []
    if (
        re.search(MEANS, written)
        and len(member.data.split()) > 3 * len(member.data.split(",")) + 3
        and member.level == "high"
    ):
        said = said.model_copy(update={"type": "definition", "level": None})
    # In "age (in bands of five)", the brackets limit that item alone.
    data, limited = member.data, []
    for item in re.finditer(r"([^,;()]+) \(([^)]*)\)", data):
        if (
            QUALIFIER.search(item[2])
            or treatments(item[2])
            or re.search(r"(?i)\b(only|aggregat|average|total)", item[2])
        ):
            limited.append(said.model_copy(update={"data": item[1].strip(), "conditions": item[2]}))
            data = data.replace(item[0], "")
    qualifiers: dict[str, list[str]] = {"conditions": [], "exceptions": []}
    if member.level != "high":
        data = re.split(r"(?i)\b(?:no|not|never)\b", without_qualifiers(data, qualifiers, to_the_end=True))[0]
    whole = said.model_copy(
        update={"data": data.strip(" .,;")} | {name: "; ".join(found) for name, found in qualifiers.items()}
    )
    return [whole, *limited]
