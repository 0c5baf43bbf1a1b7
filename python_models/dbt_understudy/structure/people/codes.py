"""Finds the columns whose repeats tie rows together: identifiers, and labels that determine varied values."""

from collections.abc import Mapping
from dataclasses import replace

from dbt_understudy.structure.people.clues import Meaning
from dbt_understudy.structure.people.clusters import LEAST_VARIED, Clusters, clusters_by, is_handed_out, is_worth_a_look
from dbt_understudy.structure.people.survey import Survey

# Of two columns that number the same rows, the one that comes first here says what they are.
_PRECEDENCE: tuple[Meaning, ...] = ("subject", "household", "thing", "personal", "other_person", "name", "code")


def find_codes(survey: Survey, references: Mapping[tuple[int, ...], bool]) -> list[Clusters]:
    """`references` has each foreign key, and whether its parent is public."""
    found = []
    for key, is_public in references.items():
        code = clusters_by(survey, key)
        found.append(replace(code, meaning="thing", identifies="thing") if is_public else code)
    for column, clue in enumerate(survey.clues):
        if (column,) in references or not clue.repeats or clue.meaning == "prose":
            continue
        is_code = clue.is_identifier or clue.meaning == "other_person" or survey.is_opaque(column)
        if is_code or is_handed_out(survey, column) or (clue.identifies and not survey.is_amount[column]):
            found.append(clusters_by(survey, (column,)))
        elif not survey.is_amount[column] and clue.counts.distinct >= LEAST_VARIED and is_worth_a_look(survey, column):
            code = clusters_by(survey, (column,))
            has_places = survey.is_place[list(code.determined)].any()
            if code.traits or has_places or (code.look == "serial" and code.has_evidence):
                found.append(code)
    return _without_aliases(survey, found)


def _without_aliases(survey: Survey, found: list[Clusters]) -> list[Clusters]:
    """An id and the email beside it number the same rows. One stands for both, and takes what is declared."""

    def precedence(code: Clusters) -> tuple[int, bool, bool, int]:
        rank = _PRECEDENCE.index(code.meaning) if code.meaning in _PRECEDENCE else len(_PRECEDENCE)
        return rank, not survey.is_opaque(code.key[0]), code.look in ("words", "place"), -code.present

    kept: list[Clusters] = []
    for code in sorted(found, key=precedence):
        place = next((n for n, other in enumerate(kept) if _are_aliases(code, other)), None)
        if place is None:
            kept.append(code)
        elif code.identifies and not kept[place].identifies:
            kept[place] = replace(kept[place], identifies=code.identifies)
    return kept


def _are_aliases(one: Clusters, other: Clusters) -> bool:
    is_mutual = set(one.key) <= set(other.determined) and set(other.key) <= set(one.determined)
    return is_mutual and one.is_within(other) and other.is_within(one)
