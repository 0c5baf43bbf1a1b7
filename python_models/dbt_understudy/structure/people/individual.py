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


def may_be_people(survey: Survey, clusters: Clusters) -> bool:
    """Whether nothing but the user's word could show that these clusters are not people, homes or devices."""
    if clusters.meaning in NAMED_PEOPLE:
        return True
    if clusters.is_chance or clusters.meaning in ("thing", "place") or clusters.look == "calendar":
        return False
    if clusters.size <= MAX_LABELS:
        return clusters.has_births
    if clusters.is_block:
        return bool(clusters.traits)
    if survey.clues[clusters.key[0]].is_cleared:
        return False
    if clusters.meaning == "code" or survey.is_opaque(clusters.key[0]):
        return True
    if clusters.look == "words" or clusters.meaning == "attribute":
        is_a_list = clusters.size <= MAX_LISTED or clusters.meaning == "attribute"
        return clusters.has_births or len(clusters.traits) >= (2 if is_a_list else 1)
    return bool(clusters.traits) or (
        clusters.look == "serial" and clusters.has_evidence and clusters.size > MAX_SERIAL_LABELS
    )


def is_one_person(clusters: Clusters) -> bool:
    """Whether each cluster is plainly one human being, and not one who only appears in the table."""
    is_theirs = clusters.look == "national_id" or (clusters.meaning == "personal" and clusters.size >= MIN_INDIVIDUALS)
    return (
        (is_theirs or clusters.has_births)
        and clusters.size > MAX_LABELS
        and clusters.meaning not in ("household", "other_person")
    )


def choose_individual(survey: Survey, found: Sequence[Clusters], *, has_parent: bool) -> Clusters | None:
    """None where each row is an individual, or where a parent's rows are."""
    pool, subjects = [option for option in found if _is_eligible(survey, option)], _subjects(survey.clues)
    is_one_a_row = any(
        clue.meaning in ("subject", "household", "personal") and not clue.repeats and clue.is_mostly_filled
        for clue in survey.clues
    )
    named = [option for option in pool if not option.is_block and survey.clues[option.key[0]] in subjects]
    persons = [option for option in named if option.meaning == "subject" and (option.has_evidence or not is_one_a_row)]
    if persons or (named and all(clue.repeats for clue in subjects)):
        return max(persons or named, key=lambda option: option.size)
    if persons := [option for option in pool if is_one_person(option) and (option.traits or not is_one_a_row)]:
        return max(persons, key=lambda option: (option.size >= MIN_INDIVIDUALS, len(option.traits), -option.size))
    if subjects or has_parent:
        return None

    enough = [option for option in pool if option.size >= MIN_INDIVIDUALS and _is_borne_out(survey, option)]
    few = [
        option
        for option in pool
        if option.size < MIN_INDIVIDUALS and not is_one_a_row and _is_worth_a_stop(survey, option)
    ]
    best = max(enough, key=_strength, default=None)
    if best is None:
        return max(few, key=lambda option: (len(option.traits), option.size), default=None)
    # Claims lie within patients, and those within homes. The wider reading protects more.
    wider = [option for option in [*enough, *few] if option.size < best.size and best.is_within(option)]
    wider = [
        option
        for option in wider
        if option in enough or len(option.traits) > len({*best.traits} - {*option.determined})
    ]
    return min(wider, key=lambda option: option.size, default=best)


def named_individual(clues: Sequence[Clue]) -> str | None:
    """A person's id comes before the key: counting by `order_id` would take one customer's orders for many people."""
    keys = [clue for clue in clues if clue.is_key and clue.counts.present == clue.counts.rows]
    best = max(_subjects(clues) or keys, key=lambda clue: clue.counts.distinct, default=None)
    return best.name if best else None


def _subjects(clues: Sequence[Clue]) -> list[Clue]:
    return [c for c in clues if c.meaning in ("subject", "household") and c.is_mostly_filled and not c.identifies]


def _is_eligible(survey: Survey, clusters: Clusters) -> bool:
    """The individual must account for most rows, and for none that are really other people's."""
    if clusters.identifies or not may_be_people(survey, clusters) or not survey.clues[clusters.key[0]].is_mostly_filled:
        return False
    if clusters.meaning not in ("subject", "household") and has_placeholder(survey.sample, clusters.key[0]):
        return False
    return clusters.coverage >= MOST_ROWS if clusters.is_block else len(clusters.key) == 1


def _is_borne_out(survey: Survey, clusters: Clusters) -> bool:
    """A code whose only repeat is a filler says nothing, nor does text that merely has many values."""
    if clusters.meaning in NAMED_PEOPLE or clusters.has_evidence:
        return True
    return (clusters.meaning == "code" or survey.is_opaque(clusters.key[0])) and bool((clusters.sizes > 1).sum() != 1)


def _is_worth_a_stop(survey: Survey, clusters: Clusters) -> bool:
    """Whether the signs of people are strong enough to refuse a table that has too few of them."""
    if clusters.size <= MAX_LABELS:
        return False
    if clusters.meaning in ("personal", "other_person"):
        return bool(clusters.traits) or clusters.size > MAX_LISTED
    if clusters.meaning == "name":
        return bool(clusters.traits) or (clusters.has_evidence and clusters.size > MAX_LISTED)
    return clusters.has_evidence or survey.is_opaque(clusters.key[0])


def _strength(clusters: Clusters) -> tuple[bool, bool, int, int]:
    return clusters.meaning in NAMED_PEOPLE, not clusters.is_block, len(clusters.traits), -clusters.size
