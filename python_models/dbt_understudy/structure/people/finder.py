"""Whose row it is, which other groups count for rarity, and which columns are identifiers by their values."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import duckdb
import numpy as np

from dbt_understudy.config.people import Group
from dbt_understudy.structure.people.blocks import find_blocks
from dbt_understudy.structure.people.clues import Clue
from dbt_understudy.structure.people.clusters import Clusters
from dbt_understudy.structure.people.codes import find_codes
from dbt_understudy.structure.people.groups import CROWD, counted_columns
from dbt_understudy.structure.people.identifiers import MAX_LABELS
from dbt_understudy.structure.people.individual import (
    NAMED_PEOPLE,
    choose_individual,
    is_one_person,
    may_be_people,
    named_individual,
)
from dbt_understudy.structure.people.sample import ABSENT, read_sample
from dbt_understudy.structure.people.survey import Survey
from dbt_understudy.tabular.rarity import holders
from dbt_understudy.tabular.values import Ints

FEW_STRANGERS = 4


class PeopleFinder:
    """`references` has each foreign key, and whether its parent is public. `declared` is the `individual` setting."""

    def __init__(
        self,
        table: duckdb.DuckDBPyRelation,
        clues: Sequence[Clue],
        references: Mapping[tuple[str, ...], bool],
        declared: str | None,
    ) -> None:
        self._clues, self._places = clues, {clue.name: place for place, clue in enumerate(clues)}
        self._declared, self._survey = declared, Survey(read_sample(table, clues))
        has_parent = not all(references.values())
        codes = find_codes(self._survey, {self._key(names): is_public for names, is_public in references.items()})
        is_known = has_parent or choose_individual(self._survey, codes, has_parent=has_parent) is not None
        self._clusters = [*codes, *find_blocks(self._survey, codes, is_thorough=not is_known)]
        self._found = choose_individual(self._survey, self._clusters, has_parent=has_parent)

    @property
    def repeated(self) -> Group | None:
        """The people that the values point to, where some have several rows."""
        return self._group(self._found) if self._found else None

    @cached_property
    def individual(self) -> Group | None:
        """The declared column, the people found, or else the column that names them."""
        if self._found and not self._declared:
            return self.repeated
        name = self._declared or named_individual(self._clues)
        return Group(key=(name,)) if name else None

    @property
    def count(self) -> int:
        """How many individuals there are."""
        if self._found and not self._declared:
            return self._found.size
        counts = self._clues[self._places[self.individual.key[0]] if self.individual else 0].counts
        return counts.distinct if self.individual else counts.rows

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """The category of each column that only its values show to be an identifier."""
        survey, found = self._survey, {}
        for place in range(len(self._clues)):
            if survey.is_opaque(place) and not self._is_shared_label(place):
                found[place] = "national_id" if survey.looks[place] == "national_id" else "record_id"
        for cluster in (cluster for cluster in self._clusters if not cluster.is_block and len(cluster.key) == 1):
            if cluster is self._found and cluster.has_births:
                found[cluster.key[0]] = "person_id"
            elif (
                may_be_people(survey, cluster)
                and cluster.identifies != "thing"
                and (cluster.size > MAX_LABELS or cluster.has_births)
            ):
                found.setdefault(cluster.key[0], "record_id")
        clues = ((self._clues[place], category) for place, category in found.items())
        return {clue.name: category for clue, category in clues if not (clue.is_identifier or clue.is_cleared)}

    def groups(self, owner: tuple[str, ...] = ()) -> dict[Group, list[str]]:
        """Each group that spans individuals, with the columns in which it counts. A child's `owner` is its key."""
        sample, whose = self._survey.sample, self._key(owner or (self.individual.key if self.individual else ()))
        alone = np.arange(len(sample.ranks))
        person = self._survey.rows_by(whose) if whose else alone
        person, groups = np.where(person == ABSENT, len(alone) + alone, person), {}
        for cluster in (cluster for cluster in self._clusters if cluster.key != whose):
            filled = cluster.rows != ABSENT
            members = holders(cluster.rows[filled], person[filled], 0)
            # A sample can miss the few repeats of a code.
            if members.max(initial=0) <= 1 and (sample.is_whole or cluster.determined):
                continue
            # It thins each cluster too, so their size is taken from the whole table.
            mean = cluster.present / max(cluster.size, 1) * members.sum() / max(filled.sum(), 1)
            counted = counted_columns(self._survey, cluster, mean, are_people_known=bool(owner or self._found))
            # Two strangers with one phone number change no count that matters.
            counted = [] if sample.is_whole and (members - 1).clip(0).sum() < FEW_STRANGERS else counted
            is_settled = bool(owner) or not self._is_contested(cluster, person)
            clues = (self._clues[column] for column in counted)
            groups[self._group(cluster).model_copy(update={"is_settled": is_settled})] = [
                clue.name for clue in clues if not clue.is_identifier and clue.name not in self.identifiers
            ]
        return groups

    def _key(self, names: Sequence[str]) -> tuple[int, ...]:
        return tuple(self._places[name] for name in names)

    def _group(self, clusters: Clusters) -> Group:
        return Group(key=tuple(self._clues[column].name for column in clusters.key), is_block=clusters.is_block)

    def _is_shared_label(self, column: int) -> bool:
        """However long they are, a few codes are labels. So are those of things, where most rows share theirs."""
        clue, counts = self._clues[column], self._survey.sample.counts[column]
        is_common = clue.counts.present >= CROWD * clue.counts.distinct or 2 * counts @ (counts >= CROWD) > counts.sum()
        return clue.counts.distinct <= MAX_LABELS or (clue.meaning == "thing" and bool(is_common))

    def _is_contested(self, clusters: Clusters, person: Ints) -> bool:
        """Whether these are the people that the values point to, and the declared individual cuts them up."""
        if clusters is not self._found or not self._declared:
            return False
        if clusters.meaning == "subject" or is_one_person(clusters):
            return True
        filled = clusters.rows != ABSENT
        is_finer = np.mean(holders(person[filled], clusters.rows[filled], 0) <= 1) >= 0.9
        return self._clues[self._places[self._declared]].meaning not in NAMED_PEOPLE and bool(
            is_finer or clusters.is_block
        )
