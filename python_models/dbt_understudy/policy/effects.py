"""What a clause means for data: which data it governs, at which level, and whether it leaves a duty to people."""

import re

from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.handling import with_instructions
from dbt_understudy.policy.instructions import treatments
from dbt_understudy.policy.mentions import mentions
from dbt_understudy.policy.permissions import permission_effect, permitting
from dbt_understudy.policy.restrictions import Effect, prohibiting, restricting, unread_effect
from dbt_understudy.policy.rules import Clause, Rule
from dbt_understudy.policy.scope import Scope
from dbt_understudy.policy.wording import ACTION_NOUN, discloses, says, verbs_of


def to_rule(clause: Clause, document: str) -> Rule:
    rule = Rule(document=document, clause=clause, problem=clause.problem)
    # A law's recitals explain it, and bind nobody.
    if clause.location.startswith("Recital"):
        return rule.model_copy(update={"problem": ""})
    data = re.sub(ACTION_NOUN, "", clause.meaning or clause.data)
    # A definition, or a part that is referred to, can hold an exception too.
    data, *spared = re.split(r"(?i)\b(?:other than|except|excluding|apart from|but not)\b", data)
    if clause.type == "unread" or treatments(clause.action):
        data, spared = ", ".join([data, *spared]), []
    exceptions = "; ".join(filter(None, [clause.exceptions, *(f"except {part}" for part in spared)]))
    clause = clause.model_copy(update={"exceptions": exceptions})
    rule = rule.model_copy(update={**_effect(clause, data), "duty": _duty(clause)})
    return rule if clause.type in ("definition", "entitlement") else with_instructions(rule, data)


def _duty(clause: Clause) -> str:
    if clause.type not in ("obligation", "prohibition", "entitlement") and not (clause.conditions or clause.exceptions):
        return ""
    return next((name for name in built_in("triggers.yml")["duties"] if says(clause.sentence, "duties", name)), "")


def _effect(clause: Clause, data: str) -> Effect:
    if clause.type == "definition":
        return {"scope": _defined(clause.trigger, data)}
    if clause.type == "unread":
        return unread_effect(clause, data)
    if clause.level == "high":
        return restricting("high", clause, mentions(data))
    if clause.level:
        return permitting(clause.level, clause, data)
    opening = " ".join([clause.trigger, *clause.action.split()[:9]])
    keeps_secret = clause.type == "obligation" and says(opening, "secrecy")
    # "Is only required to give an email address" lightens a duty.
    if keeps_secret or (clause.type == "prohibition" and "required" not in clause.trigger):
        uses = says(verbs_of(clause), "using") or not clause.action
        return prohibiting(clause, data, hides=keeps_secret or discloses(clause), uses=uses)
    if clause.type == "obligation" and says(clause.sentence, "approval") and says(clause.sentence, "sharing"):
        # "Consent must be obtained before salaries are published" is a condition on publishing them.
        named = mentions(f"{data}, {clause.sentence}", is_sentence=True)
        return restricting("medium", clause, named if named.is_known or named.broad else Scope(is_everything=True))
    return permission_effect(clause, data)


def _defined(name: str, data: str) -> Scope:
    """The definition of "biometric data" mentions much that is not biometric."""
    term, examples = mentions(name), mentions(data)
    if term.categories and (len(term.categories) == 1 or not examples.is_known):
        return Scope(categories=term.categories)
    return examples.model_copy(update={"broad": term.broad})
