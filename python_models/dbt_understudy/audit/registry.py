"""Every check that a release must pass. The audit, the gate, the report and the receipt all go by this list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from dbt_understudy.audit.fidelity.constraints import constraints_hold
from dbt_understudy.audit.fidelity.dependence import dependence_kept
from dbt_understudy.audit.fidelity.detector import detector_below
from dbt_understudy.audit.fidelity.distances import ks_within_bound
from dbt_understudy.audit.fidelity.joins import joins_kept
from dbt_understudy.audit.fidelity.utility import utility_above
from dbt_understudy.audit.finding import Finding
from dbt_understudy.audit.inputs import AuditInputs
from dbt_understudy.audit.privacy.exact_matches import no_exact_matches
from dbt_understudy.audit.privacy.group_disclosure import no_group_disclosure
from dbt_understudy.audit.privacy.inference import attack_accuracy_below
from dbt_understudy.audit.privacy.membership import membership_below
from dbt_understudy.audit.privacy.minimality import minimality_below
from dbt_understudy.audit.privacy.partial_knowledge import background_knowledge_below, de_finetti_below
from dbt_understudy.audit.privacy.private_values import no_private_values
from dbt_understudy.audit.privacy.proximity import linkage_below, no_near_matches, not_nearer_to_members
from dbt_understudy.audit.privacy.separation import people_separated
from dbt_understudy.audit.privacy.singling_out import singling_out_below
from dbt_understudy.config.columns import ColumnPolicy


class ByChance(NamedTuple):
    """The most findings of a check that can fail on safe data. They share out the audit's false-alarm rate."""

    table: int = 0
    # Further ones, where rows have a parent.
    joined: int = 0
    column: int = 0


@dataclass(frozen=True)
class Check:
    # For a lay reader.
    title: str
    question: str
    # None where only the caller can tell.
    run: Callable[[AuditInputs], list[Finding]] | None
    by_chance: ByChance
    # The measures that speak for it in the report. The first that is found does, unless another finding blocks it.
    headlines: tuple[str, ...] = ()
    # The report also quotes the first that is found of each of these.
    beside: tuple[tuple[str, ...], ...] = ()
    is_privacy: bool = True
    needs_real_rows: bool = True
    # The findings that the gate requires of it: on the whole table, on each column, or on each synthesised one.
    required: tuple[Literal["table", "columns", "synthesised"], ...] = ("table",)
    # The first format of receipt that has it.
    since: int = 2


CHECKS = {
    "no_exact_matches": Check(
        "Copies",
        "Does a synthetic row equal a real person's row?",
        no_exact_matches,
        ByChance(table=2),
        headlines=("rows_in_mart", "excess_in_mart"),
    ),
    "no_near_matches": Check(
        "Near copies",
        "Is a synthetic row a real person's row with small changes?",
        no_near_matches,
        ByChance(table=4, joined=4),
        headlines=("all_but_one", "all_columns"),
    ),
    "no_private_values": Check(
        "Private values",
        "Does a cell hold a real identifier, or a label or extreme that few people have?",
        no_private_values,
        ByChance(table=1, column=1),
        required=("columns",),
    ),
    "people_separated": Check(
        "People",
        "Are each person's rows counted as one person's, and their own values kept out?",
        people_separated,
        ByChance(table=2),
        headlines=("split",),
        since=3,
    ),
    "membership_below": Check(
        "Membership",
        "Can someone who knows a person's values tell that they were in the data?",
        membership_below,
        ByChance(table=14, joined=4),
        headlines=("cross_fitted_caught", "pooled_caught", "caught"),
        beside=(
            ("cross_fitted_auc", "auc"),
            ("caught_rarest",),
            ("joined_caught",),
            ("pooled_caught",),
            ("across_marts_caught",),
        ),
    ),
    "attack_accuracy_below": Check(
        "Inference",
        "Can someone who knows most of a person's values work out another?",
        attack_accuracy_below,
        ByChance(table=2, column=4),
        headlines=("mean_learned_excess", "mean_excess"),
        required=("table", "synthesised"),
    ),
    "background_knowledge_below": Check(
        "Background knowledge",
        "Can someone who has a few facts about a person from elsewhere read off the rest?",
        background_knowledge_below,
        ByChance(table=1),
        headlines=("excess",),
        since=3,
    ),
    "de_finetti_below": Check(
        "De Finetti",
        "Can a model that is learned from the rows tell who, within a group, has which value?",
        de_finetti_below,
        ByChance(table=1),
        headlines=("excess",),
        since=3,
    ),
    "minimality_below": Check(
        "Minimality",
        "Does what protection removed show who was in the data?",
        minimality_below,
        ByChance(table=1),
        headlines=("excess",),
        since=3,
    ),
    "linkage_below": Check(
        "Linkage",
        "Can the rows be used to join two separate records of one person?",
        linkage_below,
        ByChance(table=1),
        headlines=("excess",),
    ),
    "singling_out_below": Check(
        "Singling out",
        "Do the rows give a description that fits exactly one real person?",
        singling_out_below,
        ByChance(table=1),
        headlines=("excess",),
    ),
    "not_nearer_to_members": Check(
        "Distance",
        "Do the rows lie nearer to the people in the data than to others?",
        not_nearer_to_members,
        ByChance(table=1),
        headlines=("share_nearer",),
    ),
    "no_group_disclosure": Check(
        "Groups",
        "Does knowing a person's age, place or the like give away a sensitive value of theirs?",
        no_group_disclosure,
        ByChance(table=1, column=2),
        headlines=("k_anonymity",),
    ),
    "ks_within_bound": Check(
        "Columns",
        "Is each column distributed like the real one?",
        ks_within_bound,
        ByChance(column=3),
        is_privacy=False,
        required=("synthesised",),
    ),
    "dependence_kept": Check(
        "Pairs", "Do related columns still move together?", dependence_kept, ByChance(table=1), is_privacy=False
    ),
    "joins_kept": Check(
        "Joins",
        "Do a person's rows go together as real ones do, across tables and over time?",
        joins_kept,
        ByChance(joined=6),
        is_privacy=False,
    ),
    "constraints_hold": Check(
        "Rules",
        "Does every row keep the source's own tests, keys and references?",
        constraints_hold,
        ByChance(),
        is_privacy=False,
        needs_real_rows=False,
    ),
    "detector_below": Check(
        "Detection",
        "Can a model tell synthetic rows from real ones?",
        detector_below,
        ByChance(table=1),
        is_privacy=False,
    ),
    "utility_above": Check(
        "Utility",
        "Do models trained on the rows work on real people?",
        utility_above,
        ByChance(table=1),
        is_privacy=False,
    ),
    "drawn_by_generator": Check(
        "Origin",
        "Are these the rows that this source's generator drew, and not revoked?",
        None,
        ByChance(),
        is_privacy=False,
        needs_real_rows=False,
    ),
}


def required_findings(columns: Sequence[ColumnPolicy]) -> list[tuple[str, str | None]]:
    """The check and the column of each finding that an audit must have."""
    places: dict[str, Sequence[str | None]] = {
        "table": [None],
        "columns": [column.column for column in columns],
        "synthesised": [column.column for column in columns if column.treatment == "synthesise"],
    }
    return [(name, place) for name, check in CHECKS.items() for scope in check.required for place in places[scope]]
