"""How one rule bears on one column, and which of several is the one to cite."""

from collections.abc import Sequence
from typing import NamedTuple

from dbt_understudy.config.columns import LEVELS, Level
from dbt_understudy.policy.classify import Classification
from dbt_understudy.policy.rules import Rule
from dbt_understudy.policy.scope import Reach
from dbt_understudy.policy.taxonomy import groups
from dbt_understudy.policy.wording import says, verbs_of

# A pack's rule about more categories than this is a general one.
MAX_SPECIFIC_CATEGORIES = 5
MAX_CITED_WORDS = 80


class Claim(NamedTuple):
    rule: Rule
    reach: Reach
    # Whether it could bring this column down from the default.
    lowers: bool

    @property
    def rank(self) -> int:
        return LEVELS.index(self.rule.sensitivity or "low")


def cite(standing: Sequence[Claim], level: Level, found: Classification, *, is_raised: bool) -> Rule | None:
    """The clause most plainly about this data. A passing mention is cited only where it `is_raised` by that alone."""
    fitting = [
        claim for claim in standing if claim.rule.sensitivity == level or (level == "high" and claim.rule.handling)
    ]
    if level == "high" and not is_raised:
        fitting += [claim for claim in standing if claim.rule.clause.type == "definition"]
        fitting = [claim for claim in fitting if _relevance(claim, found)]
    best = max(fitting, key=lambda claim: (_relevance(claim, found), *_closeness(claim, found)), default=None)
    return best.rule if best else None


def _relevance(claim: Claim, found: Classification) -> int:
    """From 0, for a clause that a lawyer would not cite."""
    rule, clause = claim.rule, claim.rule.clause
    # A law names a special category, or a kind of identifier, by a few of its members.
    is_same_kind = found.category in {*groups()["special"], *groups()["identifier"]} and any(
        found.category in term.categories for term in rule.scope.terms
    )
    is_specific = claim.reach > Reach.BROAD or is_same_kind
    if rule.is_from_pack or claim.lowers:
        return 6
    if (
        clause.type == "unread"
        or (rule.problem and not rule.handling)
        or not (is_specific or claim.reach == Reach.BROAD)
    ):
        return 0
    if clause.type == "definition":
        return 4 if is_specific else 1
    is_about_sharing = (
        rule.handling or clause.level or says(verbs_of(clause), "confiding") or says(clause.action[:40], "secrecy")
    )
    if not is_about_sharing or len(clause.sentence.split()) > MAX_CITED_WORDS or says(clause.action, "for_a_purpose"):
        return 0
    is_limited = clause.conditions or (clause.exceptions and not rule.scope.excepted)
    return (3 if is_limited and not rule.handling else 5) if is_specific else 2


def _closeness(claim: Claim, found: Classification) -> tuple[object, ...]:
    scope, clause = claim.rule.scope, claim.rule.clause
    is_narrow = len(scope.categories) <= MAX_SPECIFIC_CATEGORIES
    # "Sensitive personal information" says more of a column than "personal information" does.
    return (
        bool(claim.rule.handling) and not claim.rule.is_from_pack and claim.reach > Reach.BROAD,
        claim.reach == Reach.NAMED,
        clause.type == "definition" and not scope.broad,
        claim.reach,
        found.category in scope.categories,
        is_narrow,
        0 if clause.type == "definition" else -len(clause.data),
    )
