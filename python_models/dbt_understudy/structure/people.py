"""Decides whose row it is, which other groups count for rarity, and which columns are identifiers by their values."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import duckdb
import numpy as np

from dbt_understudy.domain.people import Group
from dbt_understudy.domain.rarity import GROUPS_IN_A_RANGE, holders
from dbt_understudy.domain.source import MIN_INDIVIDUALS
from dbt_understudy.domain.values import Ints
from dbt_understudy.structure.agreement import pair_up
from dbt_understudy.structure.clues import Clue
from dbt_understudy.structure.clusters import MIN_COVERAGE, Cluster, ClusterFinder
from dbt_understudy.structure.identifiers import MAX_LABELS, has_placeholder
from dbt_understudy.structure.sample import ABSENT, read_sample

# With no more values than these, a code that shows nothing else is a list: of staff or products, or of serial labels.
MAX_LISTED, MAX_SERIAL_LABELS = 50, 100
# A group of this many individuals on average serves the public, as a store or a doctor does. A household does not.
CROWD = 10
_PEOPLE = ("subject", "household", "personal", "name", "other_person")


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
        self._declared = None if declared is None else self._places[declared]
        self._has_parent = not all(references.values())
        self._sample = read_sample(table, clues)
        self._finder = ClusterFinder(self._sample)
        codes = self._finder.codes({self._key(names): is_public for names, is_public in references.items()})
        is_known = self._has_parent or self._choose(codes) is not None
        self._clusters = [*codes, *self._finder.blocks(codes, is_thorough=not is_known)]
        self._found = self._choose(self._clusters)

    @property
    def repeated(self) -> Group | None:
        """The people that the values point to, where some have several rows."""
        return self._group(self._found) if self._found else None

    @cached_property
    def individual(self) -> Group | None:
        """The declared column, the people found, or else the column that names them."""
        if self._declared is None and self._found:
            return self.repeated
        name = named_individual(self._clues) if self._declared is None else self._clues[self._declared].name
        return Group(key=(name,)) if name else None

    @property
    def count(self) -> int:
        """How many individuals there are."""
        if self._declared is None and self._found:
            return self._found.size
        counts = self._clues[self._places[self.individual.key[0]] if self.individual else 0].counts
        return counts.distinct if self.individual else counts.rows

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """The category of each column that only its values show to be an identifier."""
        found = {}
        for place, clue in enumerate(self._clues):
            is_shared = clue.counts.distinct <= MAX_LABELS or (clue.meaning == "thing" and self._is_crowded(place))
            if self._finder.is_opaque(place) and not is_shared:
                found[place] = "national_id" if self._finder.looks[place] == "national_id" else "record_id"
        for own in (own for own in self._clusters if not own.is_block and len(own.key) == 1):
            is_listed = own.size <= MAX_LABELS and not own.has_births
            if own is self._found or (self._may_be_people(own) and own.identifies != "thing" and not is_listed):
                found.setdefault(own.key[0], "record_id")
                found |= {own.key[0]: "person_id"} if own is self._found and own.has_births else {}
        clues = ((self._clues[place], category) for place, category in found.items())
        return {clue.name: category for clue, category in clues if not (clue.is_identifier or clue.is_cleared)}

    def groups(self, owner: tuple[str, ...] = ()) -> dict[Group, list[str]]:
        """Each group that spans individuals, with the columns in which it counts. A child's `owner` is its key."""
        whose = owner or (self.individual.key if self.individual else ())
        chosen = next((own for own in self._clusters if own.key == self._key(whose)), None)
        alone = np.arange(len(self._sample.ranks))
        person = alone if not whose else chosen.rows if chosen else self._sample.key(self._key(whose))
        person = np.where(person == ABSENT, len(alone) + alone, person)
        groups = {}
        for own in (own for own in self._clusters if own is not chosen):
            filled = own.rows != ABSENT
            members = holders(own.rows[filled], person[filled], 0)
            is_whole = len(alone) == self._clues[0].counts.rows
            if members.max(initial=0) > 1 or not (is_whole or own.determined):
                # A sample thins each cluster, so its size is taken from the whole table.
                crowd = own.present / max(own.size, 1) * members.sum() / max(filled.sum(), 1)
                is_contested = own is self._found and not owner and self._is_contested(own, person)
                group = self._group(own).model_copy(update={"is_settled": not is_contested})
                counted = self._counted(own, crowd >= CROWD)
                if own.is_block and not own.traits and crowd >= CROWD / 2 and (owner or self._found):
                    # One amount that many known people share is a price, unless it is named as somebody's own.
                    counted = [column for column in counted if self._clues[column].is_personal]
                groups[group] = [self._clues[column].name for column in counted]
        return groups

    def _key(self, names: Sequence[str]) -> tuple[int, ...]:
        return tuple(self._places[name] for name in names)

    def _is_crowded(self, column: int) -> bool:
        """Whether most rows share their value with many others."""
        counts, whole = self._sample.counts[column], self._clues[column].counts
        return whole.present >= CROWD * whole.distinct or bool(2 * counts[counts >= CROWD].sum() > counts.sum())

    def _group(self, own: Cluster) -> Group:
        return Group(key=tuple(self._clues[column].name for column in own.key), is_block=own.is_block)

    def _may_be_people(self, own: Cluster) -> bool:
        """Whether nothing but the user's word could show that these clusters are not people, homes or devices."""
        if own.meaning in _PEOPLE:
            return True
        if own.is_chance or own.meaning in ("thing", "place") or own.look == "calendar":
            return False
        if own.is_block:
            return bool(own.traits) and (own.size > MAX_LABELS or own.has_births)
        if self._clues[own.key[0]].is_cleared:
            return False
        if own.size <= MAX_LABELS:
            return own.has_births
        if own.meaning == "code" or self._finder.is_opaque(own.key[0]):
            return True
        if own.look == "words" or own.meaning == "attribute":
            return len(own.traits) > (own.size <= MAX_LISTED or own.meaning == "attribute")
        return bool(own.traits) or (own.look == "serial" and own.has_evidence and own.size > MAX_SERIAL_LABELS)

    def _choose(self, clusters: Sequence[Cluster]) -> Cluster | None:
        """The clusters that are the individuals. None where each row is one, or where a parent's rows are."""
        pool = [
            own
            for own in clusters
            if self._may_be_people(own) and not own.identifies and (own.is_block or len(own.key) == 1)
            if self._clues[own.key[0]].is_mostly_filled and (not own.is_block or own.coverage >= MIN_COVERAGE)
            if own.meaning in ("subject", "household") or not has_placeholder(self._sample, own.key[0])
        ]
        subjects = _subjects(self._clues)
        is_one_a_row = any(
            clue.meaning in ("subject", "household", "personal") and not clue.repeats and clue.is_mostly_filled
            for clue in self._clues
        )
        named = [own for own in pool if not own.is_block and self._clues[own.key[0]] in subjects]
        persons = [own for own in named if own.meaning == "subject" and (own.has_evidence or not is_one_a_row)]
        if persons or (named and all(clue.repeats for clue in subjects)):
            return max(persons or named, key=lambda own: own.size)
        persons = [own for own in pool if self._is_a_person(own) and (own.traits or not is_one_a_row)]
        if persons:
            return max(persons, key=lambda own: (own.size >= MIN_INDIVIDUALS, len(own.traits), -own.size))
        if subjects or self._has_parent:
            return None
        enough = [own for own in pool if own.size >= MIN_INDIVIDUALS and self._is_borne_out(own)]
        few = [own for own in pool if MAX_LABELS < own.size < MIN_INDIVIDUALS and self._could_stop(own)]
        few = [] if is_one_a_row else few
        best = max(enough, key=_strength, default=None)
        if best is None:
            return max(few, key=lambda own: (len(own.traits), own.size), default=None)
        # Claims lie within patients, and those within homes. The wider reading protects more.
        wider = [own for own in [*enough, *few] if own.size < best.size and best.is_within(own.rows)]
        wider = [own for own in wider if own in enough or len(own.traits) > len({*best.traits} - {*own.determined})]
        return min(wider, key=lambda own: own.size, default=best)

    def _is_a_person(self, own: Cluster) -> bool:
        """Whether the values show that each cluster is one human being."""
        is_theirs = own.look == "national_id" or (own.meaning == "personal" and own.size >= MIN_INDIVIDUALS)
        is_another = own.meaning in ("household", "other_person")
        return (is_theirs or own.has_births) and own.size > MAX_LABELS and not is_another

    def _is_borne_out(self, own: Cluster) -> bool:
        """A code whose only repeat is a placeholder says nothing, nor does text that merely has many values."""
        if own.meaning in _PEOPLE or own.has_evidence:
            return True
        is_code = own.meaning == "code" or self._finder.is_opaque(own.key[0])
        return is_code and bool((np.bincount(own.rows + 1)[1:] > 1).sum() != 1)

    def _could_stop(self, own: Cluster) -> bool:
        """Whether the signs of people are strong enough to refuse a table that has too few of them."""
        if own.meaning in ("personal", "other_person"):
            return bool(own.traits) or own.size > MAX_LISTED
        if own.meaning == "name":
            return bool(own.traits) or (own.has_evidence and own.size > MAX_LISTED)
        return own.has_evidence or self._finder.is_opaque(own.key[0])

    def _is_contested(self, found: Cluster, person: Ints) -> bool:
        """Whether the declared individual cuts up the people that the values point to."""
        if self._declared is None:
            return False
        if found.meaning == "subject" or self._is_a_person(found):
            return True
        filled = found.rows != ABSENT
        is_finer = np.mean(holders(person[filled], found.rows[filled], 0) <= 1) >= 0.9
        return self._clues[self._declared].meaning not in _PEOPLE and bool(is_finer or found.is_block)

    def _counted(self, own: Cluster, is_crowd: bool) -> list[int]:
        if own.identifies == "thing" or own.is_chance or own.look == "calendar":
            return []
        is_people = self._may_be_people(own) or own.identifies == "group"
        is_label = own.size <= MAX_LABELS or (own.look == "words" and own.meaning != "thing")
        if is_label and not is_people:
            return []
        columns = set(own.determined)
        if is_people and own.size > MAX_LABELS and (not own.is_block or own.coverage >= MIN_COVERAGE):
            # The one home with a value of its own may be missing from the pairs that were compared.
            unrefuted = np.flatnonzero(pair_up(own.rows)[0].unrefuted(self._sample)).tolist()
            columns |= {c for c in unrefuted if self._clues[c].repeats and self._clues[c].counts.distinct > 1}
        shown = (
            c
            for c in sorted(columns)
            if not self._clues[c].is_identifier and self._clues[c].name not in self.identifiers
        )
        return [c for c in shown if (own.is_block or c not in own.key) and not self._is_spared(own, c, is_crowd)]

    def _is_spared(self, own: Cluster, column: int, is_crowd: bool) -> bool:
        """Where a store is, or its name, is no secret of its customers'. What a doctor earns is the doctor's."""
        clue, look = self._clues[column], self._finder.looks[column]
        is_amount = look == "amount" and clue.counts.distinct >= min(own.size / 2, MAX_LABELS + 1) > 1
        if own.meaning == "place":
            return is_crowd or not is_amount or clue.counts.distinct < own.size / 2
        if not is_crowd:
            return False
        is_its_own = own.size > MAX_LABELS and 2 * clue.counts.distinct > own.size
        if look == "place":
            return not (own.meaning in _PEOPLE and is_its_own)
        if clue.is_personal:
            return False
        is_thing = not (self._may_be_people(own) or own.identifies)
        if is_amount or (is_thing and not own.is_block):
            if is_thing and own.meaning == "thing":
                return not is_amount or own.size < MIN_INDIVIDUALS or 4 * clue.counts.distinct < own.size
            return is_thing and (not is_amount or own.size < 2 * GROUPS_IN_A_RANGE * clue.minimum)
        # A label is spared where counting would hide most of its rows.
        ranks = self._sample.ranks[:, column]
        filled = (own.rows != ABSENT) & (ranks != ABSENT)
        held = holders(ranks[filled].astype(np.int64), own.rows[filled], len(self._sample.values[column]))
        return bool(self._sample.counts[column] @ (held < 2 * clue.minimum) > self._sample.counts[column].sum() / 2)


def _strength(own: Cluster) -> tuple[bool, bool, int, int]:
    return own.meaning in _PEOPLE, not own.is_block, len(own.traits), -own.size


def named_individual(clues: Sequence[Clue]) -> str | None:
    """A person's id comes before the key: counting by `order_id` would take one customer's orders for many people."""
    keys = [clue for clue in clues if clue.is_key and clue.counts.present == clue.counts.rows]
    best = max(_subjects(clues) or keys, key=lambda clue: clue.counts.distinct, default=None)
    return best.name if best else None


def _subjects(clues: Sequence[Clue]) -> list[Clue]:
    return [c for c in clues if c.meaning in ("subject", "household") and c.is_mostly_filled and not c.identifies]
