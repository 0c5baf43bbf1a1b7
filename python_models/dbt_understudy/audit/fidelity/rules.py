"""Rules that the real rows keep, and whether the synthetic rows do. The search shares no code with the generator's."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from dbt_understudy.audit.compared import Compared
from dbt_understudy.audit.fidelity.sides import Sides
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.statistics import counted
from dbt_understudy.tabular.sql import is_instant
from dbt_understudy.tabular.units import day_length
from dbt_understudy.tabular.values import Floats, Ints, Mask

FEWEST_ROWS, SCREENED_ROWS, MAX_LISTED = 100, 24, 20
MIN_SHARE, MIN_TIE_SHARE = 0.9, 0.1
# A rule is lost where the synthetic rows keep it in this share fewer of their rows. For a pair that never occurs, less.
MAX_LOSS, MAX_IMPOSSIBLE, MIN_EXPECTED = 0.1, 0.005, 20
LABELS = 30


class Rule(NamedTuple):
    column: str
    words: str
    # The shares of real and of synthetic rows that keep it.
    real: float
    synthetic: float
    max_loss: float = MAX_LOSS


def rules_kept(sides: Sides, check: str) -> list[Finding]:
    """A finding for each column that has lost a rule, and one for them all. None has a limit."""
    if sides.size < FEWEST_ROWS:
        return []
    with np.errstate(all="ignore"):
        rules = [*_formulas(sides), *_ties(sides), *_date_parts(sides), *_impossible_pairs(sides)]
    lost = [rule for rule in rules if rule.synthetic < rule.real - rule.max_loss]
    findings = [
        judge(
            check,
            rule.column,
            "rule_lost",
            counted(round(rule.synthetic, 2)),
            None,
            figure=f"it {rule.words} in {rule.real:.0%} of real rows and {rule.synthetic:.0%} of synthetic ones",
            fix="",
            baseline=round(rule.real, 2),
        )
        for rule in list({rule.column: rule for rule in reversed(lost)}.values())[:MAX_LISTED]
    ]
    figure = f"of {len(rules):,} rules found in the real rows, the synthetic ones lose {len(lost):,}"
    sampled = f"{sides.size:,} rows of each kind, in {len(sides.columns):,} columns"
    return [
        *findings,
        judge(check, None, "rules_lost", counted(len(lost)), None, figure=figure, fix="", sampled=sampled),
    ]


def _formulas(sides: Sides) -> Iterator[Rule]:
    """A sum of two others, or a constant times one or two. Differences and ratios are those, read the other way."""
    names, steps = [column.name for column in sides.amounts], sides.steps
    numbers = np.where(sides.numbers == 0, np.nan, sides.numbers)
    first, second = np.triu_indices(len(names), 1)
    # A last line of ones lets a multiple be a product too.
    factors = np.concatenate([numbers, np.ones((2, 1, sides.size))], axis=1)
    left, right = np.r_[first, : len(names)], np.r_[second, np.full(len(names), len(names))]
    for target, name in enumerate(names):
        own = numbers[:, target]
        rows = np.flatnonzero(np.abs(own[0]) > 10 * steps[target])
        rows = rows[np.sort(np.unique(own[0, rows], return_index=True)[1])][:SCREENED_ROWS]
        if len(rows) < SCREENED_ROWS:
            continue
        slack, few = 1.01 * steps[target] + 1e-6 * np.abs(own), factors[0][:, rows]
        for words, combine, pairs in (("sum", np.add, (first, second)), ("product", np.multiply, (left, right))):
            worked = combine(few[pairs[0]], few[pairs[1]])
            scales = np.sort(own[0, rows] / worked)[:, len(rows) // 2] if words == "product" else np.ones(len(worked))
            hits = (np.abs(worked * scales[:, None] - own[0, rows]) <= slack[0, rows] + 0.01 * abs(own[0, rows])).mean(
                1
            )
            hits *= (pairs[0] != target) & (pairs[1] != target)
            for best in np.argsort(-hits, kind="stable")[: min((hits >= 0.7).sum(), 3)].tolist():
                used = [int(side[best]) for side in pairs]
                value = combine(*factors[:, used].swapaxes(0, 1))
                value *= np.nanmedian(own[0] / value[0]) if words == "product" else 1
                shares = _shares(np.abs(value - own) <= slack + 1e-4 * np.abs(own) * (words == "product"), value + own)
                if shares[0] >= MIN_SHARE:
                    others = " and ".join(f'"{names[j]}"' if j < len(names) else "a constant" for j in used)
                    yield Rule(name, f"follows the {words} of {others}", *shares)
                    break


def _ties(sides: Sides) -> Iterator[Rule]:
    for (first, earlier), (second, later) in combinations(enumerate(sides.amounts), 2):
        one, other = sides.numbers[:, first], sides.numbers[:, second]
        is_tie = (one == other) & (one != 0)
        if is_tie[0].mean() - ((one[0] == np.roll(other[0], 1)) & (one[0] != 0)).mean() >= MIN_TIE_SHARE:
            yield Rule(later.name, f'equals "{earlier.name}"', *is_tie.mean(1).tolist())


def _date_parts(sides: Sides) -> Iterator[Rule]:
    for (first, date), (second, column) in permutations(enumerate(sides.columns), 2):
        if not is_instant(date.policy.scale_type) or not 1 < np.count_nonzero(column.counts) <= LABELS:
            continue
        days = np.append(date.axis // day_length(date.policy.data_type), 0).astype(np.int64)
        days, is_dated = days[np.minimum(sides.codes[:, first], len(date.axis))], sides.codes[:, first] < len(date.axis)
        months, labels = days.astype("M8[D]").astype("M8[M]").astype(np.int64), sides.codes[:, second]
        for part, values in {"weekday": days % 7, "month": months % 12, "year": months // 12 % 256}.items():
            joint = np.zeros((256, column.null + 1))
            np.add.at(joint, (values[0, is_dated[0]], labels[0, is_dated[0]]), 1)
            shares = _shares(joint.argmax(1)[values] == labels, np.where(is_dated, 0, np.nan))
            if shares[0] >= 0.98 and joint.sum(0).max() < MIN_SHARE * joint.sum():
                yield Rule(column.name, f'follows the {part} of "{date.name}"', *shares)
                break


def _impossible_pairs(sides: Sides) -> Iterator[Rule]:
    labelled = [(c, _labels(c)[sides.codes[:, j]]) for j, c in enumerate(sides.columns) if len(c.axis) <= LABELS]
    for (first, left), (second, right) in combinations(labelled, 2):
        cells = left * (LABELS + 1) + right
        joint = np.bincount(cells[0], minlength=(LABELS + 1) ** 2).reshape(LABELS + 1, -1)
        never = (joint == 0) & (np.outer(joint.sum(1), joint.sum(0)) >= MIN_EXPECTED * sides.size)
        never[0] = never[:, 0] = False
        if never.any():
            share = 1 - float(never.ravel()[cells[1]].mean())
            yield Rule(second.name, f'avoids some values of "{first.name}"', 1, share, MAX_IMPOSSIBLE)


def _labels(column: Compared) -> Ints:
    """For each code: its place among the commonest, from 1, or else 0."""
    place = np.argsort(np.argsort(-column.counts, kind="stable")) + 1
    return np.where((place <= LABELS) & ~column.is_rare, place, 0)


def _shares(holds: Mask, applies: Floats) -> tuple[float, float]:
    """Among the rows where `applies` is a number. Where there are few real ones, the rule is not borne out."""
    known = np.isfinite(applies)
    real, synthetic = ((holds & known).sum(1) / np.maximum(known.sum(1), 1)).tolist()
    return real * (known[0].sum() >= FEWEST_ROWS), synthetic if known[1].any() else real
