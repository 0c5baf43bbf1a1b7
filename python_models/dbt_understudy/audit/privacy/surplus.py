"""Whether synthetic rows match real ones more often than real rows match one another.

Held-out people are a small control: twenty copies of members and none of them is still chance. Real rows matched
against each other are a larger one, and show copies of held-out people too. Each match is between a real row and a
synthetic one, or between two individuals' real rows. If the synthetic rows were a fresh sample of the population, the
first kind would have a share that follows from the two tables' sizes.
"""

from typing import NamedTuple

import numpy as np

from dbt_understudy.audit.context import FALSE_ALARM_RATE, AuditContext
from dbt_understudy.audit.finding import Finding, judge
from dbt_understudy.audit.statistics import counted
from dbt_understudy.tabular.values import Floats, Ints, Mask

# How many times its usual odds a leak makes a match synthetic. The least is the margin: a slight surplus never fails.
LEAK_ODDS = np.array([1e6, 1e6, 15, 5])
# For each of the three searches. Their evidence is a martingale, which rarely comes near this bound.
ALPHA = FALSE_ALARM_RATE / 5


class Surplus(NamedTuple):
    """Among the first so many matches: the synthetic ones, the most that chance explains, and their usual number."""

    matches: int
    synthetic: int
    limit: int
    expected: float


def synthetic_share(synthetic_rows: int, real_rows: int, searched: int) -> float:
    """Of all matches, by chance. Two real rows that are both among the `searched` make one match, not two."""
    return synthetic_rows / max(synthetic_rows + real_rows - searched / 2, 1)


def evidence(synthetic: Ints, matches: Ints, share: float) -> Floats:
    """The log of the likelihood ratio of a leak to chance."""
    ratios = synthetic[:, None] * np.log(LEAK_ODDS) - matches[:, None] * np.log(1 - share + share * LEAK_ODDS)
    return np.asarray(np.logaddexp.reduce(ratios, axis=1) - np.log(len(LEAK_ODDS)))


def surplus(is_synthetic: Mask, share: float) -> Surplus:
    """The matches come most telling first, and are read as far as the evidence is strongest.

    By Ville's inequality, stopping there costs no more false alarms than `ALPHA`.
    """
    if not len(is_synthetic):
        return Surplus(0, 0, 0, 0)
    counts = np.cumsum(is_synthetic.astype(np.int64))
    matches = 1 + int(evidence(counts, np.arange(1, len(counts) + 1), share).argmax())
    possible = evidence(np.arange(matches + 1), np.full(matches + 1, matches), share)
    return Surplus(matches, int(counts[matches - 1]), int((possible < -np.log(ALPHA)).sum()) - 1, share * matches)


def surplus_finding(
    check: str,
    measure: str,
    found: Surplus,
    what: str,
    context: AuditContext,
    sampled: str,
    whose: str = "in the synthetic rows",
) -> Finding:
    """`what` names the matches, as in "rarest rows that occur twice"."""
    figure = (
        f"of the {found.matches:,} {what}, {found.synthetic:,} are {whose}, where chance gives {found.expected:,.0f}"
    )
    return judge(
        check,
        None,
        measure,
        counted(found.synthetic),
        0,
        figure=figure,
        fix=context.leak_fix,
        allowance=found.limit,
        baseline=found.expected,
        sampled=sampled,
    )
