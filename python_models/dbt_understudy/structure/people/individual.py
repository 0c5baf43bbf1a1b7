"""Chooses, among the ways in which a table's rows belong together, the one that says whose row it is."""

from collections.abc import Sequence

from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.structure.people.blocks import MOST_ROWS
from dbt_understudy.structure.people.clues import Clue
from dbt_understudy.structure.people.clusters import Clusters
from dbt_understudy.structure.people.identifiers import MAX_LABELS, has_placeholder
from dbt_understudy.structure.people.survey import Survey

# With no more values than these, a code that shows nothing else is a list: of staff or products, or of serial labels.
MAX_LISTED, MAX_SERIAL_LABELS = 50, 100
NAMED_PEOPLE = ("subject", "household", "personal", "name", "other_person")


def may_be_people(survey: Survey, own: Clusters) -> bool:
    """Whether nothing but the user's word could show that these clusters are not people, homes or devices."""
    if own.meaning in NAMED_PEOPLE:
        return True
    if own.is_chance or own.meaning in ("thing", "place") or own.look == "calendar":
        return False
    if own.size <= MAX_LABELS:
        return own.has_births
    if own.is_block:
        return bool(own.traits)
    if survey.clues[own.key[0]].is_cleared:
        return False
    if own.meaning == "code" or survey.is_opaque(own.key[0]):
        return True
    if own.look == "words" or own.meaning == "attribute":
        is_a_list = own.size <= MAX_LISTED or own.meaning == "attribute"
        return own.has_births or len(own.traits) >= (2 if is_a_list else 1)
    return bool(own.traits) or (own.look == "serial" and own.has_evidence and own.size > MAX_SERIAL_LABELS)


def is_one_person(own: Clusters) -> bool:
    """Whether each cluster is plainly one human being, and not one who only appears in the table."""
    is_theirs = own.look == "national_id" or (own.meaning == "personal" and own.size >= MIN_INDIVIDUALS)
    return (is_theirs or own.has_births) and own.size > MAX_LABELS and own.meaning not in ("household", "other_person")


def choose_individual(survey: Survey, found: Sequence[Clusters], *, has_parent: bool) -> Clusters | None:
    """None where each row is an individual, or where a parent's rows are."""
    pool, subjects = [own for own in found if _is_eligible(survey, own)], _subjects(survey.clues)
    is_one_a_row = any(
        clue.meaning in ("subject", "household", "personal") and not clue.repeats and clue.is_mostly_filled
        for clue in survey.clues
    )
    named = [own for own in pool if not own.is_block and survey.clues[own.key[0]] in subjects]
    persons = [own for own in named if own.meaning == "subject" and (own.has_evidence or not is_one_a_row)]
    if persons or (named and all(clue.repeats for clue in subjects)):
        return max(persons or named, key=lambda own: own.size)
    if persons := [own for own in pool if is_one_person(own) and (own.traits or not is_one_a_row)]:
        return max(persons, key=lambda own: (own.size >= MIN_INDIVIDUALS, len(own.traits), -own.size))
    if subjects or has_parent:
        return None

    enough = [own for own in pool if own.size >= MIN_INDIVIDUALS and _is_borne_out(survey, own)]
    few = [own for own in pool if own.size < MIN_INDIVIDUALS and not is_one_a_row and _is_worth_a_stop(survey, own)]
    best = max(enough, key=_strength, default=None)
    if best is None:
        return max(few, key=lambda own: (len(own.traits), own.size), default=None)
    # Claims lie within patients, and those within homes. The wider reading protects more.
    wider = [own for own in [*enough, *few] if own.size < best.size and best.is_within(own)]
    wider = [own for own in wider if own in enough or len(own.traits) > len({*best.traits} - {*own.determined})]
    return min(wider, key=lambda own: own.size, default=best)


def named_individual(clues: Sequence[Clue]) -> str | None:
    """A person's id comes before the key: counting by `order_id` would take one customer's orders for many people."""
    keys = [clue for clue in clues if clue.is_key and clue.counts.present == clue.counts.rows]
    best = max(_subjects(clues) or keys, key=lambda clue: clue.counts.distinct, default=None)
    return best.name if best else None


def _subjects(clues: Sequence[Clue]) -> list[Clue]:
    return [c for c in clues if c.meaning in ("subject", "household") and c.is_mostly_filled and not c.identifies]


def _is_eligible(survey: Survey, own: Clusters) -> bool:
    """The individual must account for most rows, and for none that are really other people's."""
    if own.identifies or not may_be_people(survey, own) or not survey.clues[own.key[0]].is_mostly_filled:
        return False
    if own.meaning not in ("subject", "household") and has_placeholder(survey.sample, own.key[0]):
        return False
    return own.coverage >= MOST_ROWS if own.is_block else len(own.key) == 1


def _is_borne_out(survey: Survey, own: Clusters) -> bool:
    """A code whose only repeat is a filler says nothing, nor does text that merely has many values."""
    if own.meaning in NAMED_PEOPLE or own.has_evidence:
        return True
    return (own.meaning == "code" or survey.is_opaque(own.key[0])) and bool((own.sizes > 1).sum() != 1)


def _is_worth_a_stop(survey: Survey, own: Clusters) -> bool:
    """Whether the signs of people are strong enough to refuse a table that has too few of them."""
    if own.size <= MAX_LABELS:
        return False
    if own.meaning in ("personal", "other_person"):
        return bool(own.traits) or own.size > MAX_LISTED
    if own.meaning == "name":
        return bool(own.traits) or (own.has_evidence and own.size > MAX_LISTED)
    return own.has_evidence or survey.is_opaque(own.key[0])


def _strength(own: Clusters) -> tuple[bool, bool, int, int]:
    return own.meaning in NAMED_PEOPLE, not own.is_block, len(own.traits), -own.size
