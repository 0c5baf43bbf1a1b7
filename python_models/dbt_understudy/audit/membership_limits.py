"""How well an attacker may tell members from other people.

A limit is the level's margin, plus what any faithful table of that size gives away, plus sampling noise.
"""

from dataclasses import dataclass

import numpy as np
import scipy

FALSE_ALARMS = 0.01
# Being caught for certain is worse than being guessed at, so it gets this share of the ceiling.
CAUGHT_SHARE = 0.25
# A faithful table adds this to the AUC, over the root of its members. From so many members, nothing is allowed for it.
FAITHFUL_AUC, MANY_MEMBERS = 4.0, 24_000
MAX_FAITHFUL_NATS = 0.2
# The cap on the AUC at some ceilings, which are those of `high`, `medium` and `low` among them.
_CEILINGS, _AUC_CAPS = (0, 0.02, 0.04, 0.08, 0.4), (0.6, 0.62, 0.65, 0.68, 1)
_CAUGHT_CAP = 0.03


@dataclass(frozen=True)
class MembershipLimits:
    """Without the sampling noise. `ceiling` is the lowest `max_attack_excess` of any column."""

    ceiling: float
    members: int

    @property
    def auc_margin(self) -> float:
        return 0.5 + self.ceiling

    @property
    def auc_allowance(self) -> float:
        return float(FAITHFUL_AUC * max(max(self.members, 1) ** -0.5 - MANY_MEMBERS**-0.5, 0))

    @property
    def auc_cap(self) -> float:
        return round(float(np.interp(self.ceiling, _CEILINGS, _AUC_CAPS)), 4)

    @property
    def caught_margin(self) -> float:
        return FALSE_ALARMS + CAUGHT_SHARE * self.ceiling

    @property
    def caught_allowance(self) -> float:
        return self.caught_at(FALSE_ALARMS) - FALSE_ALARMS

    def caught_at(self, false_alarms: float) -> float:
        """The share of members that a faithful table gives away at this rate, if scores are normal."""
        return float(scipy.special.ndtr(scipy.special.ndtri(false_alarms) + self._shift))

    def match_allowance(self, by_chance: float) -> float:
        """The same for matches, where this share of held-out people have one. With few, it is next to none.

        A member's row is likelier than another's by the square of the shift, in nats.
        """
        missed = 1 - by_chance
        return float(missed - missed ** np.exp(min(self._shift**2, MAX_FAITHFUL_NATS)))

    @property
    def _shift(self) -> float:
        return float(2**0.5 * scipy.special.ndtri(min(0.5 + self.auc_allowance, 0.99)))

    @property
    def caught_cap(self) -> float:
        return round(_CAUGHT_CAP + CAUGHT_SHARE * self.ceiling, 4)
