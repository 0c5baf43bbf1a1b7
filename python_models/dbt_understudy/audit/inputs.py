"""All that a check may read. What several checks share is worked out once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from dbt_understudy.audit.attack_setup import AttackSetup, new_attack_setup
from dbt_understudy.audit.closeness import closeness
from dbt_understudy.audit.compared import Compared, compare
from dbt_understudy.audit.context import AuditContext
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.full_scan import FullScan
from dbt_understudy.audit.joined_setup import new_joined_setup
from dbt_understudy.audit.parent_groups import ParentGroups
from dbt_understudy.audit.shadows import Shadow
from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.datasets.source import Source
from dbt_understudy.progress import Log
from dbt_understudy.tabular.rarity import new_holders
from dbt_understudy.tabular.sql import Relation


@dataclass(frozen=True)
class AuditInputs:
    source: Source
    # Every synthetic row, and the candidates of its parents.
    candidate: Relation
    parents: Mapping[str, Relation]
    # About a chunk of the candidate, as text.
    attacked: pa.Table
    # The same generator's output before any filtering. None for another tool's rows.
    as_drawn: pa.Table | None
    # Recent releases of the same model.
    earlier: Sequence[pa.Table]
    # None but on a small table.
    shadows: Sequence[Shadow]
    parent_groups: Sequence[ParentGroups]
    context: AuditContext
    rng: np.random.Generator
    log: Log

    @cached_property
    def full_scan(self) -> FullScan:
        assert self.source.prepared is not None
        return FullScan(self.source.prepared, self.candidate, self.log, self.source.made_up)

    @cached_property
    def modelled(self) -> list[Compared]:
        return [compare(self.source, self.attacked, c) for c in self.source.columns if c.treatment == "synthesise"]

    @cached_property
    def shown(self) -> list[Compared]:
        """The modelled columns in which protection leaves something to publish."""
        return [column for column in self.modelled if column.is_shown]

    @cached_property
    def closeness(self) -> tuple[list[Finding], set[str]]:
        return closeness(self.modelled, self.source, self.context)

    @cached_property
    def unchanged(self) -> list[Compared]:
        """The shown columns that protection has not moved too far for the joint checks."""
        # With few groups, hiding the most extreme of them moves much of a column.
        counted = (column for column in self.shown if column.policy.counted_by)
        blurred = {c.name for c in counted if len(new_holders(self.source.holders_of(c.policy))) < MIN_INDIVIDUALS}
        return [column for column in self.shown if column.name not in self.closeness[1] | blurred]

    @property
    def owner(self) -> ParentGroups | None:
        return next((groups for groups in self.parent_groups if groups.is_owner), None)

    @cached_property
    def attack_setup(self) -> AttackSetup:
        return new_attack_setup(self.shown, self.source, self.context, self.rng)

    @cached_property
    def joined_setup(self) -> AttackSetup | None:
        """For attacks on each parent and its rows, taken as one."""
        if self.owner is None or not self.owner.synthetic_counts.any():
            return None
        return new_joined_setup(self.owner, self.shown, self.context, self.rng)
