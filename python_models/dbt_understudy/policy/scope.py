"""The data that a rule is about, and how closely that fits a column.

Protection is read broadly and permission narrowly, since a wrong `low` is a leak and a wrong `high` only costs detail.
"""

from enum import IntEnum
from itertools import permutations

from dbt_understudy.policy.classify import UNCLASSIFIED, Classification
from dbt_understudy.policy.taxonomy import core, groups, is_sensitive, unknown_word, word_set
from dbt_understudy.records import Record


class Reach(IntEnum):
    NONE = 0
    # The rule names other data of the column's category.
    RELATED = 1
    # It names a broad kind, such as personal data.
    BROAD = 2
    CATEGORY = 3
    # Its words are among the column's, as "salary" is in salary_band.
    PART = 4
    NAMED = 5


class Term(Record):
    """Data that a passage names in its own words."""

    words: frozenset[str]
    # The noun that the others qualify.
    head: str
    categories: frozenset[str] = frozenset()

    def names(self, found: Classification) -> bool:
        """Whether it is the column's whole meaning: "crop" is neither crop_income nor crop_loss."""
        if self.categories and found.category not in {*self.categories, UNCLASSIFIED, *groups()["identifier"]}:
            return False
        if self.words == found.description_words:
            return True
        unsaid, unnamed = found.name_words - self.words, self.words - found.name_words
        if not core(self.words) & found.name_words:
            return False
        if telling := unsaid - word_set("label", "measure", "modifier"):
            # A job_grade is a grade.
            is_a_kind_of_it = not unnamed and found.name_head in self.words - word_set("label", "measure", "modifier")
            is_plain = not (found.unknown_word or any(map(unknown_word, telling))) and found.also <= self.categories
            return is_a_kind_of_it and is_plain and (bool(self.categories) or not is_sensitive(found.category))
        return unnamed <= word_set("label", "measure", "modifier") and not self._clashes(found)

    def _clashes(self, found: Classification) -> bool:
        """ "Energy consumption" is energy_kwh, but "property type" is not property_value."""
        unsaid, unnamed = found.name_words - self.words, self.words - found.name_words
        return any(
            unnamed & word_set(kind) and unsaid & word_set(other) for kind, other in permutations(("label", "measure"))
        )

    def reach(self, found: Classification) -> Reach:
        named = core(found.name_words)
        # A column of salaries holds "directors' salaries" too.
        is_wider = self.head in named - word_set("label", "measure") and named <= self.words
        if self.names(found) or (is_wider and not self._clashes(found)):
            return Reach.NAMED
        if self.words <= word_set("label", "measure", "modifier") and not self.categories:
            return Reach.NONE
        if self.words <= found.name_words | found.description_words:
            return Reach.PART
        is_related = core(self.words) <= found.name_words or (named and named <= self.words)
        return Reach.RELATED if is_related else Reach.NONE


class Scope(Record):
    terms: tuple[Term, ...] = ()
    # The categories that it names whole, names a part of, and takes in by a broad term.
    categories: frozenset[str] = frozenset()
    related: frozenset[str] = frozenset()
    broad: frozenset[str] = frozenset()
    is_everything: bool = False
    excepted: "Scope | None" = None

    def __bool__(self) -> bool:
        return bool(self.is_specific or self.broad or self.is_everything)

    @property
    def is_specific(self) -> bool:
        return bool(self.terms or self.categories or self.related)

    @property
    def is_known(self) -> bool:
        """Whether it names data that the taxonomy knows."""
        return bool(self.categories or self.related)

    @property
    def words(self) -> str:
        terms = (f'"{" ".join(sorted(term.words))}"' for term in self.terms)
        kinds = ["everything"] if self.is_everything else sorted(self.categories | self.related | self.broad)
        return " ".join([*kinds, *terms])

    def protects(self, found: Classification) -> Reach:
        if self.excepted and self.excepted.frees(found) > Reach.BROAD:
            return Reach.NONE
        touched = {found.category, *found.also}
        return max(
            *(term.reach(found) for term in self.terms),
            Reach.CATEGORY if touched & self.categories else Reach.NONE,
            Reach.BROAD if self.is_everything or touched & self.broad else Reach.NONE,
            Reach.RELATED if touched & self.related else Reach.NONE,
        )

    def frees(self, found: Classification) -> Reach:
        """A category that rests on one word of a name, beside another that is unknown, frees nothing."""
        if self.excepted and self.excepted.protects(found):
            return Reach.NONE
        if any(term.names(found) for term in self.terms):
            return Reach.NAMED
        if found.unknown_word:
            return Reach.NONE
        return (
            Reach.CATEGORY
            if found.category in self.categories
            else Reach.BROAD
            if found.category in self.broad
            else Reach.NONE
        )
