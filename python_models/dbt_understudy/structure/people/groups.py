"""The columns in which a group that is not the individual counts for rarity."""

import numpy as np

from dbt_understudy.datasets.limits import MIN_INDIVIDUALS
from dbt_understudy.structure.people.agreement import pair_up
from dbt_understudy.structure.people.blocks import MOST_ROWS
from dbt_understudy.structure.people.clusters import Clusters
from dbt_understudy.structure.people.identifiers import MAX_LABELS
from dbt_understudy.structure.people.individual import MAX_LISTED, NAMED_PEOPLE, may_be_people
from dbt_understudy.structure.people.sample import ABSENT
from dbt_understudy.structure.people.survey import Survey
from dbt_understudy.tabular.rarity import GROUPS_IN_A_RANGE, SURELY_SHOWN, holders

# A group of this many individuals on average serves the public, as a store or a doctor does. A household does not.
CROWD = 10


def counted_columns(survey: Survey, clusters: Clusters, members: float, *, are_people_known: bool) -> list[int]:
    """`members` is the individuals in one group, on average."""
    if clusters.identifies == "thing" or clusters.is_chance or clusters.look == "calendar":
        return []
    is_people, is_crowd = may_be_people(survey, clusters) or clusters.identifies == "group", members >= CROWD
    is_label = clusters.size <= MAX_LABELS or (clusters.look == "words" and clusters.meaning != "thing")
    if is_label and not is_people and not survey.is_opaque(clusters.key[0]):
        return []
    # The one home with a value of its own may be missing from the pairs of rows that were compared.
    unrefuted = np.flatnonzero(pair_up(clusters.rows)[0].unrefuted(survey.sample) & (survey.distinct > 1)).tolist()
    columns = set(clusters.determined)
    if is_crowd and clusters.size <= MAX_LISTED:
        columns &= set(unrefuted)
    elif is_people and (not clusters.is_block or clusters.coverage >= MOST_ROWS):
        columns |= {column for column in unrefuted if survey.clues[column].repeats}
    columns -= set() if clusters.is_block else set(clusters.key)

    # One amount that several known people share is a price, and so is one that goes with a few long codes.
    is_price = clusters.is_block and not clusters.traits and are_people_known and members >= CROWD / 2
    if is_price or (is_label and not is_people):
        return sorted(column for column in columns if survey.clues[column].is_personal)
    if clusters.meaning == "place":
        return sorted(column for column in columns if not is_crowd and _is_its_amount(survey, clusters, column))
    return sorted(column for column in columns if not is_crowd or _is_private(survey, clusters, column, is_people))


def _is_private(survey: Survey, clusters: Clusters, column: int, is_people: bool) -> bool:
    """For a group that serves a crowd. Where a store is, or its name, is no secret. What a doctor earns is."""
    clue = survey.clues[column]
    if survey.is_place[column]:
        return (
            clusters.meaning in NAMED_PEOPLE and clusters.size > MAX_LABELS and 2 * clue.counts.distinct > clusters.size
        )
    if clue.is_personal:
        return True
    if clusters.meaning == "thing" and not is_people:
        return clusters.size >= MIN_INDIVIDUALS and _is_its_amount(survey, clusters, column)
    if survey.is_sparse(column) or (survey.is_amount[column] and clusters.size > MAX_LISTED):
        has_room = clusters.size >= SURELY_SHOWN * GROUPS_IN_A_RANGE * clue.minimum
        return has_room or (is_people and clue.counts.distinct >= min(clusters.size / 2, MAX_LABELS))
    return (is_people or clusters.is_block) and not _would_empty(survey, clusters, column)


def _is_its_amount(survey: Survey, clusters: Clusters, column: int) -> bool:
    """Whether nearly each group has a value of its own."""
    return bool(survey.is_amount[column] and 2 * survey.distinct[column] >= clusters.size)


def _would_empty(survey: Survey, clusters: Clusters, column: int) -> bool:
    """Whether counting by the group would hide the labels of most rows."""
    ranks, counts = survey.sample.ranks[:, column].astype(np.int64), survey.sample.counts[column]
    filled = (clusters.rows != ABSENT) & (ranks != ABSENT)
    held = holders(ranks[filled], clusters.rows[filled], len(counts))
    return bool(2 * counts[held < SURELY_SHOWN * survey.clues[column].minimum].sum() > counts.sum())
