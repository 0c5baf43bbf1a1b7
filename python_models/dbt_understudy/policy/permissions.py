"""What a clause that permits would lower, and how far."""

import re

from dbt_understudy.config.columns import Level
from dbt_understudy.policy.files import built_in
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.restrictions import Effect, excepted_data, has_circumstances
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.scope import Scope, Term
from dbt_understudy.policy.taxonomy import content_words, groups, is_named_as, snake
from dbt_understudy.policy.wording import discloses, pattern, says, verbs_of


def permission_effect(clause: Clause, data: str) -> Effect:
    """A duty to publish is leave to publish too."""
    verbs = verbs_of(clause)
    must_publish = clause.type == "obligation" and (says(verbs, "publishing") or says(clause.action, "openly"))
    is_leave = clause.type == "permission" or (
        clause.type == "entitlement" and "entitled" in clause.trigger and says(clause.action, "sharing")
    )
    may_share = is_leave and (
        discloses(clause) or re.match(r"(?i)receive|see|view|read|put|place|have access", clause.action)
    )
    # A farmer's right to publish their own yields, or an exemption from a duty, lets nobody else publish them.
    is_their_own = re.search(r"(?i)\b(own|their|his|her)\b", data) or (clause.who.lower() == "you" and "your" in data)
    is_exemption = re.search(r"required|obliged|need|have to", clause.trigger) and not must_publish
    # Every contract lets a party obey a court.
    is_compelled = says(f"{clause.action} {clause.conditions}", "compelled")
    if not (may_share or (must_publish and discloses(clause))) or is_their_own or is_exemption or is_compelled:
        return {}
    return permitting("low" if _is_outright(clause, verbs) else "medium", clause, data)


def _is_outright(clause: Clause, verbs: str) -> bool:
    """Whether the data may go to anyone. Any word that is not known to be harmless is taken for a limit."""
    rest = pattern("venues").sub(
        lambda venue: venue[0] if says(venue[0], "in_house") else " ", clause.action.split(":")[0].lower()
    )
    is_public = (
        says(verbs, "publishing")
        or says(f"{clause.who}, {clause.action}", "openly")
        or re.search(r"(?i)web ?(site|page)|open data|online", clause.action)
    )
    if not is_public or says(rest, "inwardly"):
        return False
    unexplained = {*re.findall(r"[a-z]+", rest)} - {
        *re.findall(r"[a-z]+", f"{clause.data} {clause.who} {verbs}".lower())
    }
    return unexplained <= set(built_in("triggers.yml")["harmless"])


def permitting(level: Level, clause: Clause, data: str) -> Effect:
    data = _as_it_is(data)
    found, excepted = mentions(data), excepted_data(clause)
    is_qualified = has_circumstances(clause) or (excepted and not all(_is_data(term, found) for term in excepted.terms))
    scope = Scope(
        terms=found.terms,
        categories=found.categories,
        # A broad term must not bring health data, a home's position or an identifier down from `high`.
        broad=unqualified_broad(data) - {*groups()["special"], *groups()["identifier"], "free_text", "coordinates"},
        excepted=excepted,
    )
    return {"scope": scope, "sensitivity": "medium" if is_qualified else level, "lowers": True} if scope else {}


def _is_data(excepted: Term, permitted: Scope) -> bool:
    """ "Except for minors" limits a permission. "Except yields" only takes something out of it."""
    return bool(excepted.categories) or excepted in permitted.terms


def _as_it_is(data: str) -> str:
    """Leave to publish averages of data, or some people's, is no leave to publish the column."""
    whose = re.search(r"(?i)\b(?:of|for) ((?:[\w-]+ ){0,3}(\w+))\W*$", data)
    if whose and content_words(snake(whose[1])) and is_named_as("person", whose[2].lower()):
        return ""
    return "; ".join(pattern("summaries").split(part)[0] for part in data.split(";"))
