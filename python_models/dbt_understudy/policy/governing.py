"""Weighs the rules that reach one column: its level, the clause to cite, and what awaits a person's review."""

from collections.abc import Sequence
from dataclasses import dataclass

from dbt_understudy.config.columns import LEVELS, Level
from dbt_understudy.policy.claims import Claim, cite
from dbt_understudy.policy.classify import Classification
from dbt_understudy.policy.rules import ANY_CLAUSE, Rule
from dbt_understudy.policy.scope import Reach


@dataclass(frozen=True)
class Verdict:
    level: Level
    cited: Rule | None
    # Every rule in force that bears on the column.
    rules: tuple[Rule, ...]
    # The rules that would loosen it, once accepted.
    proposed: tuple[Rule, ...]
    # False where the level is only the default.
    is_covered: bool


def govern(rules: Sequence[Rule], found: Classification, uncovered: Level, *, as_if_accepted: bool = False) -> Verdict:
    claims = [claim for rule in rules if (claim := _claim(rule, found))]
    now, hoped = (_standing(claims, accepts_all=accepts_all) for accepts_all in (False, True))
    level, hoped_level = (
        _level(standing, uncovered, accepts_all=all_) for standing, all_ in ((now, False), (hoped, True))
    )
    proposed = [c.rule for c in hoped if c.lowers and LEVELS.index(hoped_level) < LEVELS.index(level)]
    proposed += [c.rule for c in claims if c.rule.clause.is_repealed and not c.rule.lowers and _has_effect(c.rule)]
    standing, level = (hoped, hoped_level) if as_if_accepted else (now, level)
    is_raised = LEVELS.index(level) > LEVELS.index(
        _level([c for c in standing if c.lowers], uncovered, accepts_all=as_if_accepted)
    )
    # A document's rule on small cells holds for every column, whichever it names.
    on_cells = (rule for rule in rules if rule.min_individuals and not rule.is_from_pack)
    on_cells = (rule for rule in on_cells if is_in_force(rule, accepts_all=as_if_accepted))
    # A permission that is not yet accepted, or is outweighed, has no part in the outcome.
    bearing = (c.rule for c in standing if not c.lowers or c.rule.is_from_pack or c.rule.sensitivity == level)
    return Verdict(
        level,
        cite(standing, level, found, is_raised=is_raised),
        (*(rule for rule in bearing if rule.sensitivity or rule.is_from_pack or rule.problem), *on_cells),
        tuple(rule for rule in proposed if not rule.is_trusted),
        is_covered=any(claim.rule.sensitivity == level for claim in standing),
    )


def is_in_force(rule: Rule, *, accepts_all: bool) -> bool:
    """A repealed restriction holds until someone accepts the repeal."""
    return not (rule.clause.is_repealed and (rule.lowers or accepts_all or rule.is_trusted))


def _has_effect(rule: Rule) -> bool:
    return bool(rule.sensitivity or rule.instructions)


def _claim(rule: Rule, found: Classification) -> Claim | None:
    if rule.lowers and (reach := rule.scope.frees(found)):
        return Claim(rule, reach, lowers=True)
    # A pack's rule about crops cannot lower crop_income, but it holds there. A document's permission says nothing.
    is_a_limit = (
        rule.is_from_pack or not rule.lowers or (rule.clause.type == "classification" and rule.sensitivity != "low")
    )
    reach = rule.scope.protects(found) if is_a_limit else Reach.NONE
    return Claim(rule, reach, lowers=False) if reach else None


def _standing(claims: Sequence[Claim], *, accepts_all: bool) -> list[Claim]:
    live = [claim for claim in claims if is_in_force(claim.rule, accepts_all=accepts_all)]
    permits = [claim for claim in live if claim.lowers and (accepts_all or claim.rule.is_trusted)]
    return [claim for claim in live if not any(_outranks(permit, claim) for permit in permits)]


def _outranks(permit: Claim, other: Claim) -> bool:
    """The stricter of two rules wins, unless the text says otherwise or one is plainly nearer to the column."""
    if other.rule.is_from_pack or other.rank <= permit.rank:
        return False
    overrides, is_nearer = permit.rule.clause.overrides, permit.reach > other.reach
    if other.rule.id in overrides or (is_nearer and other.rule.clause.type == "permission"):
        return True
    if permit.rule.document != other.rule.document or not (is_nearer or other.rule.is_residual):
        return False
    are_classes = permit.rule.clause.type == other.rule.clause.type == "classification"
    is_incidental = other.reach in (Reach.RELATED, Reach.PART)
    return permit.reach == Reach.NAMED and (
        is_incidental or are_classes or other.rule.is_residual or ANY_CLAUSE in overrides
    )


def _level(standing: Sequence[Claim], uncovered: Level, *, accepts_all: bool) -> Level:
    is_covered = any(claim.lowers and (accepts_all or claim.rule.is_trusted) for claim in standing)
    ranks = [claim.rank for claim in standing if claim.rule.sensitivity]
    return LEVELS[max(ranks if is_covered else [*ranks, LEVELS.index(uncovered)])]
