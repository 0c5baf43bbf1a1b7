"""Every kind of check that a release must pass, in words for a lay reader. Each is also a dbt test."""

from collections.abc import Iterable
from typing import NamedTuple


class Check(NamedTuple):
    title: str
    question: str
    is_privacy: bool = True
    # The first format of receipt that has it.
    since: int = 2


CHECKS = {
    "no_exact_matches": Check("Copies", "Does a synthetic row equal a real person's row?"),
    "no_near_matches": Check("Near copies", "Is a synthetic row a real person's row with small changes?"),
    "no_private_values": Check(
        "Private values", "Does a cell hold a real identifier, or a label or extreme that few people have?"
    ),
    "people_separated": Check(
        "People", "Are each person's rows counted as one person's, and their own values kept out?", since=3
    ),
    "membership_below": Check("Membership", "Can someone who knows a person's values tell that they were in the data?"),
    "attack_accuracy_below": Check("Inference", "Can someone who knows most of a person's values work out another?"),
    "linkage_below": Check("Linkage", "Can the rows be used to join two separate records of one person?"),
    "singling_out_below": Check("Singling out", "Do the rows give a description that fits exactly one real person?"),
    "not_nearer_to_members": Check("Distance", "Do the rows lie nearer to the people in the data than to others?"),
    "no_group_disclosure": Check(
        "Groups", "Does knowing a person's age, place or the like give away a sensitive value of theirs?"
    ),
    "ks_within_bound": Check("Columns", "Is each column distributed like the real one?", False),
    "dependence_kept": Check("Pairs", "Do related columns still move together?", False),
    "joins_kept": Check("Joins", "Do a person's rows go together as real ones do, across tables and over time?", False),
    "constraints_hold": Check("Rules", "Does every row keep the source's own tests, keys and references?", False),
    "detector_below": Check("Detection", "Can a model tell synthetic rows from real ones?", False),
    "utility_above": Check("Utility", "Do models trained on the rows work on real people?", False),
    "drawn_by_generator": Check(
        "Origin", "Are these the rows that this source's generator drew, and not revoked?", False
    ),
}


def overall(statuses: Iterable[str]) -> str:
    """The worst of some findings' statuses."""
    return max(statuses, key=("pass", "inconclusive", "fail").index, default="pass")
