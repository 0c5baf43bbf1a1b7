"""Gives a document's rule the instructions of its clause, or says why they cannot be carried out."""

import re

from pydantic import ValidationError

from dbt_understudy.policy.instructions import (
    ASKS_FOR_HANDLING,
    covers_synthetic,
    demanded_engine,
    smallest_cell,
    transforms,
    treatments,
    withholds,
)
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.rules import Clause, Handling, Rule
from dbt_understudy.policy.scope import Scope
from dbt_understudy.policy.treating import CODES, WITHHOLD
from dbt_understudy.policy.wording import says

MAX_ORDER_WORDS = 80
_SOME_PEOPLE = (
    r"(?i)\b(children|minors|(people|persons?|anyone|those|individuals?|\w+(?:er|ee|ent|ant|pil)s) (who|whose"
    r"|under \w+|aged|that have))\b"
    r"|\b(rows?|records?) (where|with|that|in which|flagged|marked)\b"
)


def with_instructions(rule: Rule, data: str) -> Rule:
    clause = rule.clause
    if clause.type == "permission" and not rule.lowers and not says(clause.sentence, "sharing"):
        return rule
    changes: dict[str, object] = {}
    try:
        if terms := demanded_engine(clause.sentence):
            changes["engine_terms"] = terms
    except ValidationError:
        changes |= {"problem": "no engine takes its epsilon", "scope": Scope(is_everything=True)}
    if cell := smallest_cell(clause.sentence):
        changes["min_individuals"] = cell
    if changes and "problem" not in changes and not (rule.scope.is_known or rule.lowers):
        # "Suppress small cells" and "be differentially private" keep no column secret.
        changes |= {"sensitivity": None, "scope": Scope()}
    # In "round the dates, and delete the notes", the sentence's treatment is the other clause's.
    is_only_withheld = withholds(clause) and not treatments(
        f"{clause.data} {clause.action} {clause.conditions} {clause.exceptions}"
    )
    handling = [] if is_only_withheld else _treated(clause, data)
    if not handling and not changes:
        handling, changes = _withheld(clause, data)
    if handling and len(f"{clause.action} {clause.conditions}".partition(":")[0].split()) > MAX_ORDER_WORDS:
        # In so long a clause, the words need not belong together.
        named = Scope(terms=handling[0].scope.terms, categories=handling[0].scope.categories)
        problem = "it seems to give an instruction, and is too long to be sure of"
        return rule.model_copy(update={"problem": problem, "scope": rule.scope or named}) if named.is_known else rule
    if len(handling) > 1 and handling[0].scope.excepted and re.search(r"(?i)\bexcept\b.*\bif\b", clause.action):
        changes["problem"] = "its exception rests on a condition that no build can check"
    if handling and rule.sensitivity == "low":
        changes["sensitivity"] = "medium"
    if handling and not rule.scope:
        changes["scope"] = handling[0].scope
    return rule.model_copy(update=changes | {"handling": tuple(handling)})


def _treated(clause: Clause, data: str) -> list[Handling]:
    """In "cut postcodes to three characters, and birth dates to the year", each treatment follows its data."""
    text = clause.sentence if clause.type != "classification" else f"{clause.action} {clause.conditions}"
    found, start = treatments(text), 0
    is_asked = ASKS_FOR_HANDLING.search(text) or says(text, "presenting") or transforms(clause)
    # "By the month" could be a deadline. A grid or a prefix can only be a treatment, whatever the verb.
    is_unmistakable = any(treatment.step.name in ("grid", "prefix", "band") for treatment in found)
    if not (is_asked or is_unmistakable or clause.type == "classification"):
        return []
    for treatment in found:
        data = data.replace(text[treatment.start : treatment.end], ", ")
    data = re.split(r" (?:is|are) ", data)[0]
    scope, handling = _named(re.sub(r"(?i)\b(over|above|exceeding) [\d$£€].*", "", data)), list[Handling]()
    for treatment in found:
        before, after = text[start : treatment.start], text[treatment.end :]
        # In "the first three digits of a ZIP code", the data follows.
        part_of = (
            mentions(re.split(r"(?i)[,;]|\b(?:if|may|must|shall|and)\b", after)[0])
            if after.startswith(" of ")
            else Scope()
        )
        if part_of.is_known and withholds(clause) and re.search(r"(?i)except( for)? $", before):
            handling.append(Handling(scope=scope.model_copy(update={"excepted": part_of}), steps=(WITHHOLD,)))
        between = mentions(re.split(r"[,;]", before)[-1] if ";" in before else before, is_sentence=True)
        nearby = [
            part_of,
            *([between] if start else []),
            scope,
            mentions(f"{data}, {before}, {after}", is_sentence=True),
        ]
        scope = next((named for named in nearby if named.is_known), scope)
        handling.append(Handling(scope=scope, steps=(treatment.step,)))
        start = treatment.end
    return [demanded for demanded in handling if demanded.scope]


def _withheld(clause: Clause, data: str) -> tuple[list[Handling], dict[str, object]]:
    """A change of values that no treatment makes withholds them, so that accepting the rule never lets them out."""
    is_unknown = transforms(clause)
    if not (is_unknown or withholds(clause)):
        return [], {}
    if re.search(_SOME_PEOPLE, f"{data} {clause.conditions}") and not is_unknown:
        problem = "it is about some people's rows, which only your model's SQL can leave out"
        return [], {"problem": problem, "scope": Scope(is_everything=True), "sensitivity": None}
    found = mentions(data)
    scope = _named(data).model_copy(update={"categories": found.categories - CODES})
    if covers_synthetic(clause):
        scope = scope.model_copy(update={"categories": scope.categories | unqualified_broad(data) - CODES})
    if not scope:
        return [], {}
    unknown = {"problem": "no treatment does what it asks, so the data is withheld"} if is_unknown else {}
    return [Handling(scope=scope, steps=(WITHHOLD,))], {
        "scope": found,
        "sensitivity": "high",
        "lowers": False,
    } | unknown


def _named(data: str) -> Scope:
    return mentions(data).model_copy(update={"broad": frozenset()})
